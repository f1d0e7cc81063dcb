// Makes a fresh machine ready: dependencies and a browser, and with --tests the programs that the tests drive.
import './dependencies.mjs';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { onPath, repo } from './lib/project.mjs';

function succeeds(command, args, options = {}) {
  return spawnSync(command, args, { cwd: repo, stdio: ['ignore', 'ignore', 'inherit'], ...options }).status === 0;
}

function installWithApt(packages) {
  const asRoot = process.getuid?.() === 0;
  if (!onPath('apt-get') || !(asRoot || succeeds('sudo', ['-n', 'true'], { stdio: 'ignore' }))) return false;
  console.error(`Installing with apt-get: ${packages.join(', ')}…`);
  const apt = (...args) => {
    const words = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-y', ...args];
    return asRoot ? succeeds(words[0], words.slice(1)) : succeeds('sudo', ['-n', ...words]);
  };
  apt('update');
  return apt('install', '--no-install-recommends', ...packages);
}

async function hasBrowser() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  if (process.env.CABINET_VERIFY_BROWSER_PATH || names.some(onPath) || existsSync('/Applications/Google Chrome.app'))
    return true;
  return existsSync((await import('playwright')).chromium.executablePath());
}

function downloadBrowser() {
  console.error("Downloading Playwright's Chromium…");
  return succeeds('npx', ['playwright', 'install', '--no-shell', 'chromium'], { stdio: 'ignore', timeout: 300_000 });
}

function giveUp(message) {
  console.error(message);
  process.exit(1);
}

if (!(await hasBrowser()) && !downloadBrowser() && !installWithApt(['chromium', 'fonts-liberation'])) {
  giveUp(
    'No browser could be installed. Run "npx playwright install chromium" or "sudo apt-get install chromium", then try again.',
  );
}

if (process.argv.includes('--tests')) {
  const onLinux = process.platform === 'linux' ? { Xvfb: 'xvfb' } : {};
  const programs = Object.entries({
    git: 'git',
    python3: 'python3',
    openssl: 'openssl',
    ps: 'procps',
    shellcheck: 'shellcheck',
    ...onLinux,
  });
  const missing = programs.filter(([program]) => !onPath(program)).map(([, name]) => name);
  if (missing.length > 0 && !installWithApt(missing)) {
    giveUp(
      `The tests need more programs. Run "sudo apt-get install ${missing.join(' ')}", or your system's equivalent.`,
    );
  }
}
