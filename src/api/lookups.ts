// Hashes and passes for callers that name a check by its file and id.

import { registry } from '../checks/registry.js';
import { bareId, claimOn } from '../core/check-id.js';
import { codeOf, VerifyError } from '../core/errors.js';
import type { VerdictRow } from '../core/row.js';
import { findStep, type ScenarioPick, scenariosIn } from '../features/find-step.js';
import { GherkinParseError } from '../features/gherkin.js';
import { readFeatureText } from '../features/load.js';
import { storedPath } from '../files/paths.js';
import { openIssues } from '../history/issues.js';
import { freshPass } from '../history/reuse.js';
import { rowFields, rowOn } from '../ledger/give-verdict.js';
import { loadProject } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { flag } from '../settings/values.js';

export type FreshPassRow = VerdictRow;

function currentRoot(): string {
  return registry.session?.root ?? process.cwd();
}

/** Reads the file afresh. For the step that is running, the answer is that step's hash, however often its id occurs. */
export function computePathHash(scenarioFile: string, checkId: string, pick?: ScenarioPick): string {
  const root = currentRoot();
  const { scenario, step } = registry.session?.attempt ?? {};
  const isRunning = pick === undefined && scenario?.ref.file === storedPath(root, scenarioFile);
  if (isRunning && step && claimOn(step.body, bareId(checkId)) > 0) return step.pathHash;
  try {
    return findStep(scenariosIn(readFeatureText(root, scenarioFile), scenarioFile), scenarioFile, checkId, pick)
      .pathHash;
  } catch (error) {
    throw codeOf(error) === 'ENOENT'
      ? new VerifyError(`The feature file ${scenarioFile} does not exist under ${root}.`)
      : error;
  }
}

/** Empty instead of throwing, unless the file does not parse. */
export function computePathHashSafe(scenarioFile: string, checkId: string, pick?: ScenarioPick): string {
  try {
    return computePathHash(scenarioFile, checkId, pick);
  } catch (error) {
    if (error instanceof GherkinParseError) throw error;
    return '';
  }
}

/** The pass that the hash alone allows to be reused. Always null unless CABINET_VERIFY_SKIP_FRESH_PASSES is on. */
export function getFreshPass(scenarioFile: string, checkId: string, pathHash: string): FreshPassRow | null {
  if (!flag(process.env, 'CABINET_VERIFY_SKIP_FRESH_PASSES')) return null;
  const root = currentRoot();
  const file = storedPath(root, scenarioFile);
  const project = loadProject(root);
  const { view } = registry.session?.attempt?.scenario.ref ?? project.views.walked()[0] ?? {};
  const issues = [...openIssues(project).byScenario].flatMap(([{ ref }, open]) =>
    ref.file === file && ref.view === view ? open : [],
  );
  const { verdict, source } = freshPass(project, issues, { file, view }, checkId, pathHash) ?? {};
  if (!verdict || !source) return null;
  const row = readRun(root, verdict.run).rows.get(verdict.row) ?? rowOn(project.history, source, rowFields(verdict));
  return { ...row, pathHash };
}

export function isFreshPass(scenarioFile: string, checkId: string, pathHash: string): boolean {
  return getFreshPass(scenarioFile, checkId, pathHash) !== null;
}
