/** @module-tag slow */
import { check, lacks, onPage, routes, SAY, shows, slowly } from '../support/steps.ts';

routes({
  '/thanks': '<h1>Thank you</h1>',
  '/slow': slowly(1200, 'Gift'),
  '/slower': slowly(2200, ''),
  '/never': () => {},
  '/broken': (_request, response) => response.writeHead(500).end('Something went wrong'),
});

onPage(
  'filling',
  `<ul id=l><li>One</ul><script>fetch('/slow').then(() => l.append(Object.assign(document.createElement('li'), { textContent: 'Two' })))</script>`,
  {
    'a count on the way to another': [check('there is 1 item'), /has 2 items, not 1/],
  },
);

onPage(
  'skeleton',
  '<main><input><h1>Orders</h1><div class=skeleton style="height: 20px; background: silver"></div></main>',
  {
    'a placeholder below a search field': [lacks('Gift'), /it shows ".skeleton"/],
  },
  { config: { loading: ['.skeleton'] } },
);

onPage('no page', null, {
  'absent before any page is open': [lacks('Gift'), /has not loaded: no page is open/],
});

onPage(
  'fetching',
  `<h1>Basket</h1><script>fetch('/slow').then((r) => r.text()).then((text) => document.body.append(text))</script>`,
  {
    absent: [lacks('Gift'), /shows "Gift"/],
  },
);

onPage('timer', `<h1>Basket</h1><script>setTimeout(() => { document.body.append('Gift') }, 1300)</script>`, {
  absent: [lacks('Gift'), /shows "Gift"/],
});

onPage('hanging', `<h1>Basket</h1><script>fetch('/never')</script>`, {
  absent: [lacks('Gift'), /waits for a request/],
  'absent from a page whose heading came first': [lacks('Gift'), /waits for a request.*as it stands/],
});

onPage('blank', '<div id=root></div>', {
  absent: [lacks('Gift'), /no text at all/],
});

onPage('loading', '<h1>Basket</h1><p>Loading…</p>', {
  absent: [lacks('Gift'), /says "Loading…"/],
});

onPage('broken', (_request, response) => response.writeHead(500).end('Something went wrong'), {
  absent: [lacks('Gift'), /HTTP 500/],
  'absent from an error page as it stands': [check('the page does not show "Gift" as it stands')],
  'shown on an error page': [shows('Something went wrong'), /error page.*HTTP 500.*as it stands/],
  'shown on an error page as it stands': [check('the page shows "Something went wrong" as it stands')],
});

onPage('refused', `<h1>Basket</h1><script>fetch('/broken')</script>`, {
  absent: [lacks('Gift'), /request .* was answered with HTTP 500/],
});

onPage('gone', `<h1>Basket</h1><script>fetch('/missing.js')</script>`, {
  absent: [lacks('Gift'), /request .* was answered with HTTP 404/],
});

onPage(
  'turning',
  '<h1>Basket</h1><style>@keyframes a { to { rotate: 1turn } }</style><hr style="width: 20px; animation: a 1s infinite">',
  {
    absent: [lacks('Gift'), /shows a spinner/],
  },
);

onPage(
  'pulsing',
  '<h1>Basket</h1><style>@keyframes a { to { opacity: 0.4 } }</style><div style="height: 20px; background: grey; animation: a 1s infinite"></div>',
  {
    absent: [lacks('Gift'), /shows a spinner/],
  },
);

onPage('crashed', '<h1>Basket</h1><script>null.draw()</script>', {
  absent: [lacks('Gift'), /one of its scripts has failed/],
});

onPage('no script', '<h1>Basket</h1><script src=/missing.js></script>', {
  absent: [lacks('Gift'), /script.*HTTP 404/],
});

onPage('no frame', '<h1>Basket</h1><iframe src=/broken></iframe>', {
  absent: [lacks('Gift'), /document.*HTTP 500/],
});

onPage('long grid', '<div role=grid aria-rowcount=500><div role=row><span role=gridcell>Mug</span></div></div>', {
  absent: [lacks('Gift'), /only some of its rows/],
});

onPage('fetching words', '<h1>Basket</h1><p lang=de>Bestellungen werden geladen …</p>', {
  absent: [lacks('Gift'), /says "Bestellungen werden geladen …"/],
});

onPage('turned down', `<h1>Basket</h1><script>fetch('/missing.js', { method: 'POST' })</script>`, {
  'absent after a form was turned down': [lacks('Gift')],
});

onPage(
  'gone and slow',
  `<h1>Basket</h1><script>fetch('/missing.js'); fetch('/slow').then((r) => r.text()).then((text) => document.body.append(text))</script>`,
  {
    'as it stands, once its answers have come': [check('the page does not show "Gift" as it stands'), /shows "Gift"/],
  },
);

onPage(
  'hopeful',
  `${SAY}<button onclick="say('Milk'); fetch('/slower', { method: 'POST' }).then(() => say('Failed'))">Add</button>
<input aria-label=Filter onkeyup="say('only ' + value)">`,
  {
    'a text that a slow answer takes back': ['I click "Add"', shows('Milk'), /there for a moment/],
    'a filter that waits for a key': ['I fill "Filter" with "mugs"', shows('only mugs')],
  },
);

onPage(
  'stuck',
  `${SAY}<p>Mug<p role=status id=note></p><button onclick="say('Milk'); fetch('/never', { method: 'POST' })">Add</button>
<button onclick="fetch('/never?q=1')">Search</button><label><input type=checkbox onchange="fetch('/never', { method: 'PUT' })">News</label>
<button onclick="note.textContent = 'Saved'; fetch('/slower', { method: 'POST' }).then(() => note.textContent = 'Failed')">Save</button>
<a href="/thanks" onclick="fetch('/slower', { method: 'POST', keepalive: true }); fetch('/never', { method: 'POST' })">Leave</a>`,
  {
    'a save with no answer': ['I click "Add"', shows('Milk'), /has had no answer within 4 s/],
    'a tick with no answer': ['I tick "News"', check('"News" is ticked'), /has had no answer/],
    'a search with no answer': ['I click "Search"', shows('Mug'), /has had no answer/],
    'no answer, as expected': ['I click "Add"', check('the page shows "Milk" as it stands'), shows('Mug')],
    'a notice that a slow answer takes back': ['I click "Save"', shows('Saved'), /there for a moment/],
    'requests of the page before': ['I click "Leave"', shows('Thank you'), lacks('Mug')],
  },
);

onPage(
  'listening',
  `${SAY}<button onclick="say('Milk')">Add</button><button onclick="fetch('/never?after=2')">Search</button>
<button onclick="poll.abort(); listen('after=2')">Renew</button><button onclick="poll.abort(); listen('list=all')">List</button>
<script>const listen = (query) => fetch('/never?' + query, poll = new AbortController()).catch(() => {}); listen('after=1')</script>`,
  {
    'a page whose data never comes': [shows('Add'), /has had no answer/],
    'a text beside an unknown long poll': [
      check('the page shows "Add" as it stands'),
      'I click "Add"',
      shows('Milk'),
      'I click "Renew"',
      shows('Milk'),
      'I reload the page',
      shows('Add'),
    ],
    'a like request beside a long poll': [
      check('the page shows "Add" as it stands'),
      'I click "Search"',
      shows('Add'),
      /has had no answer/,
    ],
    'another request after a long poll': [
      check('the page shows "Add" as it stands'),
      'I click "List"',
      shows('Add'),
      /has had no answer/,
    ],
  },
);

onPage(
  'autosave',
  `<p id=state>All kept</p><script>const save = () => fetch('/broken', { method: 'POST' }); const own = () => { state.textContent = 'Lost' }</script>
<label>Note <input oninput="setTimeout(() => save().then(own), 2000)"></label><button onclick="save().then(() => setTimeout(own, 2000))">Send</button>`,
  {
    'a save that is tried again': ['I click "Send"', shows('All kept'), /there for a moment/],
    'a save that waits for the typing to stop': ['I fill "Note" with "x"', shows('All kept'), /there for a moment/],
  },
);

onPage(
  'virtual',
  '<div style="height: 80px; overflow: auto"><div style="height: 2000px"><div>Order 1</div><div>Order 2</div><div>Order 3</div><div>Order 4</div><div>Order 5</div></div></div>',
  {
    'a list that draws only what is in view': [lacks('Order 90'), /only some of its rows/],
  },
);

onPage(
  'polling',
  `<h1>Basket</h1><script>fetch('/never?transport=polling')</script>`,
  {
    'absent beside a long poll': [lacks('Gift')],
  },
  { config: { background: ['/never?transport=*'] } },
);

onPage(
  'lost',
  ({ method }, response) =>
    response
      .writeHead(method === 'POST' ? 422 : 404, { 'content-type': 'text/html' })
      .end(
        `<nav>Reports</nav><form method=post><button>Send</button></form><button onclick="history.pushState(0, '', '/home')">Home</button>`,
      ),
  {
    'shown in the navigation of a missing page': [shows('Reports'), /HTTP 404/],
    'the address of a missing page': [check('the address is "/lost"'), /HTTP 404/],
    'shown by a form that was turned down': ['I click "Send"', shows('Reports')],
    'shown once a script has left the error page': ['I click "Home"', shows('Reports')],
  },
);

onPage(
  'leaving',
  `<h1>Basket</h1><button onclick="fetch('/slow').then(() => g.remove())">Remove</button><p id=g>Gift</p>
<button onclick="t.textContent = 'Error 7'; setTimeout(() => t.remove(), 2500)">Save</button><p role=alert id=t></p>`,
  {
    'absent once it has been removed': ['I click "Remove"', lacks('Gift')],
    'an error that leaves by itself': ['I click "Save"', lacks('Error'), /shows "Error"/],
  },
);

routes({ '/quick': slowly(60, 'Robin') });

onPage(
  'a page that polls back to back',
  `<h1>Basket</h1><button onclick="fetch('/slow').then((r) => r.text()).then((text) => document.body.append(text))">Load</button>
<script>const poll = () => fetch('/quick?t=' + Date.now()).then(poll); poll(); navigator.sendBeacon('/never')</script>`,
  {
    'neither the poll nor a beacon is waited for': [shows('Basket'), lacks('Gift')],
    'what a click sets off still is': ['I click "Load"', lacks('Gift'), /shows "Gift"/],
  },
);

onPage('a tracker that is missing', '<h1>Basket</h1><script src=/stats/v12/s.js></script>', {
  'the message gives the line to add': [lacks('Gift'), /HTTP 404.*"background": \["\/stats\/\*\/s.js"\]/],
});

onPage(
  'a tracker that is listed as background',
  '<h1>Basket</h1><script src=/stats/v12/s.js></script>',
  { 'its failure means nothing': [lacks('Gift')] },
  { config: { background: ['/stats/*/s.js'] } },
);

onPage(
  'a search whose answer comes while a long page is read',
  `<button onclick="out.textContent = 'Loading…'; fetch('/quick').then((r) => r.text()).then((text) => { out.textContent = text })">Search</button><p id=out></p><table>${'<tr><td>Row<td>Cell'.repeat(500)}</table>`,
  Object.fromEntries(
    [1, 2, 3].map((round) => [
      `is never missed, round ${round}`,
      ['I click "Search"', lacks('Robin'), /shows "Robin"/],
    ]),
  ),
);

onPage(
  'ellipses that say nothing of the page',
  '<button>Save as…</button><input placeholder="Search…"><table><tr><td>A long rem…<td>Open</table>',
  { absent: [lacks('Gift')] },
);

onPage(
  'a pop-up that sends its form and closes',
  `<h1>Basket</h1><script>if (opener) document.write('<button onclick="fetch(\\'/never\\'); close()">Save</button>'); else document.write('<button onclick="window.open(location)">Add</button>')</script>`,
  {
    'leaves no request to wait for': [
      'I click "Add"',
      'I switch to the new tab',
      'I click "Save"',
      'I switch to the first tab',
      lacks('Gift'),
    ],
  },
);
