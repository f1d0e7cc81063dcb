/** @module-tag slow */
import { readdirSync, readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ACCOUNT_ENV, startApp } from '../../fixtures/example/app/server.mjs';
import { browserPath, openPage } from '../support/browser.ts';
import { startXvfb, until } from '../support/process.ts';
import { ask, project, verdicts, visit } from '../support/project.ts';

const signIn = (role) => `I am signed in as the "${role}" role`;
const WHO =
  "cv.registerCheck('who', async ({ page }, { trailing }) => (await page.locator('#who').innerText()).startsWith(trailing));";

async function onExample(options) {
  const app = await startApp();
  onTestFinished(app.close);
  const accounts = Object.fromEntries(Object.entries(ACCOUNT_ENV).map(([name, value]) => [`$${name}`, value]));
  return project({
    ...options,
    steps: WHO + (options.steps ?? ''),
    env: { ...accounts, DEV_URL: app.url, ...options.env },
  });
}

describe('signing in', () => {
  test('fills an ordinary form, switches roles, and says why it cannot', async () => {
    const p = await onExample({
      scenarios: {
        switches: [signIn('user'), 'check "who" user', signIn('admin'), 'check "who" admin'],
        refused: [signIn('billing-manager')],
        half: [signIn('half')],
        anonymous: [signIn('guest')],
      },
      env: {
        $CABINET_VERIFY_SIGN_IN_PATH: undefined,
        BILLING_MANAGER_EMAIL: 'b@example.test',
        BILLING_MANAGER_PASSWORD: 'wrong-pw',
        HALF_EMAIL: 'h@example.test',
      },
    });
    await p.run();
    expect(p.rows().map(({ role, verdict, notes }) => [role, notes ?? verdict])).toEqual([
      ['user', 'auto:pass'],
      ['admin', 'auto:pass'],
      ['billing-manager', expect.stringMatching(/refused.*CABINET_VERIFY_BILLING_MANAGER_PASSWORD/)],
      ['unknown', expect.stringContaining('CABINET_VERIFY_HALF_PASSWORD is missing')],
      [
        'guest',
        expect.stringMatching(/asks for a sign-in.*CABINET_VERIFY_GUEST_EMAIL and CABINET_VERIFY_GUEST_PASSWORD/),
      ],
    ]);
  });

  test('with no credentials fails where the app wants some, and only there', async () => {
    const p = await project({
      scenarios: { one: [signIn('user'), 'check "who" nobody'] },
      steps: WHO,
      pages: { '/enter': '<input type="email">' },
      env: { SIGN_IN_PATH: '/enter', ADMIN_EMAIL: 'ann', ADMIN_PASSWORD: 'secret-1' },
    });
    for (const answer of [
      (response) => response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end(),
      (response) => response.writeHead(401).end('Who are you?'),
      (response) => response.writeHead(302, { location: '/enter?next=/' }).end(),
    ]) {
      p.pages['/'] = (_request, response) => answer(response);
      await p.run();
      expect(p.rows()).toMatchObject([{ notes: expect.stringContaining('CABINET_VERIFY_USER_PASSWORD') }]);
    }
    p.pages['/'] = '<p id="who">nobody</p><input type="email" placeholder="Newsletter">';
    const { banner, output } = await p.run();
    expect([banner, output]).toEqual(['PASSED', expect.stringContaining('so nobody is signed in')]);
  });

  test('answers HTTP basic auth, and a form that is handled by script', async () => {
    const guarded = (request, response) =>
      request.headers.authorization === `Basic ${btoa('ann:secret-1')}`
        ? response.end('<!doctype html><p id="who">ann</p>')
        : response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
    const p = await project({
      pages: { '/': guarded },
      scenarios: { right: [signIn('user'), visit(), 'check "who" ann'], wrong: [signIn('admin')] },
      steps: WHO,
      env: { USER_EMAIL: 'ann', USER_PASSWORD: 'secret-1', ADMIN_EMAIL: 'ann', ADMIN_PASSWORD: 'secret-2' },
    });
    const outcome = async () => {
      await p.run();
      return p.rows().map(({ verdict, notes }) => notes ?? verdict);
    };
    expect(await outcome()).toEqual(['auto:pass', expect.stringMatching(/refused.*401/)]);
    p.pages['/'] =
      `<div id="app"><input name="user"><input type="password" id="pw"><button onclick="setTimeout(go, 300)">Log in</button><p role="alert" id="no"></p></div>
      <script>const show = () => { if (localStorage.in) app.innerHTML = '<p id="who">ann</p>' }; show();
      function go() { if (pw.value.endsWith('1')) localStorage.in = 1; else no.textContent = 'Wrong password'; show() }</script>`;
    expect(await outcome()).toEqual(['auto:pass', expect.stringMatching(/refused.*Wrong password/)]);
  });

  test('REUSE_SIGN_IN signs in once per role, never for fresh, and again once the session is gone', async () => {
    const scenarios = Object.fromEntries(
      ['user', 'user', 'fresh', 'fresh', 'admin', 'user'].map((role, n) => [
        `s${n}`,
        [signIn(role), `check "who" ${role}`],
      ]),
    );
    const p = await project({
      scenarios: { ...scenarios, out: [signIn('user'), visit('/out')], again: [signIn('user'), 'check "who" user'] },
      env: {
        REUSE_SIGN_IN: 1,
        AUTOFUND: 1,
        ...Object.fromEntries(
          ['USER', 'ADMIN', 'FRESH'].flatMap((role) => [
            [`${role}_EMAIL`, 'a'],
            [`${role}_PASSWORD`, 'secret-1'],
          ]),
        ),
      },
      steps: `${WHO} cv.setSignInHandler(({ page }, role) => page.goto('/in?' + role)); cv.setAutofundHandler((_world, role) => console.log('funded', role));`,
    });
    const signIns = [];
    let sessions = [];
    p.pages['/in'] = (request, response) => {
      signIns.push(request.url.slice(4));
      sessions[signIns.length] = signIns.at(-1);
      response.writeHead(302, { location: '/', 'set-cookie': `s=${signIns.length}` }).end();
    };
    p.pages['/out'] = (_request, response) => {
      sessions = [];
      response.end('Bye');
    };
    p.pages['/'] = ({ headers }, response) => {
      const role = sessions[headers.cookie?.slice(2)];
      response.end(`<!doctype html>${role ? `<p id="who">${role}</p>` : '<input type="password">'}`);
    };
    const run = await p.run();
    expect([run.banner, signIns]).toEqual(['PASSED', ['user', 'fresh', 'fresh', 'admin', 'user']]);
    expect(run.stdout.match(/funded/g)).toHaveLength(8);
  });
});

test('each scenario has a context of its own, with options for all or by tag, downloads and popups', async () => {
  const p = await project({
    pages: {
      '/': '<a href="/file" download="report.csv">Get</a> <a href="/popup" target="_blank">Open</a><script>throw new Error("page broke")</script>',
      '/file': 'a,b',
      '/popup': '<p style="height:1000px;margin:0">Popup</p>',
    },
    scenarios: {
      first: [visit(), 'check "env" 1280 de-DE', 'it downloads', ask('1.01'), 'it opens a popup', ask('1.02')],
      second: [visit(), 'check "env" 1280 de-DE'],
      '@mobile phone': [visit(), 'check "env" 412 de-DE'],
      '@other launched': [visit(), 'check "agent"'],
    },
    steps: `cv.configureBrowser('@mobile', { device: 'Pixel 7' });
      cv.configureBrowser({ context: { locale: 'de-DE' } });
      cv.configureBrowser('@other and not @mobile', { launch: { args: ['--user-agent=Other'] } });
      cv.registerCheck('env', async ({ page }, { trailing }) => trailing === await page.evaluate(() => {
        const seen = localStorage.seen ?? document.cookie; localStorage.seen = document.cookie = 'seen=1'; return innerWidth + ' ' + navigator.language + seen; }));
      cv.registerCheck('agent', ({ page }) => page.evaluate(() => navigator.userAgent === 'Other'));
      Given('it downloads', function () { return Promise.all([this.page.waitForEvent('download'), this.page.click('text=Get')]); });
      Given('it opens a popup', async function () { [this.page] = await Promise.all([this.page.waitForEvent('popup'), this.page.click('text=Open')]); });`,
  });
  const run = await p.run({ env: { $HEADLESS: undefined, FORWARD_CONSOLE: 0, $DESICIFY_E2E_AUTOFUND: 1 } });
  expect(run.banner, run.output).toBe('PASSED');
  const [{ downloads }, popup] = run.asked;
  expect(downloads).toMatchObject([
    { name: 'report.csv', path: expect.stringContaining(`reports/${p.runIds()[0]}/downloads/`) },
  ]);
  expect(readFileSync(downloads[0].path, 'utf8')).toContain('a,b');
  expect(popup.picture.height).toBeGreaterThan(1000);
  expect(run.output).toContain('rename it to CABINET_VERIFY_AUTOFUND');
  expect(run.output).not.toMatch(/^(?!.*Uncaught).*page broke/m);
  expect(run.asked[0].why.text).toContain('page broke');
  if (process.platform === 'linux') expect(run.output).toContain('No display was found');
});

test('WS_ENDPOINT drives a browser on a Playwright server', async () => {
  const font = `<style>@font-face { font-family: x; src: url(/never) }</style><h1>Home</h1>
    <script>onload = () => setTimeout(() => { document.body.style.fontFamily = 'x' })</script>`;
  const pages = { '/': '<h1>Home</h1>', '/never': () => {} };
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, pages });
  const script = `const server = await (await import('playwright')).chromium.launchServer({ host: '127.0.0.1', executablePath: process.argv[1] }); console.log(server.wsEndpoint());`;
  const server = p.spawn(process.execPath, ['--input-type=module', '-e', script, browserPath()]);
  const env = { WS_ENDPOINT: await until(() => server.stdout.trim()), BROWSER_PATH: '/no/local/browser' };
  expect(await p.run({ env })).toMatchObject({ banner: 'PASSED', ids: ['1.01'] });
  pages['/'] = font;
  const { asked } = await p.run({ env: { ...env, SETTLE_MS: 1000 } });
  expect(asked).toMatchObject([{ picture: { width: 1280, settled: false } }]);
  pages['/'] = '<h1>Home</h1>';
  server.killGroup();
  await server.done;
  expect((await p.run({ env })).output).toContain('Cannot use the Playwright server');

  const shared = p.spawn(process.execPath, [
    'node_modules/playwright/cli.js',
    'run-server',
    '--host',
    '127.0.0.1',
    '--port',
    '0',
    '--unsafe',
  ]);
  const remote = { WS_ENDPOINT: await until(() => /ws:\S+/.exec(shared.output)?.[0]), BROWSER_PATH: browserPath() };
  expect(await p.run({ env: remote })).toMatchObject({ banner: 'PASSED', ids: ['1.01'] });
});

describe('demo mode', () => {
  const SPOT = `Given('it points at the heading', function () { return this.spotlight(this.page.locator('h1')); });
    cv.registerCheck('caption', async ({ page }, { trailing }) => (await page.locator('cabinet-verify-caption').count()) === Number(trailing) && (await page.getByText('I navigate').count()) === 0);`;

  test('narration comes before the step, and neither caption nor spotlight is in a picture', async () => {
    const p = await project({
      scenarios: { one: [visit(), 'it points at the heading', 'it speaks', ask('1.01'), 'check "caption" 1'] },
      steps: `${SPOT} Given('it speaks', () => console.error('spoken'));`,
    });
    const narrated = await p.run({ env: { NARRATE: 1, $FORCE_COLOR: 1 } });
    expect(narrated.raw).toContain('\x1b[1m▶ it speaks\x1b[22m\nspoken');
    expect([verdicts(p.rows()), p.has('traces')]).toEqual([['1.01 human:P', 'caption auto:pass'], false]);
    const plain = await p.run({ env: { SKIP_FRESH_PASSES: 1 } });
    expect([plain.ids, p.rows()[1].verdict, plain.output.includes('▶')]).toEqual([[], 'auto:fail', false]);
  });

  test.skipIf(process.platform !== 'linux')(
    'DEMO turns everything on in a window, and its trace opens and holds no sign-in',
    async () => {
      const p = await onExample({
        scenarios: {
          'Sign in: demo': [
            visit('/login?before'),
            signIn('user'),
            visit('/list?after'),
            'it points at the heading',
            'check "window"',
            'check "who" nobody',
            ask('1.01'),
          ],
        },
        steps: `${SPOT} cv.registerCheck('window', ({ page, tracing }) => tracing && page.viewportSize() === null && page.evaluate(() => !navigator.userAgent.includes('Headless') && outerWidth <= 1100));`,
      });
      expect((await p.run({ env: { DEMO: 1 } })).output).toContain('needs a browser window');
      const run = p.terminal([], { DEMO: 1, $SLOW_MO: 5, $DISPLAY: await startXvfb() });
      await run.shows('▶ I navigate');
      await run.answer('continue');
      await run.answer('p');
      await run.done;
      expect(verdicts(p.rows())).toEqual(['window auto:pass', 'who auto:fail', '1.01 human:P']);

      const traces = readdirSync(p.path('traces'));
      expect(traces).toEqual([expect.stringMatching(/^Sign_in__demo-\d+\.zip$/)]);
      const files = Object.values(unzipSync(readFileSync(p.path(`traces/${traces[0]}`))));
      expect(Buffer.concat(files).includes(ACCOUNT_ENV.CABINET_VERIFY_USER_PASSWORD)).toBe(false);
      const viewer = p.spawn(
        process.execPath,
        ['node_modules/playwright/cli.js', 'show-trace', '--host', '127.0.0.1', '--port', '0', `traces/${traces[0]}`],
        { $PWTEST_UNDER_TEST: 1 },
      );
      const page = await openPage(
        await until(
          () => /http:\S+/.exec(viewer.output)?.[0],
          () => viewer.output,
        ),
      );
      for (const address of ['/login?before', '/list?after'])
        await page.getByRole('tree').getByText(address).first().waitFor();
    },
  );
});
