// biome-ignore-all lint/suspicious/noTemplateCurlyInString: steps name their values so
// Remembering what a page says.
import { check, onPage } from '../support/steps.ts';

const OUT = '<p><label>Out <input></label>';
const holds = (value) => ['I fill "Out" with "${X}"', check(`the field "Out" has the value "${value}"`)];
const after = (label, value) => [`I remember the text after "${label}" as "X"`, ...holds(value)];

onPage(
  'the text after a label in a sentence',
  `<p>Thank you! Order number: A-1042. We will write.<p>Ticket 77 was opened<p>Your code is <b>blue fox</b> and ends soon
  <p>Ship to: 12 Baker Street (home)<p>Due on March 3, 2026 at the latest<p>Invoice #0815, paid<p lang=de>GRÖẞE: XL
  <p>The order “<a href=/>Order 6</a>” was added<p><b>Seat</b> 14C is yours<p>Balance -12.50<p lang=ja>注文番号：A77。<p style="display:none">Hidden: 1<p style="color:#fff">Faint: 2</p>${OUT}`,
  {
    'ends with its sentence': after('Order number', 'A-1042'),
    'is the number alone where the sentence goes on': after('Ticket', '77'),
    'is all of an element of its own': after('Your code is', 'blue fox'),
    'is the whole phrase after a colon': after('Ship to', '12 Baker Street'),
    'is a whole date': after('Due on', 'March 3, 2026'),
    'leaves out a sign before it': after('Invoice', '0815'),
    'follows a label whose case folds to more letters': after('Größe', 'XL'),
    'follows a label that runs into a link': after('The order “Order', '6'),
    'follows a label in an element of its own': after('Seat', '14C'),
    'keeps a minus': after('Balance', '-12.50'),
    'needs no spaces': after('注文番号', 'A77'),
    'is not hidden text': ['I remember the text after "Hidden" as "X"', /does not show "Hidden"/],
    'is not text that cannot be read': ['I remember the text after "Faint" as "X"', /cannot be read/],
  },
);

onPage(
  'the text after a label that stands alone',
  `<dl><dt>Reference<dd>R 9, second try</dl><table><tr><th>Carrier<td>Post<tr><th>Parcel<td>P-1</table>
  <table><tr><th>Number<th>Day<tr><td>N-5<td>Monday</table>
  <table><tr><th>Item<th>Stock<tr><td>Mug<td>3<tr><td>Cup<td>4</table>
  <section><h2>Old</h2><p>Key: K1</section><section><h2>New</h2><p>Key: K2</section>
  <p><label>Voucher <input value="V-7" readonly></label><h3 id=name>Ada <i>Byron</i></h3>${OUT}`,
  {
    'is the next text': after('Reference', 'R 9, second try'),
    'is the cell beside it': after('Carrier', 'Post'),
    'is the cell under a heading': after('Number', 'N-5'),
    'is what its field holds': after('Voucher', 'V-7'),
    'is not one of a column': ['I remember the text after "Item" as "X"', /heads a column/],
    'is not one of two': ['I remember the text after "Key" as "X"', /"K1", "K2"/],
    'is that of a part': ['I remember the text after "Key" in the section "New" as "X"', ...holds('K2')],
    "a field's value": ['I remember the value of the field "Voucher" as "X"', ...holds('V-7')],
    "a named thing's text": ['I remember the text of "#name" as "X"', ...holds('Ada Byron')],
    'an empty field has none': ['I remember the value of "Out" as "X"', /is empty/],
    'a name is one word': ['I remember the text of "#name" as "the name"', /cannot be named "the name"/],
    'an unknown name is told with the known ones': [
      'I remember the text of "#name" as "WHO"',
      'I fill "Out" with "${WHOM}"',
      /WHOM is not set.*only WHO/,
    ],
    'the unique word stays for the scenario': [
      'I fill "Out" with "a${UNIQUE}"',
      check('the field "Out" has the value "a${UNIQUE}"'),
      check('the field "Out" has the value "a"'),
      /holds "azq[a-z]{7}"/,
    ],
  },
);
