/** @module-tag slow */
// What is said of a change, which screens have the same cause, and which are harmed, on pages that real Chromium draws.
import { describe, expect, test } from 'vitest';
import { Bitmap } from '../../src/changes/bitmap.ts';
import { findChanges } from '../../src/changes/find-changes.ts';
import { cameraOn } from '../support/camera.ts';

const gap = (height) => `<div style="height:${height}px"></div>`;
const page = (body) => `<body style="margin:0;font:16px sans-serif">${body}`;
const banner = (height = 40) => `<div style="height:${height}px;background:#fde68a">Winter sale</div>`;
const lines = (count) => Array.from({ length: count }, (_, at) => `<p>Line ${at}</p>`).join('');
const icon = '<svg width="20" height="20"><circle cx="10" cy="10" r="7.3" fill="none" stroke="currentColor"/></svg>';
const ADDED = 'a banner "Winter sale" was added';

const rows = (count, row) => Array.from({ length: count }, (_, at) => row(at)).join('');
const [PLUS, THIN_PLUS] = ['M8 1v14M1 8h14', 'M8 3v10M3 8h10'];
const drawn = (path) =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><path d="${path}" stroke="green" stroke-width="${path === PLUS ? 4 : 2}"/></svg>`)}`;
const keysOf = ({ causes }) => causes.map(({ key }) => key);

async function sightOf(html) {
  const shot = await (await cameraOn(html)).take();
  return { ...shot.swept, bitmap: await Bitmap.of(await shot.png()), outline: shot.outline() };
}

async function changesBetween(was, now) {
  return findChanges(...(await Promise.all([now, was].map(sightOf))));
}

describe('in words', () => {
  test.each([
    ['a price', (b) => `<p>Only <b>${b ? '$294' : '$249'}</b> today</p>`, ['"$249" became "$294" beside "today"']],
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
      (b) => `<header style="padding:${b ? 20 : 10}px 0;background:#eee">Shop</header>${lines(3)}`,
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
    [
      'what a banner pushes behind a blurred backdrop',
      (b) =>
        `${b ? banner() : ''}${rows(9, (at) => `<p style="border:1px solid">Line ${at}`)}<div style="position:fixed;inset:0;background:#0003;backdrop-filter:blur(4px)"></div><p style="position:fixed;top:200px;left:400px;right:400px;padding:50px;background:#fff">Sure?`,
      [ADDED, 'what lies behind the dialog looks different'],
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
    [
      'a link that becomes a button with the same pixels',
      (b) =>
        `<style>a, button { all: unset; color: #00e }</style>${b ? '<button>Sort</button>' : '<a href=#>Sort</a>'}`,
      [],
    ],
    [
      'a label that becomes a legend',
      (b) =>
        `<style>fieldset, legend { all: unset }</style>${b ? '<fieldset><legend style="float:left">Name</legend><input></fieldset>' : '<label style="float:left">Name</label><input>'}`,
      [],
    ],
    [
      'a heading for screen readers',
      (b) =>
        `${b ? '<h2 style="position:absolute;clip:rect(0 0 0 0);width:1px;height:1px;padding:8px;margin:0;overflow:hidden;background:#417690">Search</h2>' : ''}${icon} Find`,
      [],
    ],
    [
      'another order in the document',
      (b) =>
        `<div style="display:flex">${(b ? [2, 1] : [1, 2]).map((n) => `<div style="order:${n};width:200px;background:#eee"><b>Part ${n}</b>${lines(2)}</div>`).join('')}</div>`,
      [],
    ],
    ['a text that the page splits otherwise', (b) => (b ? '<p>Page <span>2</span>' : '<p>Page 2'), []],
    [
      'words that are hidden under a dialog',
      (b) => `<p>${b ? 'No' : 'Yes'}</p><div style="position:fixed;inset:0;background:#eee">Wait</div>`,
      [],
    ],
    [
      'icons in a background, on rows of two colours',
      (b) =>
        rows(
          12,
          (at) =>
            `<div style="padding:6px;background:${at % 2 ? '#eee' : '#fff'}"><a style="padding-left:20px;background:url('${drawn(b ? PLUS : THIN_PLUS)}') no-repeat">Add</a></div>`,
        ),
      ['12 icons were redrawn'],
    ],
    [
      'one icon that is swapped while its likes are redrawn',
      (b) => rows(4, (at) => `<p><img src="${drawn(b ? (at ? PLUS : 'M2 8h12') : THIN_PLUS)}"> Row ${at}`),
      ['an icon has changed', '3 icons were redrawn'],
    ],
    [
      'a longer brand name that pushes the navigation',
      (b) =>
        `<header style="display:flex;gap:20px;background:#eee"><b>${b ? 'Corner Shop' : 'Shop'}</b><a>Orders</a><a>Help</a><a style="margin-left:auto">Log out</a></header>`,
      ['"Shop" became "Corner Shop"'],
    ],
    [
      'a price in a table, with its row',
      (b) =>
        `<table border=1 width=500><tr><td>Mug<td>$4<td>Kitchen<tr><td>Rake<td>${b ? '$1,294' : '$9'}<td>Garden</table>`,
      ['"$9" became "$1,294" in the row "Rake"'],
    ],
    [
      'amounts before words, what is gone, and looks',
      (b) =>
        `<a href=# style="text-decoration:${b ? 'underline' : 'none'}">Help</a>${b ? '' : '<p>Note</p>'}<p style="margin-top:60px"><button>${b ? 'Run' : 'Go'}</button><h2>${b ? '$12' : '$10'}</h2>`,
      ['"$10" became "$12"', '"Go" became "Run"', '"Note" is gone', 'link "Help": now underlined'],
    ],
    [
      'another page altogether',
      (b) => (b ? '<h1>Sign in</h1><center><input value=Name><p>Forgotten?</center>' : `<h1>Orders</h1>${lines(30)}`),
      ['most of the screen is different: it has "Sign in", and had "Orders"'],
    ],
    [
      'rows with more padding',
      (b) => rows(5, (at) => `<div style="padding:${b ? 12 : 8}px 0;border:1px solid">Row ${at}</div>`),
      [expect.stringMatching(/^5 \w+: 8 px taller$/)],
    ],
    [
      'a wider sidebar',
      (b) =>
        `<div style="display:flex"><aside style="width:${b ? 240 : 200}px;background:#eee">Menu</aside><table border=1 style="flex:1"><tr><td>Mug<td>Kitchen<td align=right>$4</table></div>`,
      ['the sidebar: 40 px wider'],
    ],
  ])('%s', async (_title, html, words) => {
    const found = await changesBetween(page(html(false)), page(html(true)));
    expect(found.words, `${found.words}`).toEqual(words);
  });
});

describe('screens have one and the same cause', () => {
  const toast =
    '<div role=status style="position:fixed;z-index:9;top:9px;left:9px;padding:20px;border-radius:9px;color:#fff;background:#222;box-shadow:0 2px 9px #0006">Saved</div>';
  test.each([
    [
      'for a toast, whatever it lies over',
      (b, n) => `${[lines(3), `<h1>Orders</h1>`, '<input value=Ada>'][n]}${b ? toast : ''}`,
    ],
    [
      'for curly quotes around any name',
      (b, n) => `<p>Delete ${b ? '“' : '"'}${['Ada', 'Eve', 'Kim Lee'][n]}${b ? '”' : '"'}?`,
    ],
    [
      'for a brand colour, as a fill, a frame or an ink',
      (b, n) =>
        `<p style="border:2px solid #fff;${['color:#fff;background', 'border-color', 'color'][n]}:${b ? '#7c3aed' : '#2563eb'}">Shop`,
    ],
    [
      'for a button that sits lower, whatever follows it',
      (b, n) =>
        `<h1 style="${b ? '' : 'float:left'}">Orders</h1><div style="text-align:right"><button>${['Add', 'History', 'New order'][n]}</button></div><div style="clear:both">${lines(n * 3)}</div>`,
    ],
  ])('%s', async (_title, html) => {
    const all = [];
    for (const n of [0, 1, 2]) all.push(await changesBetween(page(html(false, n)), page(html(true, n))));
    expect(
      all.map(({ isAlone, words }) => [isAlone, words.length]),
      `${all.map(({ words }) => words)}`,
    ).toEqual(Array(3).fill([false, 1]));
    expect(new Set(all.flatMap(keysOf)).size, JSON.stringify(all.map(({ causes }) => causes))).toBe(1);
  });
});

describe('a shared change harms one screen', () => {
  const LARGER = ['body { font-size: 16px }', 'body { font-size: 19px !important }'];
  const brand = (colour) => [
    '.brand { color: #3b82f6 } button.brand { color: #fff; background: #2563eb }',
    `.brand { color: ${colour} } button.brand { color: #fff; background: ${colour} }`,
  ];
  const sized = (css) => `<p style="width:142px;white-space:nowrap;${css}">Total: $1,249,000</p>`;
  const SAVE = '<button class=brand style="border:0">Save</button>';
  const bar = (left) =>
    `<div style="position:fixed;bottom:0;left:${left}px;white-space:nowrap"><button>Back</button><button>Pay</button></div>`;

  test.each([
    [
      'a link on a dark footer',
      brand('#1e3a8a'),
      '<a class=brand>Terms</a>',
      '<footer style="background:#222"><a class=brand>Terms</a></footer>',
      /"Terms" is hard to see now: its contrast fell from 4\.\d:1 to 1\.\d:1/,
    ],
    [
      'a button that looks like another',
      brand('#dc2626'),
      SAVE,
      `${SAVE} <button style="border:0;color:#fff;background:#d32f2f">Delete account</button>`,
      /button "Save" now has the colour of button "Delete account"/,
    ],
    [
      'a button that leaves the window',
      ['', 'button { padding: 1px 30px }'],
      bar(600),
      bar(1170),
      /button.* leaves the window/,
    ],
    ['a price that wraps', LARGER, sized('width:400px'), sized('white-space:normal'), /wraps now/],
    ['a price that is cut off', LARGER, sized('width:400px'), sized('overflow:hidden'), /is cut off/],
    ['a price that a path clips', LARGER, sized('width:400px'), sized('width:134px;clip-path:inset(0)'), /is cut off/],
    [
      'a price that leaves its box',
      LARGER,
      sized('width:400px;background:#ddd'),
      sized('background:#ddd'),
      /sticks out of its box/,
    ],
    [
      'a price that runs into another text',
      LARGER,
      sized(''),
      `${sized('margin:0')}<b style="position:absolute;top:0;left:140px">Tax</b>`,
      /overlaps/,
    ],
    [
      'a button that falls to the next line',
      ['', 'button { padding: 1px 30px }'],
      '<p><button>Back</button> <button>Pay</button>',
      '<p style="width:140px"><button>Back</button> <button>Pay</button>',
      /button "Pay" has fallen to the next line/,
    ],
    [
      'a button that slides under a bar',
      ['', 'h1 { margin-bottom: 60px }'],
      '<h1>Cart</h1><button>Pay</button>',
      '<div style="height:570px"></div><h1>Cart</h1><button>Pay</button><div style="position:fixed;bottom:0;width:100%;height:40px;background:#333"></div><style>html{overflow:hidden}</style>',
      /button "Pay" (lies under|cannot be seen)/,
    ],
    [
      'a bar that a new background swallows',
      ['', 'body { background: #e9ecef }'],
      '<div style="width:200px;height:9px;background:#777"></div>',
      '<div style="width:200px;height:9px;background:#e9ecef"></div>',
      /cannot be seen now/,
    ],
  ])('%s', async (_title, [old, shared], plain, special, words) => {
    const changesOf = (body) =>
      changesBetween(page(`<style>${old}</style>${body}`), page(`<style>${shared}</style>${body}`));
    const [fine, harmed] = [await changesOf(plain), await changesOf(special)];
    expect(fine.isAlone, `${fine.words}`).toBe(false);
    expect(harmed, `${harmed.words}`).toMatchObject({
      isAlone: true,
      words: expect.arrayContaining([expect.stringMatching(words)]),
    });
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
  const inked = (colour) => `<p style="color:${colour}">Total</p>`;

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
    ['a menu that falls behind a card under a larger font', LARGER, menu(3), menu(3), menu(1)],
    [
      'a link that stays at the top of a taller header',
      'header { height: 60px }',
      header('center'),
      header('center'),
      header('start'),
    ],
  ])('%s', async (_title, css, plain, was, now = was) => {
    const html = (body, shared = '') =>
      page(`<style>html, body { color: #212529; background: #fff } ${shared}</style><h1>Orders</h1>${body}`);
    const shared = await changesBetween(html(plain), html(plain, css));
    const own = await changesBetween(html(was), html(now, css));
    expect(shared.isAlone, `${shared.words}`).toBe(false);
    expect(own.isAlone || keysOf(own).some((key) => !keysOf(shared).includes(key)), `${own.words}`).toBe(true);
  });
});
