/** @module-tag slow */
// What is said of a change, and which screens have the same changes, on pages that real Chromium draws.
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { REGRESSIONS, randomFrom } from '../../fixtures/shop/regressions.mjs';
import { screen } from '../../fixtures/shop/screens.mjs';
import { openLooker } from '../../scripts/lib/looker.mjs';

const SCREENS = process.env.REGRESSIONS ? 24 : 6;
const gap = (height) => `<div style="height:${height}px"></div>`;
const page = (body) => `<!doctype html><body style="margin:0;font:16px sans-serif">${body}`;
const banner = (height = 40) => `<div style="height:${height}px;background:#fde68a">Winter sale</div>`;
const lines = (count) => Array.from({ length: count }, (_, at) => `<p>Line ${at}</p>`).join('');
const icon = '<svg width="20" height="20"><circle cx="10" cy="10" r="7.3" fill="none" stroke="currentColor"/></svg>';
const ADDED = 'a banner "Winter sale" was added';

let looker = null;
beforeAll(async () => {
  looker = await openLooker(inject('installed').e2e);
});
afterAll(() => looker?.close());

describe('in words', () => {
  test.each([
    ['a price', (b) => `<p>Only <b>${b ? '$294' : '$249'}</b> today</p>`, ['"$249" became "$294"']],
    [
      'a word in a sentence',
      (b) => `<p>Total: ${b ? '$1,294' : '$249'}</p>`,
      ['"$249" became "$1,294" in "Total: $1,294"'],
    ],
    ['a field', (b) => `<input value="${b ? 'Ada' : 'Eve'}">`, ['in a field, "Eve" became "Ada"']],
    [
      'a button that is gone',
      (b) => `${b ? '' : '<button>Pay</button>'}<button>Back</button>`,
      ['button "Pay" is gone'],
    ],
    ['a banner', (b) => `${b ? banner() : ''}${lines(40)}`, [ADDED]],
    [
      'a shift by a fraction of a pixel',
      (b) =>
        `${b ? banner(10.4).replace('Winter sale', '') : ''}${`<p style="border:1px solid;border-radius:9px;line-height:1.37">${icon} Text <input value="1"></p>`.repeat(9)}`,
      [expect.stringContaining('was added')],
    ],
    [
      'buttons of another colour, in any colour space',
      (b) =>
        `<style>button { border: 0; color: #fff; background: ${b ? 'oklch(54.13% 0.2466 293.01)' : '#2563eb'} }</style><button>A</button> <button>Bb</button> <button>${icon} C</button>`,
      ['3 buttons: background #2563eb became #7c3aed'],
    ],
    [
      'a link and its icon',
      (b) => `<a href="#" style="color:${b ? '#aa0000' : '#0000aa'}">${icon} Help</a>`,
      ['2 elements: text colour #0000aa became #aa0000'],
    ],
    [
      'an element out of place',
      (b) => `<p>One</p><button style="position:relative;left:${b ? 12 : 0}px">Pay</button><p>Two</p>`,
      ['button "Pay" moved 12 px right'],
    ],
    [
      'a taller header',
      (b) => `<header style="padding:${b ? 20 : 10}px;background:#eee">Shop</header>${lines(3)}`,
      [expect.stringMatching(/^the header: .*20 px taller/)],
    ],
    ['a new row', (b) => `<ul><li>A${b ? '<li>B' : ''}<li>C</ul><p>End</p>`, ['"B" was added']],
    [
      'text that wraps anew',
      (b) => `<p style="width:200px">${'word '.repeat(b ? 12 : 4)}</p><p>End</p>`,
      [expect.stringContaining('became')],
    ],
    [
      'a canvas',
      (b) => `<canvas id=c></canvas><script>c.getContext('2d').fillRect(9, 9, 20, ${b ? 21 : 20})</script>`,
      ['a canvas has changed'],
    ],
    [
      'what no element draws',
      (b) => `<style>b::after { content: "${b ? '!' : '?'}" }</style><b>Sure</b>`,
      [expect.stringMatching(/^an area of .* near "Sure" looks different$/)],
    ],
    ['a longer page', (b) => `${lines(2)}${gap(b ? 900 : 800)}`, ['the page is 100 px taller']],
    [
      'a banner above a pane',
      (b) =>
        `<div style="display:flex;flex-direction:column;height:100vh">${b ? banner() : ''}<main style="flex:1;overflow:auto;background:#eee">${lines(50)}</main><footer>End</footer></div>`,
      [ADDED],
    ],
    [
      'a text far down in a pane',
      (b) => `<div style="height:200px;overflow:auto">${lines(30)}<p>${b ? 'No' : 'Yes'}</p></div>`,
      ['"Yes" became "No"'],
    ],
    [
      'a banner on a page with a fixed bar',
      (b) =>
        `${b ? banner() : ''}${lines(50)}<div style="position:fixed;bottom:0;width:100%;padding:20px;background:#333;color:#fff;box-shadow:0 0 8px #000">Cookies</div>`,
      [ADDED],
    ],
    [
      'a banner above a sticky header and a mask',
      (b) =>
        `${b ? banner() : ''}<nav style="position:sticky;top:0;background:#ddd">Menu</nav><p data-verify-mask>${b ? 1 : 2}</p>${lines(50)}`,
      [ADDED],
    ],
  ])('%s', async (_title, html, words) => {
    const was = await looker.look(page(html(false)));
    expect((await looker.compare(await looker.look(page(html(true))), was)).words).toEqual(words);
  });
});

describe('a screen is kept apart from one with only the shared change', () => {
  const DARK = 'body { color: #dee2e6; background: #212529 }';
  const LARGER = 'body { font-size: 18px !important }';
  const line = (path) =>
    `<svg width="99" height="40"><path d="${path}" stroke="currentColor" stroke-width="2" fill="none"/></svg>`;
  const rising = line('M0 38L99 2');
  const header = (align) =>
    `<header style="display:flex;align-items:center;background:#eee"><b>Shop</b><a style="align-self:${align}">Help</a></header>`;
  const menu = (z) =>
    `<p style="position:absolute;z-index:${z};padding:9px;background:#fd8">Menu</p><p style="position:absolute;z-index:2;left:20px;padding:9px;background:#8cf">Card</p>`;
  const sized = (width) => `<p style="width:${width}px;overflow:hidden;white-space:nowrap">Total due: $1,249,000</p>`;
  const inked = (colour) => `<p style="color:${colour}">Total</p>`;
  const track = (colour) => `<div style="width:200px;height:9px;background:${colour}"></div>`;

  const shell = (left) =>
    `<div style="display:flex;height:80vh"><main style="flex:1;overflow:auto">${lines(40)}</main><a style="position:relative;left:${left}px;align-self:end">Help</a></div>`;

  test.each([
    [
      'a link out of place beside a pane that has shrunk',
      'div { height: 70vh !important }',
      shell(0),
      shell(0),
      shell(-9),
    ],
    ['a line that falls under a dark theme', DARK, rising, rising, line('M0 2L99 38')],
    ['list numbers under a dark theme', DARK, '<ol><li>A</ol>', '<ol><li>A</ol>', '<ol start="7"><li>A</ol>'],
    ['text that a dark theme swallows', DARK, inked('#888'), inked('#222')],
    ['a bar that a new background swallows', 'body { background: #e9ecef }', track('#999'), track('#e9ecef')],
    ['text that a larger font cuts off', LARGER, sized(400), sized(160)],
    ['a menu that falls behind a card under a larger font', LARGER, menu(3), menu(3), menu(1)],
    [
      'a link that stays at the top of a taller header',
      'header { height: 60px }',
      header('center'),
      header('center'),
      header('start'),
    ],
  ])('%s', async (_title, css, plain, was, now = was) => {
    const keysOf = async (before, after) => {
      const html = (body, shared = '') =>
        page(`<style>html, body { color: #212529; background: #fff } ${shared}</style><h1>Orders</h1>${body}`);
      const passed = await looker.look(html(before));
      return (await looker.compare(await looker.look(html(after, css)), passed)).keys;
    };
    const shared = await keysOf(plain, plain);
    expect(shared).not.toBeNull();
    expect(await keysOf(was, now)).not.toEqual(shared);
  });
});

describe.each([40, 40.4])('a banner of %d px and recoloured buttons', (bannerHeight) => {
  const passed = [];
  const changesOn = async (n, script) =>
    looker.compare(await looker.look(screen(n, { isNew: true, bannerHeight, script })), passed[n]);
  let shared = [];

  test('are the same changes on every screen', async () => {
    for (let n = 0; n < SCREENS; n++) passed.push(await looker.look(screen(n)));
    shared = (await changesOn(0)).keys;
    expect(shared).toHaveLength(2);
    for (let n = 1; n < SCREENS; n++) expect(await changesOn(n), `screen ${n}`).toMatchObject({ keys: shared });
  });

  const count = Number(process.env.REGRESSIONS ?? 40) / 2;
  test(`are not the changes of a screen with one of ${count} seeded regressions as well`, { timeout: 0 }, async () => {
    const [kinds, missed] = [Object.entries(REGRESSIONS), []];
    for (let seed = 0; seed < count; seed++) {
      const pick = randomFrom(seed + bannerHeight * 1000);
      const [[kind, regression], n] = [kinds[seed % kinds.length], pick(SCREENS)];
      const script = regression(pick, n);
      if (`${(await changesOn(n, script)).keys}` === `${shared}`) missed.push(`${kind} on screen ${n}: ${script}`);
    }
    expect(missed).toEqual([]);
  });
});
