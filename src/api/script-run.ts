// Runs that a script drives itself, outside Cucumber.

import { Attempt } from '../checks/attempt.js';
import { registry } from '../checks/registry.js';
import { Session } from '../checks/session.js';
import { VerifyError } from '../core/errors.js';
import { makeRow, type RecordInput, rowProblem, type VerdictRow } from '../core/row.js';
import { bareRef, NO_ROLE } from '../core/scenario.js';
import { storedPath } from '../files/paths.js';
import { readRun } from '../ledger/read-run.js';
import { type RunSummary, summarize } from '../ledger/summary.js';
import { RunHost } from '../run/host.js';
import { UNKNOWN_SELECTION } from '../run/selection.js';
import { loadEnvFile } from '../settings/env-file.js';
import { misnamedVariables } from '../settings/misnamed.js';
import { readSettings } from '../settings/settings.js';

function scriptAttempt(file: string, title: string, role: string): Attempt {
  return new Attempt(
    null,
    { ref: bareRef(file, title, role), tags: [], steps: [], stepsHash: '', checks: [] },
    { role },
  );
}

/** A script that ends well with no `endRun` has still finished its scenarios. */
function endScenarios(exitCode: number): void {
  if (exitCode === 0) registry.scriptHost?.scripts.end();
}

/** Starts a run under the working directory and resolves to its id. Inside Cucumber, that is the id of Cucumber's run. */
export async function startRun(): Promise<string> {
  if (registry.session && !registry.scriptHost) return registry.session.info.runId;
  const root = process.cwd();
  const warnings = [...loadEnvFile(root, process.env), ...misnamedVariables(process.env)];
  const settings = readSettings(process.env);
  const host: RunHost = new RunHost(root, settings, UNKNOWN_SELECTION, async () => {
    host.interrupt('it was ended at a prompt');
    host.finish(0);
    process.exit(130);
  });
  for (const warning of warnings) void host.say(null, 'warning', warning);
  registry.scriptHost = host;
  if (!process.listeners('exit').includes(endScenarios)) process.on('exit', endScenarios);
  registry.session = new Session(root, settings, host, host.recorder.info);
  registry.session.attempt = registry.earlyContext ?? scriptAttempt('', '', NO_ROLE);
  registry.earlyContext = null;
  return host.recorder.info.runId;
}

/** Ends a run that `startRun` began. Inside Cucumber it only sums up, as that run ends with Cucumber. */
export async function endRun(): Promise<RunSummary> {
  const { root, info } = registry.running;
  const host = registry.scriptHost;
  if (!host) return summarize(root, info, getCurrentRows());
  registry.scriptHost = null;
  registry.session = null;
  return host.finish(0).summary;
}

/** Says which scenario the next rows belong to. Inside a Cucumber scenario, only the role can be changed. */
export function setScenarioContext(file: string, title: string, role: string = NO_ROLE): void {
  const { session } = registry;
  const attempt = scriptAttempt(file && storedPath(session?.root ?? process.cwd(), file), title, role);
  if (!session) registry.earlyContext = attempt;
  else if (session.attempt?.id) session.attempt.actor.role = role;
  else session.attempt = attempt;
}

export async function recordVerdict(input: RecordInput): Promise<void> {
  const session = registry.running;
  const problem = rowProblem(makeRow(session.info, { ...input, scenarioFile: '', scenarioTitle: '', role: NO_ROLE }));
  if (problem || !input.checkId.trim()) throw new VerifyError(`Invalid verdict row: ${problem ?? 'checkId is empty'}`);
  await session.record(
    session.attempt || session.isLate ? session.current() : scriptAttempt('', '', NO_ROLE),
    input,
    input.stepText,
  );
}

export function getCurrentRunId(): string | null {
  return registry.session?.info.runId ?? null;
}

export function getCurrentScenarioFile(): string {
  return registry.session?.attempt?.scenario.ref.file ?? '';
}

export function getCurrentRows(): VerdictRow[] {
  const { session } = registry;
  return session ? readRun(session.root, session.info.runId).lines.map(({ row }) => row) : [];
}
