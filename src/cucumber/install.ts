// Sets up a Cucumber run when the package is imported by one. Anywhere else it does nothing.
import { isMainThread } from 'node:worker_threads';
import {
  After,
  AfterAll,
  AfterStep,
  Before,
  BeforeAll,
  BeforeStep,
  type ITestCaseHookParameter,
  type ITestStepHookParameter,
  supportCodeLibraryBuilder,
  World,
} from '@cucumber/cucumber';
import { loadEnvFile } from '../settings/env-file.js';
import { joinHub } from '../walkthrough/hub.js';
import type { RunLink } from '../walkthrough/link.js';
import { Coordinator, SIGNALS } from './coordinator.js';
import { type Definition, guard } from './guard.js';
import { defineSteps } from './steps.js';
import { Worker } from './worker.js';
import { CabinetVerifyWorld } from './world.js';

/** Tells workers where their run is: the coordinator's process id and its socket. */
const HUB_VARIABLE = 'CABINET_VERIFY_INTERNAL_HUB';
const CUCUMBER_TIMEOUT_MS = 5000;
const STEP_TIMEOUT_MS = 240_000;
const HOOKS = {
  BeforeAll: 'beforeTestRunHookDefinitions',
  Before: 'beforeTestCaseHookDefinitions',
  BeforeStep: 'beforeTestStepHookDefinitions',
  AfterStep: 'afterTestStepHookDefinitions',
  After: 'afterTestCaseHookDefinitions',
  AfterAll: 'afterTestRunHookDefinitions',
} as const;

type Library = Record<(typeof HOOKS)[keyof typeof HOOKS] | 'stepDefinitions', Definition[]> & {
  defaultTimeout: number;
};

/** What is used of Cucumber's builder beyond its typed surface. The same in versions 12 and 13. */
interface Builder {
  status: string;
  World: unknown;
  defaultTimeout: number;
  finalize(...args: unknown[]): Library;
}

/** A worker is a thread of the coordinator, or a child with a channel to it. A Cucumber that a step starts is neither. */
function hubAddress(): string | undefined {
  const [, pid, address] = /^(\d+) (.+)$/s.exec(process.env[HUB_VARIABLE] ?? '') ?? [];
  const coordinator = isMainThread ? process.send && process.ppid : process.pid;
  const orphaned = isMainThread && process.send !== undefined && !process.connected;
  return process.env.CUCUMBER_WORKER_ID !== undefined && (Number(pid) === coordinator || orphaned)
    ? address
    : undefined;
}

function connect(root: string, worker: Worker): () => RunLink {
  const address = hubAddress();
  if (address) {
    // Ctrl-C reaches every process of the group; the coordinator alone acts on it.
    if (isMainThread) for (const signal of SIGNALS) process.on(signal, () => {});
    const link = joinHub(address, async () => {
      await worker.stop().catch(() => {});
      if (isMainThread) process.exit(1);
    });
    return () => link;
  }
  const coordinator = new Coordinator(root, loadEnvFile(root, process.env), () => worker.stop());
  process.env[HUB_VARIABLE] = `${process.pid} ${coordinator.hub.address}`;
  return () => {
    // Scenarios run in this very process, so no worker will call.
    coordinator.hub.close();
    return coordinator.link;
  };
}

function defineHooks(worker: Worker, link: () => RunLink): Set<unknown> {
  const hooks = {
    start: (): Promise<void> => worker.start(link()),
    before(this: CabinetVerifyWorld, parameter: ITestCaseHookParameter): Promise<unknown> {
      return worker.before(this, parameter);
    },
    beforeStep: async (parameter: ITestStepHookParameter): Promise<void> => worker.current?.beforeStep(parameter),
    afterStep: async (parameter: ITestStepHookParameter): Promise<void> => worker.current?.afterStep(parameter),
    after: (parameter: ITestCaseHookParameter): Promise<void> => worker.after(parameter),
    stop: async (): Promise<void> => worker.after({}).finally(() => worker.stop()),
  };
  const untimed = { timeout: -1 };
  BeforeAll(untimed, hooks.start);
  Before(untimed, hooks.before);
  BeforeStep(untimed, hooks.beforeStep);
  AfterStep(untimed, hooks.afterStep);
  After(untimed, hooks.after);
  AfterAll(untimed, hooks.stop);
  return new Set(Object.values(hooks));
}

/** Our hooks go first, and so run outermost, whichever file was loaded first. Only then do they see every failure. */
function arrange(library: Library, ours: Set<unknown>): Library {
  const isOurs = ({ unwrappedCode }: Definition): boolean => ours.has(unwrappedCode);
  for (const [name, key] of Object.entries(HOOKS)) {
    library[key].sort((a, b) => Number(isOurs(b)) - Number(isOurs(a)));
    for (const definition of library[key]) if (!isOurs(definition)) guard(definition, library.defaultTimeout, name);
  }
  for (const definition of library.stepDefinitions) guard(definition, library.defaultTimeout);
  return library;
}

export function installIntoCucumber(): void {
  const builder = supportCodeLibraryBuilder as unknown as Builder;
  if (builder.status !== 'OPEN') return;
  const root = process.cwd();
  const worker = new Worker(root);
  const ours = defineHooks(worker, connect(root, worker));
  defineSteps();
  // These are defaults: what the project set in a file that was loaded earlier stays.
  if (builder.World === World) builder.World = CabinetVerifyWorld;
  if (builder.defaultTimeout === CUCUMBER_TIMEOUT_MS) builder.defaultTimeout = STEP_TIMEOUT_MS;
  const { finalize } = builder;
  builder.finalize = (...args): Library => {
    builder.finalize = finalize;
    return arrange(builder.finalize(...args), ours);
  };
}
