// What the outlines of two views say has changed: items that came, went, were reworded, restyled, resized or moved.

import { areaOf, bottom, grown, intersection, moved, overlaps, type Point, type Rect, union } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import type { Step } from './align.js';
import { blockText, growthText, nameOf, quoted, restyleText, textChangeText } from './change-words.js';
import { type Finding, identityOf, whole } from './finding.js';
import { type Frame, movesIn } from './flow.js';
import { illegibleIn } from './legibility.js';
import { endShiftOf, growthOf, isPair, isResized, type Pair, shiftOf } from './pair-items.js';
import { Stretching } from './resizes.js';
import { recoloursOf, restylesOf } from './styles.js';
import { holds, type Item, type View } from './views.js';
import { isRedrawn } from './zones-of-pair.js';

/** Past this many findings, a view is not looked into any further. */
export const MOST_FINDINGS = 240;
const BLOCK_GAP = 24;
const OTHER = { now: 'was', was: 'now' } as const;

type Side = keyof typeof OTHER;

export interface Compared {
  now: View;
  was: View;
  steps: Step<Item>[];
  windowHeight: number;
}

/** Items that came or went together. `shift` is that of what comes before them. */
interface Block {
  side: Side;
  steps: Step<Item>[];
  items: [Item, ...Item[]];
  box: Rect;
  shift: Point;
}

const isOwn = ({ now, was }: Step<Item>): boolean => (now ?? was)?.echoOf === undefined;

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

function pixelsOf(view: View, box: Rect, items: Item[]): string {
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

function redrawn(view: View, pair: Pair): Finding {
  const { now, was } = pair;
  const restyles = restylesOf(pair).map(restyleText).join(', ');
  const says =
    now.text !== was.text
      ? (now.kind === 'field' ? 'in a field, ' : '') + textChangeText(now.text, was.text)
      : now.isCut && !was.isCut
        ? `${nameOf(now)} is cut off`
        : `${nameOf(now)}${restyles ? `: ${restyles}` : ` is ${growthText(growthOf(pair))}`}`;
  return {
    key: [
      now.text === was.text ? 'redrawn' : 'reworded',
      identityOf(was),
      identityOf(now),
      pixelsOf(view, now.box, [now]),
    ],
    says,
    now: now.box,
    was: was.box,
    growth: growthOf(pair),
  };
}

/** One style change on differing items is one change. A look-alike that was left out of it makes it another. */
function restyled(pairs: Pair[]): Map<Pair, Finding[]> {
  const alike = groupBy(pairs, ({ was }) => `${was.kind}\0${was.role}\0${was.style}`);
  const found = new Map<Pair, Finding[]>();
  for (const group of alike.values()) {
    const all = new Map(group.map((pair) => [pair, restylesOf(pair)]));
    const counts = groupBy([...all.values()].flat(), restyleText);
    for (const [pair, restyles] of all) {
      if (restyles.length === 0 || (isRedrawn(pair) && pair.now.text === pair.was.text)) continue;
      const findings = restyles.map((restyle): Finding => {
        const says = restyleText(restyle);
        const isPartly = (counts.get(says)?.length ?? 0) < group.length;
        return { key: ['restyled', restyle, isPartly], says, subject: pair.now, now: pair.now.box, was: pair.was.box };
      });
      found.set(pair, findings);
    }
  }
  return found;
}

function resized(pair: Pair, pairs: Pair[]): Finding {
  const { now, was } = pair;
  const growth = growthOf(pair);
  const isLeftOut = (other: Pair): boolean =>
    other.was.role === was.role && other.was.style === was.style && !isResized(other);
  const isPartly = /button|link|input/.test(was.role) && pairs.some(isLeftOut);
  const key = ['resized', was.role, was.style, whole(growth.x, growth.y), isPartly];
  return { key, says: growthText(growth), subject: now, now: now.box, was: was.box, growth };
}

function frameOf({ now, was, windowHeight }: Compared): Frame {
  const [a, b] = [now.bitmap.area, was.bitmap.area];
  return {
    height: b.height,
    growth: { x: a.width - b.width, y: a.height - b.height },
    fillsWindow: now.kind === 'page' && Math.min(a.height, b.height) <= windowHeight,
  };
}

function viewFinding({ now, was }: Compared, { growth }: Frame): Finding {
  const end = ({ bitmap: { area } }: View): Rect =>
    growth.x === 0 ? { ...area, y: area.height, height: 0 } : { ...area, x: area.width, width: 0, height: 200 };
  const says = `${now.kind === 'page' ? 'the page' : `"${now.label}"`} is ${growthText(growth)}`;
  return { key: ['view', now.label, whole(growth.x, growth.y)], says, now: end(now), was: end(was) };
}

export function outlineChanges(compared: Compared): Finding[] {
  const { now, was } = compared;
  const steps = now.kind === 'glance' ? compared.steps.filter(isOwn) : compared.steps;
  const [pairs, frame] = [steps.filter(isPair), frameOf(compared)];
  const own = pairs.filter(isOwn);
  const blocks = new Map(
    blocksOf(steps.filter((step) => isPair(step) || isOwn(step))).map((block) => [
      block,
      blockFinding(compared, pairs, block),
    ]),
  );
  joinReordered(blocks);
  const reworded = new Map(own.filter(isRedrawn).map((pair) => [pair, redrawn(now, pair)]));
  const restyles = restyled(own);
  const boxes = new Map(
    own
      .filter((pair) => pair.now.kind === 'box' && isResized(pair) && !isRedrawn(pair))
      .map((p) => [p, resized(p, own)]),
  );
  const plain = [...blocks.values(), ...reworded.values(), ...[...restyles.values()].flat()];
  if (plain.length + boxes.size > MOST_FINDINGS) return [...plain, ...boxes.values()];

  const causes = new Map<Step<Item>, Finding>();
  for (const [block, finding] of blocks) for (const step of block.steps) causes.set(step, finding);
  for (const [pair, finding] of reworded) if (isResized(pair)) causes.set(pair, finding);
  const refonted = new Map<Pair, Finding>();
  for (const pair of restyles.keys()) {
    const restyle = restylesOf(pair).find((each) => recoloursOf(each).length === 0);
    if (!restyle || pair.now.kind !== 'text' || !isResized(pair) || causes.has(pair)) continue;
    const says = `${nameOf(pair.now)} has moved its neighbours`;
    refonted.set(pair, {
      key: ['pushed', restyle],
      says,
      now: pair.now.box,
      was: pair.was.box,
      growth: growthOf(pair),
    });
  }
  // What a pane shows of a change is told in the pane's own view.
  const echoes = steps.filter((step) => !isOwn(step) && (!isPair(step) || isResized(step)));
  const silent = echoes.map((step): [Step<Item>, Finding] => {
    const box = (step.now ?? step.was)?.box ?? now.bitmap.area;
    return [step, { key: [], says: '', now: box, was: step.was?.box ?? box }];
  });
  const sized = [...causes.values(), ...refonted.values()];
  const moves = movesIn(steps, new Map([...causes, ...refonted, ...silent, ...boxes]), frame);
  const stretching = new Stretching(pairs, sized, frame);
  const grownBoxes = [...boxes].filter(([pair, { pushes }]) => pushes || !stretching.explains(pair));
  const hasBoth = areaOf(now.bitmap.area) > 0 && areaOf(was.bitmap.area) > 0;
  const isOtherSize =
    hasBoth &&
    now.kind !== 'glance' &&
    (frame.growth.x !== 0 || !stretching.explainsView(now.bitmap.area, was.bitmap.area));
  return [
    ...plain,
    ...[...refonted.values()].filter(({ pushes }) => pushes),
    ...grownBoxes.map(([, finding]) => finding),
    ...moves,
    ...illegibleIn(now, was, own),
    ...(isOtherSize ? [viewFinding(compared, frame)] : []),
  ];
}
