// Which views a project wants, and which of them a run walks.
import { inView, type Scenario, type ScenarioRef } from '../core/scenario.js';
import { parseView, unknownView, type View, type ViewParts, viewId, viewText } from '../core/view.js';
import { type TagFilter, tagFilter } from '../features/tags.js';
import { readConfig } from './config-file.js';
import type { Settings } from './settings.js';

export const VIEW_VARIABLE = 'CABINET_VERIFY_VIEW';

/** A view as a run walks it. */
export interface WalkedView extends Pick<ScenarioRef, 'view' | 'viewName'> {
  /** What was asked for by name or spelt out. It outranks `configureBrowser`, which the variables do not. */
  asked: View;
  /** With what the variables fill in. */
  parts: ViewParts;
}

export class Views {
  /** Those of the config file, in its order. */
  readonly named: readonly View[];
  /** The id of the view that the variables alone give. */
  readonly home: string | undefined;
  readonly #settings: Settings;
  readonly #filters: Map<View, TagFilter>;

  constructor(named: readonly View[], settings: Settings) {
    this.named = named;
    this.#settings = settings;
    this.#filters = new Map(named.flatMap((view) => (view.tags ? [[view, tagFilter(view.tags)]] : [])));
    this.home = viewId(this.#filledIn({}));
  }

  /** In a demo, the size is the window's and says nothing of the view. */
  #filledIn(view: View): ViewParts {
    const { viewport, engine, demo } = this.#settings;
    const size = view.device || demo.demo ? undefined : viewport;
    return { ...view, viewport: view.viewport ?? size, browser: view.browser ?? engine };
  }

  /** A scenario that no view's tags select is still walked, in the default view. */
  wantedFor(tags: string[]): View[] {
    const selected = this.named.filter((view) => this.#filters.get(view)?.(tags) ?? true);
    return selected.length > 0 ? selected : [{}];
  }

  /** Absent for the only view of a project that names none. */
  nameOf(id: string | undefined): string | undefined {
    if (this.named.length === 0 && id === this.home) return undefined;
    return this.named.find((view) => viewId(view) === id)?.name ?? viewText(id);
  }

  /** Each scenario in the views that it is wanted in, and then, as optional, in this reader's own and in `others`. */
  spread(scenarios: Scenario[], others: Iterable<string | undefined>): Scenario[] {
    const all = [this.home, ...others];
    return scenarios.flatMap((scenario) => {
      const wanted = this.named.length > 0 ? this.wantedFor(scenario.tags).map(viewId) : [];
      return [...new Set([...wanted, ...all])].map((view) => ({
        ...inView(scenario, { view, viewName: this.nameOf(view) }),
        optional: !wanted.includes(view),
      }));
    });
  }

  /** The view that CABINET_VERIFY_VIEW picks. */
  picked(): View | undefined {
    const { view: text } = this.#settings;
    if (text === undefined) return undefined;
    const view = parseView(text, this.named);
    if (!view) throw unknownView(VIEW_VARIABLE, text, this.named);
    return view;
  }

  #walked(asked: View): WalkedView {
    const parts = this.#filledIn(asked);
    const view = viewId(parts);
    return { asked, parts, view, viewName: this.nameOf(view) };
  }

  /** The views in which this run walks a scenario with these tags. One that is spelt out takes every scenario. */
  walkedFor(tags: string[]): WalkedView[] {
    const [picked, wanted] = [this.picked(), this.wantedFor(tags)];
    if (picked)
      return !picked.name || wanted.some((view) => viewId(view) === viewId(picked)) ? [this.#walked(picked)] : [];
    return this.plainFor(tags).slice(0, this.#settings.demo.demo ? 1 : undefined);
  }

  /** The same for a run that picks no view. */
  plainFor(tags: string[]): WalkedView[] {
    const all = this.wantedFor(tags).map((view) => this.#walked(view));
    return all.filter(({ view }, at) => all.findIndex((other) => other.view === view) === at);
  }

  /** Every view that this run may walk. */
  walked(): WalkedView[] {
    const picked = this.picked();
    return (picked ? [picked] : this.named.length > 0 ? this.named : [{}]).map((view) => this.#walked(view));
  }

  /** One for each named view that the variables turn into another. */
  warnings(): string[] {
    return this.walked()
      .filter(({ asked, view }) => asked.name && view !== viewId(asked))
      .map(
        ({ asked, view }) =>
          `CABINET_VERIFY_WINDOW_SIZE or CABINET_VERIFY_BROWSER turns the view "${asked.name}" into "${viewText(view)}", so this run does not count for it. To keep that, write it into the view.`,
      );
  }

  /** The value of CABINET_VERIFY_VIEW that walks a scenario with these tags in just this view. */
  toPick(id: string | undefined, tags: string[]): string {
    const named = this.wantedFor(tags).find((view) => viewId(view) === id && this.#walked(view).view === id);
    if (named?.name) return named.name;
    const parts = parseView(viewText(id), []) ?? {};
    const filled = this.#filledIn(parts);
    // A name has no comma, so a second part keeps the text from being read as one.
    const second =
      parseView(viewText(id), this.named)?.name && (parts.device || parts.viewport ? 'browser' : 'viewport');
    const isSpelt = (part: 'viewport' | 'browser'): boolean =>
      part === second || viewId({ ...parts, [part]: filled[part] }) !== id;
    const spelt = [viewText(id), isSpelt('viewport') && viewText(undefined), isSpelt('browser') && 'chromium'];
    return spelt.filter(Boolean).join(', ');
  }
}

export function readViews(root: string, settings: Settings): Views {
  return new Views(readConfig(root).views, settings);
}
