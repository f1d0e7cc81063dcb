// Writes the recorded steps into a feature file, and leaves every other byte of it as it was.
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Dialect } from '@cucumber/gherkin';
import type { GherkinDocument, Scenario, Step } from '@cucumber/messages';
import { builtInStep } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { childrenOf, gherkin, parseFeature } from '../features/gherkin.js';
import { readFeatureText } from '../features/load.js';
import { decodeText } from '../files/text-file.js';
import { writeWhole } from '../files/write.js';

const COST_TAG = /^@(free|api-small|api-large|manual)$/;
type Kind = 'given' | 'when' | 'then';

/** Lines are held byte for byte, so that what is not UTF-8 survives too. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
const linesOf = (bytes: string): string[] => bytes.match(/[^\n]*\n|[^\n]+/g) ?? [];
const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

function kindOf(body: string): Kind {
  return builtInStep(body) ? 'then' : /^(I am signed in|the )/.test(body) ? 'given' : 'when';
}

function lastLineOf({ location, dataTable, docString }: Step, lines: string[]): number {
  if (!docString) return dataTable?.rows.at(-1)?.location.line ?? location.line;
  return (
    lines.findIndex((line, at) => at >= docString.location.line && line.trimStart().startsWith(docString.delimiter)) + 1
  );
}

export class ScenarioFile {
  readonly file: string;
  /** The line of the scenario's title. */
  line = 0;
  title = '';
  readonly #path: string;
  readonly #original: string | null;
  readonly #document: GherkinDocument | null;
  readonly #scenarios: Scenario[];
  readonly #dialect: Dialect;
  readonly #end: string;
  #written: string | null;
  #before: string[];
  #own: string[] = [];
  #after: string[] = [];
  #bodies: string[] = [];
  /** How many of the lines after the recorded ones are a step that those take the place of. */
  #mended = 0;
  #mendedKind: string | undefined;
  #wasEdited = false;
  #indent = '    ';
  #kindBefore: Kind | null = null;

  constructor(root: string, file: string) {
    const path = resolve(root, file);
    this.file = file;
    this.#path = existsSync(path) ? realpathSync(path) : path;
    this.#document = existsSync(path) ? parseFeature(readFeatureText(root, file), file) : null;
    this.#original = this.#written = this.#read();
    this.#before = linesOf(this.#original ?? '');
    this.#scenarios = this.#scenariosIn(this.#before);
    this.#end = this.#before[0]?.endsWith('\r\n') ? '\r\n' : '\n';
    this.#dialect = gherkin().dialects[this.#document?.feature?.language ?? 'en'] as Dialect;
  }

  #read(): string | null {
    return existsSync(this.#path) ? readFileSync(this.#path, 'latin1') : null;
  }

  #scenariosIn(lines: string[]): Scenario[] {
    const document = parseFeature(decodeText(Buffer.from(lines.join(''), 'latin1')), this.file);
    return childrenOf(document).flatMap(({ scenario }) => scenario ?? []);
  }

  /** Whether a Background opens the app for a new scenario. */
  get hasBackground(): boolean {
    const { children = [] } = this.#document?.feature ?? {};
    return [...children, ...(children.at(-1)?.rule?.children ?? [])].some(({ background }) =>
      background?.steps.some(({ text }) => /^I (navigate|am signed)/.test(text)),
    );
  }

  get titles(): string[] {
    return this.#scenarios.map(({ name }) => name);
  }

  /** The one that the file uses already, or else its language's own. */
  #keyword(kind: Kind | 'and'): string {
    const known = this.#dialect[kind].filter((keyword) => keyword !== '* ');
    const used = this.#scenarios.flatMap(({ steps }) => steps).find(({ keyword }) => known.includes(keyword));
    return used?.keyword ?? known[0] ?? '* ';
  }

  /** A step as it was typed, less the keyword that it may have. */
  withoutKeyword(line: string): string {
    const keywords = [this.#dialect, gherkin().dialects.en as Dialect]
      .flatMap((dialect) => [dialect.given, dialect.when, dialect.then, dialect.and, dialect.but].flat())
      .sort((a, b) => b.length - a.length);
    return line.slice(keywords.find((keyword) => line.startsWith(keyword))?.length ?? 0).trim();
  }

  withKeywords(bodies: string[]): string[] {
    const kinds = [this.#kindBefore, ...bodies.map(kindOf)];
    return bodies.map((body, at) => this.#keyword(kinds[at] === kinds[at + 1] ? 'and' : kindOf(body)) + body);
  }

  /** The further lines of a step are its table or DocString. */
  #linesOfSteps(bodies: string[]): string[] {
    return this.withKeywords(bodies).flatMap((text) =>
      text.split('\n').map((line, at) => `${this.#indent}${at > 0 ? '  ' : ''}${asBytes(line)}${this.#end}`),
    );
  }

  /** `copied` are steps of another scenario. */
  begin(title: string, tags: string[], copied: string[] = []): void {
    const [feature, last] = [this.#document?.feature, this.#scenarios.at(-1)];
    const indent = last ? indentOf(this.#before[last.location.line - 1]) : '  ';
    const step = this.#scenarios.findLast(({ steps }) => steps.length > 0)?.steps[0];
    this.#indent = step ? indentOf(this.#before[step.location.line - 1]) : `${indent}  `;
    const inherited = [...(feature?.tags ?? []), ...(feature?.children.at(-1)?.rule?.tags ?? [])].map(
      ({ name }) => name,
    );
    const all = [...inherited, ...tags].some((tag) => COST_TAG.test(tag)) ? tags : ['@free', ...tags];
    const own = [...new Set(all)].filter((tag) => !inherited.includes(tag));
    const name = basename(this.file, '.feature')
      .replace(/^\d+[-_ ]/, '')
      .replace(/[-_]+/g, ' ');
    const keywords = this.#dialect.scenario;
    const keyword = this.#scenarios.find((each) => keywords.includes(each.keyword))?.keyword ?? keywords.at(-1);
    const head = [
      ...(feature ? [] : [`Feature: ${name.replace(/^./u, (letter) => letter.toUpperCase())}`]),
      ...(feature && this.#before.at(-1)?.trim() === '' ? [] : ['']),
      ...(own.length > 0 ? [indent + own.join(' ')] : []),
      `${indent}${keyword}: ${title}`,
    ];
    this.line = this.#before.length + head.length;
    this.title = title;
    this.#before = [
      ...this.#closed(this.#before),
      ...head.map((line) => asBytes(line) + this.#end),
      ...this.#linesOfSteps(copied),
    ];
    this.#kindBefore = copied.length > 0 ? kindOf(copied.at(-1) ?? '') : null;
  }

  /** Goes on in the scenario that has a step at this line: after that step, or in its place. */
  goOnAt(line: number, isMended: boolean): void {
    const lines = [...this.#before, ...this.#own, ...this.#after];
    const scenario = this.#scenariosIn(lines).findLast(({ location }) => location.line <= line);
    const at = scenario?.steps.findIndex(({ location }) => location.line === line) ?? -1;
    const step = scenario?.steps[at];
    if (!scenario || !step) throw new VerifyError(`${this.file}:${line} is no step of a scenario.`);
    const end = lastLineOf(step, lines);
    const [cut, last] = isMended ? [line - 1, scenario.steps[at - 1]] : [end, step];
    [this.#before, this.#own, this.#after, this.#bodies] = [lines.slice(0, cut), [], lines.slice(cut), []];
    [this.line, this.title, this.#mended] = [scenario.location.line, scenario.name, end - cut];
    this.#mendedKind = builtInStep(step.text)?.kind;
    this.#indent = indentOf(lines[line - 1]);
    this.#kindBefore = last ? kindOf(last.text) : null;
  }

  /** The line of the first recorded step. */
  get firstLine(): number {
    return this.#before.length + 1;
  }

  #closed(lines: string[]): string[] {
    return lines.map((line) => (line.endsWith('\n') ? line : line + this.#end));
  }

  /** What somebody has saved meanwhile stays. If that takes in the recorded steps, they are theirs from then on. */
  #takeInEdits(now: string | null): number {
    const lines = linesOf(now ?? '');
    const heading = this.#before[this.line - 1]?.trim();
    const line = lines.findIndex((each) => each.trim() === heading) + 1;
    const anchor = [...this.#before.slice(this.line - 1), ...this.#own];
    const lost = new VerifyError(
      `${this.file} was edited, and no longer has the scenario "${this.title}". Put that back to go on.`,
    );
    if (line === 0) throw lost;
    const isIntact = anchor.every((each, at) => each.trim() === lines[line - 1 + at]?.trim());
    const scenario = this.#scenariosIn(lines).find(({ location }) => location.line === line);
    if (!scenario) throw lost;
    const last = scenario.steps.at(-1);
    const end = isIntact ? line - 1 + anchor.length : last ? lastLineOf(last, lines) : line;
    const given = isIntact ? 0 : this.#bodies.length;
    [this.#before, this.#after] = [lines.slice(0, end - (isIntact ? this.#own.length : 0)), lines.slice(end)];
    [this.line, this.#mended, this.#wasEdited] = [line, 0, true];
    return given;
  }

  /** Gives how many of the first steps are no longer the recorder's to change, as somebody has edited them. */
  write(all: string[]): number {
    const now = this.#read();
    const given = now === this.#written ? 0 : this.#takeInEdits(now);
    this.#bodies = all.slice(given);
    this.#own = this.#linesOfSteps(this.#bodies);
    const isEmpty = this.#own.length === 0;
    // A check gives way to a check only, so that none is lost by the way.
    const isReplaced = this.#bodies.some((body) => builtInStep(body)?.kind === this.#mendedKind);
    const after = this.#after.map((line, at) =>
      at < this.#mended && isReplaced ? line.replace(/^[ \t]*/, '$&# ') : line,
    );
    this.#written = [...(isEmpty ? this.#before : this.#closed(this.#before)), ...this.#own, ...after].join('');
    if (this.#written !== now) writeWhole(this.#path, Buffer.from(this.#written, 'latin1'));
    return given;
  }

  /** Puts the file back as it was, unless somebody has edited it. */
  restore(): void {
    if (this.#read() !== this.#written || this.#wasEdited) return;
    if (this.#original === null) rmSync(this.#path, { force: true });
    else writeWhole(this.#path, Buffer.from(this.#original, 'latin1'));
  }
}
