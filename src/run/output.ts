// What a run says as it goes. In a parallel run, each scenario's lines are kept together.
import { join } from 'node:path';
import { bareId } from '../core/check-id.js';
import type { VerdictRow } from '../core/row.js';
import { placeOf, type ScenarioRef, scenarioLabel } from '../core/scenario.js';
import { isWaiting, kindOf, verdictLabel } from '../core/verdict.js';
import type { Printer } from '../terminal/printer.js';
import { fileLink, indent, inert, inertLine, warningLine } from '../terminal/style.js';
import type { Remark } from './link.js';

export class Output {
  /** Whether several scenarios may be under way at once. */
  interleaved = false;
  readonly #printer: Printer;
  readonly #root: string;
  readonly #blocks = new Map<string | null, { heading: string; lines: string[] }>();
  #lastShown: string | null = null;

  constructor(printer: Printer, root: string) {
    this.#printer = printer;
    this.#root = root;
  }

  open(attempt: string, ref: ScenarioRef, position: string): void {
    const { c } = this.#printer;
    const heading = `\n${c.dim(position)}  ${c.bold(inertLine(scenarioLabel(ref)))}  ${c.dim(inertLine(placeOf(ref)))}`;
    this.#blocks.set(attempt, { heading, lines: [] });
    if (!this.interleaved) this.flush(attempt);
  }

  /** Shows what a scenario has said so far, under its heading. */
  flush(attempt: string | null): void {
    const block = this.#blocks.get(attempt);
    if (!block) return;
    if (this.#lastShown !== attempt) block.lines.unshift(block.heading);
    this.#lastShown = attempt;
    if (block.lines.length > 0) this.#printer.line(block.lines.splice(0).join('\n'));
  }

  close(attempt: string): void {
    const block = this.#blocks.get(attempt);
    if (block?.lines.length || !this.interleaved || this.#lastShown !== attempt) this.flush(attempt);
    this.#blocks.delete(attempt);
  }

  line(attempt: string | null, text: string): void {
    const block = this.#blocks.get(attempt);
    if (block && this.interleaved) block.lines.push(text);
    else this.#printer.line(text);
  }

  remark(attempt: string | null, kind: Remark, text: string): void {
    const { c } = this.#printer;
    const lines: Record<Remark, string> = {
      narration: `  ${c.bold(`▶ ${inertLine(text)}`)}`,
      'page-error': c.dim(indent(`page error: ${inert(text)}`, 4)),
      info: c.dim(indent(inert(text), 2)),
      warning: warningLine(c, text),
    };
    this.line(attempt, lines[kind]);
  }

  /** A row that nobody was asked about. */
  row(attempt: string | null, row: VerdictRow, text: string): void {
    const { c } = this.#printer;
    const kind = kindOf(row);
    const name = inertLine(`${bareId(row.checkId)} ${text.split('\n', 1)[0]}`);
    if (kind === 'auto-pass') this.line(attempt, `  ${c.green('✓')} ${name}  ${c.dim(`${row.durationMs} ms`)}`);
    else if (kind === 'auto-fail') {
      const picture = row.screenshotPath
        ? `\n      ${fileLink(c, join(this.#root, row.screenshotPath), row.screenshotPath)}`
        : '';
      this.line(attempt, `  ${c.red(`✗ ${name}`)}\n${indent(inert(row.notes ?? ''), 6)}${picture}`);
    } else {
      const sign = kind === 'reused' || kind === 'pass' ? c.green('✓') : kind === 'issue' ? c.red('✗') : c.yellow('○');
      this.line(attempt, `  ${sign} ${name}  ${c.dim(verdictLabel(row))}`);
    }
  }

  /** The echo of an answer, in words, right under its question. */
  answer(row: VerdictRow): void {
    const { c } = this.#printer;
    const kind = kindOf(row);
    const paint = kind === 'pass' ? c.green : kind === 'issue' ? c.red : c.yellow;
    const notes = row.notes ? ` — ${indent(inert(row.notes), 6).trimStart()}` : '';
    this.#printer.now(
      `    ${paint(`${isWaiting(kind) ? 'No answer' : 'Recorded'} ${inertLine(bareId(row.checkId))}: ${verdictLabel(row)}`)}${notes}`,
    );
  }
}
