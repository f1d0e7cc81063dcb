/** @module-tag slow */
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { browserPath } from '../support/browser.ts';
import { ask, project, serve, verdicts, visit } from '../support/project.ts';

const SIGN_IN = ['I am signed in as the "user" role', 'check "1.01" the page shows "Welcome"'];
const USER = { USER_EMAIL: 'a@example.test', USER_PASSWORD: 'open sesame' };
const FIELDS = '<input type=email name=email><input type=password name=password><button>Sign in</button>';

test('an N counts as passed in the summary file and the last event', async () => {
  const p = await project({ scenarios: { One: [visit(), ask('1.01')] } });
  await p.run({ answer: 'N warmer' });
  expect(JSON.parse(p.read(`reports/${p.runIds()[0]}.summary.json`)).passed).toBe(1);
  expect(p.progress().at(-1)).toMatchObject({ event: 'run-end', passed: 1 });
});

test.each([
  ['is async', 'async function (...args) { return await code.apply(this, args); }'],
  ['calls .catch', 'function (...args) { return code.apply(this, args).catch((error) => { throw error; }); }'],
])('the built-in steps work under a wrapper that %s', async (_kind, wrapper) => {
  const p = await project({
    scenarios: {
      One: [visit(), 'I wait for "Home"', 'check "1.01" the page shows "Home"\n      | a table |', ask('1.02')],
    },
    steps: `import 'cabinet-verify/steps'; import { setDefinitionFunctionWrapper } from '@cucumber/cucumber';
      setDefinitionFunctionWrapper((code) => code.length === 0 && code.constructor === Function ? code : ${wrapper});`,
  });
  expect((await p.run()).banner).toBe('PASSED');
});

test('a timeout of 5000 from before our import holds, and so does a profile in -bp', async () => {
  const p = await project({
    scenarios: { '@slow Slow': ['I dawdle'], Other: [visit()] },
    steps: "Given('I dawdle', () => sleep(6000));",
    files: {
      'steps/a.js': "import { setDefaultTimeout } from '@cucumber/cucumber';\nsetDefaultTimeout(5000);",
      'cucumber.js':
        "export default { import: ['steps/*.js'] }; export const ci = { import: ['steps/*.js'], tags: '@slow' };",
    },
  });
  const { output } = await p.run({ args: ['-bp', 'ci'] });
  expect(output).toContain('Scenario 1 of 1');
  expect(p.rows()[0].notes).toContain('within 5000 milliseconds');
});

const wake =
  "document.forms[0].onsubmit = () => { fetch('/session', { method: 'POST' }).then(() => document.body.replaceChildren('Welcome')); return false; }";
test.each([
  ['works only after a timer', `<form>${FIELDS}</form><script>setTimeout(() => { ${wake} }, 2000)</script>`],
  ['works only after a slow script', `<form>${FIELDS}</form><script async src="/slow.js"></script>`],
  [
    'works only after an interval',
    `<form onsubmit="return false">${FIELDS}</form><script>setInterval(() => { ${wake} }, 2500)</script>`,
  ],
  ['is in a frame', '<iframe src="/framed"></iframe>'],
])('a sign-in form that %s is signed in at', async (_kind, html) => {
  const p = await project({
    scenarios: { One: SIGN_IN },
    steps: "import 'cabinet-verify/steps';",
    pages: {
      '/': html,
      '/session': 'ok',
      '/slow.js': (_request, response) => setTimeout(() => response.end(wake), 2000),
      '/framed': `<form method=post action=/home target=_top>${FIELDS}</form>`,
      '/home': async (request, response) =>
        response.end((await text(request)).includes('open+sesame') ? 'Welcome' : 'No'),
    },
    env: USER,
  });
  await p.run();
  expect(verdicts(p.rows())).toEqual(['1.01 auto:pass']);
});

test('blank credentials are as good as none', async () => {
  const p = await project({
    scenarios: { One: SIGN_IN.slice(0, 1) },
    files: { '.env.local': 'CABINET_VERIFY_USER_EMAIL=\nCABINET_VERIFY_USER_PASSWORD=' },
  });
  const { banner, output } = await p.run();
  expect(banner).toBe('PASSED');
  expect(output).not.toContain('warning');
});

test('a channel leaves the named browser in use', async () => {
  const p = await project({
    scenarios: { One: [visit()] },
    steps: "cv.configureBrowser({ launch: { channel: 'msedge' } });",
  });
  expect((await p.run({ env: { BROWSER_PATH: browserPath() } })).banner).toBe('PASSED');
});

test("a Playwright server is given the project's channel and proxy", async () => {
  let asked = null;
  const server = await serve({
    '/': (request, response) => {
      asked = JSON.parse(request.headers['x-playwright-launch-options']);
      response.writeHead(400).end();
    },
  });
  const launch = { channel: 'chrome', proxy: { server: 'http://127.0.0.1:9' } };
  const p = await project({
    scenarios: { One: [visit()] },
    steps: `cv.configureBrowser({ launch: ${JSON.stringify(launch)} });`,
  });
  await p.run({ env: { WS_ENDPOINT: server.replace('http', 'ws') } });
  expect(asked).toMatchObject(launch);
});
