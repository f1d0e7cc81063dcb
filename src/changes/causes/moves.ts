// What has left its place, or has a size of its own. Each body that has moved and was not pushed is a finding.
import { areaOf, bottom, type Rect, right, union } from '../../core/rect.js';
import type { Finding } from '../finding.js';
import { contrastOfSide, inkOf, looksSame } from '../measure.js';
import {
  type Compared,
  growthOf,
  isNear,
  isOwn,
  isResized,
  isSameShift,
  type Pair,
  STILL,
  shiftOf,
} from '../pair-items.js';
import { type Item, isIcon, isWrapped, type View } from '../views.js';
import { growthText, kindOf, moveText, nameOf } from '../words.js';
import type { Block } from './content.js';
import { type Axis, type Body, bodiesOf, type Edge } from './edges.js';
import { Pushes, setsOwnSize } from './pushes.js';

const NUDGE_PX = 2.3;
const MOST_CAUSES = 30;
/** So many bodies are looked at again after each finding. */
const LOOKED_AHEAD = 60;
/** In a column that has another width, lines break anew and everything finds another place. */
const COLUMN = { height: 100, growth: 8 };
/** With more edges than this, a body is the rest of the page and no one thing. */
const EDGES_OF_A_THING = 6;

const growthAt = ({ by, twin, isEnd }: Edge): number => (isEnd ? 1 : -1) * (by - twin.by);

class Layout {
  readonly findings: Finding[] = [];
  /** A column has another width. */
  isReflowing: boolean;
  readonly #compared: Compared;
  readonly #axis: Axis;
  readonly #pushes: Pushes;

  constructor(compared: Compared, blocks: Block[], axis: Axis, isReflowing: boolean) {
    this.isReflowing = isReflowing;
    this.#compared = compared;
    this.#axis = axis;
    this.#pushes = new Pushes(compared, blocks, axis);
  }

  #isSeen({ pair, isEnd }: Edge): boolean {
    const { now, was } = this.#compared;
    if (!pair) return now.kind === 'page' || this.#axis === 'y';
    const side = this.#axis === 'x' ? (isEnd ? 'right' : 'left') : isEnd ? 'bottom' : 'top';
    const shows = ({ bitmap }: View, item: Item): boolean =>
      item.kind === 'box' && !isIcon(item)
        ? contrastOfSide(bitmap, item.box, side) > 1
        : item.kind === 'field' || inkOf(bitmap, item.box).bounds !== null;
    const isHidden =
      !isNear(shiftOf(pair)[this.#axis], 0) &&
      looksSame(now.bitmap, union(pair.now.box, pair.was.box), was.bitmap, STILL);
    return (shows(now, pair.now) || shows(was, pair.was)) && !isHidden;
  }

  #add({ pair, body }: Edge, isMove: boolean, by: number, says: string): void {
    const [{ now, was }, axis] = [this.#compared, this.#axis];
    const endOf = ({ bitmap: { area } }: View): Rect =>
      axis === 'y' ? { ...area, y: bottom(area), height: 0 } : { ...area, x: right(area), width: 0, height: 200 };
    const isThing = body.edges.length <= EDGES_OF_A_THING;
    this.findings.push({
      kind: Math.abs(by) < NUDGE_PX ? 'nudge' : 'move',
      key: [isMove ? 'moved' : 'resized', axis, Math.round(by), isMove && isThing && pair?.now.role],
      says: pair ? says : `${now.kind === 'page' ? 'the page' : `"${now.label}"`} is ${says}`,
      text: isMove
        ? `${isThing && pair ? kindOf(pair.now) : 'content'} ${moveText({ ...STILL, [axis]: by })}`
        : `something is ${growthText({ ...STILL, [axis]: by })}`,
      subject: pair?.now,
      now: pair?.now.box ?? endOf(now),
      was: pair?.was.box ?? endOf(was),
      look: [pair?.now.style, pair?.now.label],
    });
  }

  /** Against the neighbour that it differs from least. */
  #deviationOf(edge: Edge): number {
    const near = [...edge.before, ...(this.#axis === 'x' ? edge.after : [])].filter(({ body }) => body.isExplained);
    const others = near.length > 0 ? near.map(({ by }) => by) : [this.#pushes.beyond(edge.body, 'before')[0] ?? 0];
    return others.map((other) => edge.by - other).reduce((a, b) => (Math.abs(a) <= Math.abs(b) ? a : b));
  }

  #reportSize(edge: Edge, by: number): void {
    if (!isNear(by, 0)) this.#add(edge, false, by, growthText({ ...STILL, [this.#axis]: growthAt(edge) }));
    for (const { body } of edge.isEnd ? [edge] : [edge, edge.twin]) this.#pushes.explain(body);
  }

  #report(body: Body): void {
    const first = body.edges.find((edge) => this.#isSeen(edge));
    if (!first) return void Object.assign(body, { isExplained: true });
    const by = this.#deviationOf(first);
    // More padding moves what is inside by half of it.
    const padded = first.before.find(
      (edge) =>
        !first.isEnd &&
        !edge.isEnd &&
        edge.pair &&
        !edge.twin.body.isExplained &&
        Math.abs(growthAt(edge) - 2 * by) <= 1,
    );
    const isSized =
      first.isEnd ||
      (first.pair !== null && !setsOwnSize(first.pair) && Math.abs(growthAt(first)) > Math.abs(by) - 0.3);
    if (padded) this.#reportSize(padded.twin, growthAt(padded));
    else if (isSized && !isNear(growthAt(first), 0)) this.#reportSize(first, first.isEnd ? by : growthAt(first));
    else if (!isNear(by, 0)) {
      const isHead = (edge: Edge): boolean =>
        !edge.isEnd &&
        edge.pair?.now.style === first.pair?.now.style &&
        edge.before.every((other) => other.body !== body) &&
        isNear(this.#deviationOf(edge), by);
      const says = isNear(first.by, 0)
        ? 'stayed behind while the rest moved'
        : moveText({ ...STILL, [this.#axis]: by });
      const areAlike = body.edges.every(({ pair }) => pair?.now.style === first.pair?.now.style);
      for (const edge of new Set([first, ...body.edges.filter((each) => (areAlike ? !each.isEnd : isHead(each)))]))
        this.#add(edge, true, by, says);
      this.#pushes.movers.add(body);
    }
    this.#pushes.explain(body);
  }

  /** The largest box that has another width for no known reason is the cause of all that moves sideways. */
  #reportColumn(open: Body[]): boolean {
    const isColumn = (edge: Edge): boolean =>
      edge.pair?.now.kind === 'box' &&
      edge.pair.was.box.height >= COLUMN.height &&
      Math.abs(growthAt(edge)) >= COLUMN.growth &&
      this.#isSeen(edge);
    const sizeOf = ({ pair }: Edge): number => (pair ? areaOf(pair.was.box) : 0);
    const all = open.flatMap(({ edges }) => edges.filter(isColumn));
    const largest = all.reduce((a: Edge | undefined, b) => (a && sizeOf(a) >= sizeOf(b) ? a : b), undefined);
    // Where a sidebar has taken room from the rest, the first of the two is named.
    const own = all.filter(({ body }) => body === largest?.body);
    const [first] = own.filter(({ isEnd }) => isEnd === own[0]?.isEnd).sort((a, b) => sizeOf(b) - sizeOf(a));
    if (!first) return false;
    for (const edge of own.filter(({ pair, at }) => at === first.at && pair?.now.style === first.pair?.now.style))
      this.#reportSize(edge, growthAt(edge));
    this.isReflowing = true;
    return true;
  }

  #isReflowed({ edges }: Body): boolean {
    const isAffected = (pair: Pair): boolean =>
      this.#axis === 'x' || !isNear(shiftOf(pair).x, 0) || !isNear(growthOf(pair).x, 0);
    return this.isReflowing && edges.some(({ pair }) => pair && isAffected(pair));
  }

  /** Those of them that still need a reason. */
  #settle(bodies: Body[]): Body[] {
    const open = bodies.filter(({ isExplained }) => !isExplained);
    for (const body of open) if (this.#pushes.hasReason(body) || this.#isReflowed(body)) this.#pushes.explain(body);
    return open.some(({ isExplained }) => isExplained) ? this.#settle(open) : open;
  }

  run(pairs: Pair[]): this {
    let open = this.#settle(bodiesOf(this.#compared, pairs, this.#axis));
    while (this.#axis === 'x' && this.#reportColumn(open)) open = this.#settle(open);
    const keys = new Set<string>();
    for (const [at, body] of open.entries()) {
      if (body.isExplained) continue;
      if (keys.size >= MOST_CAUSES) Object.assign(this.findings.at(-1) ?? {}, { isDoubt: true });
      if (keys.size >= MOST_CAUSES) break;
      this.#report(body);
      keys.add(`${this.findings.at(-1)?.key}`);
      this.#settle(open.slice(at + 1, at + LOOKED_AHEAD));
    }
    return this;
  }
}

/** Each of two things in a line may have had its reason to move, and they are no line any more. */
function outOfLine(pairs: Pair[]): Finding[] {
  const middleOf = ({ box }: Item): number => box.y + box.height / 2;
  const things = pairs.filter(
    (pair) => pair.now.kind !== 'box' && !isIcon(pair.now) && !isResized(pair) && !isWrapped(pair.now),
  );
  return things.flatMap(({ now, was }, at) => {
    const last = things[at - 1];
    const gap = last ? was.box.x - right(last.was.box) : -1;
    const wasInLine = last && gap > -1 && gap < 48 && Math.abs(middleOf(was) - middleOf(last.was)) <= 2;
    return wasInLine &&
      Math.abs(middleOf(now) - middleOf(last.now)) > 2 + NUDGE_PX &&
      now.box.x >= right(last.now.box) - 1
      ? {
          kind: 'move',
          key: ['level', now.text],
          says: `${nameOf(now)} is no longer level with ${nameOf(last.now)}`,
          now: now.box,
          was: was.box,
        }
      : [];
  });
}

export function moves(compared: Compared, blocks: Block[]): Finding[] {
  // What a pane shows of its content is told in the pane's own view.
  const pairs = compared.pairs.filter(({ now }) => isOwn(now));
  const [now, was] = [compared.now.bitmap.area, compared.was.bitmap.area];
  const isStill = (pair: Pair): boolean => isSameShift(shiftOf(pair), STILL) && !isResized(pair);
  if (pairs.length === 0 || (pairs.every(isStill) && now.width === was.width && now.height === was.height)) return [];
  // The box of a wrapped text has no sides to speak of.
  const sided = pairs.filter((pair) => !isResized(pair) || !(isWrapped(pair.now) || isWrapped(pair.was)));
  const isNarrowed = compared.now.kind === 'pane' && Math.abs(now.width - was.width) >= 1;
  const across = new Layout(compared, blocks, 'x', isNarrowed).run(sided);
  const down = new Layout(compared, blocks, 'y', across.isReflowing).run(pairs);
  const found = [...across.findings, ...down.findings];
  return [
    ...found,
    ...(down.findings.some(({ key }) => key[0] === 'moved') || across.isReflowing ? [] : outOfLine(pairs)),
  ];
}
