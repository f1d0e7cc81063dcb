// What kind of thing an element is. https://www.w3.org/TR/html-aria/#docconformance
import { ancestry, findAll } from './dom.js';

const BY_TAG: Partial<Record<string, string>> = {
  button: 'button',
  summary: 'button',
  textarea: 'textbox',
  option: 'option',
  img: 'img',
  svg: 'img',
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  tr: 'row',
  li: 'listitem',
  ul: 'list',
  ol: 'list',
  table: 'table',
  form: 'form',
  fieldset: 'group',
  details: 'group',
  section: 'region',
  article: 'article',
  figure: 'figure',
  dialog: 'dialog',
  nav: 'navigation',
  aside: 'complementary',
  main: 'main',
};
const BY_TYPE: Partial<Record<string, string>> = {
  ...Object.fromEntries(['submit', 'button', 'reset', 'image'].map((type) => [type, 'button'])),
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  file: 'file',
  hidden: '',
};

const BOXES = ['checkbox', 'switch', 'radio', 'menuitemcheckbox'];
export const FIELDS = ['textbox', 'searchbox', 'spinbutton', 'combobox', 'listbox', 'slider'];
export const OPTIONS = ['option', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'treeitem'];
const CONTROLS = new Set(['button', 'link', 'tab', ...BOXES, ...OPTIONS]);
/** What stands around a page's content. */
export const FURNITURE = ['navigation', 'banner', 'contentinfo', 'tablist', 'menu', 'menubar'];

export function roleOf(element: Element): string {
  const { localName } = element;
  const declared = element.getAttribute('role')?.trim().split(' ', 1)[0];
  if (declared) return declared;
  if (element instanceof HTMLInputElement) return BY_TYPE[element.type] ?? 'textbox';
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable) return 'textbox';
  if (localName === 'a') return element.hasAttribute('href') ? 'link' : '';
  if (localName !== 'header' && localName !== 'footer') return BY_TAG[localName] ?? '';
  return element.closest('article, aside, main, nav, section, dialog')
    ? ''
    : localName === 'header'
      ? 'banner'
      : 'contentinfo';
}

export const isControl = (element: Element): boolean => CONTROLS.has(roleOf(element));
export const isField = (element: Element): boolean => FIELDS.includes(roleOf(element));
export const isBox = (element: Element): boolean => BOXES.includes(roleOf(element));

/** What can be edited in place, and what draws the text for a field that it keeps out of sight. */
export function editors(): Element[] {
  const isOutOfSight = (field: Element): boolean => getComputedStyle(field).position === 'absolute';
  const proxies = findAll('textarea, [role=textbox]:empty').filter(isOutOfSight);
  const around = proxies.flatMap(
    (field) =>
      ancestry(field)
        .slice(1, 4)
        .find((each) => each.childElementCount > 1) ?? [],
  );
  return [...findAll('[contenteditable]'), ...around];
}
