// What a run says as it goes. In a parallel run, each scenario's lines are kept together.

import { join } from 'node:path';
import { bareId } from '../core/check-id.js';
import type { Capture } from '../core/records.js';
import type { VerdictRow } from '../core/row.js';
import { placeOf, type ScenarioRef, scenarioLabel } from '../core/scenario.js';
import type { AnswerKind } from '../core/verdict.js';
import type { Printer } from '../terminal/printer.js';
import { fileLink, indent, inert, inertLine, warningLine } from '../terminal/style.js';
import type { Remark } from './link.js';

function nameOf(checkId: string, text: string): string {
  return inertLine(`${bareId(checkId)} ${text.split('\n', 1)[0]}`);
}

interface OutputOptions {
  /** Several scenarios may be under way at once. */
  interleaved: boolean;
  debug: boolean;
}

export class Output {
  readonly #options: OutputOptions;
  readonly #printer: Printer;
  readonly #root: string;
  readonly #blocks = new Map<string | null, { heading: string; lines: string[] }>();
  #lastShown: string | null = null;

  constructor(printer: Printer, root: string, options: OutputOptions) {
    this.#options = options;
    this.#printer = printer;
    this.#root = root;
  }

  open(attempt: string, ref: ScenarioRef, position: string): void {
    const { c } = this.#printer;
    const heading = `\n${c.dim(position)}  ${c.bold(inertLine(scenarioLabel(ref)))}  ${c.dim(inertLine(placeOf(ref)))}`;
    this.#blocks.set(attempt, { heading, lines: [] });
    if (!this.#options.interleaved) this.flush(attempt);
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
    if (block?.lines.length || !this.#options.interleaved || this.#lastShown !== attempt) this.flush(attempt);
    this.#blocks.delete(attempt);
  }

  line(attempt: string | null, text: string): void {
    const block = this.#blocks.get(attempt);
    if (block && this.#options.interleaved) block.lines.push(text);
    else this.#printer.line(text);
  }

  remark(attempt: string | null, kind: Remark, text: string): void {
    const { c } = this.#printer;
    const lines: Record<Remark, string> = {
      narration: `  ${c.bold(`▶ ${inertLine(text)}`)}`,
      'page-error': c.dim(indent(`page error: ${inert(text)}`, 4)),
      info: c.dim(indent(inert(text), 2)),
      warning: warningLine(c, text),
      debug: c.dim(`  debug: ${inertLine(text)}`),
    };
    if (kind !== 'debug' || this.#options.debug) this.line(attempt, lines[kind]);
  }

  automaticCheck(attempt: string | null, row: VerdictRow, text: string): void {
    const { c } = this.#printer;
    const { checkId, screenshotPath, notes, durationMs } = row;
    const picture = screenshotPath ? `\n      ${fileLink(c, join(this.#root, screenshotPath), screenshotPath)}` : '';
    const passed = `  ${c.green('✓')} ${nameOf(checkId, text)}  ${c.dim(`${durationMs} ms`)}`;
    const failed = `  ${c.red(`✗ ${nameOf(checkId, text)}`)}\n${indent(inert(notes ?? ''), 6)}${picture}`;
    this.line(attempt, row.verdict === 'auto:pass' ? passed : failed);
  }

  /** A human check that nobody was asked about. */
  humanCheck(attempt: string, { checkId, question }: Capture, kind: AnswerKind, label: string): void {
    const { c } = this.#printer;
    const sign = kind === 'reused' || kind === 'pass' ? c.green('✓') : kind === 'issue' ? c.red('✗') : c.yellow('○');
    this.line(attempt, `  ${sign} ${nameOf(checkId, question)}  ${c.dim(label)}`);
  }

  /** The echo of an answer, in words, right under its question. */
  answer(row: Pick<VerdictRow, 'checkId' | 'notes'>, kind: AnswerKind, label: string): void {
    const { c } = this.#printer;
    const paint = kind === 'pass' ? c.green : kind === 'issue' ? c.red : c.yellow;
    const notes = row.notes ? ` — ${indent(inert(row.notes), 6).trimStart()}` : '';
    this.#printer.now(
      `    ${paint(`${kind === 'timeout' ? 'No answer' : 'Recorded'} ${inertLine(bareId(row.checkId))}: ${label}`)}${notes}`,
    );
  }
}
