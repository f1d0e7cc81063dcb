// Finds a browser that is installed already, and decides whether it can have a window.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import type { Engine } from '../core/view.js';
import type { Env } from '../settings/env-file.js';
import type { Settings } from '../settings/settings.js';
import { playwright } from './playwright.js';

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
const MAC_APPS = ['Google Chrome', 'Chromium'];
const WINDOWS_APPS = ['Google/Chrome', 'Chromium'];

/** Where installers put a browser without adding it to the PATH. */
function usualPlaces(env: Env): string[] {
  const onMac = ['/', env.HOME].flatMap((home) => (home ? join(home, 'Applications') : []));
  const onWindows = [
    env.LOCALAPPDATA,
    env.ProgramFiles ?? env.PROGRAMFILES,
    env['ProgramFiles(x86)'] ?? env['PROGRAMFILES(X86)'],
  ];
  return [
    ...MAC_APPS.flatMap((app) => onMac.map((folder) => join(folder, `${app}.app/Contents/MacOS`, app))),
    ...WINDOWS_APPS.flatMap((app) =>
      onWindows.flatMap((folder) => (folder ? join(folder, app, 'Application/chrome.exe') : [])),
    ),
  ];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Playwright's full build is named even for headless runs: its separate headless shell draws other pixels. */
export function findBrowser(
  { engine, browserPath }: Pick<Settings, 'engine' | 'browserPath'>,
  headless: boolean,
  env: Env = process.env,
): string {
  if (browserPath) {
    if (isProgram(browserPath)) return browserPath;
    throw new VerifyError(
      `CABINET_VERIFY_BROWSER_PATH is "${browserPath}", which is not a program. Correct it, or unset it.`,
    );
  }
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const names = headless ? [...ON_PATH, 'chromium-headless-shell'] : ON_PATH;
  const others =
    engine === 'chromium'
      ? [...names.flatMap((name) => folders.map((folder) => join(folder, name))), ...usualPlaces(env)]
      : [];
  const found = [playwright()[engine].executablePath(), ...others].find(isProgram);
  if (found) return found;
  const fix =
    engine === 'chromium'
      ? '"npm run install:browsers", install Chrome or Chromium,'
      : `"npx playwright install ${engine}",`;
  throw new VerifyError(`No usable ${engine} browser was found. Run ${fix} or set CABINET_VERIFY_BROWSER_PATH.`);
}

/** CABINET_VERIFY_BROWSER_PATH names a build of the engine that the variables choose, and of no other. */
export function browserFor(settings: Settings, engine: Engine): Pick<Settings, 'engine' | 'browserPath'> {
  return { engine, browserPath: engine === settings.engine ? settings.browserPath : undefined };
}

/** `notice` is set when the run goes headless only for want of a display. */
export function windowMode(settings: Settings, env: Env = process.env): { headless: boolean; notice?: string } {
  const hasDisplay = process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  if (settings.launch.headless || hasDisplay) return { headless: settings.launch.headless };
  if (!settings.wantsWindow || settings.wsEndpoint) {
    return {
      headless: !settings.wantsWindow,
      notice: settings.wantsWindow ? undefined : 'No display was found, so the browser runs headless.',
    };
  }
  const asker = settings.demo.demo ? 'CABINET_VERIFY_DEMO=1' : 'HEADLESS=0';
  throw new VerifyError(`${asker} needs a browser window, but there is no display. Unset it, or run under xvfb-run.`);
}
