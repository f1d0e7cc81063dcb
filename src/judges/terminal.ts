// Asks the person at the terminal.

import { parseOfferedReply } from '../core/reply.js';
import { changeSetOf } from '../history/causes.js';
import type { Printer } from '../terminal/printer.js';
import { dropTypeAhead, readLine } from '../terminal/prompt.js';
import { inertLine } from '../terminal/style.js';
import type { Asking, Judge, Response } from './judge.js';
import { choices, presentQuestion } from './question-text.js';

/** Asks until `parse` accepts a line. Null if the person ends the run instead. */
async function promptUntil<T extends object>(
  printer: Printer,
  intro: string,
  parse: (line: string) => T | { problem: string },
): Promise<T | null> {
  printer.hold();
  for (let text = intro; await dropTypeAhead(); ) {
    printer.now(text);
    const line = await readLine('    > ');
    if (line === null) break;
    const parsed = parse(line);
    if (!('problem' in parsed)) return parsed;
    text = printer.c.yellow(`    Not recorded, ${parsed.problem}.`);
  }
  printer.now('');
  return null;
}

function parsePauseReply(line: string): { choice: 'continue' | 'abort' } | { problem: string } {
  if (/^c(ontinue)?$/i.test(line.trim())) return { choice: 'continue' };
  return /^a(bort)?$/i.test(line.trim()) ? { choice: 'abort' } : { problem: 'type C to continue or A to abort' };
}

/** Null if the person ends the run instead. */
export async function promptForPause(printer: Printer, step: string): Promise<'continue' | 'abort' | null> {
  const intro = `    Paused at: ${inertLine(step)}\n    ${printer.c.bold('[C]ontinue / [A]bort')}`;
  return (await promptUntil(printer, intro, parsePauseReply))?.choice ?? null;
}

export class TerminalJudge implements Judge {
  readonly #printer: Printer;
  readonly #root: string;

  constructor(printer: Printer, root: string) {
    this.#printer = printer;
    this.#root = root;
  }

  async ask({ capture, accepted }: Asking, record: (response: Response) => void): Promise<void> {
    const { c } = this.#printer;
    const shown = presentQuestion(c, this.#root, capture, accepted);
    const offers = { all: changeSetOf(capture) !== undefined, both: capture.why?.retired !== undefined };
    const intro = `${shown}\n${choices(c, offers)}`;
    const reply = await promptUntil(this.#printer, intro, (line) => parseOfferedReply(line, offers));
    if (reply) record(reply);
  }

  stop(): void {
    try {
      if (process.stdin.isRaw) process.stdin.setRawMode(false);
    } catch {
      // After a hang-up there is no terminal left to restore.
    }
  }
}
