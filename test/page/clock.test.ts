// The date that pages, frames and workers see.
import { check, onPage, routes, SAY, shows } from '../support/steps.ts';

const script = (body) => (_request, response) => response.setHeader('content-type', 'text/javascript').end(body);
const DAY = 'new Date().toISOString().slice(0, 10)';
const at = (path, time = '2020-03-02 09:00') => [`the time is "${time}"`, `I navigate to "${path}"`];
const saying = (code) => `${SAY}<script>${code}</script>`;
const hearing = (worker) => saying(`${worker}.onmessage = ({ data }) => say(data)`);

routes({
  '/day.js': script(`postMessage(${DAY})`),
  '/strict.js': script(`// A licence\n'use strict';postMessage((function () { return this })() + ' ü ' + ${DAY})`),
  '/module.js': script("import { day } from './imported.js'; postMessage(day)"),
  '/imported.js': script(`export const day = ${DAY}`),
  '/outer.js': script("new Worker('/day.js').onmessage = ({ data }) => postMessage(data)"),
  '/shared.js': script(
    `const day = ${DAY}; onconnect = ({ ports: [port] }) => { port.postMessage(day); port.onmessage = () => port.postMessage(${DAY}) }`,
  ),
  '/service.js': script(`onmessage = ({ source }) => setTimeout(() => source.postMessage(${DAY}), 300)`),
  '/date': saying(
    `say([${DAY}, Date().slice(4, 21), new Date(0).getTime(), new Date() instanceof Date, new Date().constructor === Date].join(' '))`,
  ),
  '/intl': saying(
    "say(new Intl.DateTimeFormat('de').format() + ' ' + new Intl.DateTimeFormat('de').formatToParts().at(-1).value)",
  ),
  '/temporal': saying(
    'say(Temporal.Now.plainDateISO().toString() + " " + new Date(performance.timeOrigin + performance.now()).getFullYear())',
  ),
  '/subclass': saying('class Own extends Date { day() { return this.getDate() } }; say("Day " + new Own().day())'),
  '/runs': saying('const since = Date.now(); setTimeout(() => say("Ran " + (Date.now() - since >= 290)), 300)'),
  '/cookie': saying(
    'document.cookie = "seen=1; expires=" + new Date(Date.now() + 864e5).toUTCString(); say("Has " + document.cookie)',
  ),
  '/frame': '<iframe src="/date" sandbox="allow-scripts" width=600></iframe>',
  '/worker': hearing("new Worker('/day.js')"),
  '/strict': hearing("new Worker('/strict.js')"),
  '/module': hearing("new Worker('/module.js', { type: 'module' })"),
  '/nested': hearing("new Worker('/outer.js')"),
  '/blob': hearing(`new Worker(URL.createObjectURL(new Blob(["postMessage(${DAY})"])))`),
  '/shared': `${hearing("const { port } = new SharedWorker('/shared.js'); port")}<button onclick="port.postMessage(1)">Ask</button>`,
  '/service':
    saying(`navigator.serviceWorker.onmessage = ({ data }) => say(data); navigator.serviceWorker.register('/service.js');
    navigator.serviceWorker.ready.then(({ active }) => active.postMessage(1))`),
});

onPage(
  'the time',
  null,
  {
    'is that of the zone, and other dates stay': [...at('/date'), shows('2020-03-02 Mar 02 2020 09:00 0 true true')],
    'is what Intl takes for now': [...at('/intl'), shows('2.3.2020 2020')],
    'is what Temporal and the time origin say': [...at('/temporal'), shows('2020-03-02 2020')],
    'holds for a class of the page': [...at('/subclass'), shows('Day 2')],
    'runs on, with its timers': [...at('/runs'), shows('Ran true')],
    'lets a cookie live until its end': [...at('/cookie'), shows('Has seen=1')],
    'holds in a frame': [...at('/frame'), shows('2020-03-02')],
    ...Object.fromEntries(
      ['worker', 'module', 'nested', 'blob', 'shared', 'service'].map((kind) => [
        `holds from the start of a worker: ${kind}`,
        [...at(`/${kind}`), 'I wait for "2020-03-02"'],
      ]),
    ),
    'leaves a worker strict, and its characters whole': [...at('/strict'), shows('undefined ü 2020-03-02')],
    'can be set again, also in a running worker': [
      ...at('/shared'),
      'I wait for "2020-03-02"',
      'the time is "2021-07-01 12:00"',
      'I click "Ask"',
      check('the page shows "2021-07-01"'),
      'I navigate to "/date"',
      shows('2021-07-01'),
    ],
    'has to be a date': ['the time is "next Monday"', /"next Monday" is not a date.*2026-03-02 09:00/],
  },
  { context: { timezoneId: 'Europe/Berlin' } },
);
