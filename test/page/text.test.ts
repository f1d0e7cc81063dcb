import { describe } from 'vitest';
import { check, lacks, onPage, shows } from '../support/steps.ts';

onPage(
  'texts',
  `<p>Status: <b>Un</b>paid</p><p>Total 120, 3.50 and -7</p><p>Ordered <b>Mug</b></p><p style="text-transform: uppercase">shout</p><input value=Typed>
<p hidden>Hidden</p><p style="opacity: 0">Clear</p><p style="color: transparent">Inkless</p><p style="position: absolute; left: -999px">Aside</p><details><summary>More</summary>Folded</details>
<div style="height: 0; overflow: hidden">Collapsed</div><div style="height: 30px; overflow: auto"><p style="margin-top: 200px">Scrolled</p></div>
<h2>Flat</h2><p>Gift</p><h2>Other</h2><p>More</p>`,
  {
    'what counts as shown': [
      shows('Ordered Mug'),
      shows('Unpaid'),
      shows('SHOUT'),
      shows('Scrolled'),
      shows('Total 120'),
      shows('3.50'),
      lacks('paid'),
      lacks('Total 12'),
      lacks('3'),
      lacks('50'),
      lacks('7'),
      lacks('Hidden'),
      lacks('Clear'),
      lacks('Inkless'),
      lacks('Aside'),
      lacks('Folded'),
      lacks('Collapsed'),
      shows('Ordered Cup'),
      /does not show "Ordered Cup". It shows "Ordered Mug"/,
    ],
    'a heading with no section': [
      check('the page does not show "Gift" in the section "Flat"'),
      /The section "Flat" shows "Gift"/,
    ],
  },
);

onPage(
  'what is in sight',
  `<body style="overflow-x: hidden" onscroll="document.title = 'scrolled'"><title>still</title>
<p style="position: relative">Under<b style="position: absolute; inset: 0; background: white"></b></p>
<p style="position: relative">Dimmed<b style="position: absolute; inset: 0; background: #0005"></b></p>
<p style="clip-path: circle(0)">Clipped</p><p style="rotate: y 180deg; backface-visibility: hidden">Reverse</p>
<p style="position: absolute; left: 100%">Drawer</p><p style="pointer-events: none">Deaf</p>
<p style="width: 80px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">Begins here and goes on to its end</p>
<div style="height: 60px; overflow: hidden"><p style="margin-top: 90px">Wheeled</p></div>
<input readonly value=Fixed><select><option>Other<option selected>Picked</select><div contenteditable aria-label=Letter>Dear</div>
<table><tr><td>4<td>2.50<td>-8.00<td>-€9<td>3&nbsp;600<td>10:45</table>
<p style="position: absolute; top: 690px">Beneath a bar</p><p style="margin: 2000px 0 200px">Far down</p>
<div style="position: fixed; inset: auto 0 0; height: 60px; background: white"></div>`,
  {
    'what a user can see': [
      shows('Dimmed'),
      shows('Deaf'),
      shows('Begins'),
      shows('Fixed'),
      shows('Picked'),
      shows('Dear'),
      shows('Beneath a bar'),
      shows('Far down'),
      shows('-8.00'),
      lacks('Clipped'),
      lacks('Reverse'),
      lacks('Drawer'),
      lacks('its end'),
      lacks('Other'),
      lacks('42.50'),
      lacks('8.00'),
      lacks('€9'),
      lacks('600'),
      lacks('45'),
      check('the title is "still"'),
    ],
    'in doubt: shows Under': [shows('Under'), /cannot be read/],
    'in doubt: does not show Under': [lacks('Under'), /cannot be read/],
    'in doubt: shows Wheeled': [shows('Wheeled'), /cut off/],
    'in doubt: does not show Wheeled': [lacks('Wheeled'), /cut off/],
    'what was typed': ['I fill "Letter" with "Hello"', shows('Hello'), /only in a field/],
  },
);

onPage(
  'tiles',
  `<div style="display: flex; gap: 60px"><div><h2>0</h2><p>Passed</div><div><h2>12</h2><p>Failed</div></div>
<table cellpadding=20><tr><th>Paid<th>Overdue<tr><td>5<td>3</table><p style="display: flex; gap: 4px">Sent to <b>Ada</b> today</p>
<p>Non-refundable, for mary.ann@a.test at $14<sup>99</sup></p><p style="color: white">Snow</p><p style="filter: blur(9px)">Haze</p>
<p style="color: white; background: navy">Navy</p><p style="position: relative">Veiled<b style="position: absolute; inset: 0; background: white; pointer-events: none"></b></p>
<table><tr><td rowspan=2>Bob<td>Cup<tr><td>Late<tr><td>Invoice (2024)<td><button>Drop</button></table>`,
  {
    'texts that are read as one': [
      shows('0 Passed'),
      shows('5 3'),
      shows('Sent to Ada'),
      shows('Non-refundable'),
      shows('$14 99'),
      shows('Navy'),
      lacks('$1499'),
    ],
    'not sure of Passed 12': [shows('Passed 12'), /stand apart/],
    'not sure of Overdue 5': [shows('Overdue 5'), /stand apart/],
    'not sure of Refundable': [shows('Refundable'), /within "Non-refundable/],
    'not sure of ann@a.test': [shows('ann@a.test'), /within ".*mary.ann@a.test/],
    'not sure of Snow': [shows('Snow'), /colour of its background/],
    'not sure of Haze': [shows('Haze'), /blurred/],
    'not sure of Veiled': [shows('Veiled'), /cannot be read/],
    'a row of two lines': [check('the row "Bob" does not show "Late"'), /may not belong to that part/],
    'a row with a year': ['I click "Drop" in the row "Invoice"', /Nothing matches the row/],
  },
);

onPage(
  'a tray',
  `<div style="position: fixed; inset: 0; overflow: auto"><p style="margin: 300px 5000px 0 600px; width: 90px">Node</div>
<div id=s style="position: fixed; inset: 0; background: #0003"></div><div style="position: fixed; inset: 0 0 0 300px; background: white"><button onclick="s.remove()">Unlock</button></div>`,
  {
    'a text in a pane that a backdrop blocks': [shows('Node'), /cannot be read/],
    'a text in a pane that can be scrolled': ['I click "Unlock"', shows('Node')],
  },
);

onPage(
  'a drawer',
  `<p style="text-align: right">Under<p>Beside</p><iframe style="width: 98%" srcdoc="<p>Left<p align=right>Right"></iframe>
<x-drawer style="display: contents"><template shadowrootmode=open><div style="position: fixed; inset: 0 0 0 70%; background: white; overflow: auto"><p style="height: 200vh"></p><slot></slot></div></template>Slotted<p>Inner</p></x-drawer>`,
  {
    'a text under a drawer in a shadow root': [shows('Under'), /cannot be read/],
    'a text in the covered part of a frame': [shows('Right'), /cannot be read/],
    'texts beside and in a drawer': [shows('Beside'), shows('Left'), shows('Slotted'), shows('Inner')],
  },
);

onPage(
  'veils',
  `<style>p { position: relative } p > * { position: absolute; inset: 0; width: 100%; height: 100% }</style>
<p>Pictured<img src="data:image/svg+xml;base64,PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciPjxyZWN0IHdpZHRoPSIxMDAlIiBoZWlnaHQ9IjEwMCUiIGZpbGw9InJlZCIvPjwvc3ZnPg=="><p>Papered<b style="background: url(data:image/svg+xml;base64,PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciPjxyZWN0IHdpZHRoPSIxMDAlIiBoZWlnaHQ9IjEwMCUiIGZpbGw9InJlZCIvPjwvc3ZnPg==)"></b><p>Shaded<b style="background: linear-gradient(navy, blue)"></b>
<p>Frosted<b style="backdrop-filter: blur(9px)"></b><p>Faded<b style="background: linear-gradient(transparent, #0002)"></b><p>Confetti<canvas style="pointer-events: none"></canvas></p>
<style>::backdrop { backdrop-filter: blur(9px) }</style><button onclick="d.showModal()">Open</button><dialog id=d>Hello</dialog>`,
  {
    'veiled: Pictured': [shows('Pictured'), /cannot be read/],
    'veiled: Papered': [shows('Papered'), /cannot be read/],
    'veiled: Shaded': [shows('Shaded'), /cannot be read/],
    'veiled: Frosted': [shows('Frosted'), /cannot be read/],
    'texts under clear layers': [shows('Faded'), shows('Confetti')],
    'a text behind a blurred backdrop': ['I click "Open"', shows('Hello'), shows('Faded'), /cannot be read/],
  },
);

onPage(
  'denials',
  `<p><b>Not</b>
in stock<p>It couldn’t be saved<p>Order No 41<p><s>€12.00</s> €9.00<p><s>Task 7</s>
<table><tr><td>No<td>Paid</table><ul><li>No orders found</ul>`,
  {
    'a text that is denied': [shows('In stock'), /only within "Not in stock".*write "contains"/],
    'a deed that is denied': [shows('Saved'), /only within "It couldn’t be saved"/],
    'an old price': [shows('12.00'), /struck through/],
    'texts beside denials': [shows('Not in stock'), shows('41'), shows('€9.00'), shows('Task 7'), shows('Paid')],
    'an item that says there are none': [check('there is 1 item'), /only item says "No orders found"/],
  },
);

onPage(
  'amounts',
  `<p>-CHF 72.00<p>1 250,00 €<p><span>$19</span><sup>99</sup><p>Draft saved...
<ul><li>Docs<ul><li>Plan <button>Delete</button></ul></ul><table><tr><td><hr></table>
<div><span class=chip>Red</span><input role=combobox aria-label=Tags></div>`,
  {
    'an amount that is owed': [shows('72.00'), /does not show/],
    'the hundreds of an amount': [shows('250,00 €'), /part of the number "1 250,00 €"/],
    'an amount without its cents': [shows('$19'), /part of the number "\$19 99"/],
    'three dots and chips': [shows('Draft saved…'), check('"Tags" has the value "Red"')],
    'the button of an item further in': ['I click "Delete" in the item "Docs"', /Nothing matches/],
    'a blank row': [check('there is 1 row'), /may be a placeholder/],
  },
);

describe('ink', () => {
  const cases = (are, expectation) => {
    for (const [name, html] of Object.entries(are))
      onPage(`a text ${name}`, `<h1>Till</h1><div style="position: relative; font: 17px sans-serif">${html}</div>`, {
        shows: [shows('Refund sent'), ...expectation],
      });
  };
  const styled = (style) => `<p style="${style}">Refund sent</p>`;
  const under = (style) => `${styled('margin: 0')}<b style="position: absolute; inset: 0; ${style}"></b>`;
  cases(
    {
      'in pale grey': styled('color: #b0b0b0'),
      'painted by a gradient': styled('background: linear-gradient(green, navy) text; color: transparent'),
      'that is only outlined': styled('color: #fff; -webkit-text-stroke: 1px #000'),
      'that is turned': styled('rotate: 12deg; width: 120px'),
      'in a drawing': '<svg><text y=20>Refund sent</text></svg>',
      'from a style sheet': '<style>i::before { content: "Refund sent" }</style><i></i>',
      'with a colour transition': styled('transition: all 9s'),
      'under a tinted layer': under('background: #00000055'),
      'far down in a frame': `<p style="height: 1500px"></p><iframe srcdoc="<p style='margin-top: 900px'>Refund sent"></iframe>`,
    },
    [],
  );
  cases(
    {
      'in white on a white button': '<button style="color: #fff; background: #fff">Refund sent</button>',
      'that is all but transparent': styled('opacity: 0.03'),
      'that is tiny': styled('font-size: 1px'),
      'whose middle is covered': under('left: 30px; width: 40px; background: teal'),
      'of which only the top shows': under('top: 4px; background: #fff'),
      'under a moving layer': `<style>@keyframes a { to { background: #000 } }</style>${under('background: #fff; animation: a 0.2s infinite alternate; animation-fill-mode: both')}`,
      'in a drawing, with no fill': '<svg><text y=20 fill=none>Refund sent</text></svg>',
    },
    [/does not show/],
  );
});

onPage(
  'a page that is wider than its phone',
  '<meta name=viewport content="width=device-width, initial-scale=1"><h1>Till</h1><p style="margin-left: 700px; width: 200px">Refund sent</p><p style="color: #fff">Snow',
  { 'a text to the side': [shows('Refund sent'), shows('Till'), shows('Snow'), /cannot be read/] },
  { context: { viewport: { width: 390, height: 660 }, isMobile: true } },
);

onPage(
  'phrases',
  `<p lang=de>Nicht mehr <b>lieferbar</b><p>State: Open <span style="padding: 2px; background: pink">New</span> <a href=#>Ada</a> wrote 14 notes
<p style="width: 60px">No longer offered<p>First line<br>Second line<p lang=ja>支払い：未確定<p><ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>駅<p>Ver&shy;sand \u2068Kim\u2069`,
  {
    'one starts after punctuation, with a box or a line, and with a number': [
      'Open',
      'New',
      'Ada',
      'wrote',
      '14 notes',
      'Second line',
      '未確定',
    ].map(shows),
    'ruby and format characters are left out': [shows('東京駅'), shows('Versand Kim')],
    'a denial in any language': [shows('lieferbar'), /only within "Nicht mehr lieferbar".*write "contains"/],
    'a denial on the line before': [shows('offered'), /only within "No longer offered"/],
    'a denial with no space': [shows('確定'), /only within/],
    'a phrase with no spaces has to end': [shows('支払'), /only within/],
    '"contains" matches anywhere': [check('the page contains "lieferbar"'), check('the page contains "確定"')],
    'so does "does not show"': [lacks('lieferbar'), /shows "lieferbar"/],
  },
);

onPage('words that an ampersand joins', '<p>Send &amp; Receive', {
  'the second starts no phrase': [shows('Receive'), /contains/],
});
