// Runs that a script drives itself, outside Cucumber.
import { VerifyError } from '../core/errors.js';
import { makeRow, type RecordInput, rowProblem, type VerdictRow } from '../core/row.js';
import { bareRef, NO_ROLE } from '../core/scenario.js';
import { storedPath } from '../files/paths.js';
import { readRun } from '../ledger/read-run.js';
import { type RunSummary, summarize } from '../ledger/summary.js';
import { loadEnvFile } from '../settings/env-file.js';
import { misnamedVariables } from '../settings/misnamed.js';
import { readSettings } from '../settings/settings.js';
import { Attempt } from './attempt.js';
import { RunHost } from './host.js';
import { runtime } from './runtime.js';
import { Session } from './session.js';

function scriptAttempt(file: string, title: string, role: string): Attempt {
  return new Attempt(
    null,
    { ref: bareRef(file, title, role), tags: [], steps: [], stepsHash: '', checks: [] },
    { role },
  );
}

/** Starts a run under the working directory and resolves to its id. Inside Cucumber, that is the id of Cucumber's run. */
export async function startRun(): Promise<string> {
  if (runtime.session && !runtime.scriptHost) return runtime.session.info.runId;
  const root = process.cwd();
  const warnings = [...loadEnvFile(root, process.env), ...misnamedVariables(process.env)];
  const settings = readSettings(process.env);
  const host: RunHost = new RunHost(root, settings, { total: null, shard: null, parallel: false }, async () => {
    host.interrupt('it was ended at a prompt');
    host.finish(0);
    process.exit(130);
  });
  for (const warning of warnings) void host.say(null, 'warning', warning);
  runtime.scriptHost = host;
  runtime.session = new Session(root, settings, host, host.recorder.info);
  runtime.session.attempt = runtime.earlyContext ?? scriptAttempt('', '', NO_ROLE);
  runtime.earlyContext = null;
  return host.recorder.info.runId;
}

/** Ends a run that `startRun` began. Inside Cucumber it only sums up, as that run ends with Cucumber. */
export async function endRun(): Promise<RunSummary> {
  const { root, info } = runtime.running;
  const host = runtime.scriptHost;
  if (!host) return summarize(root, readRun(root, info.runId));
  runtime.scriptHost = null;
  runtime.session = null;
  return host.finish(0).summary;
}

/** Says which scenario the next rows belong to. Inside a Cucumber scenario, only the role can be changed. */
export function setScenarioContext(file: string, title: string, role: string = NO_ROLE): void {
  const { session } = runtime;
  const attempt = scriptAttempt(file && storedPath(session?.root ?? process.cwd(), file), title, role);
  if (!session) runtime.earlyContext = attempt;
  else if (session.attempt?.id) session.attempt.actor.role = role;
  else session.attempt = attempt;
}

export async function recordVerdict(input: RecordInput): Promise<void> {
  const session = runtime.running;
  const problem = rowProblem(makeRow(session.info, { ...input, scenarioFile: '', scenarioTitle: '', role: NO_ROLE }));
  if (problem || !input.checkId.trim()) throw new VerifyError(`Invalid verdict row: ${problem ?? 'checkId is empty'}`);
  await session.record(
    session.attempt || session.isLate ? session.current() : scriptAttempt('', '', NO_ROLE),
    input,
    input.stepText,
  );
}

export function getCurrentRunId(): string | null {
  return runtime.session?.info.runId ?? null;
}

export function getCurrentScenarioFile(): string {
  return runtime.session?.attempt?.scenario.ref.file ?? '';
}

export function getCurrentRows(): VerdictRow[] {
  const { session } = runtime;
  return session ? readRun(session.root, session.info.runId).entries.map(({ row }) => row) : [];
}
