// Finds rows and items. One is known by its role, or by being one of a run of like blocks, whatever their tags.
import { areaOf, bottom } from '../../core/rect.js';
import { groupBy } from '../../core/text.js';
import { hasWords } from '../../core/text-match.js';
import { isControl, isField, roleOf } from '../roles.js';
import {
  boxesIn,
  gapBetween,
  isInColumn,
  isLevel,
  piecesBetween,
  piecesIn,
  rangeOf,
  segmentsIn,
  sourceOf,
} from '../text.js';
import { type Box, centreOf, chain, isInside, perBox } from '../tree.js';
import { boundsOf, isFilled, isFramed, isInSight } from '../visibility.js';
import { type Candidate, candidate, isFurniture, namingsIn, type Part, type Search } from './candidate.js';

/** For a `row`. An `item` prefers the opposite role. */
const SCORES = { ownRole: 0, otherRole: 2, likeBlock: 2, line: 4, otherCase: 2.25 };
const TALLEST_PX = 400;

const isTableRow = ({ element }: Box): boolean => roleOf(element) === 'row';
const isItem = ({ element }: Box): boolean => /^(listitem|article|treeitem)$/.test(roleOf(element));
const isBold = (box: Box): boolean => piecesIn(box).every((piece) => Number(piece.box.style.fontWeight) >= 600);
const isOperated = ({ element }: Box): boolean => isControl(element) || isField(element);
const unwrapped = (box: Box): Box =>
  box.children.length === 1 && box.children[0] && box.texts.length === 0 ? unwrapped(box.children[0]) : box;
const shapeOf = perBox((box): string =>
  unwrapped(box)
    .children.map(({ element }) => element.localName)
    .join(),
);

/** How many phrases, fields and wordless buttons it holds. */
const cellsIn = perBox(
  (box): number =>
    piecesIn(box).filter(({ starts }) => starts).length +
    boxesIn([box]).filter((each) => isOperated(each) && piecesIn(each).length === 0).length,
);

export function areAlike(a: Box, b: Box): boolean {
  const [own, other] = [boundsOf(a), boundsOf(b)];
  if (a === b || a.element.localName !== b.element.localName || Math.abs(own.width - other.width) > 2) return false;
  const sharesClass = a.element.classList.length > 0 && a.element.classList[0] === b.element.classList[0];
  // One may be folded out, and the other show its head alone.
  const isHeadOf = (one: Box, whole: Box): boolean =>
    one.children.length === 1 &&
    one.children[0]?.element.localName === whole.children[0]?.element.localName &&
    one.children[0]?.element.classList[0] === whole.children[0]?.element.classList[0];
  return (
    [
      sharesClass,
      shapeOf(a) === shapeOf(b) || (sharesClass && (isHeadOf(a, b) || isHeadOf(b, a))),
      Math.abs(own.height - other.height) <= 2,
    ].filter(Boolean).length >= 2
  );
}

/** The like blocks that it stands among, itself included. */
function runOf(box: Box, mayBeLevel: boolean): Box[] {
  const isBlock = !/^inline$/.test(box.style.display) && cellsIn(box) > 1;
  const others = isBlock ? (box.parent?.children.filter((other) => areAlike(box, other)) ?? []) : [];
  // One that is folded out may be of any height.
  const isLow = [box, ...others].some((each) => boundsOf(each).height <= TALLEST_PX);
  return isLow && others.some((other) => mayBeLevel || !isLevel(boundsOf(box), boundsOf(other)))
    ? [box, ...others]
    : [];
}

const rowsByLine = perBox((page) =>
  groupBy(boxesIn([page]).filter(isTableRow), (row) => Math.round(centreOf(boundsOf(row)).y / 3)),
);

/** Frozen columns are rows of their own that touch it, and a cell from above may reach down into it. */
function wholeRow(row: Box): Part {
  if (!isTableRow(row)) return { roots: [row], beside: [] };
  const [own, rows] = [boundsOf(row), row.parent?.children ?? []];
  const touches = (other: Box): boolean =>
    other === row ||
    (other.parent !== row.parent &&
      !other.element.contains(row.element) &&
      !row.element.contains(other.element) &&
      (gapBetween(own, boundsOf(other)) <= 6 || isInColumn(own, boundsOf(other))));
  const pieces = rowsByLine(chain(row, 'parent').at(-1) ?? row)
    .get(Math.round(centreOf(own).y / 3))
    ?.filter(touches) ?? [row];
  const at = rows.indexOf(row);
  const spanOf = ({ element }: Box): number => (element as HTMLTableCellElement).rowSpan ?? 1;
  const above = rows
    .slice(Math.max(0, at - 50), at)
    .flatMap((other, index, { length }) => other.children.filter((cell) => spanOf(cell) > length - index));
  const hasDetails = Number(rows[at + 1]?.element.matches(':has(> td[colspan]:only-child)') ?? 0);
  return {
    roots: [...pieces, ...above],
    beside: rows.slice(at + 1, at + Math.max(1 + hasDetails, ...row.children.map(spanOf))),
  };
}

function rowAround(text: Box, kind: 'row' | 'item'): Candidate | undefined {
  const around = chain(text, 'parent');
  const scoreOf = (box: Box): number => {
    if (isTableRow(box) || isItem(box)) return isTableRow(box) === (kind === 'row') ? SCORES.ownRole : SCORES.otherRole;
    const isNamed = boundsOf(box).height <= TALLEST_PX || rangeOf(box)[0] === rangeOf(text)[0];
    return isNamed && !/table-cell/.test(box.style.display) && runOf(box, kind === 'item').length > 0
      ? SCORES.likeBlock
      : Number.POSITIVE_INFINITY;
  };
  const [inner, outer] = around.filter((box) => Number.isFinite(scoreOf(box)));
  if (!inner) {
    // A lone row, or one of a grid whose cells have no element around them.
    const isBeside = (cell: Box, other: Box): boolean => isLevel(boundsOf(cell), boundsOf(other)) && cellsIn(other) > 0;
    const lines = around
      .filter((cell) => boundsOf(cell).height <= TALLEST_PX / 4)
      .map((cell) => cell.parent?.children.filter((other) => isBeside(cell, other)) ?? []);
    const line = lines.findLast((cells) => cells.length > 1);
    return line?.[0] && candidate(line[0], SCORES.line, { roots: line, beside: [] });
  }
  // A few like lines with nothing drawn between them may as well be the lines of one row.
  const isLine =
    !isTableRow(inner) &&
    !isItem(inner) &&
    runOf(inner, true).length <= 3 &&
    !isFilled(inner) &&
    inner.style.borderWidth === '0px';
  if (isLine && outer && boundsOf(outer).height <= 4 * boundsOf(inner).height)
    return isTableRow(outer) || isItem(outer) || isFramed(outer) || outer.style.borderWidth !== '0px'
      ? candidate(outer, scoreOf(outer), wholeRow(outer))
      : candidate(inner, scoreOf(inner), { roots: [inner], beside: [outer] });
  return candidate(inner, scoreOf(inner), wholeRow(inner));
}

/** The first of a run that is set in bold, or that alone has nothing to operate and no number, names its columns. */
function isHead(row: Box, next: Box | undefined): boolean {
  const isPlain = (box: Box): boolean => !boxesIn([box]).some(isOperated) && !/\d/.test(sourceOf(piecesIn(box)));
  return (
    next !== undefined &&
    cellsIn(row) > 1 &&
    !/\d/.test(sourceOf(piecesIn(row))) &&
    ((isBold(row) && !isBold(next)) || (!isTableRow(row) && isPlain(row) && !isPlain(next)))
  );
}

function isBodyRow({ element, parent }: Box): boolean {
  const isNote = element.matches(
    ':is(:has(> [colspan]), table:has(tr > :nth-child(2)):not(:has([rowspan])) tr):has(> td:only-child)',
  );
  const isFirst =
    parent?.children[0]?.element === element &&
    !element.closest('table')?.parentElement?.parentElement?.querySelector('thead');
  const [own, next] = parent?.children ?? [];
  return (
    element.matches(':has(td, [role$=cell]):not(thead > *, tfoot > *)') &&
    !isNote &&
    !(isFirst && own && isHead(own, next))
  );
}

/** Not a divider or a heading, nor one of the buttons in a line of an item, nor what turns pages. */
function isEntry(item: Box): boolean {
  const sibling = item.parent?.children.find((other) => other !== item);
  const isInLine = sibling !== undefined && isLevel(boundsOf(item), boundsOf(sibling));
  const inner = boxesIn([item]);
  const isPager = inner.some(isOperated) && !/\p{L}/u.test(sourceOf(piecesIn(item)));
  const isHeading =
    item.position === 'sticky' ||
    inner.some(
      (box) =>
        roleOf(box.element) === 'heading' &&
        piecesIn(box).length === piecesIn(item).length &&
        !inner.some(isOperated) &&
        !sibling?.element.querySelector(box.element.localName),
    );
  return (
    boundsOf(item).height > 2 && !isHeading && !(isInLine && (isPager || chain(item.parent, 'parent').some(isItem)))
  );
}

/** A tall column beside a much wider one, with which it fills the window. */
export function isSideColumn(box: Box): boolean {
  const own = boundsOf(box);
  const isMain = (other: Box, { width, y, height } = boundsOf(other)): boolean =>
    width > 1.3 * own.width &&
    width + own.width > innerWidth / 2 &&
    y < bottom(own) &&
    y + height > own.y &&
    !isInColumn(own, boundsOf(other)) &&
    piecesIn(other).length > 0;
  return (
    own.height > innerHeight / 4 &&
    piecesIn(box).length > 0 &&
    Boolean(box.parent?.children.some((other) => isMain(other)))
  );
}

const sideColumnOf = perBox(
  (box): Box | null => (box.parent && sideColumnOf(box.parent)) ?? (isSideColumn(box) ? box : null),
);

/** The largest run of like blocks, less its head. One in a side column counts only if that part is named. */
export function largestRun(roots: Box[], mayBeLevel: boolean): Box[] {
  const isAside = (box: Box): boolean => !roots.some((root) => sideColumnOf(root) === sideColumnOf(box));
  const runs = boxesIn(roots)
    .filter((box) => box.children.length > 1 && !isFurniture(box, roots) && !isAside(box))
    .map(({ children }) => {
      const run = new Set(
        children
          .slice(0, 3)
          .map((child) => runOf(child, mayBeLevel))
          .sort((a, b) => b.length - a.length)[0],
      );
      return children.filter((child) => run.has(child) && isInSight(child) && cellsIn(child) > 0);
    });
  const sizeOf = (run: Box[]): number => run.reduce((sum, box) => sum + areaOf(boundsOf(box)), 0);
  const holds = (outer: Box[], inner: Box[]): boolean => outer.some((box) => inner[0] && isInside(inner[0], box));
  const [largest = []] = runs.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  // A few like sections may hold the list.
  const [run = []] = runs.filter((each) => holds(largest, each)).sort((a, b) => b.length - a.length);
  return run[0] && isHead(run[0], run[1]) ? run.slice(1) : run;
}

export function findRows({ roots, fits, name }: Search, kind: 'row' | 'item'): Candidate[] {
  const namings = fits ? namingsIn(roots, fits).filter(({ isWhole }) => isWhole) : [];
  const asWritten = namings.filter(({ from, to }) => sourceOf(piecesBetween(from, to)).includes(name ?? ''));
  if (fits)
    return namings.flatMap((naming) => {
      const { box, fit } = naming;
      const row = rowAround(box, kind);
      const otherCase = asWritten.length > 0 && !asWritten.includes(naming) ? SCORES.otherCase : 0;
      return row
        ? {
            ...row,
            element: row.part?.roots[0]?.element ?? row.element,
            score: row.score + fit + otherCase + Number(isFurniture(box, roots)) / 2,
          }
        : [];
    });
  const marked = boxesIn(roots).filter(
    (box) =>
      (kind === 'row' ? isTableRow(box) : roleOf(box.element) === 'listitem') &&
      !isFurniture(box, roots) &&
      isInSight(box),
  );
  const rows =
    marked.length > 0 ? marked.filter(kind === 'row' ? isBodyRow : isEntry) : largestRun(roots, kind === 'item');
  return rows.map((row) => candidate(row, 0, wholeRow(row))).filter(({ box, part }) => part?.roots[0] === box);
}

/** Why a count of rows or items may be wrong. No rule can tell an entry from a note that there is none. */
export function doubtOfCount(roots: Box[], kind: 'row' | 'item', [first, second]: Candidate[]): string | null {
  if (first) {
    const [words, isBare] = [
      sourceOf(piecesIn(first.box)),
      !boxesIn([first.box]).some((box) => isOperated(box) || roleOf(box.element) === 'img'),
    ];
    if (isBare && !words)
      return `The first ${kind} is blank, so it may be a placeholder. To count such, give a selector.`;
    const isNote =
      isBare && !second && cellsIn(first.box) === 1 && /\s|[^\p{sc=Latin}]{4}/u.test(words) && !/\d/.test(words);
    return isNote
      ? `The only ${kind} says "${words}", which may be a note that there is none. Check for that text instead.`
      : null;
  }
  const all = boxesIn(roots).filter((box) => !isFurniture(box, roots));
  if (
    kind === 'row' &&
    all.some(({ element }) => element.matches('table:has(tbody), [role=table], [role=grid], [role=treegrid]'))
  )
    return null;
  const isNote = ({ element, style, parent }: Box): boolean =>
    element.closest('p, h1, h2, h3, h4, h5, h6, [role=heading], button, label, legend, th, select, input') !== null ||
    /center/.test(style.textAlign + parent?.style.alignItems + parent?.style.justifyContent);
  const entry = segmentsIn(roots).find(({ box, text }) => hasWords(text) && !isFurniture(box, roots) && !isNote(box));
  return entry
    ? `No ${kind} is found there, but "${sourceOf(entry.pieces).slice(0, 40)}" may be one. Name a smaller part, check for a text, or count by a selector, as in: there are 0 "css=.card"`
    : null;
}
