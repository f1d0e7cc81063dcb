// Checks the machine and the project's set-up: a browser, whole credentials, one Cucumber.

import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { browserFor, findBrowser, windowMode } from '../browser/find.js';
import { checkDevices } from '../browser/options.js';
import { messageOf } from '../core/errors.js';
import type { Engine } from '../core/view.js';
import { configuredRoles, credentialsFor } from '../settings/credentials.js';
import type { Env } from '../settings/env-file.js';
import type { Settings } from '../settings/settings.js';
import { readViews, type WalkedView } from '../settings/views.js';
import { at, type PreflightFinding } from './finding.js';

function attempt(check: () => PreflightFinding[]): PreflightFinding[] {
  try {
    return check();
  } catch (error) {
    return [at('error')(messageOf(error))];
  }
}

/** What is wrong with the views is for `checkConfig` to say. */
function walkedViews(root: string, settings: Settings): Pick<WalkedView, 'parts'>[] {
  try {
    return readViews(root, settings).walked();
  } catch {
    return [{ parts: {} }];
  }
}

export function checkBrowser(root: string, settings: Settings): PreflightFinding[] {
  if (settings.wsEndpoint) return [at('ok')('Browser: on the Playwright server at CABINET_VERIFY_WS_ENDPOINT')];
  let headless = true;
  const display = attempt(() => {
    ({ headless } = windowMode(settings));
    return [];
  });
  const engines = new Set(walkedViews(root, settings).map(({ parts }) => parts.browser ?? settings.engine));
  const found = (engine: Engine): PreflightFinding[] =>
    attempt(() => [at('ok')(`Browser: ${findBrowser(browserFor(settings, engine), headless)}`)]);
  return [...display, ...[...engines].flatMap(found)];
}

export function checkConfig(root: string, settings: Settings): PreflightFinding[] {
  return attempt(() => {
    const views = readViews(root, settings);
    checkDevices(views.walked());
    const names = views.named.map(({ name }) => name).join(', ');
    return names ? [at('ok')(`Views: ${names}`)] : [];
  });
}

export function checkCredentials(env: Env): PreflightFinding[] {
  return configuredRoles(env).flatMap((role) =>
    attempt(() => (credentialsFor(role, env) ? [at('ok')(`Credentials for ${role.toLowerCase()}`)] : [])),
  );
}

function cucumberSeenFrom(file: string): string | null {
  try {
    return dirname(realpathSync(createRequire(file).resolve('@cucumber/cucumber/package.json')));
  } catch {
    return null;
  }
}

export function checkCucumber(root: string): PreflightFinding[] {
  const [theirs, ours] = [cucumberSeenFrom(join(root, 'package.json')), cucumberSeenFrom(import.meta.url)];
  if (!theirs || !ours || theirs === ours) return [];
  const fix =
    'Depend on @cucumber/cucumber 12.9 or 13, install cabinet-verify from its tarball rather than a linked folder, and run "npm dedupe".';
  return [
    at('error')(
      `There are two copies of Cucumber, which leaves every step undefined: the project loads ${theirs}, and cabinet-verify loads ${ours}. ${fix}`,
    ),
  ];
}
