// The things that came or went, each with all that it holds.
import { areaOf, bottom, grown, intersection, moved, overlaps, type Point, type Rect, union } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import type { Step } from './align.js';
import { blockText, nameOf, quoted } from './change-words.js';
import { type Finding, identityOf, whole } from './finding.js';
import { type Compared, endShiftOf, isOwn, isPair, type Pair, shiftOf } from './pair-items.js';
import { holds, type Item, type View } from './views.js';

const BLOCK_GAP = 24;

/** Items that came or went together. `shift` is that of what comes before them. */
interface Block {
  side: 'now' | 'was';
  steps: Step<Item>[];
  items: [Item, ...Item[]];
  box: Rect;
  shift: Point;
}

function blocksOf(steps: Step<Item>[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let shift: Point = { x: 0, y: 0 };
  for (const step of steps) {
    const [side, item] = step.now ? (['now', step.now] as const) : (['was', step.was] as const);
    if (isPair(step))
      [open, shift] = [undefined, step.now.layer ? shift : (step.now.isLeaf ? endShiftOf : shiftOf)(step)];
    else if (item && open?.side === side && overlaps(grown(open.box, BLOCK_GAP), item.box)) {
      open.steps.push(step);
      open.items.push(item);
      open.box = union(open.box, item.box);
    } else if (item) {
      open = { side, steps: [step], items: [item], box: item.box, shift };
      blocks.push(open);
    }
  }
  return blocks;
}

/** Where a rectangle lies, in a way that holds on screens of any length. */
export function placeIn(view: View, rect: Rect, around: Item[], windowHeight: number): string {
  const outer = around.findLast(({ box }) => holds(box, rect) && box.height < windowHeight / 2)?.box;
  const isHigh = rect.y < Math.min(windowHeight, view.bitmap.area.height) / 2;
  const top = outer?.y ?? (isHigh ? 0 : undefined);
  return top === undefined
    ? `end ${whole(rect.x, view.bitmap.area.height - bottom(rect))}`
    : whole(rect.x, rect.y - top);
}

export function pixelsOf(view: View, box: Rect, items: Item[]): string {
  const patch = view.bitmap.cut(box);
  return (items.every(({ kind }) => kind === 'text') ? patch.trimmed() : patch).digest();
}

function coveredBy(box: Rect, items: Item[]): string[] {
  const isCovered = (item: Item): boolean => item.isLeaf && areaOf(intersection(grown(item.box, -2), box)) > 0;
  return items.filter(isCovered).map(({ role, label }) => label || role);
}

function blockFinding(compared: Compared, pairs: Pair[], { side, items, box, shift }: Block): Finding {
  const view = compared[side];
  const stayed = pairs.map((pair) => pair[side]);
  const isAdded = side === 'now';
  const covered = isAdded ? coveredBy(box, stayed) : [];
  const [hidden] = isAdded
    ? coveredBy(
        box,
        stayed.filter(({ layer }) => !layer || items[0].layer),
      )
    : [];
  const sign = isAdded ? -1 : 1;
  const gap = { ...moved(box, sign * shift.x, sign * shift.y), height: 0 };
  const over = hidden && (items[0].layer || items.some(({ text }) => text)) ? `, over ${quoted(hidden)}` : '';
  return {
    key: [
      isAdded ? 'added' : 'gone',
      items.map((item) => [identityOf({ ...item, label: item.text }), whole(item.box.x - box.x, item.box.y - box.y)]),
      placeIn(view, box, stayed, compared.windowHeight),
      covered,
      isAdded && pixelsOf(view, box, items),
    ],
    says: blockText(items, box, view.bitmap.area.width, isAdded) + over,
    now: isAdded ? box : gap,
    was: isAdded ? gap : box,
  };
}

/** A block that went in one place and came in another has changed places. */
function joinReordered(blocks: Map<Block, Finding>): void {
  const byLook = groupBy(blocks, ([{ items }]) => JSON.stringify(items.map(identityOf)));
  for (const [[first, gone] = [], [second, came] = []] of byLook.values()) {
    if (!first || !second || !gone || !came || first.side === second.side) continue;
    const says = `${nameOf(first.items[0])} is in another place`;
    const places = first.side === 'now' ? { now: gone.now, was: came.was } : { now: came.now, was: gone.was };
    for (const finding of [gone, came]) Object.assign(finding, { says, ...places });
  }
}

/** The finding for each step of a block. */
export function blocksIn(compared: Compared, pairs: Pair[]): Map<Step<Item>, Finding> {
  const blocks = blocksOf(compared.steps.filter((step) => isPair(step) || isOwn(step)));
  const findings = new Map(blocks.map((block) => [block, blockFinding(compared, pairs, block)]));
  joinReordered(findings);
  return new Map([...findings].flatMap(([{ steps }, finding]) => steps.map((step) => [step, finding] as const)));
}
