/** @module-tag slow */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { storeByContent } from '../../src/ledger/outlines.ts';
import { ask, project, visit } from '../support/project.ts';

const FRESH = { SKIP_FRESH_PASSES: 1 };
const reasons = (run) => Object.fromEntries(run.asked.map(({ checkId, why }) => [checkId, why.reason]));
const gap = (height) => `<div style="height:${height}px"></div>`;
const config = (value) => ({ 'cabinet-verify.json': JSON.stringify(value) });

/** One scenario that visits each page and asks about it, with the page's name as the id. */
function tour(pages, more = {}, before = []) {
  const names = Object.keys(pages).filter((path) => /^\/[a-z]+$/.test(path));
  const steps = names.flatMap((path) => [visit(path), ...before, ask(path.slice(1))]);
  return project({ pages, env: FRESH, scenarios: { tour: steps }, ...more });
}

describe('a restless screen', () => {
  const pages = (n, label = 'Pay') => ({
    '/times': `<main><p>Created ${n} minutes ago, paid <b>${n + 1} hours ago</b></p><p>Commit ${n}f3a9c1d</p><button>${label}</button></main>`,
    '/order': `<main><p>Order #${n}00 is due on 2026-03-01</p><p class="made">2026-01-1${n % 10}</p><button>${label}</button></main>`,
    '/chart': `<main><canvas id="chart"></canvas><button>${label}</button></main><script>chart.getContext('2d').fillRect(9, 9, ${n * 9}, 50)</script>`,
    '/export': `<a download="report.csv" href="data:,made at 10:1${n % 10}%0A${label}">Export</a><script>document.links[0].click()</script>`,
  });

  test('is steadied by the suggested rules, which hide nothing else', async () => {
    const p = await tour(pages(2));
    await p.run();
    Object.assign(p.pages, pages(13));
    const { asked } = await p.run({ answer: 'S' });
    expect(asked.map(({ why }) => why.suggestion)).toEqual([
      { volatileText: ['relative-time', 'hex-id'], mask: [] },
      { volatileText: ['/Order\\s+#\\d+/', { text: 'date', within: 'p.made' }], mask: [] },
      { volatileText: [], mask: ['#chart'] },
      { volatileText: ['time'], mask: [] },
    ]);
    expect(asked[2].why.text).toContain('add to cabinet-verify.json: "mask": ["#chart"]');
    expect(p.has('cabinet-verify.json')).toBe(false);

    const all = (key) => asked.flatMap(({ why }) => why.suggestion[key]);
    p.write(config({ volatileText: all('volatileText'), mask: all('mask') }));
    await p.run();
    const stored = () => ['screenshots', 'reports/outlines'].map((name) => readdirSync(p.path(name)));
    const before = stored();
    Object.assign(p.pages, pages(7));
    expect([(await p.run()).ids, await p.statuses()]).toEqual([[], ['clean']]);
    expect(stored(), 'a reuse stores nothing').toEqual(before);
    expect(p.rows()[0].notes).toContain('but for volatile text');
    Object.assign(p.pages, pages(7, 'Pal'));
    expect(reasons(await p.run())).toEqual({
      times: 'screen-changed',
      order: 'screen-changed',
      chart: 'screen-changed',
      export: 'download',
    });
  });

  test('keeps a pass from before its rule was added', async () => {
    const p = await tour(pages(2));
    await p.run();
    p.write(config({ volatileText: ['relative-time', 'hex-id', 'date', 'time', '/#\\d+/'], mask: ['#chart'] }));
    Object.assign(p.pages, pages(13));
    expect((await p.run()).ids).toEqual([]);
  });

  test("is steadied in the page's language, also against a pass that knew of no such form", async () => {
    const page = (ago, day) =>
      `<p lang="de">Bezahlt ${ago}</p><p lang="ja">2026年3月${day}日</p>`.replace(
        /[^ -~]/g,
        (letter) => `&#${letter.codePointAt(0)};`,
      );
    const p = await tour({ '/a': page('vor 5 Minuten', 1) });
    await p.run();
    p.write(config({ volatileText: ['relative-time', 'date'] }));
    p.pages['/a'] = page('gestern', 28);
    expect((await p.run()).ids).toEqual([]);
    p.pages['/a'] = page('morgen', 28);
    expect(reasons(await p.run())).toEqual({ a: 'screen-changed' });
  });

  test('is asked once a time to come has gone by', async () => {
    const p = await tour({ '/due': 'Due in 3 days' }, { files: config({ volatileText: ['relative-time'] }) });
    await p.run();
    p.pages['/due'] = 'Due tomorrow';
    expect((await p.run()).ids).toEqual([]);
    p.pages['/due'] = 'Due 3 days ago';
    expect(reasons(await p.run())).toEqual({ due: 'screen-changed' });
  });

  test('is asked too where 1.1.0 gave the time to come the placeholder of the past', async () => {
    const p = await tour({ '/due': 'Due 3 days ago' }, { files: config({ volatileText: ['relative-time'] }) });
    const [{ picture }] = (await p.run()).asked;
    const outline = storeByContent(p.root, JSON.parse(p.read(picture.outline).replace('3 days ago', 'in 3 days')));
    const records = `reports/${p.runIds()[0]}/records.v2.ndjson`;
    p.write({ [records]: p.read(records).replaceAll(picture.outline, outline) });
    p.pages['/due'] = 'Due 5 days ago';
    expect(reasons(await p.run())).toEqual({ due: 'screen-changed' });
  });

  test('is not what one real change, or two changes of the code, make it', async () => {
    const p = await tour({ '/a': 'Total 41' });
    await p.run();
    const suggestions = [];
    for (const total of [42, 42, 43]) {
      p.write({ 'app.js': `${total}` });
      p.pages['/a'] = `Total ${total}`;
      suggestions.push((await p.run({ answer: 'S' })).asked[0].why.suggestion);
    }
    expect(suggestions).toEqual([undefined, undefined, undefined]);
  });
});

test('the question names an overflow, a change in another environment, and what was left out', async () => {
  const panes = '<div style="display:inline-block;width:60px;height:20px;overflow:auto">a<br>b</div>'.repeat(101);
  const p = await project({
    pages: { '/phone': '<h1>Order</h1>', '/digit': 'Total 41', '/panes': panes },
    env: FRESH,
    scenarios: {
      '@phone one': [visit('/phone'), ask('phone')],
      two: [visit('/digit'), ask('digit')],
      three: [visit('/panes'), ask('panes')],
    },
    steps: "cv.configureBrowser('@phone', { device: 'Pixel 7' });",
  });
  const first = await p.run();
  expect(first.asked[2]).toMatchObject({
    picture: { cut: true },
    why: { text: expect.stringContaining('limit of 100 scrolling panes') },
  });
  Object.assign(p.pages, {
    '/phone': '<h1>Order</h1><div id="ad" style="width:520px">Sale</div>',
    '/digit': 'Total 47',
  });
  const records = `reports/${p.runIds()[0]}/records.v2.ndjson`;
  p.write({ [records]: p.read(records).replace(/chromium [\d.]+(, \w+, 1280)/g, 'chromium 1.0$1') });
  const [phone, digit] = (await p.run({ args: ['--name', 'one|two'] })).asked.map(({ why }) => why);
  expect(phone).toMatchObject({
    reason: 'screen-changed',
    text: expect.stringContaining('116 px wider than its window, because of #ad'),
  });
  expect(digit).toMatchObject({
    reason: 'environment',
    change: { regions: [{ width: expect.toSatisfy((width) => width < 12) }] },
  });
});

test('with scrolling off, only the window counts, and each reuse says so', async () => {
  const page = (top, end) =>
    `<p>${top}</p>${gap(2000)}<p>${end}</p><script>onscroll = () => alert('scrolled')</script>`;
  const p = await tour({ '/a': page('one', 'one') }, { files: config({ scroll: false }) });
  const [{ picture }] = (await p.run()).asked;
  expect([picture.height, picture.happenings]).toEqual([720, undefined]);
  p.pages['/a'] = page('one', 'two');
  expect([(await p.run()).ids, p.rows()[0].notes]).toEqual([
    [],
    expect.stringContaining('not compared: everything outside the window'),
  ]);
  p.pages['/a'] = page('two', 'two');
  expect((await p.run()).ids).toEqual(['a']);
});

test('faint noise is forgiven only where the outline is the same', async () => {
  const page = (level, colour = '#333') =>
    `<p style="color:${colour}">Total</p><canvas id="c"></canvas><script>const pen = c.getContext('2d'); pen.fillStyle = 'rgb(${level},99,99)'; pen.fillRect(0, 0, 18, 9)</script>`;
  const p = await tour({ '/noise': page(99), '/louder': page(99), '/style': page(99) });
  await p.run();
  Object.assign(p.pages, { '/noise': page(101), '/louder': page(102), '/style': page(99, '#343333') });
  expect((await p.run()).ids).toEqual(['louder', 'style']);
});

test('a download that differs at a check with no picture keeps the same code from being clean', async () => {
  const file = (text) => (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.csv' }).end(text);
  const p = await project({
    pages: { '/': '<a href="/file">Export</a>', '/file': file('41') },
    env: FRESH,
    scenarios: { one: [visit(), 'the export is judged'] },
    steps: `Given('the export is judged', async function () {
      await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]);
      await cv.askHumanVerdict(null, '1.01', 'is the export right?');
    });`,
  });
  await p.run();
  expect([(await p.run()).ids, await p.gate()]).toEqual([[], 0]);
  p.pages['/file'] = file('47');
  await p.run({ env: { DEFER_HUMAN: 1 } });
  expect([await p.gate(), reasons(await p.run()), await p.gate()]).toEqual([1, { 1.01: 'download' }, 0]);
});

test('no secret is stored with a capture', async () => {
  const [password, typed, token] = ['configured words', 'typed words', 'sk_live_4eC39HqLyjWDarjtT1zdp7dc'];
  const p = await tour(
    {
      '/a': `<h1>Account</h1><input type="password" value="${typed}"><input name="pin" value="7391"><p>${password}, ${typed}, ${token}</p><script>alert('${token}')</script>`,
    },
    { env: { USER_EMAIL: 'a@example.test', USER_PASSWORD: password } },
  );
  const [{ picture }] = (await p.run()).asked;
  expect(JSON.parse(p.read(picture.outline))).toContainEqual(
    expect.objectContaining({ role: 'heading', text: 'Account' }),
  );
  const stored = p.read(picture.outline) + p.read(`reports/${p.runIds()[0]}/records.v2.ndjson`);
  expect([password, typed, token, '"7391"'].filter((secret) => stored.includes(secret))).toEqual([]);
});

test('a page that hangs fails its step, and the run goes on', async () => {
  const p = await project({
    scenarios: { one: [visit(), 'it hangs'], two: [visit(), ask('1.02')] },
    steps: `Given('it hangs', { timeout: 4000 }, async function () {
      await this.page.evaluate(() => void setTimeout(() => { for (;;); }));
      await cv.askHumanVerdict(this.page, '1.01', 'fine?');
    });`,
  });
  const run = await p.run();
  expect([run.banner, run.ids, p.rows()[0].notes]).toEqual([
    'FAILED',
    ['1.02'],
    expect.stringMatching(/did not answer for [1-3]/),
  ]);
});

test('a pass of release 1.0.0 is reused where its picture showed everything, and asked once elsewhere', async () => {
  const p = await tour(
    {
      '/tall': `<h1 style="position:sticky;top:0;background:#eee">Top</h1>${gap(1500)}<p>End</p>`,
      '/pane': `<div style="height:200px;overflow:auto">Top${gap(500)}End</div>`,
      '/alert': '<script>alert("Saved")</script>',
    },
    {
      steps:
        "Given('it is pictured whole', function () { return this.page.screenshot({ fullPage: true, path: 'old' + new URL(this.page.url()).pathname + '.png' }); });",
      files: { '.gitignore': 'old' },
    },
    ['it is pictured whole'],
  );
  await p.run();
  const asReleased = (record) => {
    if (record.type !== 'capture') return record;
    const png = readFileSync(p.path(`old/${record.checkId}.png`));
    const picture = `screenshots/${createHash('sha256').update(png).digest('hex').slice(0, 32)}.png`;
    const size = { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
    p.write({ [picture]: png });
    return {
      ...record,
      picture,
      facts: { ...size, masks: [], settled: true, cut: false, environment: record.facts.environment },
    };
  };
  const records = `reports/${p.runIds()[0]}/records.v2.ndjson`;
  p.write({ [records]: p.read(records).replace(/.+/g, (line) => JSON.stringify(asReleased(JSON.parse(line)))) });
  expect(reasons(await p.run())).toEqual({ pane: 'seen-in-part', alert: 'seen-in-part' });
  expect([(await p.run()).ids, readdirSync(p.path('reports/outlines')).length]).toEqual([[], 4]);
});
