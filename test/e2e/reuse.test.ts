/** @module-tag slow */
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { startXvfb } from '../support/process.ts';
import { ask, feature, project, visit } from '../support/project.ts';

const FRESH = { SKIP_FRESH_PASSES: 1 };
const picture = (path) => PNG.sync.read(readFileSync(path));
const pixel = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
const reasons = (run) => Object.fromEntries(run.asked.map(({ checkId, why }) => [checkId, why.reason]));

/** One scenario that visits each page and asks about it, with the page's name as the id. */
function tour(pages, more = {}) {
  const names = Object.keys(pages).filter((path) => /^\/[a-z]+$/.test(path));
  return project({
    pages,
    env: FRESH,
    scenarios: { tour: names.flatMap((path) => [visit(path), ask(path.slice(1))]) },
    ...more,
  });
}

describe('a pass is tied to its pixels', () => {
  const page = ({ color = '#333333', total = 41, left = 10, foot = 'Terms', css = '' } = {}) =>
    `<style>${css}</style><h1 style="color:${color}">Basket</h1><p style="margin-left:${left}px">Total ${total}</p><p style="margin-top:2000px">${foot}</p>`;

  test('the smallest change is asked again, and no unchanged page is', async () => {
    const changes = {
      faint: { color: '#333334' },
      digit: { total: 47 },
      shift: { left: 11 },
      fold: { foot: 'Term' },
      invisible: { css: '*{color:#fff!important}' },
      same: {},
    };
    const p = await tour(Object.fromEntries(Object.keys(changes).map((name) => [`/${name}`, page()])));
    expect(new Set(Object.values(reasons(await p.run())))).toEqual(new Set(['new']));
    expect(readdirSync(p.path('screenshots'))).toHaveLength(1);

    p.write({ 'app.js': 'newer' });
    expect(await p.statuses()).toEqual(['stale']);
    const unchanged = await p.run();
    expect([unchanged.ids, unchanged.banner, await p.statuses()]).toEqual([[], 'PASSED', ['clean']]);
    expect(unchanged.output).toContain('6 reused, 0 asked');

    for (const [name, change] of Object.entries(changes)) p.pages[`/${name}`] = page(change);
    const changed = await p.run();
    expect(changed.ids).toEqual(['faint', 'digit', 'shift', 'fold', 'invisible']);
    expect(changed.output).toContain('1 reused, 5 asked');
    const { why, screenshotPath } = changed.asked[3];
    expect(why).toMatchObject({
      reason: 'screen-changed',
      earlier: { verdict: 'human:P' },
      text: expect.stringMatching(/\d+ pixels .* at \d+,2\d{3}/),
    });
    expect(why.change.regions).toHaveLength(1);
    expect([picture(why.earlierPicture).height, picture(why.diffPath).height]).toEqual([
      picture(screenshotPath).height,
      picture(screenshotPath).height,
    ]);
    expect(changed.output).toContain(why.diffPath);
    expect(p.path(p.rows()[3].screenshotPath)).toBe(screenshotPath);
  });

  test('any passed picture counts until an I is given on it', async () => {
    const p = await tour({ '/a': 'one' });
    const show = async (text, answer) => {
      p.pages['/a'] = text;
      return reasons(await p.run({ answer })).a;
    };
    expect([await show('one', 'P'), await show('two', 'P'), await show('one')]).toEqual([
      'new',
      'screen-changed',
      undefined,
    ]);
    await p.run({ env: { SKIP_FRESH_PASSES: 0 }, answer: 'I' });
    expect([await show('two', 'P'), await show('one', 'S')]).toEqual(['open-issue', 'screen-changed']);
  });

  test('edited steps, another viewport, a lost picture and FRESH_BY=path', async () => {
    const p = await tour({ '/a': 'one' });
    await p.run();
    const resized = await p.run({ env: { WINDOW_SIZE: '900,600' } });
    expect(resized.asked).toMatchObject([{ picture: { width: 900 }, why: { reason: 'environment' } }]);
    expect(resized.asked[0].why.diffPath).toBeUndefined();

    p.write({ 'features/a.feature': feature({ tour: [visit('/a'), ask('a', 'really fine?')] }) });
    expect(await p.statuses()).toEqual(['unverdicted']);
    expect(reasons(await p.run())).toEqual({ a: 'steps-edited' });

    p.write({ 'app.js': 'newer' });
    p.pages['/a'] = 'two';
    expect((await p.run({ env: { FRESH_BY: 'path' } })).ids).toEqual([]);
    expect(await p.status()).toMatchObject({
      counts: { stale: 1 },
      rerun: expect.stringContaining('SKIP_FRESH_PASSES=0'),
    });
    rmSync(p.path('screenshots'), { recursive: true });
    expect(reasons(await p.run())).toEqual({ a: 'screen-changed' });
  });

  test('a changed screen that a smoke run sees shuts the gate, even on the same code', async () => {
    const p = await tour({ '/a': 'one' });
    await p.run();
    await p.run({ env: { AUTO_SKIP_HUMAN: 1, SKIP_FRESH_PASSES: 0 } });
    expect(await p.statuses()).toEqual(['clean']);
    p.pages['/a'] = 'two';
    await p.run({ env: { AUTO_SKIP_HUMAN: 1, SKIP_FRESH_PASSES: 0 } });
    expect(await p.statuses()).toEqual(['stale']);
  });

  test.skipIf(process.platform !== 'linux')('a pass in a headed run is reused headless', async () => {
    const p = await tour({
      '/a': `${page()}<input autofocus value="typed"><select><option>One</select><div style="overflow:scroll;height:40px">${page()}</div>`,
    });
    await p.run({ env: { $HEADLESS: 0, $DISPLAY: await startXvfb() } });
    expect([p.rows()[0].verdict, (await p.run()).ids]).toEqual(['human:P', []]);
  });
});

describe('changing content', () => {
  test('masks, a limit to one element and a tolerance forgive only what they name', async () => {
    const pages = (n, label = 'Label') => ({
      '/attribute': `<p>${label}</p><div style="height:1500px"></div><span data-verify-mask>${n}</span><script>scrollTo(0, 400)</script>`,
      '/fixed': `<p>${label}</p><div style="height:1500px"></div><span data-verify-mask style="position:fixed;top:90px">${n}</span><script>scrollTo(0, 400)</script>`,
      '/selector': `<p>${label}</p><span class="ad">${n}</span>`,
      '/locator': `<p>${label}</p><span id="live">${n}</span><script>setInterval(() => { live.textContent = Math.random() }, 30)</script>`,
      '/within': `<div style="height:900px">${n}</div><p id="card">${label}</p>`,
      '/tolerance': `<p>${label}</p><div style="width:2px;height:2px;background:#${n}"></div>`,
    });
    const prepare = { locator: ['it masks'], within: ['it limits'], tolerance: ['it tolerates'] };
    const names = Object.keys(pages(0)).map((path) => path.slice(1));
    const p = await project({
      pages: pages(111),
      env: { ...FRESH, MASK: '.ad, .clock' },
      scenarios: { tour: names.flatMap((name) => [visit(`/${name}`), ...(prepare[name] ?? []), ask(name)]) },
      steps: `Given('it masks', function () { cv.mask(this.page.locator('#live')); });
        Given('it limits', function () { cv.nextHumanCheck({ within: this.page.locator('#card') }); });
        Given('it tolerates', () => cv.nextHumanCheck({ tolerance: 4 }));`,
    });
    const first = await p.run();
    const shown = picture(first.asked[2].screenshotPath);
    expect(shown.data.subarray(45 * 1280 * 4).some((value) => value < 100)).toBe(true);
    expect(first.asked[4].picture.height).toBeLessThan(40);

    Object.assign(p.pages, pages(987654));
    expect((await p.run()).ids).toEqual([]);
    expect(p.rows().at(-1).notes).toContain('4 pixels changed, within the tolerance of 4');
    Object.assign(p.pages, pages(111, 'Lapel'));
    expect((await p.run()).ids).toEqual(names);
  });

  test('a region that changes on every run gets a suggested mask, which then works', async () => {
    let visits = 100;
    const p = await tour({
      '/a': (_request, response) =>
        response.end(`<!doctype html><h1>Shop</h1><p>Visit <b id="visits">${visits++}</b></p>`),
    });
    const hints = [];
    for (let run = 0; run < 3; run++) hints.push((await p.run()).asked[0].why.maskSuggestion);
    expect(hints).toEqual([undefined, '#visits', '#visits']);
    expect((await p.run({ env: { MASK: hints[2] } })).ids).toEqual([]);
  });
});

describe('settled capture', () => {
  const green =
    '<body style="margin:0"><div id="box" style="width:50px;height:50px;background:red"></div><script>const done = () => { box.style.background = "lime" }</script>';
  const hang = () => {};
  const delayed = (ms, type, body) => (_request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), ms);
  const SQUARE =
    '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"><rect width="50" height="50" fill="lime"/></svg>';

  test('waits for what is late, and is not hung by what never ends', async () => {
    const p = await tour({
      '/request': `${green}<script>fetch('/slow.json').then(done)</script>`,
      '/debounce': `${green}<script>setTimeout(done, 600)</script>`,
      '/lazy':
        '<body style="margin:0"><div style="height:9000px"></div><img loading="lazy" src="/slow.svg" width="50" height="50">',
      '/polling': `${green}<script>done(); setInterval(() => fetch('/fast.json'), 40)</script>`,
      '/stream': `${green}<script>done(); new EventSource('/events.txt'); fetch('/never.json')</script>`,
      '/spinner': `${green}<script>done()</script><style>@keyframes s{to{rotate:1turn}}</style><p style="animation:s 1s infinite;width:40px">Wait</p><input autofocus>
        <svg><circle r="9" cy="20"><animate attributeName="cx" from="0" to="99" dur="1.1s" repeatCount="indefinite"/></circle></svg>`,
      '/restless': `${green}<p id="n"></p><script>done(); setInterval(() => { n.textContent = performance.now() }, 20)</script>`,
      '/font': `${green}<script>done(); onload = () => setTimeout(() => { box.style.fontFamily = 'x'; box.textContent = '.' }, 20)</script><style>@font-face{font-family:x;src:url(/never.json)}</style>`,
      '/slow.json': delayed(700, 'application/json', '{}'),
      '/fast.json': delayed(0, 'application/json', '{}'),
      '/slow.svg': delayed(500, 'image/svg+xml', SQUARE),
      '/events.txt': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: x\n\n'),
      '/never.json': hang,
    });
    const env = { SETTLE_MS: 2000 };
    const first = await p.run({ env });
    for (const { checkId, screenshotPath } of first.asked) {
      expect([checkId, pixel(picture(screenshotPath), 40, checkId === 'lazy' ? 9040 : 40)]).toEqual([
        checkId,
        [0, 255, 0],
      ]);
    }
    expect(first.asked.filter((question) => !question.picture.settled).map(({ checkId }) => checkId)).toEqual([
      'restless',
      'font',
    ]);
    expect(reasons(await p.run({ env }))).toEqual({ restless: 'unsettled', font: 'unsettled' });
  });

  test('a pass on a page that never settled is reused once it settles on that picture', async () => {
    const page = (
      text,
      font,
    ) => `<h1>${text}</h1><p id="p" style="opacity:0">.</p><style>@font-face{font-family:x;src:url(/never.json)}</style>
      <script>onload = () => setTimeout(() => { p.style.fontFamily = '${font}' }, 20)</script>`;
    const p = await tour({ '/same': page('Paid', 'x'), '/other': page('Paid', 'x'), '/never.json': hang });
    const env = { SETTLE_MS: 1500 };
    expect((await p.run({ env })).asked.map(({ picture }) => picture.settled)).toEqual([false, false]);
    Object.assign(p.pages, { '/same': page('Paid', 'serif'), '/other': page('Owed', 'serif') });
    expect(reasons(await p.run({ env }))).toEqual({ other: 'screen-changed' });
    expect(await p.statuses()).toEqual(['clean']);
  });

  test('a page that is only late is captured again before anyone is asked', async () => {
    const p = await tour({ '/a': `${green}<script>done()</script>` });
    await p.run();
    // An interval is not waited for, and it starts to count only once the first look has begun.
    p.pages['/a'] = `${green}<script>let ticks = 0; const { answer } = __cabinetVerify;
      __cabinetVerify.answer = (name, args) => { if (name === 'closeSweep') ticks ||= 1; return answer(name, args) };
      setInterval(() => { if (ticks > 0 && ++ticks === 120) done() }, 5)</script>`;
    expect((await p.run()).ids).toEqual([]);
  });

  test('leaves focus, scroll, an open menu and a running animation as they were', async () => {
    const p = await project({
      pages: {
        '/': `<style>@keyframes out{to{width:0}}</style><div style="height:3000px"></div><input id="field"><div style="height:3000px"></div>
          <ul id="menu"><li>Open</ul><p id="toast" style="width:99px;background:red;animation:out 900s" onanimationend="this.remove()">Saved</p>
          <script>for (const name of ['resize', 'blur']) addEventListener(name, () => menu.remove())</script>`,
      },
      scenarios: { one: [visit(), 'it is in use', ask('1.01'), 'check "1.02"'] },
      steps: `const state = (page) => page.evaluate(() => JSON.stringify([document.activeElement.id, scrollY, innerHeight, document.body.innerHTML.replace(' style=""', ''), document.getAnimations().map((a) => [a.playState, a.playbackRate])]));
        let before;
        Given('it is in use', async function () { await this.page.focus('#field'); before = await state(this.page); });
        cv.registerCheck('1.02', async ({ page }) => { await sleep(200); const after = await state(page); if (after !== before) throw new Error(before + after); });`,
    });
    await p.run();
    expect(p.rows()[1]).toMatchObject({ verdict: 'auto:pass', notes: null });
  });

  test('a page over 50 megapixels is cut and never reused', async () => {
    const p = await tour({ '/a': '<div style="height:45000px;background:lime">Tall</div>' });
    await p.run();
    const [{ why, picture: facts, screenshotPath }] = (
      await p.run({ env: { $NODE_OPTIONS: '--max-old-space-size=256' } })
    ).asked;
    expect([why.reason, facts.cut, facts.height]).toEqual(['cut', true, 39062]);
    const tall = picture(screenshotPath);
    for (let y = 1000; y < tall.height; y += 1000) expect([y, pixel(tall, 600, y)]).toEqual([y, [0, 255, 0]]);
  });
});

test('a rejected screen that comes back after its fix says so, and joins no group', async () => {
  const p = await project({
    scenarios: { One: [visit(), ask('1.01')] },
    pages: { '/': 'Total NaN' },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  await p.run({ answer: 'I' });
  p.pages['/'] = 'Total 12';
  await p.run();
  p.pages['/'] = 'Total NaN';
  const [{ why }] = (await p.run({ answer: 'S' })).asked;
  expect(why.text).toContain('This very screen was given an issue before.');
  expect(why.changeSet).toBeUndefined();
});
