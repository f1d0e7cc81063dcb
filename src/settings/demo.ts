// The demo flags, and how the browser's window is launched.
import type { Env } from './env-file.js';
import { amount, flag, pair } from './values.js';

export interface LaunchOptions {
  headless: boolean;
  slowMo: number;
  args: string[];
}

export interface DemoFlags {
  demo: boolean;
  pauseOnFail: boolean;
  narrate: boolean;
  trace: boolean;
  /** Whether any of them is on. */
  any: boolean;
}

export function demoFlags(env: Env): DemoFlags {
  const demo = flag(env, 'CABINET_VERIFY_DEMO') ?? false;
  const pauseOnFail = flag(env, 'CABINET_VERIFY_PAUSE_ON_FAIL') || demo;
  const narrate = flag(env, 'CABINET_VERIFY_NARRATE') || demo;
  const trace = flag(env, 'CABINET_VERIFY_TRACE') || demo;
  return { demo, pauseOnFail, narrate, trace, any: pauseOnFail || narrate || trace };
}

export function isDemoMode(env: Env = process.env): boolean {
  return demoFlags(env).demo;
}

export function traceEnabled(env: Env = process.env): boolean {
  return demoFlags(env).trace;
}

export function windowSize(env: Env): [number, number] | undefined {
  return pair(env, 'CABINET_VERIFY_WINDOW_SIZE', '1280,720', 1);
}

export function resolveLaunchOptions(env: Env = process.env): LaunchOptions {
  const demo = isDemoMode(env);
  const size = windowSize(env) ?? (demo ? [1100, 750] : [1500, 1000]);
  const position =
    pair(env, 'CABINET_VERIFY_WINDOW_POSITION', '0,0', Number.NEGATIVE_INFINITY) ?? (demo ? [0, 0] : undefined);
  return {
    headless: (flag(env, 'HEADLESS') ?? false) && !demo,
    slowMo: amount(env, 'SLOW_MO', 'milliseconds') ?? (demo ? 1000 : 0),
    args: [`--window-size=${size.join(',')}`, ...(position ? [`--window-position=${position.join(',')}`] : [])],
  };
}
