// The public API. Importing it from a Cucumber run also registers the World, the hooks and the built-in steps.
import { installIntoCucumber } from './cucumber/install.js';

export type { BrowserConfig } from './browser/options.js';
export { traceFilePath } from './browser/trace.js';
export { runPreflightCli } from './cli/preflight-command.js';
export { demoActive, drainDemo, emitProgress, initDemo, initProgress, pauseOnFailure } from './compat/demo.js';
export {
  type Fixture,
  type FixtureSize,
  fixtureAbsolutePath,
  loadFixture,
  recommendedRewriteTimeoutSec,
} from './compat/fixtures.js';
export { out } from './compat/out.js';
export { extractCheckIdFromStep } from './core/check-id.js';
export type { RecordInput, VerdictRow } from './core/row.js';
export type { HumanVerdictChar, HumanVerdictChar as ManualVerdictChar, HumanVerdictResult } from './core/verdict.js';
export {
  type AutofundHandler,
  CabinetVerifyWorld,
  type CheckHandler,
  type IWorldOptions,
  registerCheck,
  type SignInHandler,
  setAutofundHandler,
  setSignInHandler,
} from './cucumber/world.js';
export { type ManualChecklistItem, parseManualChecklist } from './features/checklist.js';
export type { ScenarioPick } from './features/find-step.js';
export type { RunSummary } from './ledger/summary.js';
export { type PreflightOptions, preflight } from './preflight/stack.js';
export { type Credentials, credentialsFor } from './settings/credentials.js';
export { isDemoMode, type LaunchOptions, resolveLaunchOptions, traceEnabled } from './settings/demo.js';
export type { HumanCheckOptions } from './walkthrough/attempt.js';
export { autoCheck } from './walkthrough/auto-check.js';
export { askHumanVerdict, walkManualChecklist } from './walkthrough/human-check.js';
export {
  computePathHash,
  computePathHashSafe,
  type FreshPassRow,
  getFreshPass,
  isFreshPass,
} from './walkthrough/lookups.js';
export type { CheckStep } from './walkthrough/runtime.js';
export {
  endRun,
  getCurrentRows,
  getCurrentRunId,
  getCurrentScenarioFile,
  recordVerdict,
  setScenarioContext,
  startRun,
} from './walkthrough/script-run.js';
export { addCost, configureBrowser, mask, narrateStep, nextHumanCheck, setAcItemId } from './walkthrough/step-api.js';

installIntoCucumber();
