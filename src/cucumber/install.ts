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
} from '@cucumber/cucumber';
import { registry } from '../checks/registry.js';
import { isLoadingSupportCode, setDefaults, wrapSupportCode } from '../internals/cucumber-support-code.js';
import { rememberStackTraces } from '../internals/node-stack-traces.js';
import type { RunLink } from '../run/link.js';
import { joinSocket } from '../run/socket.js';
import { loadEnvFile } from '../settings/env-file.js';
import { Coordinator, SIGNALS } from './coordinator.js';
import { defineSteps } from './steps.js';
import { Worker } from './worker.js';
import { CabinetVerifyWorld } from './world.js';
import { wrapUserCode } from './wrap-user-code.js';

/** Tells workers where their run is: the coordinator's process id and its socket. */
const SOCKET_VARIABLE = 'CABINET_VERIFY_INTERNAL_SOCKET';
const STEP_TIMEOUT_MS = 240_000;

/** A worker is a thread of the coordinator, or a child with a channel to it. A Cucumber that a step starts is neither. */
function socketAddress(): string | undefined {
  const [, pid, address] = /^(\d+) (.+)$/s.exec(process.env[SOCKET_VARIABLE] ?? '') ?? [];
  const coordinator = isMainThread ? process.send && process.ppid : process.pid;
  const orphaned = isMainThread && process.send !== undefined && !process.connected;
  return process.env.CUCUMBER_WORKER_ID !== undefined && (Number(pid) === coordinator || orphaned)
    ? address
    : undefined;
}

function connect(root: string, worker: Worker): () => RunLink {
  const { rehearsal } = registry;
  if (rehearsal) return () => rehearsal.link;
  const address = socketAddress();
  if (address) {
    // Ctrl-C reaches every process of the group; the coordinator alone acts on it.
    if (isMainThread) for (const signal of SIGNALS) process.on(signal, () => {});
    const link = joinSocket(address, async () => {
      await worker.stop().catch(() => {});
      if (isMainThread) process.exit(1);
    });
    return () => link;
  }
  const coordinator = new Coordinator(root, loadEnvFile(root, process.env), () => worker.stop());
  process.env[SOCKET_VARIABLE] = `${process.pid} ${coordinator.socket.address}`;
  return () => {
    // Scenarios run in this very process, so no worker will call.
    coordinator.socket.close();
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
    stop: (): Promise<void> => worker.finish(),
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

/** Cucumber runs the After hook that was defined last before the others. */
function defineLastHook(): void {
  After({ timeout: -1 }, function (this: CabinetVerifyWorld, { result }: ITestCaseHookParameter) {
    return registry.rehearsal?.afterSteps?.(this, result?.status ?? 'PASSED', result?.message);
  });
}

export function installIntoCucumber(): void {
  if (!isLoadingSupportCode()) return;
  rememberStackTraces();
  const root = process.cwd();
  const worker = new Worker(root);
  const ourHooks = defineHooks(worker, connect(root, worker));
  defineSteps();
  setDefaults(CabinetVerifyWorld, STEP_TIMEOUT_MS);
  wrapSupportCode(ourHooks, wrapUserCode, registry.rehearsal ? defineLastHook : undefined);
}
