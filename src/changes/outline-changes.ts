// What the outlines of two views say has changed: items that came, went, were reworded, restyled, resized or moved.

import { areaOf, type Rect } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import type { Step } from './align.js';
import { blocksIn, pixelsOf } from './blocks.js';
import { growthText, nameOf, restyleText, textChangeText } from './change-words.js';
import { type Finding, identityOf, whole } from './finding.js';
import { type Frame, movesIn } from './flow.js';
import { illegibleIn } from './legibility.js';
import { type Compared, growthOf, isOwn, isPair, isResized, type Pair } from './pair-items.js';
import { Stretching } from './resizes.js';
import { recoloursOf, restylesOf } from './styles.js';
import type { Item, View } from './views.js';
import { isRedrawn } from './zones-of-pair.js';

/** Past this many findings, a view is not looked into any further. */
export const MOST_FINDINGS = 240;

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
  const blocks = blocksIn({ ...compared, steps }, pairs);
  const reworded = new Map(own.filter(isRedrawn).map((pair) => [pair, redrawn(now, pair)]));
  const restyles = restyled(own);
  const boxes = new Map(
    own
      .filter((pair) => pair.now.kind === 'box' && isResized(pair) && !isRedrawn(pair))
      .map((pair) => [pair, resized(pair, own)]),
  );
  const plain = [...new Set(blocks.values()), ...reworded.values(), ...[...restyles.values()].flat()];
  if (plain.length + boxes.size > MOST_FINDINGS) return [...plain, ...boxes.values()];

  const causes = new Map(blocks);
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
    return [step, { key: [], says: '', now: box, was: step.was?.box ?? box, isSilent: true }];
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
