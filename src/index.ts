// The public API. Importing it from a Cucumber run also registers the World, the hooks and the built-in steps.
import { installIntoCucumber } from './cucumber/install.js';

export { demoActive, drainDemo, emitProgress, initDemo, initProgress, pauseOnFailure } from './api/demo.js';
export {
  computePathHash,
  computePathHashSafe,
  type FreshPassRow,
  getFreshPass,
  isFreshPass,
} from './api/lookups.js';
export {
  endRun,
  getCurrentRows,
  getCurrentRunId,
  getCurrentScenarioFile,
  recordVerdict,
  setScenarioContext,
  startRun,
} from './api/script-run.js';
export type { BrowserConfig } from './browser/options.js';
export { traceFilePath } from './browser/trace.js';
export type { HumanCheckOptions } from './checks/attempt.js';
export { autoCheck } from './checks/auto-check.js';
export { askHumanVerdict, walkManualChecklist } from './checks/human-check.js';
export type { CheckStep } from './checks/registry.js';
export { addCost, configureBrowser, mask, narrateStep, nextHumanCheck, setAcItemId } from './checks/step-api.js';
export { runPreflightCli } from './cli/preflight-command.js';
export { extractCheckIdFromStep } from './core/check-id.js';
export type { RecordInput, VerdictRow } from './core/row.js';
export type { HumanVerdictChar, HumanVerdictResult } from './core/verdict.js';
export {
  type AutofundHandler,
  CabinetVerifyWorld,
  type CheckHandler,
  defineCheck,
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

installIntoCucumber();
