// Every variable that a run reads, checked in one place.
import { messageOf, VerifyError } from '../core/errors.js';
import { DEFAULT_VIEWPORT, ENGINES, type Engine, type Size } from '../core/view.js';
import { normalizeUrl } from './address.js';
import { type DemoFlags, demoFlags, type LaunchOptions, resolveLaunchOptions, windowSize } from './demo.js';
import type { Env } from './env-file.js';
import { amount, badValue, choice, flag, text } from './values.js';

const DEFAULT_URL = 'http://localhost:5173';
const PREFIX = 'CABINET_VERIFY_';

/** A number of pixels, or a share of them such as `0.1%`. */
export type Tolerance = number | `${number}%`;

export interface Settings {
  baseUrl: string;
  signInPath: string | undefined;
  reuseSignIn: boolean;
  autofund: boolean;
  skipFreshPasses: boolean;
  freshBy: 'pixels' | 'path';
  mask: string | undefined;
  tolerance: Tolerance | undefined;
  settleMs: number;
  waitMs: number;
  commandTimeoutMs: number;
  smtpPort: number | undefined;
  mailpitUrl: string | undefined;
  autoSkipHuman: boolean;
  deferHuman: boolean;
  verdictTimeoutMs: number;
  openScreenshots: boolean;
  strict: boolean;
  maxCostUsd: number | undefined;
  runId: string | undefined;
  reviewer: string | undefined;
  appVersion: string | undefined;
  debug: boolean;
  engine: Engine;
  browserPath: string | undefined;
  wsEndpoint: string | undefined;
  /** Whether a window was asked for, as opposed to being the default. */
  wantsWindow: boolean;
  launch: LaunchOptions;
  viewport: Size;
  /** The one view to walk: its name, or its parts spelt out. */
  view: string | undefined;
  forwardConsole: boolean;
  ignoreHttpsErrors: boolean;
  demo: DemoFlags;
}

export function parseTolerance(value: string | number, name: string): Tolerance {
  const [, number, percent] = /^(\d+(?:\.\d+)?)\s*(%?)$/.exec(String(value)) ?? [];
  const valid = percent ? Number(number) < 100 : Number.isInteger(Number(number));
  if (!valid) throw badValue(name, String(value), 'a whole number of pixels, or a share such as 0.1%');
  return percent ? `${Number(number)}%` : Number(number);
}

function parsePort(value: string, name: string): number {
  if (/^[1-9]\d*$/.test(value) && Number(value) < 65_536) return Number(value);
  throw badValue(name, value, 'the number of a port, such as 2525');
}

function runIdFrom(env: Env): string | undefined {
  const id = text(env, `${PREFIX}RUN_ID`);
  if (id === undefined || (/^\w[\w.-]{0,99}$/.test(id) && !/\.\.|\.(json|jsonl)$/.test(id))) return id;
  throw badValue(`${PREFIX}RUN_ID`, id, 'up to 100 letters, digits, "_", "-" and single dots');
}

/** The settings, with a default in place of each bad value, and what is wrong with those. */
export function checkSettings(env: Env): { settings: Settings; problems: string[] } {
  const problems = new Set<string>();
  const read = <T, D>(reader: (from: Env) => T | undefined, fallback: D): T | D => {
    try {
      return reader(env) ?? fallback;
    } catch (error) {
      problems.add(messageOf(error));
      return fallback;
    }
  };
  const on = (name: string, fallback = false): boolean => read(() => flag(env, PREFIX + name), fallback);
  const parsed = <T>(name: string, parse: (value: string, name: string) => T): T | undefined => {
    const value = text(env, PREFIX + name);
    return value === undefined ? undefined : read(() => parse(value, PREFIX + name), undefined);
  };
  const demo = read(demoFlags, demoFlags({}));
  read(() => amount(env, 'SLOW_MO', 'milliseconds'), 0);
  const settings: Settings = {
    baseUrl: parsed('DEV_URL', normalizeUrl) ?? DEFAULT_URL,
    signInPath: text(env, `${PREFIX}SIGN_IN_PATH`),
    reuseSignIn: on('REUSE_SIGN_IN'),
    autofund: on('AUTOFUND'),
    skipFreshPasses: on('SKIP_FRESH_PASSES'),
    freshBy: read(() => choice(env, `${PREFIX}FRESH_BY`, ['pixels', 'path'] as const), 'pixels' as const),
    mask: text(env, `${PREFIX}MASK`),
    tolerance: parsed('TOLERANCE', parseTolerance),
    settleMs: read(() => amount(env, `${PREFIX}SETTLE_MS`, 'milliseconds'), 5000),
    waitMs: read(() => amount(env, `${PREFIX}WAIT_MS`, 'milliseconds'), 10_000),
    commandTimeoutMs: read(() => amount(env, `${PREFIX}COMMAND_TIMEOUT_MS`, 'milliseconds'), 120_000),
    smtpPort: parsed('SMTP_PORT', parsePort),
    mailpitUrl: parsed('MAILPIT_URL', normalizeUrl),
    autoSkipHuman: on('AUTO_SKIP_HUMAN'),
    deferHuman: on('DEFER_HUMAN'),
    verdictTimeoutMs: read(() => amount(env, `${PREFIX}VERDICT_TIMEOUT_MS`, 'milliseconds'), 600_000),
    openScreenshots: on('AUTO_OPEN_SCREENSHOTS'),
    strict: on('STRICT'),
    maxCostUsd: read(() => amount(env, `${PREFIX}MAX_COST_USD`, 'dollars'), undefined),
    runId: read(runIdFrom, undefined),
    reviewer: text(env, `${PREFIX}REVIEWER`),
    appVersion: text(env, `${PREFIX}APP_VERSION`),
    debug: on('DEBUG'),
    engine: read(() => choice(env, `${PREFIX}BROWSER`, ENGINES), 'chromium' as const),
    browserPath: text(env, `${PREFIX}BROWSER_PATH`),
    wsEndpoint: text(env, `${PREFIX}WS_ENDPOINT`),
    wantsWindow: demo.demo || read(() => flag(env, 'HEADLESS'), true) === false,
    launch: read(resolveLaunchOptions, resolveLaunchOptions({})),
    viewport: read(windowSize, DEFAULT_VIEWPORT),
    view: text(env, `${PREFIX}VIEW`),
    forwardConsole: on('FORWARD_CONSOLE', true),
    ignoreHttpsErrors: on('IGNORE_HTTPS_ERRORS'),
    demo,
  };
  if (settings.smtpPort && settings.mailpitUrl)
    problems.add(
      `${PREFIX}SMTP_PORT and ${PREFIX}MAILPIT_URL are both set. Keep the one that the app sends its e-mail to.`,
    );
  return { settings, problems: [...problems] };
}

export function readSettings(env: Env): Settings {
  const { settings, problems } = checkSettings(env);
  if (problems.length > 0) throw new VerifyError(problems.join('\n'));
  return settings;
}
