// Finds sections, cards, tables and the like: by their role and name, or as what lies under a title.
import { bottom } from '../../core/rect.js';
import { bestFit, contentOf, declaredNames } from '../names.js';
import { isControl, isField, roleOf } from '../roles.js';
import { boxesIn, isInColumn, isLevel, piecesIn } from '../text.js';
import { type Box, chain, isInside } from '../tree.js';
import { boundsOf, isFilled, isFloating, isFramed, isInSight } from '../visibility.js';
import { type Candidate, candidate, isFurniture, namingsIn, type Part, type Search } from './candidate.js';
import { labelsOf } from './fields.js';
import { areAlike, findRows, isSideColumn, largestRun } from './rows.js';

/** To each, a half is added for a name that leaves out a count or the like. */
const SCORES = { name: 0, heading: 1, row: 3, title: 8, furniture: 0.25 };
const AREAS =
  'region group form dialog alertdialog table grid navigation list listbox tabpanel article complementary figure'.split(
    ' ',
  );
const WHOLE = [...AREAS.filter((role) => !/table|grid|list/.test(role)), 'listitem', 'main', 'banner', 'contentinfo'];

const isHeading = ({ element }: Box): boolean => roleOf(element) === 'heading';
const levelOf = ({ element }: Box): number => Number(element.ariaLevel ?? /^h(\d)$/.exec(element.localName)?.[1] ?? 7);
const hasContent = (box: Box): boolean =>
  piecesIn(box).length > 0 || boxesIn([box]).some(({ element }) => isField(element));
const isProminent = (text: Box, outer: Box): boolean =>
  chain(text, 'parent').some(isHeading) ||
  Number(text.style.fontWeight) >= 600 ||
  Number.parseFloat(text.style.fontSize) > Number.parseFloat(outer.style.fontSize);

/** A drawing that is too large for an icon. */
const isDiagram = (box: Box): boolean =>
  box.element.matches('canvas, svg:not(svg *)') &&
  Math.min(boundsOf(box).width, boundsOf(box).height) > 100 &&
  isInSight(box);

/** It holds nothing but the title, a count and some buttons. */
function isOnlyHeader(area: Box, title: Box): boolean {
  const isOwn = (box: Box): boolean =>
    isInside(box, title) || chain(box, 'parent').some(({ element }) => isControl(element));
  return (
    piecesIn(area).every(
      ({ box, text }) => isOwn(box) || (!/\p{L}/u.test(text) && isLevel(boundsOf(box), boundsOf(title))),
    ) && !boxesIn([area]).some(({ element }) => isField(element))
  );
}

/** A title that stands between blocks of another kind heads those up to the next title like it. */
function withWhatFollows(header: Box, hasRival: (box: Box) => boolean): Box[] {
  const [first] = header.element.classList;
  const isTitle = (box: Box): boolean =>
    hasRival(box) || areAlike(header, box) || (first !== undefined && box.element.classList[0] === first);
  const blocks = header.parent?.children.filter((box) => box === header || hasContent(box)) ?? [];
  const at = blocks.indexOf(header);
  const [before, after] = [blocks[at - 1], blocks.slice(at + 1)];
  const end = after.findIndex(isTitle);
  // The last of a run of like blocks heads nothing.
  return end < 0 && before && isTitle(before) ? [header] : [header, ...after.slice(0, end < 0 ? undefined : end)];
}

/** Too large an area would show what it should not, and too small a one would lack it. */
function areaUnder(title: Box, isCard: boolean): Part {
  const isRival = (other: Box): boolean =>
    other !== title &&
    isHeading(other) &&
    levelOf(other) <= levelOf(title) &&
    !isInside(title, other) &&
    (!isCard || piecesIn(other).some(({ text }) => /\p{L}/u.test(text)));
  const hasRival = (box: Box): boolean => boxesIn([box]).some(isRival);
  const isDrawn = (box: Box): boolean => isFramed(box) || (isCard && isFilled(box));
  const beside: Box[] = [];
  let area = title;
  for (; area.parent && area.element !== document.body; area = area.parent) {
    const [isHeader, siblings, own] = [
      isOnlyHeader(area, title),
      area.parent.children.filter((box) => box !== area && hasContent(box)),
      boundsOf(area),
    ];
    if (area !== title && (WHOLE.includes(roleOf(area.element)) || (isDrawn(area) && !isHeader))) break;
    if (
      area !== title &&
      siblings.some(
        (other) =>
          areAlike(area, other) &&
          (!isHeader || (isDrawn(area) && isDrawn(other) && boundsOf(other).y > bottom(own) + 1)),
      )
    )
      break;
    const columns = siblings.filter((other) => isLevel(own, boundsOf(other)) && !isInColumn(own, boundsOf(other)));
    if (isHeader && columns.some(hasRival)) {
      // A grid may have the titles of its columns in one row, and what is under them in the next.
      const cell = (box: Box): boolean =>
        boundsOf(box).y >= bottom(own) - 1 &&
        Math.abs(boundsOf(box).x - own.x) <= 2 &&
        Math.abs(boundsOf(box).width - own.width) <= 2;
      const cells = boxesIn([
        chain(area, 'parent').find(({ element }) => element.localName === 'table') ?? area.parent.parent ?? area,
      ]).filter(cell);
      return { roots: [area, ...cells.filter((box) => !box.parent || !cells.includes(box.parent))], beside };
    }
    const twins = siblings.filter(
      ({ element }) => element.className !== '' && element.className === area.element.className,
    );
    const firsts = (isHeader ? twins : isCard ? [] : columns).flatMap((column) =>
      piecesIn(column)
        .slice(0, 1)
        .map(({ box }) => ({ column, box })),
    );
    // The next column, or a block like this one, is a part of it if it is a form, and another section if it has a title.
    const unclear = firsts.filter(
      ({ box }) => !box.element.closest(`label, th, dt, button, a, input, select${isHeader ? ', p, li, td' : ''}`),
    );
    beside.push(...unclear.filter(({ box, column }) => !isProminent(box, column)).map(({ column }) => column));
    if (unclear.length > 0) break;
    const isOwnCard =
      isHeader && isDrawn(area.parent) && siblings.every((other) => !isHeading(other) && !areAlike(area, other));
    if (!siblings.some(hasRival) || isOwnCard) continue;
    const after = area.parent.children.slice(area.parent.children.indexOf(area) + 1);
    const end = after.findIndex(hasRival);
    const rest = after.slice(0, end < 0 ? undefined : end);
    const next = after[end];
    // What stands before the next title, in one element with it, may belong to either.
    const isMixed =
      next &&
      !piecesIn(next)
        .slice(0, 1)
        .some(({ box }) => chain(box, 'parent').some(isRival));
    return isHeader || !siblings.some((other) => other.element.localName === area.element.localName && hasRival(other))
      ? {
          roots: [area, ...rest],
          beside: isHeader && (isMixed || rest.length === 0) && next && !isHeading(next) ? [next] : beside,
        }
      : { roots: [area], beside };
  }
  const isBare = !isCard && !WHOLE.includes(roleOf(area.element)) && isOnlyHeader(area, title);
  return { roots: isBare ? withWhatFollows(area, hasRival) : [area], beside };
}

/** A table whose body scrolls is often one table for the head, and another or plain boxes for the rows. */
function withBody(table: Box): Box {
  if (!table.element.matches('table:has(thead):not(:has(tbody td))')) return table;
  const body = chain(table, 'parent')
    .slice(1, 4)
    .find((box) => boundsOf(box).height > boundsOf(table).height + 10);
  return body?.element.querySelectorAll('thead').length === 1 && Math.abs(boundsOf(body).y - boundsOf(table).y) <= 10
    ? body
    : table;
}

/** With no role, a dialog floats in the middle of a layer that fills the window, and a menu is a floating list of things to click. */
function floatingIn(roots: Box[], kind: 'dialog' | 'menu'): Box[] {
  const isLayer = (box: Box): boolean =>
    box.position === 'fixed' && boundsOf(box).width >= innerWidth - 20 && boundsOf(box).height >= innerHeight - 20;
  const isOfKind = (box: Box): boolean => {
    const { x, width } = boundsOf(box);
    if (kind === 'dialog')
      return (
        x > 0 &&
        Math.abs(2 * x + width - innerWidth) <= 20 &&
        (box.position === 'fixed' || chain(box, 'parent').some(isLayer))
      );
    const controls = isFloating(box) ? boxesIn([box]).filter(({ element }) => isControl(element)) : [];
    return (
      width < innerWidth / 2 &&
      controls.length > 1 &&
      !isLevel(boundsOf(controls[0] ?? box), boundsOf(controls.at(-1) ?? box))
    );
  };
  const all = boxesIn(roots).filter(
    (box) => isFilled(box) && box.style.boxShadow !== 'none' && isOfKind(box) && isInSight(box),
  );
  return all.filter((box) => !all.some((outer) => outer !== box && isInside(box, outer)));
}

/** With no `roles`, a section or a card. */
export function findAreas(search: Search, kind: string | null, roles: readonly string[]): Candidate[] {
  const { roots, fits } = search;
  const whole = (box: Box, score: number): Candidate =>
    candidate(box, score + (box.parent && isFurniture(box.parent, roots) ? SCORES.furniture : 0), {
      roots: [box],
      beside: [],
    });
  const ofKind = (within: Box[]): Box[] => {
    const marked = boxesIn(within).filter(
      (box) =>
        (roles.length > 0 ? roles : AREAS).includes(roleOf(box.element)) &&
        (isInSight(box) || box.children.some(isInSight)),
    );
    if (marked.length === 0 && (kind === 'dialog' || kind === 'menu')) return floatingIn(within, kind);
    if (marked.length === 0 && kind === 'diagram') return boxesIn(within).filter(isDiagram);
    if (marked.length === 0 && kind === 'sidebar')
      return boxesIn(within).filter((box) => chain(box, 'parent').findLast(isSideColumn) === box);
    const tables = marked.map(withBody);
    const run =
      marked.length === 0 && (kind === 'table' || kind === 'list')
        ? largestRun(within, kind === 'list')[0]?.parent
        : null;
    return run
      ? [run]
      : tables.filter(
          (box) => !tables.some((outer) => !marked.includes(outer) && outer !== box && isInside(box, outer)),
        );
  };
  if (!fits) return (roles.length > 0 ? ofKind(roots) : boxesIn(roots).filter(isHeading)).map((box) => whole(box, 0));
  const named = ofKind(roots).map((box) =>
    whole(
      box,
      SCORES.name +
        bestFit(fits, [...declaredNames(box.element), ...labelsOf(box.element).map((label) => contentOf(label))]) / 2,
    ),
  );
  const titled = namingsIn(roots, fits).flatMap(({ box, fit, isWhole }) => {
    const around = chain(box, 'parent');
    const caption = around.find(({ element }) => element.matches('legend, caption, summary, figcaption'));
    const heading = around.find(isHeading);
    const isTitle =
      caption ?? heading ?? (isWhole && (kind === 'card' || !around.some(({ element }) => isControl(element))));
    if (!isTitle || !isWhole) return [];
    const score =
      (caption || heading ? SCORES.heading : SCORES.title + Number(!isProminent(box, around.at(-1) ?? box))) + fit / 2;
    const part = caption?.parent ? { roots: [caption.parent], beside: [] } : areaUnder(heading ?? box, kind === 'card');
    const [root = box] = part.roots;
    if (roles.length === 0) return root.element === document.body && !heading ? [] : candidate(root, score, part);
    // A table or a list may be named by the title above it, and a dialog or a form by the one in it.
    const [outer, inner] = [around.find(({ element }) => roles.includes(roleOf(element))), ofKind(part.roots)];
    const own = inner.length === 1 ? inner[0] : outer && (caption || heading) ? outer : undefined;
    return own ? whole(own, score) : heading ? candidate(root, score + 1, part) : [];
  });
  const rows =
    roles.length === 0 ? findRows(search, 'item').map((row) => ({ ...row, score: SCORES.row + row.score })) : [];
  return [...named, ...titled, ...rows.filter(({ score }) => score < SCORES.row + 4)];
}
