// Pages, and scenarios on them. Each case is its steps, and last a pattern for its error if it has to fail.
const later = (ms, code) => `<script>setTimeout(() => { ${code} }, ${ms})</script>`;
const SAY = '<p id=said></p><script>const say = (text) => { said.textContent = text }</script>';
const check = (words, id = 'c') => `check "${id}" ${words}`;
const said = (text) => check(`the page shows "${text}"`, 'said');
const RED = `data:image/svg+xml;base64,${btoa('<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="red"/></svg>')}`;
const slowly = (ms, body) => (_request, response) => setTimeout(() => response.end(body), ms);

export const PAGES = {
  '/shop': `<title>Shop · Corner</title>${SAY}<h1>Order</h1>
<nav><a href="#n" onclick="say('nav help')">Help</a><a href="/thanks?id=7">Checkout →</a><a href="/thanks" target=_blank>Terms</a></nav>
<table><tr><th>Item<th>Count<th></tr>${['Mug', 'Mug XL', 'Teapot'].map((name) => `<tr><td>${name}<td><input aria-label=Count value=1><td><button onclick="say('Ordered ${name} × ' + this.closest('tr').querySelector('input').value)">Order</button>`).join('')}</table>
${['Billing', 'Shipping'].map((name) => `<div><div><h2>${name}</h2><button onclick="say('edit ${name}')">Edit</button></div><div><p>${name} is kept.<p><label>City: * <input></label></div></div>`).join('')}
<button aria-label=Close onclick="say('closed')">×</button> <input type=submit value="Send it" onclick="say('sent')"> <button disabled>Pay</button>
<span onclick="say('plain')" ondblclick="say('twice')" onmouseenter="title = 'x'">Plain text</span> <b id=odd onclick="say('odd')">?</b>
<button onclick="say('account gone')">Delete account</button> <button hidden>Order</button> <button onclick="say('quoted')">Say "it’s" >> now</button>
<style>.tip { display: none } u:hover .tip { display: inline }</style><u>Info <i class=tip>A hint</i></u>
<footer><a href="#f" onclick="say('footer help')">Help</a></footer>`,
  '/diagram': `${SAY}<svg><g><rect width=90 height=40 fill=pink onclick="say('shape')" /><g><text x=9 y=25 pointer-events=none>Node</text></g></g></svg>`,
  '/thanks': '<title>Thanks</title><h1>Thank you</h1>',
  '/form': `${SAY}<form onsubmit="say('submitted ' + this.q.value); return false"><input name=q placeholder=Search></form>
<div><span>Street</span><input></div><label for=n>Notes</label><textarea id=n></textarea><label>Password <input type=password></label><label>Key <input></label>
<label>Size <select onchange="say(value)"><option>Small<option value=l>Large</select></label>
<fieldset><legend>Delivery</legend><label><input type=radio name=d>Post</label><label><input type=radio name=d onchange="say('by bike')">Bike</label></fieldset>
<button role=combobox aria-label=Colour onclick="list.hidden = false">None</button><ul role=listbox id=list hidden><li role=option onclick="say('red')">Red</ul>
<label><input type=checkbox checked> News</label> <input type=checkbox id=g style="display: none"><label for=g>Gift wrap</label>
<div role=switch aria-checked=false onclick="ariaChecked = ariaChecked !== 'true'">Dark</div> <label><input type=checkbox onclick="return false"> Stuck</label>
<label>Photo <input type=file id=f hidden onchange="say('got ' + files[0].name)"></label> <button onclick="f.click()">Attach</button>
<a download=list.csv href="data:text/csv,Mug;2">Export</a>`,
  '/dialogs': `${SAY}<button onclick="say(confirm('Sure?') ? 'deleted' : 'kept')">Delete</button><button onclick="say('hello ' + prompt('Name?'))">Greet</button>
<button onclick="confirm('Sure?') && (alert('Done'), say('both'))">Twice</button><button onclick="d.showModal()">Open</button>
<dialog id=d><button onclick="say('in the modal'); d.close()">Delete</button></dialog>`,
  '/inside': `${SAY}<x-a id=h></x-a><script>h.attachShadow({ mode: 'open' }).innerHTML = '<button>Deep</button>'; h.onclick = () => say('deep')</script>
<iframe srcdoc="<label>Card <input></label><button onclick='this.after(&quot;Framed paid&quot;)'>Pay</button>"></iframe><iframe hidden srcdoc="Secret frame"></iframe>`,
  '/late': `${SAY}<h1>Save</h1>${later(600, `said.insertAdjacentHTML('afterend', '<button onclick="say(&quot;saved&quot;)">Save</button>')`)}`,
  '/texts': `<p>Status: <b>Un</b>paid</p><p>Total 120, 3.50 and -7</p><p>Ordered <b>Mug</b></p><p style="text-transform: uppercase">shout</p><input value=Typed>
<p hidden>Hidden</p><p style="opacity: 0">Clear</p><p style="color: transparent">Inkless</p><p style="position: absolute; left: -999px">Aside</p><details><summary>More</summary>Folded</details>
<div style="height: 0; overflow: hidden">Collapsed</div><div style="height: 30px; overflow: auto"><p style="margin-top: 200px">Scrolled</p></div>
<h2>Flat</h2><p>Gift</p><h2>Other</h2><p>More</p>`,
  '/fetching': `<h1>Basket</h1><script>fetch('/slow').then((r) => r.text()).then((text) => document.body.append(text))</script>`,
  '/slow': slowly(1200, 'Gift'),
  '/never': () => {},
  '/hanging': `<h1>Basket</h1><script>fetch('/never')</script>`,
  '/timer': `<h1>Basket</h1>${later(1300, "document.body.append('Gift')")}`,
  '/polling': `<h1>Basket</h1><script>fetch('/never?transport=polling')</script>`,
  '/refused': `<h1>Basket</h1><script>fetch('/broken')</script>`,
  '/gone': `<h1>Basket</h1><script>fetch('/missing.js')</script>`,
  '/turned-down': `<h1>Basket</h1><script>fetch('/missing.js', { method: 'POST' })</script>`,
  '/gone-and-slow': `<h1>Basket</h1><script>fetch('/missing.js'); fetch('/slow').then((r) => r.text()).then((text) => document.body.append(text))</script>`,
  '/denied': `<p><b>Not</b>
in stock<p>It couldn’t be saved<p>Order No 41<p><s>€12.00</s> €9.00<p><s>Task 7</s>
<table><tr><td>No<td>Paid</table><ul><li>No orders found</ul>`,
  '/slower': slowly(2200, ''),
  '/hopeful': `${SAY}<button onclick="say('Milk'); fetch('/slower', { method: 'POST' }).then(() => say('Failed'))">Add</button>
<input aria-label=Filter onkeyup="say('only ' + value)">`,
  '/stuck': `${SAY}<p>Mug<p role=status id=note></p><button onclick="say('Milk'); fetch('/never', { method: 'POST' })">Add</button>
<button onclick="fetch('/never?q=1')">Search</button><label><input type=checkbox onchange="fetch('/never', { method: 'PUT' })">News</label>
<button onclick="note.textContent = 'Saved'; fetch('/slower', { method: 'POST' }).then(() => note.textContent = 'Failed')">Save</button>
<a href="/thanks" onclick="fetch('/slower', { method: 'POST', keepalive: true }); fetch('/never', { method: 'POST' })">Leave</a>`,
  '/listening': `${SAY}<button onclick="say('Milk')">Add</button><button onclick="fetch('/never?after=2')">Search</button>
<button onclick="poll.abort(); listen('after=2')">Renew</button><button onclick="poll.abort(); listen('list=all')">List</button>
<script>const listen = (query) => fetch('/never?' + query, poll = new AbortController()).catch(() => {}); listen('after=1')</script>`,
  '/columns': `<nav><ul><li>Home<li>Shop</ul></nav><div style="display: flex"><div><h2>Orders</h2><ul><li>Mug</ul><h3>Old</h3><p>Pot</div><div><h3>Tips</h3><p>Teapot</div></div>
<label for=c>Billing city</label><input id=c value=Bern><label for=c>Shipping city</label><input id=c>`,
  '/autosave': `<p id=state>All kept</p><script>const save = () => fetch('/broken', { method: 'POST' }); const own = () => { state.textContent = 'Lost' }</script>
<label>Note <input oninput="setTimeout(() => save().then(own), 2000)"></label><button onclick="save().then(() => setTimeout(own, 2000))">Send</button>`,
  '/side': `<div style="display: flex"><div><h2>Basket</h2><p>Mug</div><div><div class=card-header>For later</div><button>Remove</button></div></div>
<table><tr><th><h2>Free</h2><th><h2>Pro</h2><tr><td>Email<td>Phone</table>
<div style="display: flex">${['<b>Mug</b>Sold out', '<h2>Cup</h2>In stock'].map((inner) => `<x-card><template shadowrootmode=open><div style="border: 1px solid"><slot></slot></div></template>${inner}</x-card>`).join('')}</div>
<div style="border: 1px solid"><h2>3</h2><h6>Overdue</h6></div>`,
  '/boxes': `<section><h2>Tasks</h2><a class=task>Milk</a> <a class=task>Rent</a></section><section><h2>Users</h2><div>Ada</div></section>
<section><h2>Notes</h2><p>No notes yet</section><section><h2>Files</h2><p>Drop one here</p><ul></ul></section>`,
  '/trimmed': `<ul><li class=subheader>Tasks<li>Milk<ul style="display: flex"><li><a>edit</a><li><a>more</a></ul><li role=separator><li>Rent</ul>
<ul class=slick-dots><li><button>1</button><li><button>2</button></ul>
<table><tr><td><b>Name</b><td><b>Item</b><tr><td rowspan=2>Ada<td>Mug<tr><td>Cup</table>`,
  '/frozen':
    '<div style="display: flex"><table><tr><td>Mug<tr><td>Cup</table><table><tr><td>Overdue<tr><td>Paid</table></div>',
  '/virtual': `<div style="height: 80px; overflow: auto"><div style="height: 2000px">${[1, 2, 3, 4, 5].map((n) => `<div>Order ${n}</div>`).join('')}</div></div>`,
  '/drawers': `<body style="margin: 0; overflow-x: hidden"><div style="position: fixed; inset: 0 auto 0 0"><button>Leave</button></div>
<div style="position: relative; overflow-x: hidden; height: 100vh; background: #fff"><h1>Shop</h1><button style="position: absolute; left: 100%">Pay</button></div>
<button style="position: absolute; top: 0; right: -300px">Sell</button>`,
  '/copied': `<label for=p>Phone</label><input id=p value=1><label for=p>Mobile</label><input id=m>
<p><label for=t>City</label> <label for=t>Town</label><p><input id=t value=Bern><input id=t>`,
  '/layer': `<label>Name <input></label><div style="position: fixed; inset: 0; background: #0005"><label>Phone <input></label></div>`,
  '/split': `<div><div><table><thead><tr><th>Name</table></div><div><table><tr><td>Ada<tr><td>Bob</table></div></div>`,
  '/grid': `<div role=grid style="display: flex">${[
    ['Cy', 'Ada'],
    ['Paid', 'Overdue'],
  ]
    .map(
      (cells) =>
        `<div style="display: flex; flex-direction: column-reverse">${cells.map((text, at) => `<div role=row aria-rowindex=${2 - at}><div role=gridcell>${text}</div></div>`).join('')}</div>`,
    )
    .join('')}</div>`,
  '/shut': `<h1>Shop</h1><aside style="position: fixed; right: 0; top: 0; translate: 100%"><ul><li>Mug</ul><label>Coupon <input></label></aside>
<div style="height: 0; overflow: hidden"><button>Pay</button></div><div style="opacity: 0; pointer-events: none"><button>Undo</button></div>`,
  '/amounts': `<p>-CHF 72.00<p>1 250,00 €<p><span>$19</span><sup>99</sup><p>Draft saved...
<ul><li>Docs<ul><li>Plan <button>Delete</button></ul></ul><table><tr><td><hr></table>
<div><span class=chip>Red</span><input role=combobox aria-label=Tags></div>`,
  '/turning':
    '<h1>Basket</h1><style>@keyframes a { to { rotate: 1turn } }</style><hr style="width: 20px; animation: a 1s infinite">',
  '/fetching-words': '<h1>Basket</h1><p>Fetching your orders</p>',
  '/sight': `<body style="overflow-x: hidden" onscroll="document.title = 'scrolled'"><title>still</title>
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
  '/alike': `${SAY}<style>.box { border: 1px solid; margin: 9px }</style>
<table><thead><tr><td>Name<td></thead><tr><td>Travel Mug<td><button>Drop</button><tr><td>Big <mark>Pot</mark><td><button>✎ Drop</button><tr><td colspan=2>No more<tfoot><tr><td>Sum<td>2</table>
<ul><li>Milk <button onclick="say('milk')">Done</button></ul>
<form><p>Owner</p><label>Alias <input></label></form><form><label>Town</label><input><label>Zip</label><input oninput="say('zip')"></form>
<div hidden><label><input type=checkbox checked> Ads</label></div>
<div><div class=box><div><h4>Jug</h4></div><div class=body><h4>Facts</h4>Sold out</div></div><div class=box><div>Vase</div><p>Fragile <button>Buy</button></div></div>
<button>-5</button><button>F#</button><a href=# class=disabled>Pay</a>
<button onclick="say('binned')"><i class=material-icons>delete</i> Bin <span class=badge>3</span></button>
<a href=#>Blue</a><button aria-label=Paint>None</button>
<div><span>Speed</span><p><label><input type=radio name=s>Slow</label><label><input type=radio name=s onchange="say('fast')">Fast</label></div>`,
  '/tiles': `<div style="display: flex; gap: 60px"><div><h2>0</h2><p>Passed</div><div><h2>12</h2><p>Failed</div></div>
<table cellpadding=20><tr><th>Paid<th>Overdue<tr><td>5<td>3</table><p style="display: flex; gap: 4px">Sent to <b>Ada</b> today</p>
<p>Non-refundable, for mary.ann@a.test at $14<sup>99</sup></p><p style="color: white">Snow</p><p style="filter: blur(9px)">Haze</p>
<p style="color: white; background: navy">Navy</p><p style="position: relative">Veiled<b style="position: absolute; inset: 0; background: white; pointer-events: none"></b></p>
<table><tr><td rowspan=2>Bob<td>Cup<tr><td>Late<tr><td>Invoice (2024)<td><button>Drop</button></table>`,
  '/widgets': `${SAY}<label for=c>Country</label><div style="border: 1px solid"><span>France</span><input id=c style="border: 0"></div>
<label for=t>Town</label><div style="border: 1px solid"><span class=placeholder>Pick one</span><input id=t style="border: 0"></div>
<label>Code <input maxlength=3></label><label><input type=checkbox id=all checked>All</label><script>all.indeterminate = true</script>
<form><input required><button>Send</button></form>
<h2>Checkout</h2><button disabled>Checkout now</button><button onclick="alert('Error: not saved')">Save</button>
<button role=combobox aria-label=Size onclick="own.hidden = false">None</button><ul role=listbox id=own hidden><li role=option>Small</ul><ul role=listbox><li role=option>Large</ul>
<input role=combobox aria-label=Shape aria-controls=shapes><ul role=listbox id=shapes><li role=option onclick="say('picked')">Round</ul>
<div><div class=card><h3>Shipping</h3></div><div class=card><div>Billing</div><button>Edit</button></div></div>
<label>Search <input oninput="setTimeout(() => fetch('/thanks').then(() => hit.remove()), 300)"></label><p id=hit>Mug</p>`,
  '/crashed': '<h1>Basket</h1><script>null.draw()</script>',
  '/no-script': '<h1>Basket</h1><script src=/missing.js></script>',
  '/missing.js': (_request, response) => response.writeHead(404).end(),
  '/no-frame': '<h1>Basket</h1><iframe src=/broken></iframe>',
  '/pulsing':
    '<h1>Basket</h1><style>@keyframes a { to { opacity: 0.4 } }</style><div style="height: 20px; background: grey; animation: a 1s infinite"></div>',
  '/long-grid': '<div role=grid aria-rowcount=500><div role=row><span role=gridcell>Mug</span></div></div>',
  '/blank': '<div id=root></div>',
  '/loading': '<h1>Basket</h1><p>Loading…</p>',
  '/broken': (_request, response) => response.writeHead(500).end('Something went wrong'),
  '/lost': ({ method }, response) =>
    response
      .writeHead(method === 'POST' ? 422 : 404, { 'content-type': 'text/html' })
      .end(
        `<nav>Reports</nav><form method=post><button>Send</button></form><button onclick="history.pushState(0, '', '/home')">Home</button>`,
      ),
  '/leaving': `<h1>Basket</h1><button onclick="fetch('/slow').then(() => g.remove())">Remove</button><p id=g>Gift</p>
<button onclick="t.textContent = 'Error 7'; setTimeout(() => t.remove(), 2500)">Save</button><p role=alert id=t></p>`,
  '/tray': `<div style="position: fixed; inset: 0; overflow: auto"><p style="margin: 300px 5000px 0 600px; width: 90px">Node</div>
<div id=s style="position: fixed; inset: 0; background: #0003"></div><div style="position: fixed; inset: 0 0 0 300px; background: white"><button onclick="s.remove()">Unlock</button></div>`,
  '/drawer': `<p style="text-align: right">Under<p>Beside</p><iframe style="width: 98%" srcdoc="<p>Left<p align=right>Right"></iframe>
<x-drawer style="display: contents"><template shadowrootmode=open><div style="position: fixed; inset: 0 0 0 70%; background: white; overflow: auto"><p style="height: 200vh"></p><slot></slot></div></template>Slotted<p>Inner</p></x-drawer>`,
  '/settings': `<section><h2>Site</h2><table><tr><td>Title of <!-- -->this site<td><input value=Corner><tr><td>Pause<td>every <span class=ui-spinner style="border: 1px solid"><input></span></table></section>
<div id=a><b>Twin</b></div><div id=b><b>Twin</b></div>`,
  '/veils': `<style>p { position: relative } p > * { position: absolute; inset: 0; width: 100%; height: 100% }</style>
<p>Pictured<img src="${RED}"><p>Papered<b style="background: url(${RED})"></b><p>Shaded<b style="background: linear-gradient(navy, blue)"></b>
<p>Frosted<b style="backdrop-filter: blur(9px)"></b><p>Faded<b style="background: linear-gradient(transparent, #0002)"></b><p>Confetti<canvas style="pointer-events: none"></canvas></p>
<style>::backdrop { backdrop-filter: blur(9px) }</style><button onclick="d.showModal()">Open</button><dialog id=d>Hello</dialog>`,
  '/skeleton': '<main><input><h1>Orders</h1><div class=skeleton style="height: 20px; background: silver"></div></main>',
  '/filling': `<ul id=l><li>One</ul><script>fetch('/slow').then(() => l.append(Object.assign(document.createElement('li'), { textContent: 'Two' })))</script>`,
};

export const CASES = {
  'names and places': [
    '/shop',
    'I fill "Count" with "3" in the row "Mug"',
    'I click "Order" in the "Mug" row',
    said('Ordered Mug × 3'),
    'I click the last "Order" button',
    check('the page shows "Ordered Teapot × 1"', 1),
    'I click "Edit" in the section "Shipping"',
    check('the page shows "edit Shipping"', 2),
    'I fill "City" in "Billing" with "Rome"',
    check('the field "City" in the "Billing" section has the value "Rome"', 3),
    check('"City" is empty in the "Shipping" section', 4),
    'I click "Help" in the footer',
    check('the page shows "footer help"', 5),
  ],
  'labels, texts and selectors': [
    '/shop',
    ...[
      ['"close"', 'closed'],
      ['"Send it"', 'sent'],
      ['“Plain text”', 'plain'],
      ['"#odd"', 'odd'],
      ['"css=nav a >> nth=0"', 'nav help'],
      [String.raw`"Say \"it's\" >> now"`, 'quoted'],
    ].flatMap(([name, text], at) => [`I click ${name}`, check(`the page shows "${text}"`, at)]),
    'I double-click "Plain text"',
    said('twice'),
    'I hover over "Info"',
    check('the page shows "A hint"'),
  ],
  'several matches': [
    '/shop',
    'I click "Order"',
    /3 things match "Order":\n {2}- button "Order" in the row "Mug Order"/,
  ],
  'no match': [
    '/shop',
    'I click "Delete"',
    /Nothing matches "Delete". The buttons and links there are "Delete account"/,
  ],
  'a button that is disabled': ['/shop', 'I click "Pay"', /could not be used within 4 s, as it is not enabled/],
  'a caption in a diagram': ['/diagram', 'I click "Node"', said('shape')],
  'no such row': [
    '/shop',
    'I click "Order" in the row "Cup"',
    /Nothing matches the row "Cup". The rows there are .*"Teapot Order"/,
  ],
  'a button that comes after a heading of its name': ['/late', 'I click "Save"', said('saved')],
  'the address and the title': [
    '/shop',
    check('the title contains "Shop"', 1),
    'I click "Checkout"',
    check('the address is "/thanks"', 2),
    check('the address contains "id=7"', 3),
    check('the title is "Thanks"', 4),
    'I go back',
    check('the address is "/thanks"'),
    /The address is .*\/shop, not \/thanks/,
  ],
  counts: [
    '/shop',
    check('there are 3 rows', 1),
    check('there are 3 "Order" buttons', 2),
    check('the page has 2 "css=h2"', 3),
    check('the page shows "is kept" 2 times', 4),
    check('the button "Pay" is disabled', 5),
    check('there are 2 rows'),
    /has 3 rows, not 2/,
  ],
  'a count on the way to another': ['/filling', check('there is 1 item'), /has 2 items, not 1/],
  tabs: [
    '/shop',
    'I click "Terms"',
    'I switch to the new tab',
    said('Thank you'),
    'I switch to the first tab',
    check('the title contains "Shop"'),
    'I switch to the new tab',
    /No new tab has opened/,
  ],
  fields: [
    '/form',
    'I fill "Search" with "tea"',
    'I press "enter"',
    said('submitted tea'),
    'I fill "Street" with "Main"',
    check('"Street" has the value "Main"', 1),
    'I fill "Notes" with "a"',
    'I press "Ctrl+A"',
    'I type "b"',
    check('the "Notes" field is "b"', 2),
    check('the field "Notes" has the value "c"'),
    /holds "b", not "c"/,
  ],
  choices: [
    '/form',
    'I choose "Large" from "Size"',
    check('"Size" has the value "Large"', 1),
    'I choose "Bike" from "Delivery"',
    said('by bike'),
    'I choose "Red" from "Colour"',
    check('the page shows "red" 2 times', 2),
    'I choose "Huge" from "Size"',
    /has no option "Huge". It has "Large", "Small"/,
  ],
  boxes: [
    '/form',
    'I tick "News"',
    check('"News" is ticked', 1),
    'I untick "News"',
    check('"News" is not ticked', 2),
    'I tick "Gift wrap"',
    check('"Gift wrap" is ticked', 3),
    'I tick "Dark"',
    check('"Dark" is ticked', 4),
    'I tick "Stuck"',
    /was clicked, but is still not ticked/,
  ],
  files: [
    '/form',
    'I upload "a.txt" to "Photo"',
    said('got a.txt'),
    'I upload "b.txt" to "Attach"',
    check('the page shows "got b.txt"', 1),
    'I download "Export"',
    check('the download is named "list.csv"', 2),
    check('the download contains "Mug;2"', 3),
    'I upload "c.txt"',
    /There is no file c.txt/,
  ],
  dialogs: [
    '/dialogs',
    'I click "Delete"',
    'I accept the dialog',
    said('deleted'),
    'I dismiss the next dialog',
    'I click "Delete"',
    check('the page shows "kept"', 1),
    'I click "Greet"',
    'I answer the dialog with "Ada"',
    check('the page shows "hello Ada"', 2),
    'I click "Twice"',
    'I accept the dialog',
    'I accept the dialog',
    check('the page shows "both"', 3),
    'I click "Open"',
    'I click "Delete"',
    check('the page shows "in the modal"', 4),
    'I accept the dialog',
    /showed no dialog/,
  ],
  'a dialog that never comes': ['/dialogs', 'I accept the next dialog', 'I click "Open"', /No dialog came/],
  'shadow roots and frames': [
    '/inside',
    'I click "Deep"',
    said('deep'),
    'I fill "Card" with "42"',
    'I click "Pay"',
    'I wait for "Framed paid"',
    check('the page does not show "Secret frame"'),
  ],
  'what counts as shown': [
    '/texts',
    ...['Ordered Mug', 'Unpaid', 'SHOUT', 'Scrolled', 'Total 120', '3.50'].map((text, at) =>
      check(`the page shows "${text}"`, at),
    ),
    ...['paid', 'Total 12', '3', '50', '7', 'Hidden', 'Clear', 'Inkless', 'Aside', 'Folded', 'Collapsed'].map(
      (text, at) => check(`the page does not show "${text}"`, `n${at}`),
    ),
    check('the page shows "Ordered Cup"'),
    /does not show "Ordered Cup". It shows "Ordered Mug"/,
  ],
  'what a user can see': [
    '/sight',
    ...['Dimmed', 'Deaf', 'Begins', 'Fixed', 'Picked', 'Dear', 'Beneath a bar', 'Far down', '-8.00'].map((text, at) =>
      check(`the page shows "${text}"`, at),
    ),
    ...['Clipped', 'Reverse', 'Drawer', 'its end', 'Other', '42.50', '8.00', '€9', '600', '45'].map((text, at) =>
      check(`the page does not show "${text}"`, `n${at}`),
    ),
    check('the title is "still"'),
  ],
  ...Object.fromEntries(
    Object.entries({ Under: /covers it/, Wheeled: /cut off/ }).flatMap(([text, error]) =>
      ['shows', 'does not show'].map((verb) => [
        `in doubt: ${verb} ${text}`,
        ['/sight', check(`the page ${verb} "${text}"`), error],
      ]),
    ),
  ),
  'what was typed': ['/sight', 'I fill "Letter" with "Hello"', check('the page shows "Hello"'), /only in a field/],
  'names among look-alikes': [
    '/alike',
    'I click "Done" in the item "Milk"',
    said('milk'),
    'I fill "Zip" with "1"',
    check('the page shows "zip" 2 times', 1),
    'I click "Bin"',
    check('the page shows "binned"', 2),
    'I choose "Fast" from "Speed"',
    check('"Fast" is ticked', 3),
    check('there are 2 rows', 4),
    check('there are 2 "Drop" buttons', 5),
    check('"Pay" is disabled', 6),
    check('the card "Jug" shows "Sold out"', 7),
    check('the card "Jug" does not show "Fragile"', 8),
    check('the card "Vase" shows "Fragile"', 9),
  ],
  ...Object.fromEntries(
    [
      'I click "Drop" in the row "Mug"',
      'I click "Drop" in the row "Pot"',
      'I fill "Owner" with "a"',
      'I tick "Ads"',
      'I click "5"',
      'I click "F"',
      'I choose "Blue" from "Paint"',
    ].map((step) => [`no look-alike for ${step}`, ['/alike', step, /Nothing matches|but hidden/]]),
  ),
  'texts that are read as one': [
    '/tiles',
    ...['0 Passed', '5 3', 'Sent to Ada', 'Non-refundable', '$14 99', 'Navy'].map((text, at) =>
      check(`the page shows "${text}"`, at),
    ),
    check('the page does not show "$1499"'),
  ],
  ...Object.fromEntries(
    Object.entries({
      'Passed 12': /stand apart/,
      'Overdue 5': /stand apart/,
      Refundable: /part of "Non-refundable"/,
      'ann@a.test': /part of "mary.ann@a.test"/,
      Snow: /colour of its background/,
      Haze: /blurred/,
      Veiled: /covers it/,
    }).map(([text, error]) => [`not sure of ${text}`, ['/tiles', check(`the page shows "${text}"`), error]]),
  ),
  'a text in a pane that a backdrop blocks': ['/tray', said('Node'), /covers it/],
  'a text in a pane that can be scrolled': ['/tray', 'I click "Unlock"', said('Node')],
  'a text under a drawer in a shadow root': ['/drawer', said('Under'), /covers it/],
  'a text in the covered part of a frame': ['/drawer', said('Right'), /covers it/],
  'texts beside and in a drawer': ['/drawer', ...['Beside', 'Left', 'Slotted', 'Inner'].map(said)],
  'a label in pieces, and a number field': [
    '/settings',
    check('the field "Title of this site" has the value "Corner"'),
    check('the page does not show "Gift"'),
    check('the row "Pause" shows "every" in the section "Site"'),
  ],
  'twins with no section': ['/settings', 'I click "Twin"', /b "Twin" in "#a"/],
  'a sidebar that is not marked': ['/settings', check('the sidebar shows "Twin"'), /does not mark it as a sidebar/],
  ...Object.fromEntries(
    ['Pictured', 'Papered', 'Shaded', 'Frosted'].map((text) => [
      `veiled: ${text}`,
      ['/veils', said(text), /covers it/],
    ]),
  ),
  'texts under clear layers': ['/veils', said('Faded'), said('Confetti')],
  'a text behind a blurred backdrop': ['/veils', 'I click "Open"', said('Hello'), said('Faded'), /covers it/],
  'a placeholder below a search field': ['/skeleton', check('the page does not show "Gift"'), /shows a spinner/],
  'a row of two lines': ['/tiles', check('the row "Bob" does not show "Late"'), /in a line below that row/],
  'a row with a year': ['/tiles', 'I click "Drop" in the row "Invoice"', /Nothing matches the row/],
  'a field that draws its own value': [
    '/widgets',
    check('"Town" is empty', 1),
    'I choose "Round" from "Shape"',
    said('picked'),
    check('"Country" is empty'),
    /holds "France"/,
  ],
  'a text too long for its field': ['/widgets', 'I fill "Code" with "12345"', /takes only 3 signs/],
  "the browser's own complaint": ['/widgets', 'I click "Send"', said('fill out this field')],
  'a box that is half ticked': ['/widgets', check('"All" is ticked'), /half ticked/],
  'a heading is not enabled': ['/widgets', check('"Checkout" is enabled'), /Only a plain text/],
  "another list's option": ['/widgets', 'I choose "Large" from "Size"', /Nothing matches "Large"/],
  "another card's button": ['/widgets', 'I click "Edit" in the section "Shipping"', /Nothing matches "Edit"/],
  'a text left over from before a search': [
    '/widgets',
    'I fill "Search" with "plate"',
    check('the page shows "Mug"'),
    /there for a moment/,
  ],
  'an alert, until the next thing is done': [
    '/widgets',
    'I click "Save"',
    said('not saved'),
    'I tick "All"',
    check('the page does not show "Error"', 1),
    'I click "Save"',
    check('the page does not show "Error"'),
    /an alert that says "Error: not saved"/,
  ],
  'a heading with no section': [
    '/texts',
    check('the page does not show "Gift" in the section "Flat"'),
    /no element holds just what is under it/,
  ],
  'words that are not known': ['/texts', check('the page sparkles'), /No handler is registered.*words are not known/],
  'absent before any page is open': [null, check('the page does not show "Gift"'), /has not loaded: no page is open/],
  ...Object.fromEntries(
    Object.entries({
      '/fetching': /shows "Gift"/,
      '/timer': /shows "Gift"/,
      '/hanging': /waits for a request/,
      '/blank': /no text at all/,
      '/loading': /says "Loading…"/,
      '/broken': /HTTP 500/,
      '/refused': /request .* was answered with HTTP 500/,
      '/gone': /request .* was answered with HTTP 404/,
      '/turning': /shows a spinner/,
      '/pulsing': /shows a spinner/,
      '/crashed': /one of its scripts has failed/,
      '/no-script': /script.*HTTP 404/,
      '/no-frame': /document.*HTTP 500/,
      '/long-grid': /only some of its rows/,
      '/fetching-words': /says "Fetching your orders"/,
    }).map(([path, error]) => [`absent from ${path}`, [path, check('the page does not show "Gift"'), error]]),
  ),
  'absent from a page whose heading came first': [
    '/hanging',
    check('the page does not show "Gift"'),
    /waits for a request.*as it stands/,
  ],
  'absent after a form was turned down': ['/turned-down', check('the page does not show "Gift"')],
  'as it stands, once its answers have come': [
    '/gone-and-slow',
    check('the page does not show "Gift" as it stands'),
    /shows "Gift"/,
  ],
  'a text that is denied': ['/denied', said('In stock'), /only as a part of "Not in stock"/],
  'a deed that is denied': ['/denied', said('Saved'), /only as a part of "couldn’t be saved"/],
  'an old price': ['/denied', said('12.00'), /struck through/],
  'texts beside denials': ['/denied', ...['Not in stock', '41', '€9.00', 'Task 7', 'Paid'].map(said)],
  'an item that says there are none': ['/denied', check('there is 1 item'), /only item says "No orders found"/],
  'a text that a slow answer takes back': ['/hopeful', 'I click "Add"', said('Milk'), /there for a moment/],
  'a save with no answer': ['/stuck', 'I click "Add"', said('Milk'), /has had no answer within 4 s/],
  'a tick with no answer': ['/stuck', 'I tick "News"', check('"News" is ticked'), /has had no answer/],
  'a search with no answer': ['/stuck', 'I click "Search"', said('Mug'), /has had no answer/],
  'no answer, as expected': ['/stuck', 'I click "Add"', check('the page shows "Milk" as it stands'), said('Mug')],
  'a notice that a slow answer takes back': ['/stuck', 'I click "Save"', said('Saved'), /there for a moment/],
  'requests of the page before': [
    '/stuck',
    'I click "Leave"',
    said('Thank you'),
    check('the page does not show "Mug"'),
  ],
  'a page whose data never comes': ['/listening', said('Add'), /has had no answer/],
  'a text beside an unknown long poll': [
    '/listening',
    check('the page shows "Add" as it stands'),
    'I click "Add"',
    said('Milk'),
    'I click "Renew"',
    said('Milk'),
    'I reload the page',
    said('Add'),
  ],
  'a like request beside a long poll': [
    '/listening',
    check('the page shows "Add" as it stands'),
    'I click "Search"',
    said('Add'),
    /has had no answer/,
  ],
  'another request after a long poll': [
    '/listening',
    check('the page shows "Add" as it stands'),
    'I click "List"',
    said('Add'),
    /has had no answer/,
  ],
  'a save that is tried again': ['/autosave', 'I click "Send"', said('All kept'), /there for a moment/],
  'a save that waits for the typing to stop': [
    '/autosave',
    'I fill "Note" with "x"',
    said('All kept'),
    /there for a moment/,
  ],
  'a column with a title that is no heading': ['/side', 'I click "Remove" in the section "Basket"', /Nothing matches/],
  'a section that goes on in the next row': [
    '/side',
    check('the section "Free" does not show "Email"'),
    /no element holds just/,
  ],
  'a card in a shadow root': ['/side', check('the card "Cup" shows "Sold out"'), /does not show/],
  'a tile whose number is a larger heading': ['/side', check('the card "Overdue" shows "3"')],
  'entries that are plain boxes': ['/boxes', check('there are 0 items'), /"Milk" may be one/],
  'a single plain box': ['/boxes', check('there are 0 rows in the section "Users"'), /"Ada" may be one/],
  'lists that are empty': [
    '/boxes',
    ...['Notes', 'Files'].map((name) => check(`there are 0 items in the section "${name}"`)),
  ],
  'what is no entry': ['/trimmed', check('there are 2 items'), check('there are 2 rows')],
  'a cell that spans rows': ['/trimmed', check('the row "Cup" does not show "Ada"'), /shows "Ada"/],
  'a frozen column': ['/frozen', check('there are 2 rows'), check('the row "Mug" shows "Overdue"')],
  'a list that draws only what is in view': [
    '/virtual',
    check('the page does not show "Order 90"'),
    /only some of its rows/,
  ],
  'drawers beside and behind the page': [
    '/drawers',
    ...['Pay', 'Sell', 'Leave'].map((name) => check(`there are 0 "${name}" buttons`)),
  ],
  'a label with a copied for': [
    '/copied',
    'I fill "Mobile" with "9"',
    check('"Phone" has the value "1"'),
    check('"#m" has the value "9"'),
  ],
  'labels above fields that share an id': ['/copied', check('"Town" has the value "Bern"'), /share the id #t/],
  'a column with a smaller heading': ['/columns', check('the section "Orders" shows "Teapot"'), /does not show/],
  'a subsection, and items beside a navigation': [
    '/columns',
    check('the section "Orders" shows "Pot"'),
    check('there is 1 item'),
    check('there are 2 items in the navigation'),
  ],
  'fields that share an id': [
    '/columns',
    check('"Billing city" has the value "Bern"'),
    check('"Shipping city" is empty'),
  ],
  'a filter that waits for a key': ['/hopeful', 'I fill "Filter" with "mugs"', said('only mugs')],
  'a field behind a layer': ['/layer', 'I fill "Phone" with "1"', 'I fill "Name" with "Ada"', /layer lies over it/],
  'a table in two pieces': ['/split', check('the table shows "Bob"'), check('there are 2 rows in the table')],
  'a grid with a pinned column, in the order of the screen': [
    '/grid',
    check('there are 2 rows'),
    check('the first row shows "Ada"'),
    check('the row "Ada" shows "Overdue"'),
  ],
  'things out of sight are not counted': [
    '/shut',
    ...['items', '"Pay" buttons', '"Undo" buttons'].map((things) => check(`there are 0 ${things}`)),
  ],
  'a field in a closed drawer': ['/shut', 'I fill "Coupon" with "X"', /out of sight/],
  'an amount that is owed': ['/amounts', said('72.00'), /does not show/],
  'the hundreds of an amount': ['/amounts', said('250,00 €'), /only as a part of "1 250,00 €"/],
  'an amount without its cents': ['/amounts', said('$19'), /with cents/],
  'three dots and chips': ['/amounts', said('Draft saved…'), check('"Tags" has the value "Red"')],
  'the button of an item further in': ['/amounts', 'I click "Delete" in the item "Docs"', /something under the item/],
  'a blank row': ['/amounts', check('there is 1 row'), /may be a placeholder/],
  'absent beside a long poll': ['/polling', check('the page does not show "Gift"')],
  'absent from an error page as it stands': ['/broken', check('the page does not show "Gift" as it stands')],
  'shown on an error page': ['/broken', said('Something went wrong'), /error page.*HTTP 500.*as it stands/],
  'shown on an error page as it stands': ['/broken', check('the page shows "Something went wrong" as it stands')],
  'shown in the navigation of a missing page': ['/lost', said('Reports'), /HTTP 404/],
  'the address of a missing page': ['/lost', check('the address is "/lost"'), /HTTP 404/],
  'shown by a form that was turned down': ['/lost', 'I click "Send"', said('Reports')],
  'shown once a script has left the error page': ['/lost', 'I click "Home"', said('Reports')],
  'absent once it has been removed': ['/leaving', 'I click "Remove"', check('the page does not show "Gift"')],
  'an error that leaves by itself': [
    '/leaving',
    'I click "Save"',
    check('the page does not show "Error"'),
    /shows "Error"/,
  ],
};
