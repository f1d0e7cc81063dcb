// Numbers the checks that are recorded, and gives each a slug.
import { basename } from 'node:path';
import { bareId, builtInStep } from '../core/check-id.js';
import { quote } from '../core/quote.js';
import type { Feature } from '../features/load.js';

const NUMBERED = /^(\d+)\.(\d+)$/;
const SLUG_WORDS = 4;

const idsIn = ({ scenarios }: Pick<Feature, 'scenarios'>): string[] =>
  scenarios.flatMap(({ checks }) => checks.map(({ id }) => id));

export function slugOf(text: string): string {
  const words =
    text
      .replace(/\$\{\w+\}/g, '')
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.slice(0, SLUG_WORDS).join('-').slice(0, 40) || 'check';
}

export class CheckNames {
  readonly #taken: string[];
  readonly #prefix: string;

  /** The numbers go on from those of the scenario, or else of its file. A file with none gets a number of its own. */
  constructor(features: Feature[], file: string, line: number) {
    const { scenarios = [] } = features.find((feature) => feature.file === file) ?? {};
    const prefixes = (ids: string[]): string[] => ids.flatMap((id) => NUMBERED.exec(id)?.[1] ?? []);
    const upTo = scenarios.filter(({ ref }) => ref.line <= line);
    this.#taken = features.flatMap(idsIn);
    const used = prefixes(this.#taken).map(Number);
    const own = Number(/^\d+/.exec(basename(file))?.[0] ?? 0);
    this.#prefix =
      prefixes(idsIn({ scenarios: upTo })).at(-1) ??
      `${own > 0 && !used.includes(own) ? own : Math.max(0, ...used) + 1}`;
  }

  /** `recorded` are the steps so far. */
  next(recorded: string[]): string {
    const ids = [...this.#taken, ...recorded.map((body) => bareId(builtInStep(body)?.argument ?? ''))];
    const numbers = ids
      .map((id) => NUMBERED.exec(id))
      .flatMap((match) => (match?.[1] === this.#prefix ? Number(match[2]) : []));
    return `${this.#prefix}.${`${Math.max(0, ...numbers) + 1}`.padStart(2, '0')}`;
  }

  /** The slug is made of the last text in quotes, which is what the check is about. */
  check(recorded: string[], words: string, slug?: string): string {
    const quoted = [...words.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”/g)].map(
      (match) => match[1] ?? match[2] ?? match[3] ?? '',
    );
    const about = quoted.findLast((text) => /\p{L}/u.test(text.replace(/\$\{\w+\}/g, ''))) ?? quoted.at(-1) ?? words;
    return `check ${quote(`${this.next(recorded)} ${slug ?? slugOf(about)}`)} ${words}`.trim();
  }

  question(recorded: string[], question: string, screen: string): string {
    const words = question.trim() || 'does this screen look right?';
    const slugged = /^[\p{L}\p{N}-]+: /u.test(words)
      ? words
      : `${slugOf(question.trim() || (/\p{L}/u.test(screen) ? screen : 'screen'))}: ${words}`;
    return `ask the human ${quote(`${this.next(recorded)} ${slugged}`)}`;
  }
}
