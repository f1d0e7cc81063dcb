// Puts a run's questions to its judge, one at a time, and records the answers.
import { join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { isRepeatable } from '../core/question.js';
import type { VerdictRow } from '../core/row.js';
import { scenarioKey } from '../core/scenario.js';
import type { Redact } from '../core/secrets.js';
import { kindOf, reuseNote, STAND_INS, typedNotes, verdictLabel } from '../core/verdict.js';
import { hasTerminal } from '../judges/choose.js';
import type { Answer, Judge } from '../judges/judge.js';
import { promptForPause } from '../judges/terminal.js';
import { newId } from '../ledger/write-run.js';
import { openExternally } from '../terminal/open.js';
import type { Printer } from '../terminal/printer.js';
import type { Decision, HumanCheck } from './link.js';
import type { Output } from './output.js';
import type { Recorder } from './recorder.js';

export interface QuestionParts {
  root: string;
  judge: Judge;
  recorder: Recorder;
  printer: Printer;
  output: Output;
  redact: Redact;
  openScreenshots: boolean;
  /** The person ended the run at a prompt. */
  interrupt(): Promise<never>;
}

export class Questions {
  readonly #parts: QuestionParts;
  #queue: Promise<unknown> = Promise.resolve();
  /** This run's answers, for a retry that shows the same picture again. */
  readonly #answered = new Map<string, { decision: Decision; screenshotPath: string | null }>();

  constructor(parts: QuestionParts) {
    this.#parts = parts;
  }

  /** Runs `work` when the terminal and the exchange files are free. */
  #inTurn<T>(attempt: string | null, work: () => Promise<T>): Promise<T> {
    const { output, printer } = this.#parts;
    const turn = this.#queue.then(async () => {
      output.flush(attempt);
      try {
        return await work();
      } finally {
        printer.release();
      }
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  #write(
    check: HumanCheck,
    verdict: Pick<VerdictRow, 'verdict' | 'source' | 'notes' | 'durationMs'>,
    id?: string,
  ): VerdictRow {
    const { attempt, scenario, slot, asked } = check;
    const draft = { ...check, ...verdict, scenarioFile: scenario.file, scenarioTitle: scenario.title };
    return this.#parts.recorder.row(
      draft,
      attempt ? { id, attempt, slot, asked } : { id, asked },
      attempt ? scenario : undefined,
    );
  }

  reuse(check: HumanCheck, pass: VerdictRow, comparison: string | null): Decision {
    const row = this.#write(check, {
      verdict: 'human:S',
      source: 'human',
      notes: reuseNote(pass, comparison),
      durationMs: 0,
    });
    this.#parts.output.row(check.attempt, row, check.asked.question);
    return { verdict: 'S', notes: STAND_INS.reused.result, label: verdictLabel(row), recorded: true };
  }

  #record(check: HumanCheck, answer: Answer, id: string, durationMs: number): Decision {
    const { judge, output, redact } = this.#parts;
    const standIn = 'standIn' in answer;
    const verdict = standIn
      ? { verdict: 'human:S', source: 'human' as const, notes: answer.notes }
      : {
          verdict: `${answer.source}:${answer.verdict}`,
          source: answer.source,
          notes: typedNotes(answer.verdict, redact(answer.notes)),
        };
    const row = this.#write(check, { ...verdict, durationMs }, id);
    if (judge.attended) output.answer(row);
    else output.row(check.attempt, row, check.asked.question);
    if (kindOf(row) === 'skip' && check.asked.why?.reason === 'open-issue')
      this.#parts.printer.now('    The earlier issue stays open until a pass closes it.');
    const result = standIn
      ? { verdict: 'S' as const, notes: STAND_INS[answer.standIn].result }
      : { verdict: answer.verdict, notes: row.notes ?? '' };
    return { ...result, label: verdictLabel(row), recorded: true };
  }

  async #put(check: HumanCheck, steps: string[], memory: string): Promise<Decision> {
    const { root, judge, recorder, output, openScreenshots, interrupt } = this.#parts;
    if (recorder.broken)
      throw new VerifyError(`Check ${check.checkId} was not asked, as verdicts cannot be written. ${recorder.broken}`);
    if (judge.attended && openScreenshots && check.screenshotPath) {
      openExternally(join(root, check.screenshotPath), (problem) => output.remark(null, 'warning', problem));
    }
    const [requestId, since] = [newId(), performance.now()];
    let decision: Decision | undefined;
    await judge.ask({ ...check, requestId, runId: recorder.run.id, steps }, (answer) => {
      decision = this.#record(check, answer, requestId, Math.round(performance.now() - since));
      if ('verdict' in answer && check.attempt)
        this.#answered.set(memory, { decision, screenshotPath: check.screenshotPath });
    });
    return decision ?? interrupt();
  }

  async ask(check: HumanCheck, steps: string[], reusable: boolean): Promise<Decision> {
    const { judge, recorder, output } = this.#parts;
    const { attempt, scenario, slot, pathHash, screenshotPath, asked } = check;
    const memory = JSON.stringify([scenarioKey(scenario), slot, pathHash]);
    const earlier = this.#answered.get(memory);
    if (earlier?.screenshotPath === screenshotPath && isRepeatable(asked.picture)) {
      output.remark(
        attempt,
        'info',
        `${slot} is the same as on the last attempt, so its answer stands: ${earlier.decision.label}`,
      );
      return { ...earlier.decision, recorded: false };
    }
    if (!judge.attended) return this.#put(check, steps, memory);
    return this.#inTurn(attempt, async () => {
      const { pass, looks = [] } = reusable ? recorder.recall(scenario, check) : {};
      const look = pass && looks.find(({ path, facts }) => path === screenshotPath && isRepeatable(facts));
      return look
        ? this.reuse({ ...check, asked: { ...asked, why: undefined } }, look.row, 'identical')
        : this.#put(check, steps, memory);
    });
  }

  async pause(attempt: string | null, step: string): Promise<'continue' | 'abort'> {
    const { printer, output, interrupt } = this.#parts;
    if (!hasTerminal()) {
      output.remark(attempt, 'info', 'There is no terminal to pause at, so the scenario continues. It still fails.');
      return 'continue';
    }
    return this.#inTurn(attempt, async () => (await promptForPause(printer, step)) ?? interrupt());
  }
}
