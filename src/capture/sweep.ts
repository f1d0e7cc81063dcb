// One pass over a page, as a user would scroll it: window by window, and each pane in the window where it is met.

import { LIMITS } from '../core/limits.js';
import {
  areaOf,
  between,
  bottom,
  contains,
  enclosing,
  intersection,
  moved,
  type Point,
  placed,
  type Rect,
  right,
  rounded,
  unplaced,
} from '../core/rect.js';
import { PANE_LABEL } from '../core/screen.js';
import { inside, outwards, type Place, placeOf, UNMOVED } from '../driver/frame-position.js';
import { type Framed, StuckPage } from '../driver/frames.js';
import { WindowShots } from '../driver/window-shots.js';
import type { Surface, SweepOptions, Uncovered } from '../page/protocol.js';
import { type Contents, type Draft, type Layout, Sheet } from './sheet.js';

const PAGE: Surface = { kind: 'page', id: -1, name: 'the page' };
const NEWS = 'What appears on scrolling';
const OVER_THE_LIMIT = {
  size: `whatever lies past the limit of ${LIMITS.picturePixels / 1e6} megapixels, or of ${LIMITS.pictureWidth} pixels across`,
  parts: `whatever lies past the limit of ${LIMITS.pictureParts} scrolling panes`,
  time: `whatever was not reached within the limit of ${LIMITS.sweepMs / 1000} s`,
};

export interface Target {
  framed: Framed;
  surface: Surface;
}

export interface SweepPlan {
  /** An element to picture instead of the page. */
  only?: Target;
  scroll: boolean;
  optionsFor(framed: Framed): SweepOptions;
  /** Waits for what scrolling has set off since then. */
  settle(since: number): Promise<{ restless: string[]; hasChanged: boolean }>;
}

export interface Swept extends Layout {
  environment: string;
  leftOut: string[];
  passedOver: string[];
  restless: string[];
  /** In words, what stayed in place while the rest scrolled. */
  staying: string[];
  hasVolatileText: boolean;
  /** The page drew something in answer to the scrolling. */
  hasReacted: boolean;
}

/** How a surface lies, in the page's window. */
interface View {
  place: Place;
  view: Rect;
  port: Rect;
  origin: Point;
}

type Seen = Pick<Contents, 'masks' | 'items'> & { panes: Target[] };

/** The strip of `area` around a point that scrolling could not bring into `got`. */
function gapAt({ x, y }: Point, got: Rect, area: Rect): { gap: Rect; across: 'width' | 'height' } {
  if (y < got.y || y >= bottom(got))
    return { gap: between(area.x, y, right(area), y < got.y ? got.y : bottom(area)), across: 'height' };
  return { gap: between(x, y, x < got.x ? got.x : right(area), bottom(got)), across: 'width' };
}

class Sweep {
  readonly #top: Framed;
  readonly #plan: SweepPlan;
  readonly #shots: WindowShots;
  readonly #window: Rect;
  readonly #deadline = performance.now() + LIMITS.sweepMs;
  readonly #sheet = new Sheet();
  /** The frames that have a sweep open, and in each the panes that were met. */
  readonly #met = new Map<Framed, Set<number>>();
  readonly #notes = { leftOut: new Set<string>(), passedOver: new Set<string>(), restless: new Set<string>() };
  readonly #staying = new Set<string>();
  #hasReacted = false;
  #hasVolatileText = false;

  constructor(top: Framed, plan: SweepPlan, shots: WindowShots, window: Rect) {
    this.#top = top;
    this.#plan = plan;
    this.#shots = shots;
    this.#window = window;
    this.#met.set(top, new Set());
  }

  async #open(framed: Framed): Promise<void> {
    if (this.#met.has(framed)) return;
    this.#met.set(framed, new Set());
    await framed.ask('openSweep', this.#plan.optionsFor(framed));
    await framed.drawn();
  }

  /** A pane or a frame may vanish under the sweep. The picture then counts as never settled. */
  async #tolerating(what: string, work: () => Promise<unknown>): Promise<void> {
    await work().catch((error: unknown) => {
      if (error instanceof StuckPage) throw error;
      this.#notes.restless.add(`${what} was replaced, or did not answer, while it was pictured`);
    });
  }

  async #measure({ framed, surface }: Target, draft: Draft): Promise<View> {
    const [place, shown] = await Promise.all([placeOf(framed, this.#window), framed.ask('measure', surface)]);
    const { x, y } = rounded(placed({ ...shown.origin, width: 0, height: 0 }, place));
    if (!this.#sheet.allot(draft, rounded(placed(shown.area, { ...UNMOVED, scale: place.scale }))))
      this.#notes.leftOut.add(OVER_THE_LIMIT.size);
    const view = rounded(intersection(placed(shown.view, place), place.clip));
    return { place, view, port: rounded(placed(shown.port, place)), origin: { x, y } };
  }

  async #look({ framed, surface }: Target, view: Rect, place: Place): Promise<Seen> {
    const look = await framed.ask('look', surface, unplaced(view, place));
    for (const what of look.leftOut) this.#notes.leftOut.add(what);
    const seen: Seen = {
      items: look.items.map((item) => ({ ...item, box: placed(item.box, place), framed, order: [item.order] })),
      masks: look.masks.map((mask) => ({ ...mask, ...enclosing(placed(mask, place)) })),
      panes: look.panes.map((pane) => ({ framed, surface: pane })),
    };
    for (const frame of look.frames) {
      await this.#tolerating('a frame', async () => {
        const child = await framed.child(frame.id);
        if (!child) return;
        await this.#open(child);
        const inner = inside(place, frame);
        const { items, masks, panes } = await this.#look({ framed: child, surface: PAGE }, inner.clip, inner);
        const order = look.items.find(({ id }) => id === frame.id)?.order ?? Number.MAX_SAFE_INTEGER;
        const open = frame.open.map((rect) => rounded(placed(rect, place)));
        seen.items.push(...items.map((item) => ({ ...item, order: [order, ...item.order] })));
        seen.masks.push(...masks.flatMap((mask) => open.map((rect) => ({ ...mask, ...intersection(mask, rect) }))));
        seen.panes.push(
          ...panes.filter((pane) => frame.scrolls || pane.framed !== child || pane.surface.kind !== 'page'),
        );
      });
    }
    return seen;
  }

  /** Adds one window to the draft, and gives the panes in it. */
  async #take(target: Target, draft: Draft, { view, place, origin }: Omit<View, 'port'>): Promise<Target[]> {
    const looking = this.#look(target, view, place);
    // A look holds each frame still as it meets it, and a phone's view may have to be moved for the picture.
    if (this.#top.frame.childFrames().length > 0 || this.#shots.isWider) await looking;
    const [seen, shots] = await Promise.all([looking, this.#shots.take(view)]);
    // A masked element may have moved or grown meanwhile.
    if (seen.masks.length > 0) seen.masks.push(...(await this.#look(target, view, place)).masks);
    draft.add(view, origin, shots, seen);
    return seen.panes;
  }

  #begin(label: string): Draft | null {
    const draft = this.#sheet.begin(label);
    if (!draft) this.#notes.leftOut.add(OVER_THE_LIMIT.parts);
    return draft;
  }

  /** A part that shows some of the window as it stands. */
  async #takeWindow(label: string, rect: Rect): Promise<Target[]> {
    const [draft, view] = [this.#begin(label), rounded(rect)];
    if (!draft || areaOf(view) === 0) return [];
    if (!this.#sheet.allot(draft, { ...view, x: 0, y: 0 })) this.#notes.leftOut.add(OVER_THE_LIMIT.size);
    const place = await placeOf(this.#top, this.#window);
    return this.#take({ framed: this.#top, surface: PAGE }, draft, { view, place, origin: view });
  }

  async #cover(framed: Framed): Promise<void> {
    await Promise.all(outwards(framed).map((each) => each.ask('cover')));
  }

  /** Also takes away what lies over the frames around it. */
  async #uncover({ framed, surface }: Target, view: Rect): Promise<Omit<Uncovered, 'staying'>> {
    const place = await placeOf(framed, this.#window);
    const own = await framed.ask('uncover', surface, unplaced(view, place));
    const { host } = framed;
    for (const text of own.staying) this.#staying.add(text);
    const outer =
      host && (await this.#uncover({ framed: host.parent, surface: { kind: 'element', id: host.id, name: '' } }, view));
    const either = (name: 'news' | 'hidden'): Rect | null =>
      outer?.[name] ? view : own[name] && placed(own[name], place);
    if (host) await framed.drawn();
    return { news: either('news'), hidden: either('hidden') };
  }

  async #settle(frames: Framed[], since: number): Promise<void> {
    await Promise.all(frames.map((framed) => framed.drawn()));
    const { restless, hasChanged } = await this.#plan.settle(since);
    for (const why of restless) this.#notes.restless.add(why);
    this.#hasReacted ||= hasChanged;
  }

  async #scrollTo(target: Target, draft: Draft, { x, y }: Point, scale: number): Promise<View> {
    const since = performance.now();
    let { wanted, told } = await target.framed.ask('scrollTo', target.surface, { x: x / scale, y: y / scale });
    for (const { host } of outwards(target.framed)) {
      const outer = host && (await host.parent.ask('revealInFrame', host.id, wanted));
      [wanted, told] = [outer?.wanted ?? wanted, told || Boolean(outer?.told)];
    }
    if (told) await this.#settle(outwards(target.framed), since);
    return this.#measure(target, draft);
  }

  /** Null where the point cannot be brought into the window. */
  async #reach(target: Target, draft: Draft, point: Point, scale: number): Promise<View | null> {
    const got = ({ view, origin }: View): Rect => moved(view, -origin.x, -origin.y);
    const holds = (shown: View): boolean => contains(got(shown), { x: point.x, y: point.y, width: 1, height: 1 });
    let shown = await this.#scrollTo(target, draft, point, scale);
    if (holds(shown)) return shown;
    // Something that does not scroll cuts off the edge of the pane, or a position was rounded.
    const lead = { x: point.x - (shown.view.x - shown.port.x) - 2, y: point.y - (shown.view.y - shown.port.y) - 2 };
    shown = await this.#scrollTo(target, draft, lead, scale);
    if (holds(shown)) return shown;
    const { gap, across } = gapAt(point, got(shown), draft.area);
    const isEmpty = areaOf(shown.view) === 0;
    // A user cannot bring that cut-off edge into view either.
    if (isEmpty || gap[across] > shown.port[across] - shown.view[across] + 2)
      this.#notes.leftOut.add(`a part of ${target.surface.name} that could not be scrolled into view`);
    draft.done.push(isEmpty ? draft.area : gap);
    return null;
  }

  async #sweepPanes(panes: Target[]): Promise<void> {
    for (const pane of this.#plan.scroll ? panes : []) {
      const [{ framed, surface }, met] = [pane, this.#met.get(pane.framed)];
      if (!met || met.has(surface.id)) continue;
      met.add(surface.id);
      const draft = this.#begin(PANE_LABEL + surface.name);
      if (!draft) return;
      draft.title = surface.title;
      await this.#tolerating(surface.name, async () => {
        await this.#cover(framed);
        await this.#sweepRest(pane, draft, await this.#measure(pane, draft));
        await this.#cover(framed);
        const [news, place] = await Promise.all([framed.ask('newsBeside', surface), placeOf(framed, this.#window)]);
        if (news) await this.#takeWindow(NEWS, intersection(placed(news, place), place.clip));
        const since = performance.now();
        if (await framed.ask('leave', surface)) await this.#settle([framed], since);
      });
    }
  }

  async #sweepRest(target: Target, draft: Draft, { place }: View): Promise<void> {
    for (let next = draft.next; next; next = draft.next) {
      if (performance.now() > this.#deadline) return void this.#notes.leftOut.add(OVER_THE_LIMIT.time);
      const shown = await this.#reach(target, draft, next, place.scale);
      if (!shown) continue;
      const { news } = await this.#uncover(target, shown.view);
      if (news) {
        await this.#cover(target.framed);
        await this.#takeWindow(NEWS, news);
        await this.#uncover(target, shown.view);
      }
      await this.#sweepPanes(await this.#take(target, draft, shown));
    }
  }

  /** Pictures what sticks to the window of a scrolled page, and then puts it where the other windows will show it. */
  async #unstick(draft: Draft, { view, origin }: View): Promise<void> {
    const stuck = origin.y < view.y && draft.area.height > view.height && (await this.#top.ask('unstick'));
    if (!stuck) return;
    await this.#cover(this.#top);
    await this.#takeWindow(NEWS, stuck);
    this.#sheet.spare = this.#sheet.drafts[1];
    await this.#top.ask('unstick');
  }

  /** The window that the steps ended on comes first, with whatever lies over it. */
  async run(): Promise<void> {
    const { only, scroll } = this.#plan;
    if (!scroll) this.#notes.passedOver.add('everything outside the window, as scrolling is off');
    if (!scroll && !only) return void (await this.#takeWindow('The window', this.#window));
    const [target, draft] = [
      only ?? { framed: this.#top, surface: PAGE },
      this.#begin(only ? 'The element' : 'The page'),
    ];
    if (!draft) return;
    for (const framed of outwards(target.framed)) await this.#open(framed);
    const shown = await this.#measure(target, draft);
    if (only && !contains(shown.view, shown.port)) {
      // What stays in place around the element is no news later on.
      await this.#look({ framed: this.#top, surface: PAGE }, this.#window, await placeOf(this.#top, this.#window));
      if (areaOf(shown.view) === 0) return this.#sweepRest(target, draft, shown);
      if (!scroll) draft.area = moved(shown.view, -shown.origin.x, -shown.origin.y);
    }
    if (!only) await this.#unstick(draft, shown);
    const panes = await this.#take(target, draft, shown);
    if (!only && draft.area.width <= shown.view.width && draft.area.height <= shown.view.height)
      return this.#sweepPanes(panes);
    const { hidden } = await this.#uncover(target, shown.view);
    if (hidden && scroll)
      panes.push(...(await this.#takeWindow('What lies under the bars that stay in place', hidden)));
    await this.#sweepPanes(panes);
    if (scroll) await this.#sweepRest(target, draft, shown);
  }

  async close(): Promise<void> {
    const since = performance.now();
    const told = new Set<Framed>();
    const inEach = (work: (framed: Framed) => Promise<unknown>): Promise<unknown> =>
      Promise.all([...this.#met.keys()].map((framed) => (framed.host ? work(framed).catch(() => {}) : work(framed))));
    await this.#shots.putBack();
    await inEach(async (framed) => {
      const back = await framed.ask('putBack');
      if (back.told) told.add(framed);
      if (back.mustWait) await framed.drawn();
    });
    if (told.size > 0) await this.#plan.settle(since);
    await inEach(async (framed) => {
      const closed = await framed.ask('closeSweep', told.has(framed));
      this.#hasVolatileText ||= closed.hasVolatileText;
      for (const name of ['leftOut', 'passedOver'] as const)
        for (const what of closed[name]) this.#notes[name].add(what);
    });
  }

  get result(): Omit<Swept, 'environment'> {
    const { leftOut, passedOver, restless } = this.#notes;
    return {
      ...this.#sheet.layOut(),
      leftOut: [...leftOut],
      passedOver: [...passedOver],
      restless: [...restless],
      staying: [...this.#staying].sort(),
      hasReacted: this.#hasReacted,
      hasVolatileText: this.#hasVolatileText,
    };
  }
}

/** Leaves the page as it was, also after an error. */
export async function sweepPage(top: Framed, plan: SweepPlan): Promise<Swept> {
  const opened = await top.ask('openSweep', plan.optionsFor(top));
  const shots = new WindowShots(top, opened);
  const sweep = new Sweep(top, plan, shots, opened.window);
  await sweep.run().catch(async (error: unknown) => {
    await sweep.close().catch(() => {});
    throw error;
  });
  await sweep.close();
  return { ...sweep.result, environment: shots.environment };
}
