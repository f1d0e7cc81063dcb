import { check, lacks, onPage, routes, SAY, shows } from '../support/steps.ts';

routes({ '/thanks': '<title>Thanks</title><h1>Thank you</h1>' });

onPage(
  'a shop',
  `${SAY}<title>Shop · Corner</title><h1>Order</h1>
<nav><a href="#n" onclick="say('nav help')">Help</a><a href="/thanks?id=7">Checkout →</a><a href="/thanks" target=_blank>Terms</a></nav>
<table><tr><th>Item<th>Count<th></tr><tr><td>Mug<td><input aria-label=Count value=1><td><button onclick="say('Ordered Mug × ' + this.closest('tr').querySelector('input').value)">Order</button><tr><td>Mug XL<td><input aria-label=Count value=1><td><button onclick="say('Ordered Mug XL × ' + this.closest('tr').querySelector('input').value)">Order</button><tr><td>Teapot<td><input aria-label=Count value=1><td><button onclick="say('Ordered Teapot × ' + this.closest('tr').querySelector('input').value)">Order</button></table>
<div><div><h2>Billing</h2><button onclick="say('edit Billing')">Edit</button></div><div><p>Billing is kept.<p><label>City: * <input></label></div></div><div><div><h2>Shipping</h2><button onclick="say('edit Shipping')">Edit</button></div><div><p>Shipping is kept.<p><label>City: * <input></label></div></div>
<button aria-label=Close onclick="say('closed')">×</button> <input type=submit value="Send it" onclick="say('sent')"> <button disabled>Pay</button>
<span onclick="say('plain')" ondblclick="say('twice')" onmouseenter="title = 'x'">Plain text</span> <b id=odd onclick="say('odd')">?</b>
<button onclick="say('account gone')">Delete account</button> <button hidden>Order</button> <button onclick="say('quoted')">Say "it’s" >> now</button>
<style>.tip { display: none } u:hover .tip { display: inline }</style><u>Info <i class=tip>A hint</i></u>
<footer><a href="#f" onclick="say('footer help')">Help</a></footer>`,
  {
    'names and places': [
      'I fill "Count" with "3" in the row "Mug"',
      'I click "Order" in the "Mug" row',
      shows('Ordered Mug × 3'),
      'I click the last "Order" button',
      shows('Ordered Teapot × 1'),
      'I click "Edit" in the section "Shipping"',
      shows('edit Shipping'),
      'I fill "City" in "Billing" with "Rome"',
      check('the field "City" in the "Billing" section has the value "Rome"'),
      check('"City" is empty in the "Shipping" section'),
      'I click "Help" in the footer',
      shows('footer help'),
    ],
    'labels, texts and selectors': [
      'I click "close"',
      shows('closed'),
      'I click "Send it"',
      shows('sent'),
      'I click “Plain text”',
      shows('plain'),
      'I click "#odd"',
      shows('odd'),
      'I click "css=nav a >> nth=0"',
      shows('nav help'),
      `I click "Say \\"it's\\" >> now"`,
      shows('quoted'),
      'I double-click "Plain text"',
      shows('twice'),
      'I hover over "Info"',
      check('the page contains "A hint"'),
    ],
    'several matches': ['I click "Order"', /3 things match "Order":\n {2}- button "Order" in the row "Mug"/],
    'no match': ['I click "Delete"', /Nothing matches "Delete". The buttons and links there are "Delete account"/],
    'a button that is disabled': ['I click "Pay"', /could not be used within .* as it is not enabled/],
    'no such row': ['I click "Order" in the row "Cup"', /Nothing matches the row "Cup". The rows there are .*"Teapot"/],
    'the address and the title': [
      check('the title contains "Shop"'),
      'I click "Checkout"',
      check('the address is "/thanks"'),
      check('the address contains "id=7"'),
      check('the title is "Thanks"'),
      'I go back',
      check('the address is "/thanks"'),
      /The address is .*shop, not \/thanks/,
    ],
    counts: [
      check('there are 3 rows'),
      check('there are 3 "Order" buttons'),
      check('the page has 2 "css=h2"'),
      check('the page contains "is kept" 2 times'),
      check('the button "Pay" is disabled'),
      check('there are 2 rows'),
      /has 3 rows, not 2/,
    ],
    tabs: [
      'I click "Terms"',
      'I switch to the new tab',
      shows('Thank you'),
      'I switch to the first tab',
      check('the title contains "Shop"'),
      'I switch to the new tab',
      /No new tab has opened/,
    ],
  },
);

onPage(
  'a diagram',
  `${SAY}<svg><g><rect width=90 height=40 fill=pink onclick="say('shape')" /><g><text x=9 y=25 pointer-events=none>Node</text></g></g></svg>`,
  {
    'a caption in a diagram': ['I click "Node"', shows('shape')],
  },
);

onPage(
  'a late button',
  `${SAY}<h1>Save</h1><script>setTimeout(() => { said.insertAdjacentHTML('afterend', '<button onclick="say(&quot;saved&quot;)">Save</button>') }, 600)</script>`,
  {
    'a button that comes after a heading of its name': ['I click "Save"', shows('saved')],
  },
);

onPage(
  'dialogs',
  `${SAY}<button onclick="say(confirm('Sure?') ? 'deleted' : 'kept')">Delete</button><button onclick="say('hello ' + prompt('Name?'))">Greet</button>
<button onclick="confirm('Sure?') && (alert('Done'), say('both'))">Twice</button><button onclick="d.showModal()">Open</button>
<dialog id=d><button onclick="say('in the modal'); d.close()">Delete</button></dialog>`,
  {
    dialogs: [
      'I click "Delete"',
      'I accept the dialog',
      shows('deleted'),
      'I dismiss the next dialog',
      'I click "Delete"',
      shows('kept'),
      'I click "Greet"',
      'I answer the dialog with "Ada"',
      shows('hello Ada'),
      'I click "Twice"',
      'I accept the dialog',
      'I accept the dialog',
      shows('both'),
      'I click "Open"',
      'I click "Delete"',
      shows('in the modal'),
      'I accept the dialog',
      /showed no dialog/,
    ],
    'a dialog that never comes': ['I accept the next dialog', 'I click "Open"', /No dialog came/],
  },
);

onPage(
  'shadow roots and frames',
  `${SAY}<x-a id=h></x-a><script>h.attachShadow({ mode: 'open' }).innerHTML = '<button>Deep</button>'; h.onclick = () => say('deep')</script>
<iframe srcdoc="<label>Card <input></label><button onclick='this.after(&quot;Framed paid&quot;)'>Pay</button>"></iframe><iframe hidden srcdoc="Secret frame"></iframe>`,
  {
    'shadow roots and frames': [
      'I click "Deep"',
      shows('deep'),
      'I fill "Card" with "42"',
      'I click "Pay"',
      'I wait for "Framed paid"',
      lacks('Secret frame'),
    ],
  },
);

onPage(
  'look-alikes',
  `${SAY}<style>.box { border: 1px solid; margin: 9px }</style>
<table><thead><tr><td>Name<td></thead><tr><td>Travel Mug<td><button>Drop</button><tr><td>Big <mark>Pot</mark><td><button>✎ Drop</button><tr><td colspan=2>No more<tfoot><tr><td>Sum<td>2</table>
<ul><li>Milk <button onclick="say('milk')">Done</button></ul>
<form><p>Owner</p><label>Alias <input></label></form><form><label>Town</label><input><label>Zip</label><input oninput="say('zip')"></form>
<div hidden><label><input type=checkbox checked> Ads</label></div>
<div><div class=box><div><h4>Jug</h4></div><div class=body><h4>Facts</h4>Sold out</div></div><div class=box><div>Vase</div><p>Fragile <button>Buy</button></div></div>
<button>-5</button><button>F#</button><a href=# style="pointer-events: none">Pay</a>
<button onclick="say('binned')"><i class=material-icons>delete</i> Bin <span class=badge>3</span></button>
<a href=#>Blue</a><button aria-label=Paint>None</button>
<div><span>Speed</span><p><label><input type=radio name=s>Slow</label><label><input type=radio name=s onchange="say('fast')">Fast</label></div>`,
  {
    'names among look-alikes': [
      'I click "Done" in the item "Milk"',
      shows('milk'),
      'I fill "Zip" with "1"',
      check('the page shows "zip" 2 times'),
      'I click "Bin"',
      shows('binned'),
      'I choose "Fast" from "Speed"',
      check('"Fast" is ticked'),
      check('there are 2 rows'),
      check('there are 2 "Drop" buttons'),
      check('"Pay" is disabled'),
      check('the card "Jug" shows "Sold out"'),
      check('the card "Jug" does not show "Fragile"'),
      check('the card "Vase" shows "Fragile"'),
    ],
    'no look-alike for I click "Drop" in the row "Mug"': [
      'I click "Drop" in the row "Mug"',
      /Nothing matches|but hidden/,
    ],
    'no look-alike for I click "Drop" in the row "Pot"': [
      'I click "Drop" in the row "Pot"',
      /Nothing matches|but hidden/,
    ],
    'no look-alike for I fill "Owner" with "a"': ['I fill "Owner" with "a"', /Nothing matches|but hidden/],
    'no look-alike for I tick "Ads"': ['I tick "Ads"', /Nothing matches|but hidden/],
    'no look-alike for I click "5"': ['I click "5"', /Nothing matches|but hidden/],
    'no look-alike for I click "F"': ['I click "F"', /Nothing matches|but hidden/],
    'no look-alike for I choose "Blue" from "Paint"': ['I choose "Blue" from "Paint"', /Nothing matches|but hidden/],
  },
);

onPage(
  'settings in a table',
  `<section><h2>Site</h2><table><tr><td>Title of <!-- -->this site<td><input value=Corner><tr><td>Pause<td>every <span class=ui-spinner style="border: 1px solid"><input></span></table></section>
<div id=a><b>Twin</b></div><div id=b><b>Twin</b></div>`,
  {
    'a label in pieces, and a number field': [
      check('the field "Title of this site" has the value "Corner"'),
      lacks('Gift'),
      check('the row "Pause" shows "every" in the section "Site"'),
    ],
    'twins with no section': ['I click "Twin"', /text "Twin" in "#a"/],
    'a sidebar that is not marked': [check('the sidebar shows "Twin"'), /does not mark it as such/],
  },
);

onPage(
  'drawers',
  `<body style="margin: 0; overflow-x: hidden"><div style="position: fixed; inset: 0 auto 0 0"><button>Leave</button></div>
<div style="position: relative; overflow-x: hidden; height: 100vh; background: #fff"><h1>Shop</h1><button style="position: absolute; left: 100%">Pay</button></div>
<button style="position: absolute; top: 0; right: -300px">Sell</button>`,
  {
    'drawers beside and behind the page': [
      check('there are 0 "Pay" buttons'),
      check('there are 0 "Sell" buttons'),
      check('there are 0 "Leave" buttons'),
    ],
  },
);

onPage(
  'closed panels',
  `<h1>Shop</h1><aside style="position: fixed; right: 0; top: 0; translate: 100%"><ul><li>Mug</ul><label>Coupon <input></label></aside>
<div style="height: 0; overflow: hidden"><button>Pay</button></div><div style="opacity: 0; pointer-events: none"><button>Undo</button></div>`,
  {
    'things out of sight are not counted': [
      check('there are 0 items'),
      check('there are 0 "Pay" buttons'),
      check('there are 0 "Undo" buttons'),
    ],
    'a field in a closed drawer': ['I fill "Coupon" with "X"', /out of sight/],
  },
);

onPage(
  'things with no name of their own',
  `${SAY}<p><span onclick="say('plan')">0.00</span> | <button onclick="say('balance')">0.00</button></p><i id=icon onclick="say('basket')" style="padding: 9px; background: red"></i>`,
  {
    '"the first" is the first that is seen': ['I click the first "0.00"', shows('plan')],
    'a button wins where no place is given': ['I click "0.00"', shows('balance')],
    'a name of the project': ['I click "basket icon"', shows('basket')],
  },
  { config: { names: { 'Basket icon': '#icon' } } },
);

onPage(
  'two buttons with one name',
  `<button aria-label=Close onclick="say('Cross')" style="padding: 9px"></button><button onclick="say('Word')">Close</button>${SAY}`,
  { 'the one on which it can be read is meant': ['I click "Close"', shows('Word')] },
);
