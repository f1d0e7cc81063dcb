import { check, lacks, onPage, routes, SAY, shows } from '../support/steps.ts';

routes({ '/thanks': 'Thank you' });

onPage(
  'a form',
  `${SAY}<form onsubmit="say('submitted ' + this.q.value); return false"><input name=q placeholder=Search></form>
<div><span>Street</span><input></div><label for=n>Notes</label><textarea id=n></textarea><label>Password <input type=password></label><label>Key <input></label>
<label>Size <select onchange="say(value)"><option>Small<option value=l>Large</select></label>
<fieldset><legend>Delivery</legend><label><input type=radio name=d>Post</label><label><input type=radio name=d onchange="say('by bike')">Bike</label></fieldset>
<button role=combobox aria-label=Colour onclick="list.hidden = false">None</button><ul role=listbox id=list hidden><li role=option onclick="say('red')">Red</ul>
<label><input type=checkbox checked> News</label> <input type=checkbox id=g style="display: none"><label for=g>Gift wrap</label>
<div role=switch aria-checked=false onclick="ariaChecked = ariaChecked !== 'true'">Dark</div> <label><input type=checkbox onclick="return false"> Stuck</label>
<label>Photo <input type=file id=f hidden onchange="say('got ' + files[0].name)"></label> <button onclick="f.click()">Attach</button>
<a download=list.csv href="data:text/csv,Mug;2">Export</a>`,
  {
    fields: [
      'I fill "Search" with "tea"',
      'I press "enter"',
      shows('submitted tea'),
      'I fill "Street" with "Main"',
      check('"Street" has the value "Main"'),
      'I fill "Notes" with "a"',
      'I press "Ctrl+A"',
      'I type "b"',
      check('the "Notes" field is "b"'),
      check('the field "Notes" has the value "c"'),
      /holds "b", not "c"/,
    ],
    choices: [
      'I choose "Large" from "Size"',
      check('"Size" has the value "Large"'),
      'I choose "Bike" from "Delivery"',
      shows('by bike'),
      'I choose "Red" from "Colour"',
      check('the page shows "red" 2 times'),
      'I choose "Huge" from "Size"',
      /has no option "Huge". It has "Large", "Small"/,
    ],
    boxes: [
      'I tick "News"',
      check('"News" is ticked'),
      'I untick "News"',
      check('"News" is not ticked'),
      'I tick "Gift wrap"',
      check('"Gift wrap" is ticked'),
      'I tick "Dark"',
      check('"Dark" is ticked'),
      'I tick "Stuck"',
      /was clicked, but is still not ticked/,
    ],
    files: [
      'I upload "a.txt" to "Photo"',
      shows('got a.txt'),
      'I upload "b.txt" to "Attach"',
      shows('got b.txt'),
      'I download "Export"',
      check('the download is named "list.csv"'),
      check('the download contains "Mug;2"'),
      'I upload "c.txt"',
      /There is no file c.txt/,
    ],
  },
);

onPage(
  'fields that a page draws itself',
  `${SAY}<label for=c>Country</label><div style="border: 1px solid"><span>France</span><input id=c style="border: 0"></div>
<label for=t>Town</label><div style="border: 1px solid"><span class=placeholder>Pick one</span><input id=t style="border: 0"></div>
<label>Code <input maxlength=3></label><label><input type=checkbox id=all checked>All</label><script>all.indeterminate = true</script>
<form><input required><button>Send</button></form>
<h2>Checkout</h2><button disabled>Checkout now</button><button onclick="alert('Error: not saved')">Save</button>
<button role=combobox aria-label=Size onclick="own.hidden = false">None</button><ul role=listbox id=own hidden><li role=option>Small</ul><ul role=listbox><li role=option>Large</ul>
<input role=combobox aria-label=Shape aria-controls=shapes><ul role=listbox id=shapes><li role=option onclick="say('picked'); document.querySelector('[aria-label=Shape]').value = 'Round'">Round</ul>
<div><div class=card><h3>Shipping</h3></div><div class=card><div>Billing</div><button>Edit</button></div></div>
<label>Search <input oninput="setTimeout(() => fetch('/thanks').then(() => hit.remove()), 300)"></label><p id=hit>Mug</p>`,
  {
    'a field that draws its own value': [
      check('"Town" is empty'),
      'I choose "Round" from "Shape"',
      shows('picked'),
      check('"Country" is empty'),
      /holds "France"/,
    ],
    'a text too long for its field': ['I fill "Code" with "12345"', /takes only 3 characters/],
    "the browser's own complaint": ['I click "Send"', shows('Please fill out this field')],
    'a box that is half ticked': [check('"All" is ticked'), /half ticked/],
    'a heading is not enabled': [check('"Checkout" is enabled'), /Only a plain text/],
    "another list's option": ['I choose "Large" from "Size"', /Nothing matches "Large"/],
    "another card's button": ['I click "Edit" in the section "Shipping"', /Nothing matches "Edit"/],
    'a text left over from before a search': ['I fill "Search" with "plate"', shows('Mug'), /there for a moment/],
    'an alert, until the next thing is done': [
      'I click "Save"',
      shows('not saved'),
      'I tick "All"',
      lacks('Error'),
      'I click "Save"',
      lacks('Error'),
      /an alert that says "Error: not saved"/,
    ],
  },
);

onPage(
  'copied labels',
  `<label for=p>Phone</label><input id=p value=1><label for=p>Mobile</label><input id=m>
<p><label for=t>City</label> <label for=t>Town</label><p><input id=t value=Bern><input id=t>`,
  {
    'a label with a copied for': [
      'I fill "Mobile" with "9"',
      check('"Phone" has the value "1"'),
      check('"#m" has the value "9"'),
    ],
    'labels above fields that share an id': [check('"Town" has the value "Bern"'), /holds "", not "Bern"/],
  },
);

onPage(
  'a layer over a form',
  '<label>Name <input></label><div style="position: fixed; inset: 0; background: #0005"><label>Phone <input></label></div>',
  {
    'a field behind a layer': ['I fill "Phone" with "1"', 'I fill "Name" with "Ada"', /layer lies over it/],
  },
);

onPage(
  'fields that do not take what they are given',
  `<label>Level <input type=range max=100></label><label>Action <select onchange="selectedIndex = 0"><option>None<option>Archive</select></label>
<label>Digits <input oninput="value = value.replace(/\\D/g, '')"></label><label>Phone <input oninput="value = value.replace(/\\D/g, '').replace(/^(...)(?=.)/, '$1 ')"></label>
<label>Keys <input value=111 onkeydown="ownKey = true" oninput="if (!window.ownKey || event.data?.length > 1) value = '111'"></label>`,
  {
    'a slider that ends before the value': ['I fill "Level" with "170"', /holds "100"|cannot hold/],
    'a list that resets itself': ['I choose "Archive" from "Action"', /was chosen, but "Action" holds "None"/],
    'a field that drops letters': ['I fill "Digits" with "12ab"', /holds "12".*I type/],
    'a field that lays out its digits': ['I fill "Phone" with "555123"', check('"Phone" has the value "555 123"')],
    'a field that heeds only keys': ['I fill "Keys" with "987"', check('"Keys" has the value "987"')],
  },
);

onPage(
  'a list of plain boxes that draws only the options in view',
  `<p>Floor</p><div id=chooser style="border: 1px solid; width: 200px; cursor: pointer" onclick="list.hidden = false; draw()">Ground</div>
<div id=list hidden style="position: absolute; background: #fff" onwheel="from = Math.max(0, Math.min(52, from + Math.sign(event.deltaY) * 5)); draw()"
 onclick="chooser.textContent = event.target.textContent; hidden = true"></div>
<script>let from = 20; const draw = () => list.replaceChildren(...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => Object.assign(document.createElement('div'), { textContent: 'Level ' + (from + n) })))</script>`,
  {
    'an option further down': ['I choose "Level 47" from "Floor"', check('the field "Floor" has the value "Level 47"')],
    'an option further up': ['I choose "Level 2" from "Floor"', check('the field "Floor" has the value "Level 2"')],
    'no such option': ['I choose "Level 99" from "Floor"', /Nothing matches "Level 99"/],
  },
);

onPage(
  'captions',
  `<label for=real>Owner</label> <select id=real aria-hidden=true tabindex=-1 style="position: absolute; width: 1px; height: 1px"></select>
<span role=combobox tabindex=0 style="border: 1px solid">Kim</span><h4>Street</h4><small>As on the bell</small><p><input></p>
<fieldset><legend>Remarks</legend><textarea></textarea></fieldset><p><span role=slider aria-label=Heat aria-valuenow=21.0 style="padding: 9px"></span>
<p style="margin-top: 600px"><select multiple aria-label=Toppings style="height: 300px" ondblclick="this.after('Added ' + event.target.text)"><option>Cress<option>Egg</select>`,
  {
    'a label passes to what is drawn for a hidden list': [check('"Owner" has the value "Kim"')],
    'the text above a field, past its hint': ['I fill "Street" with "Main"', check('"Street" has the value "Main"')],
    'a legend': ['I fill "Remarks" with "None"', check('"Remarks" has the value "None"')],
    'a slider that the page draws': [check('"Heat" has the value "21"')],
    'an option at the edge of the window': ['I double-click "Cress"', check('the page contains "Added Cress"')],
  },
);

onPage(
  'fields with no label',
  `<table><tr><td><a href=#>Subtitle</a><td><input></table><p><input type=checkbox> <button>Home</button>
<p><select title="Rows on a page"><option>25<option selected>50</select><p><a href=#>Help</a><p><input aria-label=Code>`,
  {
    'a link beside a field names it': ['I fill "Subtitle" with "Notes"', check('"Subtitle" has the value "Notes"')],
    'a button beside a box names it': ['I tick "Home"', check('"Home" is ticked')],
    'a link above a field does not': ['I fill "Help" with "Notes"', /Nothing matches/],
    'a list is called by its choice': ['I choose "25" from "50"', check('"Rows on a page" has the value "25"')],
  },
);

onPage(
  'a field that is taken in a moment after it is left',
  `${SAY}<label>Sum <input onblur="setTimeout(() => { window.sum = this.value }, 20)"></label><button onclick="say('Saved ' + window.sum)">Add</button>`,
  { 'has that moment during the click': ['I fill "Sum" with "12"', 'I click "Add"', shows('Saved 12')] },
);
