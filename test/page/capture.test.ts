// What a capture shows of small pages, with no tarball and no Cucumber.
import { describe, expect, test } from 'vitest';
import { Screen } from '../../src/capture/screen.ts';
import { suggest } from '../../src/checks/suggest-rules.ts';
import { cameraOn } from '../support/camera.ts';

describe('on a page that a step has scrolled', () => {
  const shop = (y, more = '') => `<body style="margin:0"><header style="height:90px">Shop</header>
    <div style="display:flex;align-items:start"><nav id=menu style="position:sticky;top:0;width:200px;height:100vh;background:#cde">Menu</nav>
    <main style="height:2500px">Orders</main></div>${more}<script>scrollTo(0, ${y})</script>`;
  const shotOf = async (html) => (await cameraOn(html)).take();
  const partsWith = (shot, words) => shot.outline().flatMap(({ text, part = 0 }) => (text === words ? part : []));

  test.each([120, 900, 9000])('a sticky sidebar is pictured as at the top, from %i px', async (y) => {
    const [scrolled, still] = [await shotOf(shop(y)), await shotOf(shop(0))];
    expect(partsWith(scrolled, 'Menu')).toEqual([0]);
    expect((await scrolled.png()).equals(await still.png())).toBe(true);
    expect(scrolled.swept.staying).toEqual(still.swept.staying);
  });

  test('a sticky header is pictured once, and what lay under it needs no part', async () => {
    const shot = await shotOf(`<body style="margin:0"><h1 style="position:sticky;top:0;background:#cde">Shop</h1>
      ${'<p>Line</p>'.repeat(70)}<script>scrollTo(0, 900)</script>`);
    expect([partsWith(shot, 'Shop'), shot.swept.parts.length]).toEqual([[0], 1]);
  });

  test('what the sidebar says only while it sticks is pictured too', async () => {
    const camera = await cameraOn(
      shop(900, `<script>onscroll = () => { menu.textContent = scrollY > 90 ? 'To the top' : 'Menu' }</script>`),
    );
    const shot = await camera.take();
    expect([partsWith(shot, 'Menu'), partsWith(shot, 'To the top')]).toEqual([[0], [1]]);
    expect(await camera.top.frame.evaluate('[scrollY, menu.getBoundingClientRect().y]')).toEqual([900, 0]);
  });

  test('the sidebar stays in the window where the page is locked', async () => {
    expect(partsWith(await shotOf(shop(900, '<style>html{overflow:hidden}</style>')), 'Menu')).toEqual([0]);
  });
});

describe('volatile text is read', () => {
  const volatileText = ['relative-time', 'date'];
  test.each([
    [
      "in the page's language",
      '<html lang=de><p>vor <b>5</b> Minuten<p>in 3 Tagen<p>1. März 2026',
      ['[relative-time]', '[future-time]', '[date]'],
    ],
    [
      "in an element's own",
      '<html lang=de><p lang=ja>2026年3月1日<p lang=fr>hier<p>hier',
      ['[date]', '[relative-time]', 'hier'],
    ],
    ["in the browser's", '<html lang=en><p>hace 5 minutos', ['[relative-time]'], 'es-ES'],
  ])('%s', async (_title, html, expected, locale = undefined) => {
    const shot = await (await cameraOn(html, { volatileText, locale })).take(true);
    expect(shot.outline().flatMap(({ text }) => text || [])).toEqual(expected);
  });
});

describe('a rule is suggested', () => {
  async function suggestionFor(html, earlier, now) {
    const camera = await cameraOn(html.replace('…', () => earlier));
    const before = await camera.take();
    await camera.top.frame.goto(
      `data:text/html;charset=utf-8,${encodeURIComponent(`<!doctype html>${html.replace('…', () => now)}`)}`,
    );
    await camera.waitForRest();
    return suggest('', new Screen(camera, await camera.take(), { happened: [], noted: [] }), before, []);
  }

  test.each([
    ['a time in German', '<html lang=de><p>Bezahlt …', 'vor 5 Minuten', 'vor 2 Stunden', 'relative-time'],
    ['a time beside an amount', '<p>$12.50, paid …', '5 minutes ago', '2 hours ago', 'relative-time'],
    ['a labelled number', '<p>Invoice INV-…', '41', '42', '/INV-\\d+/'],
    [
      'a day, in its element',
      '<p class=due>On the …',
      '29th',
      '31st',
      { text: '/the\\s+\\w*\\d\\w*/', within: 'p.due' },
    ],
    ['a count, by its sentence', '<p>Seen by … people', '41', '42', '/Seen\\s+by\\s+\\d+\\s+people/'],
  ])('for %s', async (_title, html, earlier, now, rule) => {
    expect(await suggestionFor(html, earlier, now)).toEqual({ volatileText: [rule], mask: [] });
  });

  test.each([
    ['a figure', '<p class=sum>…', '-0.00', '1,250.00'],
    ['a figure that was a word', '<p class=sum>…', 'Budgeted', '-0.00'],
    ['a price', '<p class=sum>Total: $…', '41', '42'],
    ['a price whose sign stands apart', '<p>€<b class=sum>…</b>', '41', '42'],
    ["a price in the page's own words", '<html lang=pl><p class=sum>… zł', '41', '42'],
    ['a price that reads as a duration', '<p class=sum>EUR …', '5m', '6m'],
    ['a number beside a price', '<p class=sum>Order #…, $12', '41', '42'],
    [
      'an offer with a price',
      '<h1>Shop</h1><div class=tip>…</div>',
      'Mugs <b>$5</b>',
      'Try <i>our</i> new <b>$7</b> cups',
    ],
    ['other words', '<p class=state>…', 'Paid', 'Owed'],
    ['a number that breaks', '<p class=count>…', '41', 'NaN'],
    ['an ordinary word with no element', '<p>the …', '29th', '30th'],
    ['generated classes', '<p class="css-1q2w3e bdVaJa">…', '41', '42'],
  ])('not for %s', async (_title, html, earlier, now) => {
    expect(await suggestionFor(html, earlier, now)).toBeUndefined();
  });
});

test("a pane's own name is kept beside its picture, and changes nothing in it", async () => {
  const shotOf = async (named) =>
    (
      await cameraOn(
        `<h2 id=h>Inbox</h2><div ${named} style="height:90px;overflow:auto"><p style="height:400px">Ada</div>`,
      )
    ).take();
  const shots = await Promise.all(['', 'aria-label=Mail', 'aria-labelledby=h'].map(shotOf));
  expect(shots.map(({ swept }) => swept.parts[1].title)).toEqual([undefined, 'Mail', 'Inbox']);
  expect(new Set(shots.map(({ windows }) => windows)).size).toBe(1);
});

test('each character of a long text in a field is pictured, also behind a wide padding', async () => {
  const windowsOf = async (at) => {
    const value = [...'0'.repeat(44)].with(at, '7').join('');
    const style = 'box-sizing:border-box;width:310px;padding:6px 32px 6px 12px;font:16px monospace';
    return (await (await cameraOn(`<input readonly style="${style}" value=${value}>`)).take()).windows;
  };
  const all = await Promise.all([27, 28, 29, 30, 31, 43].map(windowsOf));
  expect(new Set(all).size).toBe(all.length);
});
