/** @module-tag slow */
// What a picture does not hold is shown by taking it twice, with other secrets: the two have to be the same file.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/folder.ts';
import { ask, jsonLines, project, verdicts, visit } from '../support/project.ts';

const EVERYDAY = "import 'cabinet-verify/steps';\n";
const MONOSPACE = '<style>* { font-family: monospace }</style>';
const variable = (name) => `$\{${name}}`;
const config = (value) => ({ 'cabinet-verify.json': JSON.stringify(value) });
const picturesOf = (p) => p.rows().flatMap(({ screenshotPath }) => screenshotPath ?? []);

function filesIn(p, folder) {
  return readdirSync(p.path(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [path, `${path}\n${readFileSync(path, 'utf8')}`]);
}

test('no kind of secret reaches reports/ or the team, from any place that is recorded', async () => {
  const known = {
    password: 'configured-pass-71',
    unusedVariable: 'shop-unused-82',
    usedVariable: 'api-used-93',
    card: '4000056655665556',
    code: '918273645',
    inAddressVariable: 'database-pass-15',
    typedByOwnStep: 'typed-by-hand-26',
    fromAddress: 'reset-me-37',
  };
  const shaped = 'sk4eC39HqLyjWDarjtT1zdp7dc';
  const all = Object.values(known).join(' ');
  const address = `/a/${shaped}?reset_token=${known.fromAddress}&q=${encodeURIComponent(all)}`;
  const p = await project({
    scenarios: {
      Everywhere: [
        visit(),
        'I type a password of my own',
        `I fill "One" with "${variable('API_KEY')}"`,
        `I fill "Two" with "${variable('CARD_NUMBER')}"`,
        `I fill "Three" with "${variable('OTP')}"`,
        'I click "Next"',
        'I click "Tell"',
        'I download "Export"',
        ask('1.01'),
        'it fails',
      ],
    },
    steps: `${EVERYDAY}
      const all = () => fetch(process.env.CABINET_VERIFY_DEV_URL + '/all').then((answer) => answer.text());
      Given('I type a password of my own', async function () { await this.page.fill('[type=password]', (await all()).split(' ')[6]); });
      Given('it fails', async function () { throw new Error('Refused ' + (await all()) + ' at ' + this.page.url()); });`,
    pages: {
      '/all': (_request, response) => response.end(all),
      '/': `<input type=password><label>One <input></label><label>Two <input></label><label>Three <input></label><a href="${address}">Next</a>`,
      [`/a/${shaped}`]: `<p>Printed ${all} ${shaped}</p><input size=200 value="${all}"><p role=alert id=n></p><button id=b>Tell</button>
        <a download="${known.card}.csv" href="data:text/csv,Exported ${all}">Export</a>
        <script>b.onclick = () => {
          const all = '${all} ${shaped}';
          alert('Dialog ' + all);
          n.textContent = 'Notice ' + all;
          setTimeout(() => n.remove(), 100);
          throw new Error('Uncaught ' + all);
        }</script>`,
    },
    env: {
      USER_EMAIL: 'a@example.test',
      USER_PASSWORD: known.password,
      $SHOP_TOKEN: known.unusedVariable,
      $API_KEY: known.usedVariable,
      $CARD_NUMBER: known.card,
      $OTP: known.code,
      $DATABASE_URL: `postgres://shop:${known.inAddressVariable}@127.0.0.1/shop`,
    },
  });
  p.clone();
  const { output, asked } = await p.run({ args: ['--parallel', '2'], answer: `I Noted ${all} at ${p.url}${address}` });
  expect(verdicts(p.rows())).toEqual(['1.01 human:I', 'step-10 auto:fail']);
  expect((await p.sync()).code).toBe(0);

  const synced = git(git(p.top, 'remote', 'get-url', 'origin'), 'log', '-p', '--text', 'refs/cabinet-verify/record');
  for (const place of ['reset_token=', 'Refused', 'Uncaught', 'Dialog', 'Notice', 'Printed', 'Exported', 'Noted'])
    expect.soft(synced.includes(place), place).toBe(true);
  const texts = [
    ...filesIn(p, 'reports'),
    ['the ref', synced],
    ['the terminal', output],
    ['the question', JSON.stringify(asked)],
    ['the progress file', p.read('.verify-progress.jsonl')],
  ];
  const leaks = Object.entries({ ...known, shaped }).flatMap(([kind, secret]) =>
    texts.flatMap(([place, text]) => (text.includes(secret) ? `${kind} in ${place}` : [])),
  );
  expect(leaks).toEqual([]);
});

test('a card number, a PIN and a code stay out of pictures, in plain fields and where the app prints them', async () => {
  const boxes = '<input size=1 maxlength=1 aria-label=Digit oninput="this.nextElementSibling?.focus()">'.repeat(4);
  const p = await project({
    scenarios: {
      Pay: [
        visit(),
        `I fill "One" with "${variable('CARD_NUMBER')}"`,
        `I fill "Two" with "${variable('OTP')}"`,
        'I click the first "Digit" field',
        `I type "${variable('PIN')}"`,
        ask('1.01'),
        'I click "Pay"',
        ask('1.02'),
        `check "1.03" the page shows "Code ${variable('OTP')}"`,
        'check "1.04" the page shows "Paid"',
      ],
    },
    steps: EVERYDAY,
    pages: {
      '/': `${MONOSPACE}<form action=/done><label>One <input name=a></label><label>Two <input name=b></label><p>${boxes}</p><button>Pay</button></form>`,
      '/done': `${MONOSPACE}<p id=card></p><p id=code></p><p id=digits></p><iframe id=inner></iframe><script>
        const [a, b] = new URLSearchParams(location.search).values();
        card.innerHTML = a.replace(/\\d{4}/g, '<b>$&</b> ');
        code.textContent = 'Code ' + b;
        digits.innerHTML = b.replace(/\\d/g, '<input size=1 value=$&>');
        inner.srcdoc = '<input value=' + a + '> ' + b;
      </script>`,
    },
    env: { WAIT_MS: 2000, SKIP_FRESH_PASSES: 1 },
  });
  await p.run({ env: { $CARD_NUMBER: '4242424242424242', $OTP: '135790', $PIN: '7391' } });
  const first = picturesOf(p);
  expect(verdicts(p.rows())).toEqual(['1.01 human:P', '1.02 human:P', '1.03 auto:pass', '1.04 auto:fail']);
  const { ids } = await p.run({ env: { $CARD_NUMBER: '4000056655665556', $OTP: '864208', $PIN: '2846' } });
  expect([ids, first.length, picturesOf(p)]).toEqual([[], 3, first]);
});

test('what `hide` selects is in no picture and no text, while steps still read it', async () => {
  const pagesOf = (name, label = 'Customers') => ({
    '/opener': `<button onclick="window.open('/inner', 'popup', 'width=400,height=300')">Open</button>`,
    '/inner': `${MONOSPACE}<p class=private>${name}</p>`,
    '/': `${MONOSPACE}<style>.loud { color: red !important; background: none !important; opacity: 1 !important }</style>
      <h1>${label}</h1><p>By <span class="private loud" id=who>${name} <b class=loud>${name}</b></span></p>
      <table><tr class=private><td><a href=#>${name}</a></table>
      <div class=private style="display:contents">${name}<p>${name}</p></div>
      <div class=private style="width:20px;white-space:nowrap">${name}</div>
      <input class=private value="${name}"><select class=private><option>${name}</select>
      <img class=private alt="${name}" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='99' height='20'><text y='15'>${name}</text></svg>">
      <svg height=20><text class=private y=15>${name}</text></svg>
      <div><template shadowrootmode=open>${MONOSPACE}<i class=private>${name}</i></template></div>
      <iframe src=/inner></iframe><iframe src=/inner data-verify-mask></iframe><iframe class=private srcdoc="${name}"></iframe>
      <div class=private><p popover=manual id=over>${name}</p></div>
      <button onclick="n.innerHTML = 'Saved <b class=private>' + who.innerText + '</b>'; setTimeout(() => n.replaceChildren(), 100)">Save</button><p role=alert id=n></p>
      <div style="height:1500px"></div><p id=late>Later</p>
      <script>over.showPopover(); onscroll = () => { if (!late.children.length) late.innerHTML = '<b class=private>${name}</b>' }</script>`,
  });
  const p = await project({
    scenarios: {
      Judged: [visit(), 'I click "Save"', ask('1.01'), 'it is as it was', 'check "1.02" the page shows "Nobody"'],
      Clicked: [visit(), 'I click "Nobody"'],
      Own: [visit(), 'it quotes the name'],
      Popup: [visit('/opener'), 'I click "Open"', 'I switch to the new tab', ask('2.01')],
    },
    steps: `${EVERYDAY}import { expect } from '@playwright/test';
      Given('it is as it was', function () { return expect(this.page.locator('#who')).toHaveCSS('filter', 'none'); });
      Given('it quotes the name', function () { return expect(this.page.locator('#who')).toHaveText('Nobody', { timeout: 200 }); });`,
    pages: pagesOf('Ada Byron'),
    files: config({ hide: ['.private'] }),
    env: { WAIT_MS: 2000, SKIP_FRESH_PASSES: 1 },
  });
  const { output, asked } = await p.run();
  const first = picturesOf(p);
  expect(verdicts(p.rows())).toEqual([
    '1.01 human:P',
    '1.02 auto:fail',
    'step-2 auto:fail',
    'step-2 auto:fail',
    '2.01 human:P',
  ]);
  expect(asked[0].picture.happenings).toContainEqual(expect.objectContaining({ text: 'Saved ••••' }));

  Object.assign(p.pages, pagesOf('Tom Wilde'));
  expect([(await p.run()).ids, first.length, picturesOf(p)]).toEqual([[], 5, first]);
  const texts = [...filesIn(p, 'reports'), ['the terminal', output]];
  expect(texts.flatMap(([place, text]) => (/Byron|Wilde/.test(text) ? place : []))).toEqual([]);

  Object.assign(p.pages, pagesOf('Tom Wilde', 'Suppliers'));
  expect((await p.run({ args: ['--name', 'Judged'] })).ids).toEqual(['1.01']);
});

test('a pass from before `hide` holds, and a selector that cannot be read lets no picture be taken', async () => {
  const p = await project({
    scenarios: { One: [visit(), ask('1.01')] },
    pages: { '/': '<h1>Customer</h1><p class=private>Ada Byron</p>' },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  await p.run();
  const [readable] = picturesOf(p);
  p.write(config({ hide: ['.private, .other'] }));
  expect((await p.run()).ids).toEqual([]);
  expect(picturesOf(p)).toEqual([expect.not.stringContaining(readable)]);

  p.write(config({ hide: ['p:has-text("Ada")'] }));
  await p.run();
  expect(p.rows()).toMatchObject([{ screenshotPath: null, notes: expect.stringContaining('is not a CSS selector') }]);
});

test("no export shows a picture from before `hide`, also where its selector was a mask, and a reuse's picture syncs", async () => {
  const ann = await project({
    scenarios: {
      Passed: [visit(), ask('1.01')],
      Rejected: [visit(), ask('2.01')],
      Failed: [visit(), 'it breaks'],
      Changed: [visit('/price'), ask('3.01')],
    },
    steps: "Given('it breaks', () => { throw new Error('broken'); });",
    pages: { '/': '<h1>Customer</h1><p class=private>Ada Byron</p>', '/price': '<h1>$249</h1>' },
    files: { ...config({ mask: ['.private'] }), '.gitignore': 'reports\nscreenshots\n.ver*' },
    env: { SKIP_FRESH_PASSES: 1 },
  });
  await ann.run({ answer: ({ checkId }) => (checkId === '2.01' ? 'I' : 'P') });
  const [first] = ann.runIds();
  git(ann.top, 'tag', 'v1');
  ann.write(config({ hide: ['.private'] }));
  ann.pages['/price'] = '<h1>$294</h1>';
  ann.commit();
  const bob = ann.clone();
  expect((await ann.run({ args: ['--name', 'Passed|Changed'] })).ids).toEqual(['3.01']);
  const covered = picturesOf(ann);
  expect(covered).not.toContain(ann.rows(first)[0].screenshotPath);
  await ann.sync();
  await bob.sync();

  const pageOf = async (bin, ...args) => {
    await bob.bin(bin, [...args, '--html', 'reports/page.html']);
    const html = bob.read('reports/page.html');
    return { html, shown: html.match(/<img /g)?.length ?? 0, leftOut: html.match(/picture is left out/g)?.length };
  };
  const signOff = await pageOf('report-status', '--since', 'v1');
  // The two new pictures, and the changed one again beside the gap for its earlier self.
  expect(signOff).toMatchObject({ shown: 3, leftOut: 3 });
  for (const path of covered) expect(signOff.html).toContain(readFileSync(bob.path(path), 'base64'));
  expect(await pageOf('report-last', first)).toMatchObject({ shown: 0, leftOut: 4 });

  await bob.bin('report-last', [first, '--file-actions'], {
    FILE_COMMAND: 'cat >> reports/tickets; echo >> reports/tickets',
  });
  const tickets = jsonLines(bob.read('reports/tickets'));
  expect(tickets.map((ticket) => JSON.stringify(ticket).includes('screenshots/'))).toEqual([false, false]);
});
