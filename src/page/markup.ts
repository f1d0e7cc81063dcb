// What lays a page out and draws on it, besides its words and its files. No font changes any of it.
import { allRoots, findAll } from './dom.js';
import { type Box, boxes } from './tree.js';

const PLACING =
  /^(class|(col|row)span|width|height|start|reversed|min|max|disabled|open|dir|align|type|size|rows|lang|role)$/;
const NAMING = /^(id|for|href|xlink:href|style|aria-\w+|data-.*)$/;
/** A style sheet may select by a word or a short number, but hardly by a generated id or a time. */
const SELECTABLE = /^(?!.*[\da-f]{4}\d)(?!.*\d{4})(?!.*(\d\D+){3}).{0,80}$/;

export interface Markup {
  text: string;
  /** The addresses of style sheets, and of images that no `<img>` shows. */
  files: string[];
}

export function shownBoxes(): Box[] {
  return boxes().filter(({ masked, unseen }) => !masked && !unseen);
}

function attributesOf(element: Element): string[] {
  const isDrawing = element instanceof SVGElement;
  return [...element.attributes].flatMap(({ name, value }) => {
    const isData = /^(data-|aria-|title$)/.test(name) && !/^aria-(controls|owns|\w+by|activedescendant)$/.test(name);
    const isState = (isData && SELECTABLE.test(value)) || (name === 'id' && /^[a-z_-]+$/.test(value));
    const isNumbered = name === 'value' && element.localName === 'li';
    const isSymbol = element.localName === 'use' && name.endsWith('href');
    const counts = PLACING.test(name) || isState || isNumbered || isSymbol || (isDrawing && !NAMING.test(name));
    return counts ? `${name}=${value.replace(/url\(#[^)]*\)/g, '')}` : [];
  });
}

/** What no attribute tells, and the outline's one line of text does not either. */
function stateOf({ element, style, texts, clips }: Box): unknown[] {
  const isList = element instanceof HTMLSelectElement && (element.multiple || element.size > 1);
  const keepsLines = /^(pre|break-spaces)/.test(style.whiteSpace);
  const isShifted = (clips[0] || clips[1]) && [element.scrollLeft !== 0, element.scrollTop !== 0];
  return [
    element instanceof HTMLInputElement && element.indeterminate,
    isList && [...element.options].map(({ label, selected }) => [label, selected]),
    keepsLines && texts.map(({ data }) => data.replace(/\S(?: ?\S)*/g, 'x')),
    element instanceof HTMLTextAreaElement && element.value.split('\n').length,
    isShifted,
  ].filter(Boolean);
}

function markupOf(box: Box): string {
  const { element } = box;
  const hasData = element.getAttributeNames().some((name) => /^(data-|aria-|title$)/.test(name));
  const generated = hasData ? ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content) : [];
  return [
    element.localName,
    (element as HTMLElement).style?.cssText,
    ...attributesOf(element),
    ...generated,
    JSON.stringify(stateOf(box)),
  ].join(' ');
}

/** A library may put its rules in through the object model, which leaves no text. */
function ownStyles(): string[] {
  const rulesOf = (sheet: CSSStyleSheet | null): string =>
    [...(sheet?.cssRules ?? [])].map(({ cssText }) => cssText).join('');
  return [
    ...findAll<HTMLStyleElement>('style').map(({ textContent, sheet }) => textContent?.trim() || rulesOf(sheet)),
    ...[...new Set(allRoots().flatMap((root) => root.adoptedStyleSheets))].map(rulesOf),
  ];
}

export function markup(): Markup {
  const sheets = allRoots()
    .flatMap((root) => [...root.styleSheets])
    .filter(({ disabled }) => !disabled);
  return {
    text: [...shownBoxes().map(markupOf), ...ownStyles()].join('\n'),
    files: [
      ...sheets.flatMap(({ href }) => href ?? []),
      ...findAll<HTMLInputElement>('input[type=image]').map(({ src }) => src),
      ...findAll<SVGUseElement>('use').map(({ href }) => href.baseVal),
    ],
  };
}
