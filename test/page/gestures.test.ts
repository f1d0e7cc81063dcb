// Dragging, scrolling, and clicks on what may not be there.
import { check, lacks, onPage, SAY, shows } from '../support/steps.ts';

onPage(
  'a click if it is there',
  `${SAY}<button onclick="say('Closed')">Close</button><button>Twin</button><button>Twin</button><button hidden>Gone</button>
  <button onclick="setTimeout(() => late.hidden = false, 1500)">Open</button><button id=late hidden onclick="say('Late')">Accept</button>`,
  {
    clicks: ['I click "Close" if it is there', shows('Closed')],
    'passes over what is not': [
      'I click "Gone" if it is there',
      'I click "Close" in the dialog if it is there',
      lacks('Closed'),
    ],
    'waits for what a timer brings': ['I click "Open"', 'I click "Accept" if it is there', shows('Late')],
    'does not choose among two': ['I click "Twin" if it is there', /2 things match/],
  },
);

const column = (title, cards) =>
  `<section style="float:left;width:200px;height:500px"><h2>${title}</h2><div class=list style="min-height:40px">${cards
    .map((card) => `<p class=card>${card}</p>`)
    .join('')}</div></section>`;
const BOARD = column('To do', ['Wash', 'Cook']) + column('Done', []) + column('Later', ['Rest']);
const moved = (card, title) => [
  `I drag "${card}" to "${title}"`,
  check(`the section "${title}" shows "${card}"`),
  check(`the section "To do" does not show "${card}"`),
];

onPage(
  "the browser's own dragging",
  `${BOARD}<script>let held; for (const card of document.querySelectorAll('.card')) { card.draggable = true; card.ondragstart = () => { held = card } }
  for (const list of document.querySelectorAll('.list')) { list.ondragover = (event) => event.preventDefault(); list.ondrop = () => list.append(held) }</script>`,
  { 'into an empty list': moved('Wash', 'Done'), 'into a list with a card': moved('Cook', 'Later') },
);

onPage(
  'dragging by the pointer',
  `${BOARD}<script>let held, moves; onpointerdown = ({ target }) => { held = target.closest('.card'); moves = 0; return false }; onpointermove = () => moves++
  onpointerup = ({ x, y }) => held && moves > 3 && document.elementFromPoint(x, y).closest('.list')?.append(held)</script>`,
  {
    'into an empty list': moved('Wash', 'Done'),
    'onto a card': ['I drag "Wash" to "Rest"', check('the section "Later" shows "Wash"')],
    'what does not move fails': ['I drag the "Later" heading to "Done"', /nothing on the page has moved/],
  },
);

const lane = (title, cards) =>
  `<div class=lane style="float:left;width:200px;border:1px solid"><div class="ui head"><b>${cards.length}</b> <h2>${title}</h2><div class="ui menu">…</div></div>
  <div class="ui list" style="height:300px">${cards.map((card) => `<p class=card>${card}</p>`).join('')}</div></div>`;
const lanes = (takes) => `${lane('To do', ['Wash']) + lane('Doing', []) + lane('Done', [])}<script>let held;
  onpointerdown = ({ target }) => { held = target.closest('.card'); return false }; onpointerup = () => { held = null };
  onpointermove = ({ target }) => held && target.matches('${takes}') && target.append(held)</script>`;

onPage('lists that take a card as it passes', lanes('.list'), { 'across one of them': moved('Wash', 'Done') });
onPage('a list that refuses a card', lanes('.lane:nth-of-type(2) .list'), {
  'fails, although the card has moved': ['I drag "Wash" to "Done"', /has ended up somewhere else/],
});

const feed = (pages) => `<ul id=list></ul><script>let page = 0;
  const more = () => { page++; list.innerHTML += '<li style="height:500px">Entry</li>'.repeat(3) }; more();
  onscroll = () => innerHeight + scrollY >= document.documentElement.scrollHeight - 2 && page < ${pages} && setTimeout(more, 30)</script>`;

onPage('a list that loads more', feed(3), {
  'is scrolled until it ends': ['I scroll to the end', check('there are 9 items')],
  'or once': ['I scroll to the end of the page once', check('there are 6 items')],
});
onPage('a list with no end', feed(1000), { 'says so': ['I scroll to the end', /still has no end.*once/] });

onPage(
  'a part that scrolls',
  `<section><h2>Terms</h2><div style="height:100px;overflow:auto" onscroll="agree.disabled = this.scrollTop + 101 < this.scrollHeight">
  <p style="height:900px">Small print</div></section><button id=agree disabled>Agree</button>`,
  {
    'by its title': [check('"Agree" is disabled'), 'I scroll to the end of "Terms"', check('"Agree" is enabled')],
    'as all that scrolls on the page': ['I scroll to the end', check('"Agree" is enabled')],
  },
);
