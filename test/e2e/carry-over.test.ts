/** @module-tag slow */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.ts';
import { ask, project, visit } from '../support/project.ts';

/** Every family is drawn in a font of fixed width, which is far wider for narrow letters. */
const OTHER_FONTS = `<fontconfig><include>/etc/fonts/fonts.conf</include><match target="pattern">
<edit name="family" mode="assign" binding="strong"><string>DejaVu Sans Mono</string><string>Liberation Mono</string></edit>
</match></fontconfig>`;
const svg = (colour) => (_request, response) =>
  response
    .writeHead(200, { 'content-type': 'image/svg+xml' })
    .end(
      `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40"><circle cx="30" cy="20" r="15" fill="${colour}"/></svg>`,
    );
const css = (rules) => (_request, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(rules);
const page = (body) => `<body style="font: 16px sans-serif"><h1>Orders</h1>${body}`;
const order = (total) =>
  page(`<link rel=stylesheet href="/site.css"><p>A few words, with <a href="/">a link</a> among them. ${'More words follow. '.repeat(20)}</p><img src="/logo.svg" width=60 height=40>
<table border=1><tr><td>Mug<td>${total}</table><label>Name <input value="Ada"></label> <button>Save</button>`);
const image = (path) => page(`<img src="${path}" width=60 height=40>`);
const canvas = (height) =>
  page(
    `<canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillRect(9, 0, 20, ${height})</script>`,
  );
const NARROW = 'illicit little lilies';

/** For each check: the page that is passed, and what the same code serves on the other machine. */
const WRONG = {
  'other data': [order('12.00'), order('13.00')],
  'a missing image': [image('/gone.svg')],
  'another image': [image('/recoloured.svg')],
  'a missing background': [page('<div style="height: 40px; background: url(/gone.svg)"></div>')],
  'another drawing': [canvas(50), canvas(60)],
  'another colour': [page('<p style="color: green">Paid'), page('<p style="color: red">Paid')],
  'a bar of another length': [40, 90].map((width) =>
    page(`<div style="height: 9px; background: red; width: ${width}px"></div>`),
  ),
  'a box that is ticked': [page('<input type=checkbox>'), page('<input type=checkbox checked>')],
  'clipped text': [page(`<div style="width: 130px; overflow: hidden; white-space: nowrap">${NARROW}</div>`)],
  'text with an ellipsis': [
    page(`<div style="width: 130px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">${NARROW}</div>`),
  ],
  'a line that is wrapped out of sight': [
    page(`<div style="width: 130px; height: 20px; overflow: hidden">${NARROW}</div>`),
  ],
  'text that leaves its box': [
    page(`<div style="width: 130px; background: #ddd; white-space: nowrap">${NARROW}</div>`),
  ],
  'text that runs into other text': [
    page(`<div>${NARROW}<span style="position: absolute; left: 145px">Total</span></div>`),
  ],
  'another option in a list': ['Coffee', 'undefined'].map((name) =>
    page(`<select size=3><option selected>Tea<option>${name}</select>`),
  ),
  'a state that a style sheet draws': ['payment_succeeded', 'payment_has_failed'].map((state) =>
    page(`<style>[data-state$=failed]::before { color: red }</style><p data-state=${state}>Order`),
  ),
  'other line breaks': ['\n', ' '].map((gap) => page(`<pre>a 1${gap}b 2</pre>`)),
  'another style sheet': [page('<link rel=stylesheet href="/theme.css"><p>Teapot')],
  'another icon in a style sheet': [page('<style>p::before { content: url(/recoloured.svg) }</style><p>Shop')],
  'generated text that is clipped': [
    page(
      `<style>div::after { content: '${NARROW}' }</style><div style="width: 130px; contain: paint; white-space: nowrap"></div>`,
    ),
  ],
  'text that leaves the window': [
    page(`<div style="position: fixed; left: 1140px; white-space: nowrap">${NARROW}</div>`),
  ],
  'a price that a path clips': [
    page('<div style="width: 72px; clip-path: inset(0); white-space: nowrap">$1,111.11</div>'),
  ],
  'list markers that no font has': [page('<ul style="list-style-type: \'\\10fffd\'"><li>Tea</ul>')],
  'a button that slides under a bar': [
    page(
      `<p style="width: 130px; margin: 500px 0 0">${NARROW} ${NARROW} ${NARROW}</p><button>Pay</button><div style="position: fixed; inset: auto 0 0; height: 60px; background: #333"></div><style>html { overflow: hidden }</style>`,
    ),
  ],
  'a field that is too narrow': [page(`<input style="width: 130px; font: inherit" value="${NARROW}">`)],
};

test.runIf(process.platform === 'linux')('a pass is carried over to other fonts, and to nothing else', async () => {
  const cases = Object.entries({ 'only the fonts': [order('12.00')], ...WRONG });
  const served = (side) => Object.fromEntries(cases.map(([, pair], at) => [`/${at}`, pair.at(side)]));
  const p = await project({
    scenarios: { Orders: cases.flatMap(([name], at) => [visit(`/${at}`), ask(`1.${at}`, name)]) },
    pages: {
      ...served(0),
      '/logo.svg': svg('blue'),
      '/gone.svg': svg('blue'),
      '/recoloured.svg': svg('blue'),
      '/site.css': css('table::after { content: url(logo.svg) }'),
      '/theme.css': css(''),
    },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  const other = p.clone({ $FONTCONFIG_FILE: join(folder({ 'fonts.conf': OTHER_FONTS }), 'fonts.conf') });
  await p.run();
  await p.sync();
  await other.sync();

  Object.assign(p.pages, served(-1), {
    '/gone.svg': undefined,
    '/recoloured.svg': svg('red'),
    '/theme.css': css('p { margin-left: 600px }'),
  });
  const first = await other.run();
  expect(first.ids.map((id) => cases[id.slice(2)][0])).toEqual(Object.keys(WRONG));
  expect((await other.status()).scenarios[0].checks[0]).toMatchObject({
    state: 'passed',
    carriedOver: expect.stringContaining('fonts'),
  });
  expect((await other.bin('report-status')).output).toMatch(/1\.0 passed .*carried over/);

  other.write({ 'app.js': 'other code' });
  p.pages['/0'] = order('12.00').replace('<h1>', '<h1 style="margin-left: 90px">');
  expect((await other.run()).ids).toEqual(['1.0']);
});

test.runIf(process.platform === 'linux')('a carried picture outlasts a further pass on the first machine', async () => {
  const p = await project({
    scenarios: { Orders: [visit(), ask('1.01')] },
    pages: { '/': page('') },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  const other = p.clone({ $FONTCONFIG_FILE: join(folder({ 'fonts.conf': OTHER_FONTS }), 'fonts.conf') });
  const share = async (from, to) => {
    await from.sync();
    await to.sync();
  };
  await p.run();
  await share(p, other);
  await other.run();
  await share(other, p);
  await p.run({ env: { SKIP_FRESH_PASSES: 0 } });
  await share(p, other);
  await other.run();
  // A second carry-over would let in a change of fonts that only this machine shows.
  expect(other.rows()[0].notes).toContain('picture compared: identical');
});
