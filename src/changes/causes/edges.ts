// The edges of a view's things along one axis, joined into bodies: neighbours, or things in line, that have moved as one.
import { bottom, type Point, type Rect, right } from '../../core/rect.js';
import { groupBy } from '../../core/text.js';
import { type Compared, isNear, type Pair } from '../pair-items.js';

export type Axis = keyof Point;

export interface Edge {
  /** Null for the view itself. */
  pair: Pair | null;
  isEnd: boolean;
  /** The other edge of the same thing. */
  twin: Edge;
  /** Where it was, and how far it has moved. */
  at: number;
  by: number;
  /** The edges that face it. */
  before: Edge[];
  after: Edge[];
  body: Body;
}

export interface Body {
  /** From the start of the view on. */
  edges: Edge[];
  by: number;
  before: Set<Body>;
  after: Set<Body>;
  /** Those of the things just before its own in the document. */
  follows: Set<Body>;
  isExplained: boolean;
}

const CELL_PX = 4;
/** So many things before it in the document may be what a thing follows. */
const LOOKED_BACK = 3;

/** `from` and `to` lie across the axis. */
export function spanOf(box: Rect, axis: Axis): { start: number; end: number; from: number; to: number } {
  return axis === 'x'
    ? { start: box.x, end: right(box), from: box.y, to: bottom(box) }
    : { start: box.y, end: bottom(box), from: box.x, to: right(box) };
}

function edgesOf(pair: Pair | null, now: Rect, was: Rect, axis: Axis): [Edge, Edge] {
  const [ours, theirs] = [spanOf(now, axis), spanOf(was, axis)];
  const [start, end] = (['start', 'end'] as const).map(
    (side) =>
      ({
        pair,
        isEnd: side === 'end',
        at: theirs[side],
        by: ours[side] - theirs[side],
        before: [],
        after: [],
      }) as unknown as Edge,
  ) as [Edge, Edge];
  return [Object.assign(start, { twin: end }), Object.assign(end, { twin: start })];
}

/** Where edges coincide, what ends comes before what starts, and what is inside ends first and starts last. */
function inOrder(a: Edge, b: Edge): number {
  const order = (a.pair?.was.at ?? -1) - (b.pair?.was.at ?? -1);
  return Math.round(a.at) - Math.round(b.at) || Number(b.isEnd) - Number(a.isEnd) || (a.isEnd ? -order : order);
}

/** Notes for each edge those that it sees when it looks back along the axis. */
function face(edges: Edge[], [first]: [Edge, Edge], across: number, axis: Axis): void {
  const skyline = Array<Edge>(Math.ceil(across / CELL_PX) + 1).fill(first);
  for (const edge of edges) {
    const { from, to } = edge.pair ? spanOf(edge.pair.was.box, axis) : { from: 0, to: across };
    const start = Math.max(0, Math.floor((from + 1) / CELL_PX));
    const end = Math.max(start + 1, Math.floor(to / CELL_PX));
    edge.before = [...new Set(skyline.slice(start, end))];
    for (const other of edge.before) other.after.push(edge);
    skyline.fill(edge, start, end);
  }
}

/** In the order of their first edges. */
export function bodiesOf({ now, was }: Compared, pairs: Pair[], axis: Axis): Body[] {
  const view = edgesOf(null, now.bitmap.area, was.bitmap.area, axis);
  const things = pairs.map((pair) => edgesOf(pair, pair.now.box, pair.was.box, axis));
  const edges = things.flat().sort(inOrder);
  // What is fixed to the window does not stand among the rest.
  for (const [isFixed, layer] of groupBy(edges, ({ pair }) => pair?.was.layer === 'fixed'))
    face(isFixed ? layer : [...layer, view[1]], view, spanOf(was.bitmap.area, axis).to, axis);

  const leaders = new Map<Edge, Edge>();
  const leaderOf = (edge: Edge): Edge => {
    let leader = edge;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) leader = next;
    if (leader !== edge) leaders.set(edge, leader);
    return leader;
  };
  const join = (a: Edge, b: Edge | undefined): void => {
    // A view ends on a whole pixel.
    const isSame = b && (a.pair && b.pair ? isNear(a.by, b.by) : Math.abs(a.by - b.by) < 1);
    if (isSame && leaderOf(a) !== leaderOf(b)) leaders.set(leaderOf(a), leaderOf(b));
  };
  const all = [view[0], ...edges, view[1]];
  for (const edge of all) for (const other of [edge.twin, ...edge.before]) join(edge, other);
  for (const [at, [start]] of things.entries())
    for (const other of things.slice(Math.max(0, at - LOOKED_BACK), at).flat())
      if (axis === 'y' || other.at === start.at) join(start, other);
  const inLine = [
    groupBy(edges, ({ at, by }) => `${at} ${by}`),
    groupBy(edges, ({ at, by, twin }) => `${Math.round(at + twin.at)} ${Math.round(2 * by)} ${isNear(by, twin.by)}`),
  ];
  for (const line of inLine.flatMap((lines) => [...lines.values()])) for (const edge of line) join(edge, line[0]);

  const bodies = [...groupBy(all, leaderOf).values()].map((own) => {
    const by = own.find(({ pair }) => pair)?.by ?? own[0]?.by ?? 0;
    const body: Body = {
      edges: own,
      by: isNear(by, 0) ? 0 : by,
      before: new Set(),
      after: new Set(),
      follows: new Set(),
      isExplained: own[0] === view[0],
    };
    for (const edge of own) edge.body = body;
    return body;
  });
  for (const edge of all)
    for (const { body } of edge.before.filter((other) => other.body !== edge.body)) {
      edge.body.before.add(body);
      body.after.add(edge.body);
    }
  for (const [at, [start]] of things.entries()) start.body.follows.add((things[at - 1]?.[1] ?? start).body);
  return bodies;
}
