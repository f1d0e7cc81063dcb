// Functions that run in the page, on the rows and items of lists. Each has to stand by itself.
// biome-ignore-all lint/performance/useDomNodeTextContent: only the text that is drawn is wanted
import type { Sieve } from './sieves.js';

/** Leaves out a list's dividers and headings, the buttons or tags in one line of an item, and what turns pages or slides. */
export const entries: Sieve = (elements) => {
  const NO_ENTRY = /(sub|list-?|group-?|dropdown-)head(er|ing)|divider|separator/i;
  const isBold = (cell: Element): boolean =>
    [cell, ...cell.querySelectorAll('*')].some(
      (each) => each.textContent === cell.textContent && Number(getComputedStyle(each).fontWeight) >= 600,
    );
  const isHead = (row: Element): boolean =>
    row instanceof HTMLTableRowElement &&
    row.rowIndex === 0 &&
    row.cells.length > 1 &&
    !row.querySelector('th, a, button, input') &&
    !/\d/.test(row.innerText) &&
    [...row.cells].every(isBold) &&
    ![...(row.nextElementSibling?.children ?? [])].every(isBold) &&
    !row.closest('table')?.parentElement?.parentElement?.querySelector('thead');
  const all = new Set(elements);
  const isTrimming = (item: Element): boolean => {
    const outer = item.parentElement?.closest('li, [role=listitem]');
    if (!outer || !item.parentElement || !all.has(outer) || item.matches('tr, [role=row]')) return false;
    const { display, flexDirection } = getComputedStyle(item.parentElement);
    const own = getComputedStyle(item);
    return (/flex/.test(display) && /row/.test(flexDirection)) || /^inline/.test(own.display) || own.float !== 'none';
  };
  const isLine = (item: Element): boolean =>
    item.matches('[role=separator]') ||
    item.getBoundingClientRect().height <= 2 ||
    (item.localName === 'li' && [...item.classList].some((name) => NO_ENTRY.test(name) && !/ListItem-/.test(name)));
  const isPager = (item: Element): boolean =>
    item.localName === 'li' &&
    /(^|(?<!no|with)[-_ ])(dots|indicators|pagination|pager)([-_ ]|$)/i.test(
      item.parentElement?.getAttribute('class') ?? '',
    ) &&
    /^\P{L}*(prev(ious)?|next|first|last)?\P{L}*$/iu.test((item as HTMLElement).innerText);
  return elements.flatMap((each, at) => (isLine(each) || isHead(each) || isTrimming(each) || isPager(each) ? [] : at));
};

/** Null if the part surely has no entries: it has an empty list, says that it is empty, or says nothing at all. */
export function whyNotNone(
  [part]: Element[],
  { isRow, furniture }: { isRow: boolean; furniture: string },
): string | null {
  if (!part) return null;
  const LIST = isRow ? 'table:has(tbody), [role=table], [role=grid], [role=treegrid]' : 'ul, ol, [role=list]';
  const NOTE = /^(?:no |none\b|nothing\b|0 )|\b(?:empty|(?:is|are|has|have) no|no \w+ (?:yet|found))\b/i;
  const NO_ENTRY = 'h1, h2, h3, h4, h5, h6, [role=heading], button, label, legend, th, option, script, style';
  const NAMED = /(^|[-_ ])(item|card|tile|row)( |$)/i;
  const textOf = (each: Element): string => (each as HTMLElement).innerText?.replace(/\s+/g, ' ').trim() ?? '';
  const isOwn = (each: Element): boolean => each === part || !part.contains(each.closest(furniture));
  const all = [part, ...part.querySelectorAll('*')].filter((each) => isOwn(each) && each.checkVisibility());
  const hasList = all.some((each) => each.matches(LIST) && (isRow || each.matches(':has(li)') || !textOf(each)));
  // Pages keep empty lists for suggestions and messages, but hardly an empty table.
  if (hasList && isRow) return null;
  const texts = all
    .filter((each) => !each.closest(NO_ENTRY))
    .filter(({ childNodes }) => [...childNodes].some((node) => node instanceof Text && /[\p{L}\d]/u.test(node.data)));
  const notes = texts.filter((each) => NOTE.test(textOf(each)));
  const others = texts.filter((each) => !notes.includes(each));
  const isTwin = (each: Element, other: Element | null): boolean =>
    other?.localName === each.localName && other.className === each.className && textOf(other) !== '';
  const mayBeEntry = (each: Element): boolean =>
    each !== part &&
    !each.matches(`p, span, li, li *, ${NO_ENTRY}`) &&
    textOf(each) !== '' &&
    (isTwin(each, each.nextElementSibling) && each.className !== ''
      ? !notes.some((note) => each.parentElement?.contains(note) && textOf(note) === textOf(each))
      : (each.matches('article') || NAMED.test(each.getAttribute('class') ?? '')) &&
        !notes.some((note) => each.contains(note)));
  const entry = all.find(mayBeEntry) ?? (notes.length === 0 && !hasList ? others[0] : undefined);
  return entry ? `"${textOf(entry).replace(/(?<=^.{40}).+/, '…')}" may be one` : null;
}
