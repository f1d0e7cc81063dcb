import { check, onPage, SAY, shows } from '../support/steps.ts';

onPage(
  'columns and cards',
  `<div style="display: flex"><div><h2>Basket</h2><p>Mug</div><div><div class=card-header>For later</div><button>Remove</button></div></div>
<table><tr><th><h2>Free</h2><th><h2>Pro</h2><tr><td>Email<td>Phone</table>
<div style="display: flex"><x-card><template shadowrootmode=open><div style="border: 1px solid"><slot></slot></div></template><b>Mug</b>Sold out</x-card><x-card><template shadowrootmode=open><div style="border: 1px solid"><slot></slot></div></template><h2>Cup</h2>In stock</x-card></div>
<div style="border: 1px solid"><h2>3</h2><h6>Overdue</h6></div>`,
  {
    'a column with a title that is no heading': ['I click "Remove" in the section "Basket"', /Nothing matches/],
    'a section that goes on in the next row': [check('the section "Free" does not show "Email"'), /shows "Email"/],
    'a card in a shadow root': [check('the card "Cup" shows "Sold out"'), /does not show/],
    'a tile whose number is a larger heading': [check('the card "Overdue" shows "3"')],
  },
);

onPage(
  'lists of plain boxes',
  `<section><h2>Tasks</h2><a class=task>Milk</a> <a class=task>Rent</a></section><section><h2>Users</h2><div>Ada</div></section>
<section><h2>Notes</h2><p>No notes yet</section><section><h2>Files</h2><p>Drop one here</p><ul></ul></section>`,
  {
    'entries that are plain boxes': [check('there are 0 items'), /"Milk Rent" may be one/],
    'a single plain box': [check('there are 0 rows in the section "Users"'), /"Ada" may be one/],
    'lists that are empty': [
      check('there are 0 items in the section "Notes"'),
      check('there are 0 items in the section "Files"'),
    ],
  },
);

onPage(
  'lists with trimmings',
  `<ul><li><h3>Tasks</h3><li>Milk<ul style="display: flex"><li><a>edit</a><li><a>more</a></ul><li role=separator><li>Rent</ul>
<ul style="display: flex"><li><button>1</button><li><button>2</button></ul>
<table><tr><td><b>Name</b><td><b>Item</b><tr><td rowspan=2>Ada<td>Mug<tr><td>Cup</table>`,
  {
    'what is no entry': [check('there are 2 items'), check('there are 2 rows')],
    'a cell that spans rows': [check('the row "Cup" does not show "Ada"'), /shows "Ada"/],
  },
);

onPage(
  'a frozen column',
  '<div style="display: flex"><table><tr><td>Mug<tr><td>Cup</table><table><tr><td>Overdue<tr><td>Paid</table></div>',
  {
    'a frozen column': [check('there are 2 rows'), check('the row "Mug" shows "Overdue"')],
  },
);

onPage(
  'columns with headings',
  `<nav><ul><li>Home<li>Shop</ul></nav><div style="display: flex"><div><h2>Orders</h2><ul><li>Mug</ul><h3>Old</h3><p>Pot</div><div><h3>Tips</h3><p>Teapot</div></div>
<label for=c>Billing city</label><input id=c value=Bern><label for=c>Shipping city</label><input id=c>`,
  {
    'a column with a smaller heading': [check('the section "Orders" shows "Teapot"'), /does not show/],
    'a subsection, and items beside a navigation': [
      check('the section "Orders" shows "Pot"'),
      check('there is 1 item'),
      check('there are 2 items in the navigation'),
    ],
    'fields that share an id': [check('"Billing city" has the value "Bern"'), check('"Shipping city" is empty')],
  },
);

onPage(
  'a table in two pieces',
  '<div><div><table><thead><tr><th>Name</table></div><div><table><tr><td>Ada<tr><td>Bob</table></div></div>',
  {
    'a table in two pieces': [check('the table shows "Bob"'), check('there are 2 rows in the table')],
  },
);

onPage(
  'a grid',
  '<div role=grid style="display: flex"><div style="display: flex; flex-direction: column-reverse"><div role=row aria-rowindex=2><div role=gridcell>Cy</div></div><div role=row aria-rowindex=1><div role=gridcell>Ada</div></div></div><div style="display: flex; flex-direction: column-reverse"><div role=row aria-rowindex=2><div role=gridcell>Paid</div></div><div role=row aria-rowindex=1><div role=gridcell>Overdue</div></div></div></div>',
  {
    'a grid with a pinned column, in the order of the screen': [
      check('there are 2 rows'),
      check('the first row shows "Ada"'),
      check('the row "Ada" shows "Overdue"'),
    ],
  },
);

const line = (...cells) => `<div class=r>${cells.map((cell) => `<div>${cell}</div>`).join('')}</div>`;
const LINES = '<style>.r { display: flex; border-bottom: 1px solid } .r > div { width: 150px }</style>';

onPage(
  'rows of plain boxes',
  `${SAY}${LINES}<div>${line('<b>Payee</b>', '<b>Amount</b>', '<b>Note</b>')}${[
    ['Gas', '41.00'],
    ['Phone', '19.90'],
    ['Bus', '2.80'],
  ]
    .map(([payee, amount]) => line(payee, `<span onclick="say('open ${payee}')">${amount}</span>`, '<input size=5>'))
    .join('')}</div>`,
  {
    'a row is one of a run of like blocks': [
      check('the row "Phone" shows "19.90"'),
      check('the row "Gas" does not show "19.90"'),
    ],
    "another row's text": [check('the row "Gas" shows "19.90"'), /does not show/],
    'they are counted without their head': [
      check('there are 3 rows'),
      check('there are 3 rows in the table'),
      check('the first row shows "Gas"'),
    ],
    'a field is named by its column': [
      'I fill "Note" with "late" in the row "Bus"',
      check('"Note" has the value "late" in the last row'),
      check('"Note" is empty in the row "Gas"'),
    ],
  },
);

onPage(
  'a grid with no element for a row',
  '<div style="display: grid; grid-template-columns: 1fr 1fr"><span>Gas</span><span>Paid</span><span>Phone</span><span>Overdue</span></div>',
  {
    'a row is what lies on one line': [
      check('the row "Phone" shows "Overdue"'),
      check('the row "Gas" does not show "Overdue"'),
    ],
  },
);

onPage(
  'a long table',
  `${SAY}<table><tr><th>Order<th>Count</tr>${Array.from({ length: 600 }, (_, n) => `<tr><td>No-${n}<td><input size=2><td><button onclick="say('sent ${n}')">Send</button>`).join('')}</table>`,
  {
    'a row far down': [
      'I fill "Count" with "4" in the row "No-577"',
      'I click "Send" in the row "No-577"',
      shows('sent 577'),
      check('there are 600 rows'),
    ],
  },
);

onPage('a flat document', '<h2>Terms</h2><p>No refunds<h3>Small print</h3><p>Ever<h2>Privacy</h2><p>No cookies', {
  'a section reaches to the next title of its rank': [
    check('the section "Terms" shows "Ever"'),
    check('the section "Terms" does not show "No cookies"'),
  ],
  'it has no picture of its own': ['I judge only the section "Terms"', /No element holds just/],
});

const columns = (messages) =>
  `<div style="display: flex"><div style="width: 200px; height: 400px">${'<div class=tag><b>Work</b> <a href=#>3</a></div>'.repeat(4)}</div>
<div style="flex: 1">${'<div class=mail style="display: flex; gap: 9px"><b>Ada</b><span>Invoice</span></div>'.repeat(messages)}</div></div>`;

onPage('unmarked columns', columns(2), {
  'the rows of the page are not those of its side column': [check('there are 2 rows')],
  'the narrow column is the sidebar': [check('the sidebar shows "Work"'), check('there are 4 rows in the sidebar')],
  'the wide column is not': [check('the sidebar shows "Invoice"'), /Invoice/],
});

onPage('unmarked columns with one row', columns(1), {
  'the side column is not counted in its place': [check('there are 4 rows'), /No row is found/],
});

const FLOATS = 'background: #fff; box-shadow: 0 2px 9px #0006';
onPage(
  'a menu, a dialog and tabs with no roles',
  `<p>Orders<ul style="position: absolute; top: 0; left: 0; ${FLOATS}"><li><a href=#>Logs</a><li><a href=#>About</a></ul>
<div style="position: fixed; inset: 0; pointer-events: none"><div style="margin: 150px auto; width: 500px; pointer-events: auto; ${FLOATS}"><a href=# onclick="this.after(' Chosen')">General</a><p>Settings</div></div>`,
  {
    'the menu': [check('the menu shows "Logs"'), check('the menu does not show "Settings"')],
    'the dialog': [check('the dialog shows "Settings"'), check('the dialog does not show "Logs"')],
    'a tab': ['I click the "General" tab', check('the page contains "Chosen"')],
  },
);

const panel = (title, body) =>
  `<div class=panel><button><div>${title}</div><div>Idle</div></button><div ${body ? 'style="height: 500px"' : 'hidden'}>${body}</div></div>`;
onPage(
  'a row that is folded out',
  panel('Photos', '<table><tr><th>Id<td>photos<tr><th>Path<td>/home</table>') + panel('Music', ''),
  {
    'is meant before a cell in it that differs in case': [
      check('the row "Photos" does not show "Path"'),
      /shows "Path"/,
    ],
  },
);

onPage(
  'a diagram',
  `${SAY}<p>Pump <svg width=16 height=16></svg></p><svg width=300 height=200><text y=50 onclick="say('Drawn')">Pump</text></svg>`,
  { 'is the large drawing': ['I click "Pump" in the diagram', shows('Drawn')] },
);

for (const [kind, title] of Object.entries({
  headings: (text) => `<h3 class=title>${text}</h3>`,
  'bold lines': (text) => `<div class=title style="font-weight:bold">${text}</div>`,
  bars: (text) => `<div class=title style="background:#ddd;padding:4px"><h3>${text}</h3></div>`,
}))
  onPage(
    `sections under like ${kind}, with no element around each`,
    `<h1>Devices</h1><div>${title('This device')}<p>Uptime 3 h</p><p>Version 2</p>${title('Others')}<p>Laptop</p></div>`,
    {
      'each has what follows its title': [
        check('the section "This device" shows "Version 2"'),
        check('the section "This device" does not show "Laptop"'),
        check('the section "Others" shows "Laptop"'),
        check('the section "Others" does not show "Uptime"'),
      ],
    },
  );

onPage(
  'names that smaller words follow',
  `${SAY}<ul>${['Welcome', 'Reset'].map((subject) => `<li><a href="#m" onclick="say('opened ${subject}')"><b>${subject} <small>To: ${subject}@example.test</small></b></a>`).join('')}</ul>`,
  {
    'a click and a row': [
      'I click "Reset"',
      shows('opened Reset'),
      check('the row "Welcome" contains "Welcome@example.test"'),
    ],
  },
);
