// The demo and progress helpers, for projects with hooks of their own.

import type { Page } from '../browser/playwright.js';
import { snapshot } from '../capture/camera.js';
import { type DemoTally, registry } from '../checks/registry.js';
import { VerifyError } from '../core/errors.js';
import { appendProgress, resetProgress } from '../judges/exchange-files.js';
import { promptForPause } from '../judges/terminal.js';
import { storePicture } from '../ledger/pictures.js';
import { redactAll } from '../secrets/redact-data.js';
import { secrets } from '../secrets/registry.js';
import { readConfig } from '../settings/config-file.js';
import { demoFlags } from '../settings/demo.js';
import type { Env } from '../settings/env-file.js';
import { Printer } from '../terminal/printer.js';
import { indent, inert } from '../terminal/style.js';

export function initDemo(env: Env = process.env): void {
  registry.demo = { active: demoFlags(env).demo, screenshots: [], stepsNarrated: 0, failuresPaused: 0 };
}

export function demoActive(): boolean {
  return registry.demo.active;
}

/** What the demo has done so far. Resets it. */
export function drainDemo(): DemoTally {
  const tally = registry.demo;
  initDemo({});
  return tally;
}

/** Shows a failed step and, at a terminal, waits. Rejects if the person aborts. */
export async function pauseOnFailure(
  page: Page | null | undefined,
  result: { status: string; message?: string } | undefined,
  env: Env = process.env,
  isTTY: boolean = Boolean(process.stdin.isTTY),
): Promise<void> {
  if (result?.status !== 'FAILED' || !demoFlags(env).pauseOnFail) return;
  const printer = new Printer();
  const root = registry.session?.root ?? process.cwd();
  const png = await snapshot(page ?? undefined, readConfig(root).hide).catch(() => null);
  const picture = png && storePicture(root, png);
  registry.demo.failuresPaused++;
  if (picture) registry.demo.screenshots.push(picture);
  printer.line(
    indent(
      [printer.c.red('Step failed'), inert(secrets.readEnv(env).redact(result.message ?? '')), picture]
        .filter(Boolean)
        .join('\n'),
      2,
    ),
  );
  const choice = isTTY ? await promptForPause(printer, 'the failed step').finally(() => printer.release()) : 'continue';
  if (choice !== 'continue') throw new VerifyError('Aborted at a failed step.');
}

export function initProgress(cwd: string = process.cwd()): void {
  registry.progressRoot = cwd;
  resetProgress(cwd);
}

/** Does nothing before `initProgress` or the start of a run. */
export function emitProgress(event: Record<string, unknown>): void {
  const root = registry.progressRoot ?? registry.session?.root;
  if (root) appendProgress(root, redactAll(event, secrets.readEnv(process.env).redact));
}
