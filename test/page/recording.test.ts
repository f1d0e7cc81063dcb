// biome-ignore-all lint/suspicious/noTemplateCurlyInString: it is what a step says
import { describe, test } from 'vitest';
import { record } from '../support/recorder.ts';
import { play, routes, SAY } from '../support/steps.ts';

/** Each case is what is done, and the steps that it gives. Those then have to pass on a new page. */
function recordedOn(title, html, cases, options) {
  const path = `/${title.replace(/\W+/g, '-')}`;
  routes({ [path]: html });
  describe.concurrent(title, () => {
    for (const [name, [use, ...expected]] of Object.entries(cases))
      test(name, async ({ expect }) => {
        const steps = await record(path, use, options);
        expect(steps).toEqual(expected);
        const played = steps
          .filter((step) => !step.startsWith('ask'))
          .map((step) => step.replace(/^check "[^"]*"/, 'check "c"'));
        expect(await play(path, played, 4000, options)).toBeUndefined();
      });
  });
}

const row = (name, price) => `<tr><td>${name}<td>${price}<td><input type=checkbox><td><button>Edit</button>`;

recordedOn(
  'a form',
  `<label>Name <input id=own></label> <p>Note:<br><textarea></textarea> <label>Size <select><option>S<option>L</select></label>
  <label><input type=checkbox checked id=news> News</label> <input type=password aria-label="Shop PIN code"> <input type=file aria-label=Photo>
  <table>${row('Mug', '4.50')}${row('Rake', '4.50')}</table><p id=key>Key: 7c9e6679f4257a0d944be07fc1f90ae7aa11bb22</p><button class=gear style="width:30px;height:30px"></button><button class=cog style="width:30px;height:30px"></button>`,
  {
    'a text is one step, however it was typed': [
      async (page) => {
        await page.click('#own');
        await page.keyboard.type('Adx');
        for (const key of ['Backspace', 'a', 'Tab', 'a', 'Enter', 'b']) await page.keyboard.press(key);
      },
      'I fill "Name" with "Ada"',
      'I fill "Note" with:\na\nb',
    ],
    'lists, boxes and keys': [
      async (page) => {
        await page.press('select', 'ArrowDown');
        await page.getByText('News').click();
        await page.keyboard.press('Space');
        await page.press('#own', 'Enter');
      },
      'I choose "L" from "Size"',
      'I untick "News"',
      'I tick "News"',
      'I press "Enter"',
    ],
    'a row tells twins apart, and a selector comes last': [
      async (page) => {
        await page.click('tr:nth-child(2) button');
        await page.dblclick('tr:nth-child(1) button');
        await page.click('.gear', { button: 'right' });
        await page.mouse.click(900, 500);
      },
      'I click "Edit" in the row "Rake"',
      'I double-click "Edit" in the row "Mug"',
      'I right-click "css=button.gear"',
    ],
    'a secret is a variable, and a file is copied': [
      async (page) => {
        await page.locator('[type=password]').pressSequentially('s3cret-pin');
        // The recording ends while the file is still being read.
        await page.evaluate(() => {
          const read = Blob.prototype.arrayBuffer;
          Blob.prototype.arrayBuffer = function () {
            return new Promise((resolve) => setTimeout(resolve, 300)).then(() => read.call(this));
          };
        });
        await page.setInputFiles('[type=file]', { name: 'me.txt', mimeType: 'text/plain', buffer: Buffer.from('me') });
      },
      'I fill "Shop PIN code" with "${SHOP_PIN_CODE}"',
      'I upload "files/me.txt" to "Photo"',
    ],
    'the cursor stays in its field while the bar is used': [
      async (page, bar) => {
        await page.locator('#own').pressSequentially('A');
        await bar('Check');
        await page.getByText('News').click();
        await page.locator('cabinet-verify-bar p', { hasText: 'check' }).waitFor();
        await bar('Ask');
        await page.keyboard.type('\nda');
      },
      'I fill "Name" with "A"',
      'check "1.01 news" "News" is ticked',
      'ask the human "1.02 screen: does this screen look right?"',
      'I fill "Name" with "Ada"',
    ],
    'a token is left out of a check': [
      async (page, bar) => {
        await bar('Check');
        await page.click('#key', { position: { x: 5, y: 5 } });
      },
      'check "1.01 key" the page shows "Key:"',
    ],
    'the bar checks, asks and takes back': [
      async (page, bar) => {
        await page.click('.gear');
        await bar('Undo');
        await bar('Ask');
        await page.keyboard.type('fine?\n');
        await bar('Check');
        await page.click('tr:nth-child(2) td:nth-child(2)');
      },
      'ask the human "1.01 fine: fine?"',
      'check "1.02 rake" the row "Rake" shows "4.50"',
    ],
  },
);

recordedOn(
  'menus and dialogs',
  `${SAY}<style>nav ul { display: none; position: absolute; margin: 0 } nav:hover ul { display: block }</style>
  <nav style="width:90px"><b>Products</b><ul><li><a href="#mugs">Mugs</a></ul></nav><br><br>
  <button onclick="say(confirm('Sure?') + prompt('Name?'))">Delete</button> <a href="data:text/plain,a" download=a.txt>Export</a>
  <a href="/a-form" target=_blank>Help</a> <button onclick="box.showModal()">Open</button><dialog id=box>Modal text</dialog>
  <label id=l>Fruit</label> <div role=combobox aria-labelledby=l aria-expanded=false tabindex=0 id=fruit onclick="list.hidden=false" style="border:1px solid;width:90px">None</div>
  <div role=listbox id=list hidden onclick="fruit.textContent=event.target.textContent; list.hidden=true"><div role=option>Pear</div></div>
  <script>addEventListener('pointerdown', ({ target }) => { if (!list.contains(target)) list.hidden = true }, true)</script>`,
  {
    'a hover that opens a menu': [
      async (page) => {
        await page.hover('nav b');
        await page.click('nav a');
      },
      'I hover over "Products"',
      'I click "Mugs"',
    ],
    'a list that the page draws': [
      async (page) => {
        await page.click('#fruit');
        await page.click('[role=option]');
      },
      'I choose "Pear" from "Fruit"',
    ],
    'the page does not hear of the bar': [
      async (page, bar) => {
        await page.click('#fruit');
        await bar('Check');
        await page.click('[role=option]');
      },
      'I click "Fruit"',
      'check "1.01 pear" the page shows "Pear"',
    ],
    'the bar works over a modal dialog': [
      async (page, bar) => {
        await page.getByText('Open').click();
        await page.waitForTimeout(600);
        await bar('Ask');
        await page.keyboard.type('modal: fine?\n');
      },
      'I click "Open"',
      'ask the human "1.01 modal: fine?"',
    ],
    "the browser's dialogs": [
      async (page) => {
        page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept('Ada') : dialog.dismiss()));
        await page.getByText('Delete').click();
      },
      'I click "Delete"',
      'I dismiss the dialog',
      'I answer the dialog with "Ada"',
    ],
    'a download and a new tab': [
      async (page) => {
        await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
        const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
        await tab.locator('cabinet-verify-bar').waitFor({ state: 'attached' });
        await tab.getByText('News').click();
      },
      'I download "Export"',
      'I click "Help"',
      'I switch to the new tab',
      'I untick "News"',
    ],
    "the browser's own buttons": [
      async (page) => {
        const ready = () => page.locator('cabinet-verify-bar').waitFor({ state: 'attached' });
        await page.goto(new URL('/a-form', page.url()).href).then(ready);
        await page.reload().then(ready);
        await page.goBack().then(ready);
      },
      'I navigate to "/a-form"',
      'I reload the page',
      'I go back',
    ],
  },
);

recordedOn(
  'a grid whose cells are edited in place',
  `${['Food', 'Rent'].map((name) => `<div class=line style="display:flex;width:400px;border:1px solid"><div style="flex:1">${name}</div><div style="flex:1">0.00</div><div style="flex:1">0.00</div><div class=note style="flex:1" onclick="this.innerHTML='<input size=3>'; this.firstChild.focus()"></div></div>`).join('')}`,
  {
    'a cell is named by its row, and its editor by nothing': [
      async (page) => {
        await page.locator('.line + .line').getByText('0.00').last().click();
        await page.click('.line + .line .note');
        await page.keyboard.type('Due');
      },
      'I click the second "0.00" in the row "Rent"',
      'I click "css=div.note" in the row "Rent"',
      'I type "Due"',
    ],
    'a check on a number that the row has twice counts it': [
      async (page, bar) => {
        await bar('Check');
        await page
          .getByText('0.00')
          .first()
          .click({ position: { x: 5, y: 5 } });
      },
      'check "1.01 food" the page shows "0.00" 2 times in the row "Food"',
    ],
  },
);

recordedOn(
  'a page whose body has no height',
  `<body class=app><div style="position:absolute">${['a', 'b'].map((id) => `<p id=${id} style="width:99px"><i class=dot style="display:block;width:20px;height:20px;cursor:pointer"></i></p>`).join('')}</div>`,
  {
    'a selector names the thing, and not what is around it': [
      (page) => page.click('#b .dot'),
      'I click "css=#b i.dot"',
    ],
  },
);

recordedOn('frames', '<button>Save</button><iframe srcdoc="<h2>Card</h2><button id=pay>Save</button>"></iframe>', {
  'a name that another frame has too is not enough': [
    (page) => page.frameLocator('iframe').locator('button').click(),
    'I click "Save" in the section "Card"',
  ],
});

recordedOn(
  'a board',
  `${['To do', 'Done'].map((title, at) => `<section style="float:left;width:200px"><h2>${title}</h2><div class=list style="height:99px">${at ? '' : '<p>Wash</p>'}</div></section>`).join('')}
  <script>let held; onpointerdown = ({ target }) => { held = target.closest('p'); return false };
  onpointerup = ({ target }) => held && target.matches('.list') && target.append(held)</script>`,
  { 'a drag': [(page) => page.dragAndDrop('p', 'section + section .list', { steps: 5 }), 'I drag "Wash" to "Done"'] },
);
