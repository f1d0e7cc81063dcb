// The one owner of a run's state: its ledger, its questions and how it ends.
import { bareId } from '../core/check-id.js';
import { firstLine, messageOf } from '../core/errors.js';
import type { RowDraft, VerdictRow } from '../core/row.js';
import { type AttemptEnd, type AttemptStart, costOf } from '../core/run.js';
import { NO_ROLE, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { dollars } from '../core/text.js';
import type { CheckKey, Recall } from '../history/reuse.js';
import type { Outcome } from '../history/run-outcome.js';
import { chooseJudge } from '../judges/choose.js';
import { appendProgress, clearDeadQuestion, resetProgress } from '../judges/exchange-files.js';
import type { Judge } from '../judges/judge.js';
import { type RunSummary, summarize, writeSummary } from '../ledger/summary.js';
import { newId } from '../ledger/write-run.js';
import { bannerLines, codeLabel } from '../reports/banner.js';
import { reportOf } from '../reports/run-report.js';
import { redactorFor } from '../settings/credentials.js';
import type { Settings } from '../settings/settings.js';
import { Printer } from '../terminal/printer.js';
import type { Decision, HumanCheck, Remark, RunInfo, RunLink } from './link.js';
import { Output } from './output.js';
import { Questions } from './questions.js';
import { Recorder } from './recorder.js';

export interface Plan {
  /** How many scenarios are selected, where that is known. */
  total: number | null;
  shard: string | null;
  parallel: boolean;
}

type OpenAttempt = Pick<AttemptStart, 'scenario' | 'steps'> & Pick<AttemptEnd, 'passed' | 'asked'>;

export class RunHost implements RunLink {
  readonly recorder: Recorder;
  readonly #root: string;
  readonly #settings: Settings;
  readonly #plan: Plan;
  readonly #printer = new Printer();
  readonly #output: Output;
  readonly #judge: Judge;
  readonly #questions: Questions;
  readonly #open = new Map<string | null, OpenAttempt>();
  /** Each scenario's place in the run, and how often it has been tried. */
  readonly #seen = new Map<string, { position: number; tries: number }>();
  #stopped: string | null = null;
  #failure: string | null = null;
  #interrupted = false;

  constructor(root: string, settings: Settings, plan: Plan, interrupt: () => Promise<never>) {
    const printer = this.#printer;
    this.#root = root;
    this.#settings = settings;
    this.#plan = plan;
    this.recorder = new Recorder(root, settings.runId, plan.shard);
    this.#output = new Output(printer, root);
    this.#output.interleaved = plan.parallel;
    this.#judge = chooseJudge(settings, { root, printer, progress: (event) => this.progress(event) });
    const { openScreenshots } = settings;
    const redact = redactorFor(process.env);
    this.#questions = new Questions({
      root,
      judge: this.#judge,
      recorder: this.recorder,
      printer,
      output: this.#output,
      redact,
      openScreenshots,
      interrupt,
    });
    clearDeadQuestion(root);
    resetProgress(root);
    const { gitSha, tree } = this.recorder.code;
    const about = [
      this.recorder.run.id,
      codeLabel({ gitSha, uncommitted: tree !== '' }),
      ...(plan.shard ? [`shard ${plan.shard}`] : []),
    ];
    printer.line(`${printer.c.bold('cabinet-verify')} ${printer.c.dim(about.join(', '))}`);
  }

  async start(): Promise<RunInfo> {
    return this.recorder.info;
  }

  #checkBudget(): void {
    const limit = this.#settings.maxCostUsd;
    if (limit === undefined) return;
    const spent = costOf(this.recorder.run);
    if (spent > limit + 1e-9)
      this.#stopped ??= `its cost of ${dollars(spent)} passed CABINET_VERIFY_MAX_COST_USD (${dollars(limit)})`;
  }

  async beginAttempt(attempt: Pick<AttemptStart, 'scenario' | 'steps' | 'stepsHash'>): Promise<string | null> {
    this.#checkBudget();
    if (this.#stopped || this.recorder.broken) return null;
    const { scenario, steps } = attempt;
    const id = newId();
    const { position = this.#seen.size + 1, tries = 0 } = this.#seen.get(scenarioKey(scenario)) ?? {};
    this.#seen.set(scenarioKey(scenario), { position, tries: tries + 1 });
    this.#open.set(id, { scenario, steps, passed: [], asked: [] });
    this.recorder.event({ type: 'attempt', part: this.recorder.part, id, ...attempt });
    const { total } = this.#plan;
    this.#output.open(
      id,
      scenario,
      `Scenario ${position}${total ? ` of ${total}` : ''}${tries > 0 ? `, attempt ${tries + 1}` : ''}`,
    );
    await this.progress({ event: 'scenario-start', name: scenario.title, file: scenario.file });
    return id;
  }

  async endAttempt(id: string, result: AttemptEnd['result']): Promise<void> {
    const attempt = this.#open.get(id);
    if (!attempt) return;
    this.#open.delete(id);
    this.recorder.event({ type: 'attempt-end', id, result, passed: attempt.passed, asked: attempt.asked });
    this.#output.close(id);
    await this.progress({ event: 'scenario-end', name: attempt.scenario.title, status: result.toUpperCase() });
  }

  #record(id: string | null, draft: RowDraft, { text, slot }: { text: string; slot?: string }): void {
    const attempt = this.#open.get(id);
    const row = this.recorder.row(draft, id && attempt ? { attempt: id, slot } : {}, attempt?.scenario);
    if (row.verdict === 'auto:pass') attempt?.passed.push(bareId(row.checkId));
    if (slot) attempt?.asked.push({ slot, pathHash: row.pathHash, text });
    this.#output.row(id, row, text);
  }

  async record(id: string | null, draft: RowDraft, about: { text: string; slot?: string }): Promise<void> {
    this.#record(id, draft, about);
  }

  async recall(scenario: ScenarioRef, key: CheckKey): Promise<Recall> {
    return this.recorder.recall(scenario, key);
  }

  #reach({ attempt, slot, pathHash, asked }: HumanCheck): string[] {
    const open = this.#open.get(attempt);
    open?.asked.push({ slot, pathHash, text: asked.question });
    return open?.steps.slice(0, asked.stepCount) ?? [];
  }

  async reuse(check: HumanCheck, pass: VerdictRow, comparison: string | null): Promise<Decision> {
    this.#reach(check);
    return this.#questions.reuse(check, pass, comparison);
  }

  ask(check: HumanCheck, reusable: boolean): Promise<Decision> {
    return this.#questions.ask(check, this.#reach(check), reusable);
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
    appendProgress(this.#root, { ...event, runId: this.recorder.run.id });
  }

  #recordFailure(id: string | null, checkId: string, stepText: string, notes: string): void {
    const { file = '', title = '', role = NO_ROLE } = this.#open.get(id)?.scenario ?? {};
    const draft = { scenarioFile: file, scenarioTitle: title, role, checkId, stepText, notes, durationMs: 0 };
    try {
      this.#record(id, { ...draft, verdict: 'auto:fail', source: 'auto' }, { text: stepText });
    } catch {
      // The recorder is marked as broken, which fails the run and is told in the banner.
    }
  }

  async failRun(where: string, message: string): Promise<void> {
    this.#failure ??= `${where}: ${firstLine(message)}`;
    this.#recordFailure(null, 'hook', where, message);
  }

  /** Takes back the open question and notes that the run was cut short. */
  interrupt(reason: string): void {
    this.#stopped = reason;
    this.#interrupted = true;
    this.#judge.stop();
  }

  /** Synchronous, as it may run while the process exits. `exitCode` is what Cucumber made of the run. */
  finish(exitCode: number): { outcome: Outcome; summary: RunSummary } {
    const { recorder } = this;
    this.#judge.stop();
    this.#printer.release();
    for (const id of this.#open.keys()) {
      if (!this.#interrupted) {
        this.#recordFailure(id, 'hook', 'The scenario', 'The process that ran it ended before it did.');
        void this.endAttempt(id ?? '', 'failed');
      } else this.#output.close(id ?? '');
    }
    this.#checkBudget();
    const explained =
      this.#stopped || recorder.run.events.some((event) => event.type === 'attempt-end' && event.result === 'failed');
    const failure =
      recorder.broken ??
      this.#failure ??
      (exitCode !== 0 && !explained ? `Cucumber ended with exit code ${exitCode}; see its output.` : null);
    recorder.event({ type: 'end', part: recorder.part, planned: this.#plan.total, stopped: this.#stopped, failure });
    const end = recorder.run.events.at(-1);
    if (end?.type === 'end') end.failure ??= recorder.broken;
    return this.#close();
  }

  #close(): { outcome: Outcome; summary: RunSummary } {
    const { run, warnings, broken } = this.recorder;
    const { c } = this.#printer;
    const summary = summarize(this.#root, run);
    try {
      if (!broken) writeSummary(this.#root, run);
    } catch (error) {
      this.#output.remark(null, 'warning', `the summary file was not written: ${messageOf(error)}`);
    }
    void this.progress({ event: 'run-end', passed: summary.passed, failed: summary.failed, total: summary.total });
    for (const warning of warnings.slice(-5)) this.#output.remark(null, 'warning', warning);
    const report = reportOf(run, String);
    this.#printer.line(['', ...bannerLines(c, report, false), c.dim(`  Ledger: reports/${run.id}.jsonl`)].join('\n'));
    return { outcome: report.outcome, summary };
  }
}
