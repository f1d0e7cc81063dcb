/** @module-tag slow */
// A message as a page.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect } from 'vitest';
import { check, lacks, onPage, routes, shows } from '../support/steps.ts';

const asked = [];
const outside = createServer((request, response) => response.end(`${asked.push(request.url)}`)).listen(0, '127.0.0.1');
await once(outside, 'listening');
const OUTSIDE = `http://127.0.0.1:${outside.address().port}`;
const logos = [];

afterAll(() => {
  outside.close().closeAllConnections();
  expect(asked).toEqual([]);
  expect(logos).toHaveLength(2);
});

routes({
  '/reset/Mg/c4x1-9f8e7d6c5b4a39281706f5e4d3c2b1a0/': '<h1>New password</h1>',
  '/help': '<h1>Help centre</h1>',
  '/logo.svg': (_request, response) => {
    logos.push(1);
    response.setHeader('content-type', 'image/svg+xml').setHeader('cross-origin-resource-policy', 'same-origin');
    response.end('<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>');
  },
});

const message = (to, subject, body, type = 'text/plain; charset=utf-8') =>
  `From: Shop <shop@example.test>\nTo: ${to}@example.test\nSubject: ${subject}\nContent-Type: ${type}\n\n${body}`;
const HOSTILE = `<meta http-equiv=refresh content="0;url=${OUTSIDE}/refresh"><link rel=stylesheet href="${OUTSIDE}/css"><base href="${OUTSIDE}">
  <style>@import "${OUTSIDE}/import"; @font-face { font-family: f; src: url(${OUTSIDE}/font) } p { background: url(${OUTSIDE}/bg); font-family: f } header { display: none }</style>
  <p id=p>Quiet</p><script>p.textContent = 'Ran'</script><img src=x onerror="p.textContent = 'Ran'"><svg onload="p.textContent = 'Ran'"></svg>
  <img src="${OUTSIDE}/pixel" srcset="${OUTSIDE}/set"><img src="APP/logo.svg"><iframe src="${OUTSIDE}/frame"></iframe>
  <a href="javascript:p.textContent = 'Ran'">Trick</a> <a href="APP/help" target=_blank ping="${OUTSIDE}/ping">Help</a>`;
const WITH_FILE = `--b\nContent-Type: text/plain\n\nSee the files.\n--b\nContent-Disposition: attachment; filename="bill.csv"\n\nMug,12.00
--b\nContent-Disposition: attachment; filename="terms.txt"\n\nNo returns\n--b--`;
const mail = [
  message(
    'plain',
    'Reset',
    'Go to <APP/reset/Mg/c4x1-9f8e7d6c5b4a39281706f5e4d3c2b1a0/>.\nOr see APP/help. <b>Not bold</b>',
  ),
  message('html', '<i>News</i>', HOSTILE, 'text/html'),
  message('two', 'Order not confirmed', 'First'),
  message('two', '=?utf-8?q?=5BShop=5D_Gr=C3=BC=C3=9Fe?=', 'Second'),
  message('files', 'Bill', WITH_FILE, 'multipart/mixed; boundary=b'),
];
const open = (to, more = '') => `I open the e-mail to "${to}@example.test"${more}`;
const inert = [open('html'), 'I click "Trick"', shows('Quiet'), lacks('Ran'), shows('<i>News</i>')];

onPage(
  'a message',
  '<h1>App</h1><label>Code <input></label>',
  {
    'has its subject and sender': [open('PLAIN'), check('the title is "Reset"'), shows('Shop <shop@example.test>')],
    'keeps plain text plain': [open('plain'), shows('<b>Not bold</b>')],
    'shows no token, and its link still works': [
      open('plain'),
      lacks('c4x1'),
      check('the page contains "/reset/••••/••••/"'),
      'I click the first link',
      shows('New password'),
    ],
    'has a link by its address, and is there on the way back': [
      open('plain'),
      'I click the link to "/help"',
      shows('Help centre'),
      'I go back',
      check('the title is "Reset"'),
    ],
    'leaves the app as it was': [
      'I fill "Code" with "1"',
      open('plain'),
      'I go back',
      check('"Code" has the value "1"'),
    ],
    'runs nothing, and fetches only from the app': [...inert, 'I click "Help"', shows('Help centre')],
    'is one of two': [open('two'), /2 e-mails .*"Order not confirmed", "\[Shop\] Grüße"/],
    'is told by its subject': [open('two', ' with the subject "Grüße"'), shows('Second')],
    'or by its place': ['I open the first e-mail to "two@example.test"', shows('First'), open('two'), shows('Second')],
    'is not found by the middle of a phrase': [
      open('two', ' with the subject "confirmed"'),
      /It got "Order not confirmed"/,
    ],
    'opens once': [open('plain'), open('plain'), /opened already/],
    'has not come': [open('nobody'), /No e-mail to nobody@example.test has come.*plain@example.test/],
    'needs an address': ['I open the e-mail to "Ada"', /not an e-mail address/],
    'has attachments, as downloads': [
      open('files'),
      check('the download is named "bill.csv"'),
      check('the download contains "No returns"'),
      'I download "bill.csv"',
      check('the download contains "No returns"'),
      /does not contain/,
    ],
    'was not sent': [
      check('no e-mail was sent to "nobody@example.test"'),
      check('no e-mail was sent to "two@example.test" with the subject "Bill"'),
      check('no e-mail was sent to "two@example.test"'),
      /E-mail was sent to two@example.test: "Order not confirmed"/,
    ],
  },
  { mail },
);
onPage('a message where policies are off', '', { 'is as inert': inert }, { mail, context: { bypassCSP: true } });
onPage('with no receiver', '', {
  'no message opens': [open('plain'), /CABINET_VERIFY_SMTP_PORT/],
  'and none counts as not sent': [check('no e-mail was sent to "a@example.test"'), /Nothing receives/],
});
