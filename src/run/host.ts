// The one owner of a run's state: its ledger, its questions and how it ends.

import { bareId } from '../core/check-id.js';
import { firstLine, VerifyError } from '../core/errors.js';
import type { PageVisit } from '../core/pages.js';
import type { PageSeen, VerdictRef } from '../core/records.js';
import { costOf, makeRow, type RowDraft } from '../core/row.js';
import { NO_ROLE, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { dollars } from '../core/text.js';
import { UNIQUE } from '../core/values.js';
import { recall } from '../history/reuse.js';
import { chooseJudge } from '../judges/choose.js';
import { appendProgress, clearDeadQuestion, resetProgress } from '../judges/exchange-files.js';
import type { Judge } from '../judges/judge.js';
import { storePageList } from '../ledger/page-lists.js';
import type { Envelope } from '../mail/mailbox.js';
import { codeLabel } from '../reports/banner.js';
import { HIDDEN, type Secret, secrets } from '../secrets/registry.js';
import type { Settings } from '../settings/settings.js';
import { Printer } from '../terminal/printer.js';
import { type Closed, closeRun } from './closing.js';
import type {
  AttemptRef,
  CheckResult,
  HumanCheck,
  NewAttempt,
  Question,
  Reached,
  Remark,
  RunLink,
  Started,
} from './link.js';
import { Output } from './output.js';
import { Questions } from './questions.js';
import { Recorder } from './recorder.js';
import { ScriptAttempts } from './script-attempts.js';
import type { Selection } from './selection.js';
import { type MailUse, TestData, type Turn } from './test-data.js';

export class RunHost implements RunLink {
  readonly recorder: Recorder;
  readonly scripts: ScriptAttempts;
  readonly #testData: TestData;
  readonly #turns = new Map<string, Turn>();
  readonly #root: string;
  readonly #settings: Settings;
  readonly #selection: Selection;
  readonly #printer = new Printer();
  readonly #output: Output;
  readonly #judge: Judge;
  readonly #questions: Questions;
  /** Each scenario's place in the run, and how often it has been tried. */
  readonly #seen = new Map<string, { position: number; tries: number }>();
  #stopped: string | null = null;
  #failure: string | null = null;
  #interrupted = false;
  #anyFailed = false;

  constructor(
    root: string,
    settings: Settings,
    selection: Selection,
    interrupt: () => Promise<never>,
    testData: TestData = new TestData(root, settings, false),
  ) {
    secrets.readEnv(process.env);
    const printer = this.#printer;
    const recorder = new Recorder(root, settings, selection);
    const output = new Output(printer, root, { interleaved: selection.parallel, debug: settings.debug });
    const judge = chooseJudge(settings, { root, printer, progress: (event) => this.progress(event) });
    this.recorder = recorder;
    this.scripts = new ScriptAttempts(recorder);
    this.#testData = testData;
    this.#root = root;
    this.#settings = settings;
    this.#selection = selection;
    this.#output = output;
    this.#judge = judge;
    this.#questions = new Questions({
      root,
      settings,
      judge,
      recorder,
      printer,
      output,
      interrupt,
    });
    clearDeadQuestion(root);
    resetProgress(root);
    const about = [
      recorder.files.id,
      codeLabel(recorder.part),
      ...(selection.shard ? [`shard ${selection.shard}`] : []),
    ];
    printer.line(`${printer.c.bold('cabinet-verify')} ${printer.c.dim(about.join(', '))}`);
    const { code, runs } = recorder.project;
    if (code.problem !== null)
      output.remark(
        null,
        'warning',
        `the code cannot be told, so this run cannot open the gate. git says: ${code.problem}`,
      );
    output.remark(
      null,
      'debug',
      `this code is ${code.id} (${code.files.size} files); the history has ${runs.length} earlier runs`,
    );
  }

  async start(): Promise<Started> {
    const { info, today } = this.recorder;
    const hasUniqueWords = today.scenarios.some(({ steps }) =>
      steps.some(({ body }) => body.includes(`\${${UNIQUE}}`)),
    );
    return { ...info, total: this.#selection.total, hasUniqueWords };
  }

  #checkBudget(): void {
    const limit = this.#settings.maxCostUsd;
    if (limit === undefined) return;
    const spent = costOf(this.recorder.files.lines.map(({ row }) => row));
    if (spent > limit + 1e-9)
      this.#stopped ??= `its cost of ${dollars(spent)} passed CABINET_VERIFY_MAX_COST_USD (${dollars(limit)})`;
  }

  async beginAttempt(attempt: NewAttempt, mail: MailUse): Promise<string | null> {
    const { scenario } = attempt;
    const turn = await this.#testData.turnFor(scenario.view, mail);
    const { failure } = this.#testData;
    if (failure && !this.#failure) this.#recordHookFailure(null, 'Preparing the data', failure);
    this.#checkBudget();
    if (failure || this.#stopped || this.recorder.files.broken) {
      turn.end();
      return null;
    }
    const { position = this.#seen.size + 1, tries = 0 } = this.#seen.get(scenarioKey(scenario)) ?? {};
    this.#seen.set(scenarioKey(scenario), { position, tries: tries + 1 });
    const { id } = this.recorder.beginAttempt(attempt).record;
    this.#turns.set(id, turn);
    const { total } = this.#selection;
    this.#output.open(
      id,
      scenario,
      `Scenario ${position}${total ? ` of ${total}` : ''}${tries > 0 ? `, attempt ${tries + 1}` : ''}`,
    );
    await this.progress({
      event: 'scenario-start',
      name: scenario.title,
      file: scenario.file,
      view: scenario.viewName,
    });
    return id;
  }

  async prepare(attempt: string): Promise<void> {
    await this.#turns.get(attempt)?.prepare();
  }

  async endTurn(attempt: string): Promise<void> {
    this.#turns.get(attempt)?.end();
    this.#turns.delete(attempt);
  }

  async mail(attempt: string): Promise<Envelope[]> {
    return this.#turns.get(attempt)?.mail() ?? [];
  }

  readMail(id: string): Promise<string> {
    return this.#testData.readMail(id);
  }

  async hasOldPictures(scenario: ScenarioRef): Promise<boolean> {
    const { history } = this.recorder;
    return history.capturesOf(scenario).some((capture) => capture.facts && !history.partOf(capture)?.views);
  }

  async checkCode(): Promise<void> {
    this.recorder.checkCode();
  }

  async endAttempt(id: string, result: 'passed' | 'failed' | 'skipped', pages?: PageVisit[]): Promise<void> {
    void this.endTurn(id);
    const attempt = this.recorder.attempts.get(id);
    if (!attempt) return;
    this.#anyFailed ||= result === 'failed';
    this.recorder.endAttempt(attempt, result, pages && storePageList(this.#root, pages));
    this.#output.close(id);
    const { title, viewName } = attempt.record.scenario;
    await this.progress({ event: 'scenario-end', name: title, status: result.toUpperCase(), view: viewName });
  }

  #attemptIds(attempt: AttemptRef, row: Parameters<ScriptAttempts['attemptsFor']>[1]): string[] {
    return typeof attempt === 'string'
      ? [attempt]
      : this.scripts.attemptsFor(attempt, row).map(({ record }) => record.id);
  }

  #recordAutomatic(attempt: string | null, draft: RowDraft, text: string, page?: PageSeen): void {
    const row = this.recorder.addAutomatic(attempt, draft, page);
    if (row.verdict === 'auto:pass') this.recorder.attempts.get(attempt ?? '')?.passed.push(bareId(row.checkId));
    else if (row.scenarioFile === '') this.#failure ??= `${row.stepText}: ${firstLine(row.notes ?? '')}`;
    this.#output.automaticCheck(attempt, row, text);
  }

  async record(attempt: AttemptRef, draft: RowDraft, text: string, given?: PageSeen | null): Promise<void> {
    const page = given ?? undefined;
    const row = makeRow(this.recorder.info, draft);
    if (row.source === 'auto') {
      for (const id of this.#attemptIds(attempt, row)) this.#recordAutomatic(id, draft, text, page);
      return;
    }
    const { checkId, pathHash, role, stepText, acItemId, costUsd } = row;
    const question = { checkId, pathHash, role, question: text, planned: false };
    const { attempt: id, slot, planned, pass, question: words } = await this.reach(attempt, question);
    const seen = {
      stepText,
      stepCount: 0,
      acItemId,
      costUsd,
      page,
      matches: pass ?? undefined,
      differs: false,
      lookAlikes: [],
    };
    this.#questions.takeRow({ ...question, question: words, attempt: id, slot, planned, ...seen }, row);
  }

  /** A custom step's check is known by its words, in which an earlier run may have hidden more than this one does. */
  #asStored(given: Question): Question {
    const isSame = ({ pathHash, question }: Question): boolean =>
      pathHash === given.pathHash && question.includes(HIDDEN) && secrets.mayRead(question, given.question);
    const stored = given.planned ? undefined : this.recorder.history.all('capture').findLast(isSame);
    return { ...given, question: stored?.question ?? given.question };
  }

  async reach(ref: AttemptRef, given: Question): Promise<Reached> {
    const { recorder } = this;
    const question = this.#asStored(given);
    const [attempt = ''] = this.#attemptIds(ref, question);
    const open = recorder.attempts.get(attempt);
    if (!open)
      throw new VerifyError(`The scenario of check ${question.checkId} has ended, so it can no longer be asked.`);
    const { slot, planned } = open.slotFor(question);
    const check = {
      ...question,
      id: bareId(slot),
      slot,
      kind: 'human',
      text: question.question,
      line: 0,
      custom: !planned,
    } as const;
    return {
      attempt,
      slot,
      planned,
      question: question.question,
      ...recall(
        recorder.today,
        open.record.scenario,
        check,
        recorder.issuesOn(attempt, check),
        recorder.issuesOn(attempt, check, true),
      ),
    };
  }

  async reuse(check: HumanCheck & { matches: VerdictRef }, comparison: string | null): Promise<CheckResult> {
    return this.#questions.reuse(check, comparison);
  }

  ask(check: HumanCheck): Promise<CheckResult> {
    return this.#questions.ask(check);
  }

  async pause(attempt: string | null, step: string): Promise<'continue' | 'abort'> {
    const choice = this.#stopped ? 'abort' : await this.#questions.pause(attempt, step);
    if (choice === 'abort') this.#stopped ??= 'it was aborted at a failed step';
    return choice;
  }

  async say(attempt: string | null, kind: Remark, text: string): Promise<void> {
    this.#output.remark(attempt, kind, text);
  }

  async progress(event: Record<string, unknown>): Promise<void> {
    appendProgress(this.#root, { ...event, runId: this.recorder.files.id });
  }

  async learn(secret: Secret): Promise<void> {
    secrets.add(secret);
  }

  #recordHookFailure(id: string | null, stepText: string, notes: string): void {
    const { file = '', title = '', role = NO_ROLE } = this.recorder.attempts.get(id ?? '')?.record.scenario ?? {};
    const draft = { scenarioFile: file, scenarioTitle: title, role, checkId: 'hook', stepText, notes, durationMs: 0 };
    try {
      this.#recordAutomatic(id, { ...draft, verdict: 'auto:fail', source: 'auto' }, stepText);
    } catch {
      // The run's files are marked as broken, which fails the run and is told in the banner.
    }
  }

  async failRun(where: string, message: string): Promise<void> {
    this.#recordHookFailure(null, where, message);
  }

  /** Takes back the open question and notes that the run was cut short. */
  interrupt(reason: string): void {
    this.#stopped = reason;
    this.#interrupted = true;
    this.#judge.stop();
  }

  /** Synchronous, as it may run while the process exits. `exitCode` is what Cucumber made of the run. */
  finish(exitCode: number): Closed {
    const { recorder } = this;
    this.#judge.stop();
    this.#printer.release();
    if (!this.#interrupted) this.scripts.end();
    for (const id of [...recorder.attempts.keys()]) {
      if (this.#interrupted) this.#output.close(id);
      else {
        this.#recordHookFailure(id, 'The scenario', 'The process that ran it ended before it did.');
        void this.endAttempt(id, 'failed');
      }
    }
    this.#checkBudget();
    const isUnexplained = exitCode !== 0 && !this.#stopped && !this.#anyFailed;
    const failure =
      recorder.files.broken ??
      this.#failure ??
      (isUnexplained ? `Cucumber ended with exit code ${exitCode}; see its output.` : null);
    const { total, nothingSelected } = this.#selection;
    recorder.end({ planned: total, stopped: this.#stopped, failure, nothingSelected });
    return closeRun(recorder, this.#printer);
  }
}
