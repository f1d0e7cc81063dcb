// The words for items, and for what became of them.
import type { Point, Rect } from '../core/rect.js';
import type { Restyle } from './styles.js';
import type { Item } from './views.js';

const LONGEST_QUOTE = 60;
const QUOTES = /\p{Quotation_Mark}/gu;
const NOUNS: Partial<Record<string, string>> = {
  banner: 'header',
  navigation: 'navigation bar',
  listitem: 'list item',
  menuitem: 'menu item',
  'submit input': 'button',
  'button input': 'button',
  'checkbox input': 'checkbox',
  'radio input': 'radio button',
  select: 'list',
  iframe: 'frame',
  img: 'image',
  html: 'page',
  body: 'page',
  tr: 'row',
  hr: 'line',
  aside: 'sidebar',
  ...Object.fromEntries(
    'button link heading cell label dialog image canvas video table footer alert tab menu'
      .split(' ')
      .map((n) => [n, n]),
  ),
};
const PROPERTIES: Partial<Record<string, [name: string, plain: string]>> = {
  color: ['text colour', ''],
  'background-color': ['background', 'none'],
  'border-color': ['border colour', 'none'],
  'font-weight': ['font weight', '400'],
  'font-style': ['font style', 'normal'],
  'font-family': ['font', ''],
  'letter-spacing': ['letter spacing', 'normal'],
  'border-radius': ['corner radius', '0px'],
  'border-width': ['border width', '0px'],
  opacity: ['opacity', '1'],
};

function clipped(text: string): string {
  return text.length > LONGEST_QUOTE ? `${[...text].slice(0, LONGEST_QUOTE - 1).join('')}…` : text;
}

export function quoted(text: string): string {
  return /^".*"$/s.test(text) ? clipped(text) : `"${clipped(text)}"`;
}

function nounOf({ kind, role, box, part, isLeaf, style }: Item): string {
  if (kind === 'text') return ['button', 'link', 'heading', 'tab'].includes(role) ? role : 'text';
  if (
    Math.max(box.width, box.height) <= 32 &&
    isLeaf &&
    !NOUNS[role]?.includes('button') &&
    (kind === 'media' || /fill:|url\(|^color/.test(style)) &&
    kind !== 'field'
  )
    return 'icon';
  const isHeader = kind === 'box' && !part && box.y < 1 && !isLeaf && box.width > 320 && box.width > 6 * box.height;
  return NOUNS[role] ?? (isHeader ? 'header' : undefined) ?? { field: 'field', media: 'image', box: 'box' }[kind];
}

/** `button "Pay"`, `"$249"` or `the header` */
export function nameOf(item: Item): string {
  const noun = nounOf(item);
  if (['page', 'header', 'footer', 'navigation bar', 'sidebar'].includes(noun)) return `the ${noun}`;
  if (!item.label) return withArticle(noun);
  return noun === 'text' ? quoted(item.label) : `${noun} ${quoted(item.label)}`;
}

function withArticle(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** Such as `a button`. */
export const kindOf = (item: Item): string => withArticle(nounOf(item));

/** Such as `links`, however many they are. */
export function pluralOf(items: Item[]): string {
  const nouns = new Set(items.map(nounOf));
  const isButtons = items.every((item) => item.kind !== 'text' && ['button', 'link'].includes(nounOf(item)));
  const noun = nouns.size === 1 ? [...nouns].join() : isButtons ? 'button' : 'element';
  return `${noun}s`.replace(/(box|canvas)s$/, '$1es');
}

/** Such as `buttons such as "Pay"`. */
export function examplesText(items: Item[]): string {
  const label = items.find((item) => item.label)?.label;
  return items.length > 1 && label ? `${pluralOf(items)} such as ${quoted(label)}` : subjectsText(items);
}

export function subjectsText(items: Item[]): string {
  const [first] = items;
  return first && items.length === 1 ? nameOf(first) : `${items.length} ${pluralOf(items)}`;
}

/** Names the words that differ, and the rest only to say where they are. */
export function textChangeText(now: string, was: string): string {
  const [a, b] = [now.split(' '), was.split(' ')];
  const most = Math.min(a.length, b.length) - 1;
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  const middle = (words: string[]): string =>
    words[0] ? quoted(words.slice(start, words.length - end).join(' ')) : 'nothing';
  const around = (start > 4 ? '…' : '') + a.slice(Math.max(0, start - 4)).join(' ');
  const [marks, before] = [now, was].map((text) => [...new Set(text.match(QUOTES))].join(' '));
  // Within quotes of ours, nobody would see what differs.
  if (marks !== before && now.replace(QUOTES, '"') === was.replace(QUOTES, '"'))
    return `the quotation marks ${before} became ${marks} in ${quoted(around)}`;
  return `${middle(b)} became ${middle(a)}${start + end > 0 ? ` in ${quoted(around)}` : ''}`;
}

export function restyleText({ property, now, was }: Restyle): string {
  const [name, plain] = PROPERTIES[property] ?? [property.replaceAll('-', ' '), 'none'];
  if (property === 'text-decoration-line' && /^underline$/.test(now + was))
    return now ? 'now underlined' : 'no longer underlined';
  if (property === 'background-image' && (!now || !was))
    return now ? 'a background image was added' : 'the background image is gone';
  const value = (css: string): string =>
    clipped(css || plain)
      .replaceAll('url()', 'an image')
      .replace(/#[0-9a-f]{6}00\b/g, 'transparent');
  return `${name} ${value(was)} became ${value(now)}`;
}

/** `items` came or went together, and fill `box`. */
export function blockText(items: [Item, ...Item[]], box: Rect, viewWidth: number, isAdded: boolean): string {
  const [first] = items;
  const texts = items.flatMap(({ kind, label }) => (kind !== 'box' && label) || []);
  const isStrip = first.kind === 'box' && texts.length > 0 && box.width > viewWidth * 0.7 && box.height < 160;
  const noun = isStrip && ['box', 'header', 'alert'].includes(nounOf(first)) ? 'banner' : nounOf(first);
  const label = texts.length > 0 ? quoted(texts.join(' ')) : '';
  const plain = noun === 'text' ? label : `${isAdded || !label ? withArticle(noun) : noun} ${label}`.trim();
  const name = !label && first.label ? `a background or border around ${quoted(first.label)}` : plain;
  return `${name} ${isAdded ? 'was added' : 'is gone'}`;
}

function amounts({ x, y }: Point, [less, more, up, down]: string[]): string {
  const px = (length: number): string => `${Number(Math.abs(length).toFixed(1))} px`;
  return [
    Math.abs(x) >= 0.3 && `${px(x)} ${x < 0 ? less : more}`,
    Math.abs(y) >= 0.3 && `${px(y)} ${y < 0 ? up : down}`,
  ]
    .filter(Boolean)
    .join(' and ');
}

export function moveText(by: Point): string {
  return `moved ${amounts(by, ['left', 'right', 'up', 'down'])}`;
}

export function growthText(by: Point): string {
  return amounts(by, ['narrower', 'wider', 'shorter', 'taller']);
}
