// Plays everyday steps on small pages in one shared browser, with no tarball and no Cucumber.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { chromiumFlags } from '../../src/browser/chromium-flags.ts';
import { Attempt } from '../../src/checks/attempt.ts';
import { Clock } from '../../src/driver/clock.ts';
import { Watcher } from '../../src/driver/watcher.ts';
import { parseConfig } from '../../src/settings/config-file.ts';
import { readSettings } from '../../src/settings/settings.ts';
import { ACTIONS } from '../../src/steps/actions.ts';
import { CHECKS } from '../../src/steps/checks.ts';
import { checkAnswersGiven, forgetAlerts, prepareAnswers } from '../../src/steps/dialogs.ts';
import { StepContext } from '../../src/steps/step-context.ts';
import { browserPath } from './browser.ts';
import { writeFiles } from './folder.ts';

/** A step that has to fail on a page which stays as it is need not wait for long. */
const [WAIT_MS, BRIEF_MS] = [4000, 400];

/** A line that says what a case has done. */
export const SAY = '<p id=said></p><script>const say = (text) => { said.textContent = text }</script>';
export const check = (words) => `check "c" ${words}`;
export const shows = (text) => check(`the page shows "${text}"`);
export const lacks = (text) => check(`the page does not show "${text}"`);
export const slowly = (ms, body) => (_request, response) => setTimeout(() => response.end(body), ms);

const pages = {};
let [browser, server, root] = [];

beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'cv-'));
  writeFiles(root, { 'a.txt': 'a', 'features/b.txt': 'b' });
  server = createServer((request, response) => {
    const page = pages[request.url.split('?')[0]];
    if (typeof page === 'function') return page(request, response);
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${page ?? 'Not found'}`);
  }).listen(0, '127.0.0.1');
  [browser] = await Promise.all([
    chromium.launch({ executablePath: browserPath(), args: chromiumFlags() }),
    once(server, 'listening'),
  ]);
}, 60_000);

afterAll(async () => {
  await browser?.close();
  server.close().closeAllConnections();
  rmSync(root, { recursive: true, force: true });
}, 60_000);

/** For addresses that a page asks for or leads to. */
export function routes(more) {
  Object.assign(pages, more);
}

/** A new context on that page, with as much of a session as the steps need. */
export async function openPage(path, { config: keys = {}, context: options, mail = [], watch } = {}) {
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const config = parseConfig(JSON.stringify(keys));
  const watcher = new Watcher({ ...config, selectors: [] }, () => mkdtempSync(join(root, 'download-')));
  const attempt = new Attempt('a', { steps: [], ref: { file: 'features/a.feature' } }, { role: '' });
  const link = {
    say: async () => {},
    mail: async () => mail.map((raw, id) => ({ id: `${id}`, to: [/^To: (.*)/m.exec(raw)[1]], isTooLarge: false })),
    readMail: async (id) => Buffer.from(mail[id].replaceAll('APP', baseUrl)).toString('base64'),
  };
  const settings = { ...readSettings({}), smtpPort: mail.length, waitMs: WAIT_MS };
  const own = { root, config, watcher, attempt, link, settings, clock: new Clock() };
  const session = { ...own, current: () => attempt, describe: String, learnHiddenTextsIn: async () => {} };
  const context = await browser.newContext(options);
  await Promise.all([watch?.(context), watcher.watch(context)]);
  const world = { context, page: await context.newPage(), baseUrl };
  if (path) await world.page.goto(baseUrl + path);
  return { world, session, root };
}

/** Gives the step that failed and its message, if one did. */
export async function play(path, bodies, lastWaitMs, options) {
  const { world, session } = await openPage(path, options);
  const { attempt } = session;
  const { steps } = Object.assign(attempt.scenario, {
    steps: bodies.map((text) => ({ body: text.split('\n', 1)[0], docString: /\n(.*)/s.exec(text)?.[1] })),
  });
  try {
    for (const step of steps) {
      Object.assign(attempt, { step, stepCount: steps.indexOf(step) + 1 });
      if (step === steps.at(-1)) session.settings.waitMs = lastWaitMs;
      const words = step.body.replace(/^check "c" /, '');
      const known = (words === step.body ? ACTIONS : CHECKS).find(({ phrase }) => phrase.fits(words));
      forgetAlerts(new StepContext(world, session));
      prepareAnswers(new StepContext(world, session));
      if (known) await known.run(world, words, session);
      else await world.page.goto(world.baseUrl + /^I navigate to "(.*)"$/.exec(words)[1]);
    }
    checkAnswersGiven(attempt);
    return undefined;
  } catch (error) {
    return { step: attempt.step?.body, at: attempt.stepCount, message: error.message };
  } finally {
    await world.context.close();
  }
}

/**
 * A page with its cases. Each is its steps, and last a pattern for the error if the last step has to fail.
 * `options` may hold the project's `config` Playwright's `context`, and the `mail` that has come.
 */
export function onPage(title, html, cases, options) {
  const path = html === null ? null : `/${encodeURIComponent(title.replace(/\W+/g, '-'))}`;
  routes({ [path]: html });
  const isStill = !/fetch|setTimeout|Worker/.test(`${html}`);
  describe.concurrent(title, () => {
    for (const [name, all] of Object.entries(cases))
      test(name, async ({ expect }) => {
        const [steps, error] = all.at(-1) instanceof RegExp ? [all.slice(0, -1), all.at(-1)] : [all];
        const failure = await play(
          path,
          steps,
          error && isStill ? BRIEF_MS * (steps.at(-1).startsWith('check') ? 1 : 4) : WAIT_MS,
          options,
        );
        const told = failure ? `${failure.step}: ${failure.message}` : 'passed';
        expect(failure?.at, told).toBe(error && steps.length);
        if (error) expect(failure.message, told).toMatch(error);
      });
  });
}
