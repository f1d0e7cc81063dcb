// Makes the records of one part of a run, each naming what the run knows of the history.

import { newId } from '../core/ids.js';
import {
  type Attempt,
  type AttemptResult,
  type Capture,
  endId,
  type PageSeen,
  type PartEnd,
  type PartStart,
  UNKNOWN_CODE,
} from '../core/records.js';
import { makeRow, type RowDraft, type RunFields, type VerdictRow } from '../core/row.js';
import { type Scenario, type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { hidesAll } from '../core/screen.js';
import type { Code } from '../git/code.js';
import { differingFiles } from '../git/file-lists.js';
import type { Given } from '../history/decisions.js';
import { hasFailed, hasPassed } from '../history/failures.js';
import type { History } from '../history/history.js';
import { placeEntry } from '../history/inventory.js';
import { type Issue, isAbout, issuesInPlace, type OpenIssues, openIssues } from '../history/issues.js';
import { knownFailures, replacedCaptures, settledProblems } from '../history/knowledge.js';
import type { Today } from '../history/today.js';
import { DecisionNews } from '../ledger/decision-news.js';
import { rowFields, rowOn, verdictRecord } from '../ledger/give-verdict.js';
import { markEnded, markLive } from '../ledger/live-runs.js';
import { loadProject, type Project } from '../ledger/project.js';
import { createRun } from '../ledger/write-run.js';
import { readConfig } from '../settings/config-file.js';
import type { Settings } from '../settings/settings.js';
import type { HumanCheck, NewAttempt } from './link.js';
import { OpenAttempt } from './open-attempt.js';
import { openingRecords } from './opening.js';
import { RunFiles } from './run-files.js';
import type { Selection } from './selection.js';

const CHANGED_FILES_KEPT = 50;

function changedBetween(before: Code, after: Code): string[] {
  const isKnown = before.id !== UNKNOWN_CODE && after.id !== UNKNOWN_CODE;
  return isKnown ? differingFiles(before.files, after.files).slice(0, CHANGED_FILES_KEPT) : [];
}

export class Recorder {
  readonly info: RunFields;
  readonly part: PartStart;
  readonly files: RunFiles;
  /** The history as it was when the run began, with all that the run has added. */
  readonly project: Project;
  readonly today: Today;
  readonly attempts = new Map<string, OpenAttempt>();
  readonly #scenarios: Map<string, Scenario>;
  readonly #writtenCodes = new Set<string>();
  readonly #hide: string[] | undefined;
  readonly #news: DecisionNews;
  #code: Code;
  #issues: OpenIssues | null = null;

  constructor(root: string, settings: Settings, selection: Selection) {
    const project = loadProject(root, { settings });
    const { history, repository, scenarios } = project;
    this.project = project;
    this.#code = project.code;
    const { hide } = readConfig(root);
    this.#hide = hide.length > 0 ? hide : undefined;
    this.#scenarios = new Map(scenarios.map((scenario) => [scenarioKey(scenario.ref), scenario]));
    const isThisCode = (id: string): boolean =>
      this.#code.id === project.code.id ? project.isThisCode(id) : id === this.#code.id;
    this.today = { history, scenarios: [...scenarios], isThisCode, ancestry: project.ancestry };
    this.info = { ...createRun(root, settings.runId, selection.shard !== null), gitSha: repository.gitSha };
    this.files = new RunFiles(root, this.info.runId, history);

    const onThisCode = project.runs.filter(({ codes }) => codes.includes(project.code.id));
    this.#news = new DecisionNews(root, this.info.runId, onThisCode);

    const opening = openingRecords(project, settings, selection, this.info, this.#openIssues().homeless);
    [this.part] = opening;
    this.#writtenCodes.add(project.code.id);
    this.files.add(...opening);
    markLive(root, this.part);
  }

  get history(): History {
    return this.project.history;
  }

  #openIssues(): OpenIssues {
    this.#issues ??= openIssues(this.today);
    return this.#issues;
  }

  /** Learns of what reviewers have decided, undone or amended meanwhile. */
  takeInDecisions(): void {
    const { history } = this;
    const size = history.size;
    for (const record of this.#news.read())
      if (record.type !== 'verdict' || history.has(record.capture)) history.add(record);
    if (history.size > size) this.#issues = null;
  }

  /** Every attempt that is under way when the code is found changed confirms neither version. */
  checkCode(): void {
    const { repository } = this.project;
    const [before, code] = [this.#code, repository.read()];
    if (code.id === before.id) return;
    const files = changedBetween(before, code);
    for (const attempt of this.attempts.values())
      attempt.changedFiles = [...new Set([...(attempt.changedFiles ?? []), ...files])].slice(0, CHANGED_FILES_KEPT);
    this.#code = code;
    this.#issues = null;
    if (!this.#writtenCodes.has(code.id))
      this.files.add({ type: 'code', id: code.id, run: this.files.id, ...repository.describe(code) });
    this.#writtenCodes.add(code.id);
  }

  /** Today's scenario for one that is being run. A feature outside features/ is read when its first scenario begins. */
  scenarioFor(ref: ScenarioRef): Scenario | undefined {
    const { views, scenariosIn } = this.project;
    const unknown = views
      .spread(scenariosIn(ref.file), [ref.view])
      .filter((scenario) => !this.#scenarios.has(scenarioKey(scenario.ref)));
    for (const scenario of unknown) {
      this.#scenarios.set(scenarioKey(scenario.ref), scenario);
      this.today.scenarios.push(scenario);
      this.#issues = null;
    }
    return this.#scenarios.get(scenarioKey(ref));
  }

  beginAttempt(attempt: NewAttempt): OpenAttempt {
    const { history } = this;
    const record: Attempt = {
      type: 'attempt',
      id: newId(),
      run: this.files.id,
      part: this.part.id,
      rank: history.rank + 1,
      ...attempt,
      code: this.#code.id,
      retry: history
        .attemptsOf(attempt.scenario)
        .some((other) => other.part === this.part.id && hasFailed(history, other)),
      supersedes: knownFailures(this.today, attempt),
    };
    const open = new OpenAttempt(
      record,
      this.#scenarios.get(scenarioKey(attempt.scenario)) ?? this.scenarioFor(attempt.scenario),
    );
    this.files.add(record);
    // Cucumber has loaded the steps and features of the run's start, whatever is on disk now.
    if (this.#code.id !== this.project.code.id) open.changedFiles = changedBetween(this.project.code, this.#code);
    this.attempts.set(record.id, open);
    return open;
  }

  endAttempt(
    { record, passed, asked, changedFiles }: OpenAttempt,
    result: AttemptResult['result'],
    pages?: string,
  ): void {
    this.attempts.delete(record.id);
    if (asked.some((id) => this.history.get('capture', id)?.issues.length)) this.#issues = null;
    this.files.add({
      type: 'result',
      id: endId(record.id),
      run: record.run,
      attempt: record.id,
      result,
      passed,
      asked,
      changedFiles,
      pages,
    });
  }

  /** An automatic row. A failure may come after its attempt has ended, and still counts for it. */
  addAutomatic(attempt: string | null, draft: RowDraft, page?: PageSeen): VerdictRow {
    const { checkId, stepText, notes = null } = draft;
    const row = makeRow(this.info, draft);
    if (row.verdict === 'auto:pass') return this.files.addRow(row);
    return this.files.addRow(row, (digest) => ({
      type: 'failure',
      id: newId(),
      run: row.runId,
      attempt,
      checkId,
      stepText,
      notes,
      page,
      hide: this.#hide,
      row: digest,
    }));
  }

  /** The issues on a check of an attempt: the open ones, unless `closed` is asked for. */
  issuesOn(attemptId: string, check: { slot: string; question: string }, closed = false): Issue[] {
    const ref = this.history.get('attempt', attemptId)?.scenario;
    if (!ref) return [];
    const scenario = this.#scenarios.get(scenarioKey(ref));
    const known = scenario && this.#openIssues()[closed ? 'closedByScenario' : 'byScenario'].get(scenario);
    const issues = known ?? (scenario || closed ? [] : issuesInPlace(this.today, ref));
    return issues.filter((issue) => isAbout(this.history, issue, check));
  }

  /** Not yet written. */
  captureOf(check: HumanCheck, handling: Capture['handling']): Capture {
    const { costUsd: _cost, lookAlikes, ...seen } = check;
    const { history } = this;
    const passed = history.get('capture', history.get('verdict', check.matches?.verdict)?.capture);
    const capture = {
      type: 'capture',
      id: newId(),
      run: this.files.id,
      rank: history.rank + 1,
      code: this.#code.id,
      ...seen,
      hide: this.#hide,
      hidesMore: (passed && !hidesAll(passed, this.#hide ?? [])) || undefined,
      handling,
      issues: [
        ...this.issuesOn(check.attempt, check).map(({ verdict }) => verdict.id),
        ...(check.shows ?? []),
      ] as string[],
    } as const;
    const ref = history.get('attempt', check.attempt)?.scenario;
    this.attempts.get(check.attempt)?.asked.push(capture.id);
    return { ...capture, replaces: ref ? replacedCaptures(this.today, ref, capture, lookAlikes) : [] };
  }

  /** A capture with the row that the runtime writes in a person's place. */
  addStandIn(capture: Capture, notes: string, more: Partial<RowDraft>): VerdictRow {
    const row = rowOn(this.history, capture, { ...more, verdict: 'human:S', source: 'human', notes });
    return this.files.addRow(row, (digest) => ({ ...capture, row: digest, notes }));
  }

  addTimeout({ id }: Capture, row: VerdictRow): VerdictRow {
    return this.files.addRow(row, (digest) => ({
      type: 'timeout',
      id: newId(),
      run: row.runId,
      capture: id,
      row: digest,
    }));
  }

  addVerdict(capture: Capture, given: Given, more: Partial<RowDraft>): VerdictRow {
    // What the capture shows may itself have opened an issue here, or closed one.
    const known = [false, true].flatMap((closed) => this.issuesOn(capture.attempt, capture, closed));
    const shown = known.filter(({ verdict }) => capture.issues.includes(verdict.id));
    const draft = rowOn(this.history, capture, { ...more, ...rowFields(given) });
    const row = this.files.addRow(draft, (digest) => verdictRecord(this.today, capture, given, shown, digest));
    if (given.verdict === 'I' || shown.length > 0) this.#issues = null;
    return row;
  }

  end(ending: Pick<PartEnd, 'planned' | 'stopped' | 'failure' | 'nothingSelected'>): void {
    const { history, files, part } = this;
    const attempts = history
      .all('attempt')
      .filter((attempt) => attempt.part === part.id && attempt.scenario.file !== '');
    const ran = attempts
      .filter((attempt) => hasPassed(history, attempt) || hasFailed(history, attempt))
      .map(({ scenario }) => scenario);
    const covered = part.selected ?? ran.map((ref) => placeEntry(ref));
    const settles =
      ending.stopped || ending.failure || ran.length === 0 ? [] : settledProblems(this.today, part.run, covered);
    const end: PartEnd = {
      type: 'end',
      id: endId(part.id),
      run: part.run,
      part: part.id,
      attempts: attempts.length,
      ...ending,
      settles,
    };
    files.add(end);
    // What the disk refused just now is at least told in the banner.
    end.failure ??= files.broken;
    markEnded(this.project.root, part);
  }
}
