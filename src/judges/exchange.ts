// Asks through files, for a run with no terminal: a question in one, the reply in another.

import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { parseReplyFile, type Refusal, type Reply } from '../core/reply.js';
import { parseJson } from '../core/text.js';
import { STAND_INS } from '../core/verdict.js';
import { acquireLock, type Lock } from '../files/lock.js';
import { readText } from '../files/text-file.js';
import { writeWhole } from '../files/write.js';
import { secrets } from '../secrets/registry.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import type { Printer } from '../terminal/printer.js';
import { warningLine } from '../terminal/style.js';
import { IGNORED, PENDING, type Pending, pendingOf, RESPONSE, readPending } from './exchange-files.js';
import type { Asking, Judge, Response } from './judge.js';
import { presentQuestion } from './question-text.js';

const POLL_MS = 10;
/** How long a reply that is not yet JSON may be taken for one that is still being written. */
const WRITING_MS = 2000;

export interface ExchangeOptions {
  root: string;
  printer: Printer;
  timeoutMs: number;
  progress(event: Record<string, unknown>): void;
}

function duration(ms: number): string {
  return ms >= 120_000 ? `${Math.round(ms / 60_000)} minutes` : `${ms / 1000} s`;
}

export class ExchangeJudge implements Judge {
  readonly #options: ExchangeOptions;
  #open: Pending | null = null;
  #explained = false;

  constructor(options: ExchangeOptions) {
    this.#options = options;
  }

  #path(name: string): string {
    return join(this.#options.root, name);
  }

  #setAside(): void {
    rmSync(this.#path(IGNORED), { force: true, recursive: true });
    if (!existsSync(this.#path(RESPONSE))) return;
    renameSync(this.#path(RESPONSE), this.#path(IGNORED));
    try {
      const reply = readText(this.#path(IGNORED), LIMITS.lineBytes);
      if (secrets.isIn(reply)) writeWhole(this.#path(IGNORED), secrets.withoutKnown(reply));
    } catch {
      // It is no text, or too long for a reply.
    }
  }

  #refuse(question: Pending, reason: string): void {
    const { printer, progress } = this.#options;
    printer.line(`    ${warningLine(printer.c, `the reply was not recorded: ${reason}. The question stays open.`)}`);
    progress({ event: 'verdict-rejected', checkId: question.checkId, requestId: question.requestId, reason });
  }

  #post(pending: Pending, { capture, accepted }: Asking): void {
    const { root, printer, timeoutMs, progress } = this.#options;
    const { checkId, requestId } = pending;
    this.#setAside();
    this.#open = pending;
    writeWhole(this.#path(PENDING), `${JSON.stringify(pending, null, 2)}\n`);
    progress({
      event: 'verdict-pending',
      checkId,
      description: pending.description,
      screenshotPath: pending.screenshotPath,
      requestId,
    });
    printer.line(presentQuestion(printer.c, root, capture, accepted));
    const help = [
      `    There is no terminal to ask at. Waiting up to ${duration(timeoutMs)} for an answer:`,
      `      in a browser   ${fromHere(binCommand('review'))}`,
      `      from a script  echo '{"verdict":"P"}' > ${RESPONSE}   (P, I, S to skip, or N; add "notes")`,
      '      never wait     set CABINET_VERIFY_DEFER_HUMAN=1 or CABINET_VERIFY_AUTO_SKIP_HUMAN=1',
    ];
    printer.line(printer.c.dim(this.#explained ? `    Waiting for ${RESPONSE}` : help.join('\n')));
    this.#explained = true;
  }

  /** `partial` stands for text that is not JSON, at least not yet. */
  #read(question: Pending): Reply | Refusal | 'partial' | null {
    try {
      const value = parseJson(readText(this.#path(RESPONSE), LIMITS.lineBytes));
      return value === undefined ? 'partial' : parseReplyFile(value, question);
    } catch (error) {
      return codeOf(error) === 'ENOENT' ? null : { problem: messageOf(error) };
    }
  }

  /** Null if the lock was lost, and the question with it. */
  async #wait(question: Pending, lock: Lock): Promise<Response | null> {
    const { root, timeoutMs } = this.#options;
    const deadline = performance.now() + timeoutMs;
    let partial = { stamp: '', since: 0, told: false };
    for (; !lock.lost && performance.now() < deadline; await sleep(POLL_MS)) {
      const stat = statSync(this.#path(RESPONSE), { throwIfNoEntry: false });
      if (!stat || !this.#open) continue;
      if ((readPending(root) ?? question).requestId !== question.requestId) return null;
      const reply = this.#read(question);
      if (reply === 'partial') {
        const stamp = `${stat.size} ${stat.mtimeMs}`;
        if (stamp !== partial.stamp) partial = { stamp, since: performance.now(), told: false };
        if (partial.told || performance.now() - partial.since < WRITING_MS) continue;
        partial.told = true;
        this.#refuse(question, `${RESPONSE} is not valid JSON, such as {"verdict": "P"}`);
      } else if (reply && 'problem' in reply) {
        this.#setAside();
        this.#refuse(question, reply.problem);
      } else if (reply) return reply;
    }
    return lock.lost ? null : { timeout: `${STAND_INS.timeout.prefix}: no reply within ${duration(timeoutMs)}` };
  }

  async ask(asking: Asking, record: (response: Response) => void): Promise<void> {
    const { root, printer } = this.#options;
    const question = pendingOf(root, asking);
    const onWait = (): void =>
      printer.line(printer.c.dim('    Another run in this folder has a question open; this one is next.'));
    for (let answer: Response | null = null; !answer; ) {
      const lock = await acquireLock(this.#path(PENDING), onWait);
      try {
        this.#post(question, asking);
        answer = await this.#wait(question, lock);
        this.stop();
        if (answer) record(answer);
        if (answer && 'verdict' in answer) rmSync(this.#path(RESPONSE), { force: true });
      } finally {
        this.stop();
        await lock.release();
      }
    }
  }

  stop(): void {
    if (this.#open && readPending(this.#options.root)?.requestId === this.#open.requestId)
      rmSync(this.#path(PENDING), { force: true });
    this.#open = null;
  }
}
