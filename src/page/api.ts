// What the runtime can ask of its script in a frame. A check begins, sweeps the page once or more, and ends.

import { areaOf, type Placement, type Point, placed, type Rect } from '../core/rect.js';
import { BLANKS } from '../core/screen.js';
import { setLoadingSelectors } from './activity.js';
import { findAll, idOf, nextFrame, nodeOf, now, type Undo, undoAll, watchDom } from './dom.js';
import { hasPopupClosed, startFiltering, stopFiltering, tellOfReturn, watchEvents } from './event-filter.js';
import { crowding, fontTrouble } from './font-trouble.js';
import { coverHidden, hiddenTexts, invalidSelector, setHidden } from './hidden-elements.js';
import { watchLinks } from './links.js';
import { markup } from './markup.js';
import { addMasks, forgetMasks, isMasked } from './masks.js';
import { watchEditing } from './matches.js';
import { nativeUi, reopenSelect, watchForms } from './native-ui.js';
import { hidePicturedToasts, holdToasts, releaseToasts } from './notice-timers.js';
import { noticesNow, restartNoticeCount, watchNotices } from './notices.js';
import { cover, forgetSeen, newsBeside, uncover, unstick, watchChanges } from './overlays.js';
import { surfaceBox, watchListeners } from './panes.js';
import { pageTexts, replaceTexts } from './printed-secrets.js';
import type {
  Closed,
  Look,
  NodeText,
  Opened,
  PageSettings,
  Shown,
  Surface,
  SweepOptions,
  Uncovered,
  Wait,
} from './protocol.js';
import { contentOfEach, nameElements, nameWidget, widestElement } from './rule-selectors.js';
import {
  endScrolling,
  forgetEndlessLists,
  leave,
  measure,
  notePositions,
  pan,
  putBack,
  reveal,
  scrollTo,
  visiblePart,
  visualRect,
} from './scrolling.js';
import { editableTexts, secretValues, showDots, watchSecretFields } from './secret-fields.js';
import { animations } from './stabilisers/animations.js';
import { caption } from './stabilisers/caption.js';
import { caret } from './stabilisers/caret.js';
import { fonts, systemFonts } from './stabilisers/fonts.js';
import { allowHover, unpinMenus } from './stabilisers/hover.js';
import { images } from './stabilisers/images.js';
import { skippedContent } from './stabilisers/skipped-content.js';
import { setSweeping, stillPage } from './stabilisers/still-page.js';
import { sharedWorkers, streams } from './stabilisers/streams.js';
import { svgAnimations } from './stabilisers/svg-animations.js';
import { editTimersDueIn, timers, timersDueIn } from './stabilisers/timers.js';
import { validationBubble } from './stabilisers/validation-bubble.js';
import { languages, placeholders, steadyText, watchVolatileText } from './stabilisers/volatile-text.js';
import { stepApi } from './step-api.js';
import { contentPlace, forgetSurvey, innerRect, rectOf, windowRect } from './tree.js';
import { watchInput } from './user-input.js';
import { look } from './window-outline.js';

const STABILISERS = [
  stillPage,
  timers,
  streams,
  fonts,
  images,
  animations,
  svgAnimations,
  validationBubble,
  caret,
  caption,
  skippedContent,
];

interface Sweep {
  options: SweepOptions;
  undo: Undo;
  passedOver: Set<string>;
  hasVolatileText: boolean;
  /** When it last scrolled. */
  movedAt: number;
}

const afterCheck: Undo = [];
let sweep: Sweep | null = null;

function current(): Sweep {
  if (!sweep) throw new Error('The page has navigated.');
  return sweep;
}

function hold(): void {
  for (const stabiliser of STABILISERS) stabiliser.hold?.(current().undo);
}

function frameHost(id: number): Surface {
  return { kind: 'element', id, name: '' };
}

export const api = {
  ...stepApi,
  nameElements,
  nameWidget,
  contentOfEach,
  widestElement,
  nativeUi,
  languages,
  noticesNow,
  cover,
  unstick,
  newsBeside,
  nextFrame,
  markup,
  crowding,
  fontTrouble,
  pan,
  timersDueIn,
  editTimersDueIn,

  timeZone: (): string => Intl.DateTimeFormat().resolvedOptions().timeZone,

  secretValues,

  hiddenTexts(hide: string[]): string[] {
    setHidden(hide);
    return hiddenTexts();
  },

  /** Covers the hidden elements, and gives the texts in which there may be secrets. */
  beginConcealing(hide: string[]): { invalid?: string; editable: NodeText[]; texts: NodeText[] } {
    setHidden(hide);
    // This also finds the shadow roots that came with the page's markup.
    const texts = pageTexts();
    coverHidden(afterCheck);
    forgetSurvey();
    return { invalid: invalidSelector(), editable: editableTexts(), texts };
  },

  coverSecrets(dotted: number[], texts: NodeText[]): void {
    showDots(dotted, afterCheck);
    replaceTexts(texts, afterCheck);
    forgetSurvey();
  },

  mask(elements: Element[], rule: string): void {
    if (addMasks(elements, rule)) forgetSurvey();
  },

  /** What the page is waiting for, and the frames that it shows. During a sweep, only what the scrolling set off. */
  probe(isCheck: boolean): { waits: Wait[]; frames: number[]; sharedWorkers: string[] } {
    const undo = isCheck ? afterCheck : [];
    if (isCheck) holdToasts();
    const waits = STABILISERS.flatMap((stabiliser) => stabiliser.waitsFor?.(undo, sweep?.movedAt ?? 0) ?? []);
    if (!isCheck) undoAll(undo);
    const isShown = (frame: Element): boolean =>
      areaOf(rectOf(frame)) > 4 && frame.checkVisibility?.({ visibilityProperty: true }) !== false && !isMasked(frame);
    return { waits, sharedWorkers, frames: findAll('iframe, frame, object, embed').filter(isShown).map(idOf) };
  },

  openSweep(options: SweepOptions): Opened {
    sweep = { options, undo: [], passedOver: new Set(), hasVolatileText: false, movedAt: now() };
    if (hidePicturedToasts(sweep.undo)) sweep.passedOver.add(BLANKS.toast);
    forgetSurvey();
    forgetSeen();
    setSweeping(true);
    notePositions();
    hold();
    startFiltering(sweep.passedOver);
    if (options.steady) steadyText(options, sweep.undo);
    return {
      window: windowRect(),
      visual: { ...visualRect(), scale: visualViewport?.scale ?? 1 },
      pixelRatio: devicePixelRatio,
      fonts: systemFonts(),
    };
  },

  measure: (surface: Surface): Shown => measure(surface, current().passedOver),

  scrollTo(surface: Surface, point: Point): { wanted: Rect; told: boolean } {
    cover();
    current().movedAt = now();
    return scrollTo(surface, point);
  },

  /** Like `scrollTo`, for a rectangle in the window of a frame that this page holds. */
  revealInFrame(id: number, wanted: Rect): { wanted: Rect; told: boolean } {
    cover();
    current().movedAt = now();
    const box = surfaceBox(frameHost(id));
    const here = (): Rect => placed(wanted, contentPlace(box));
    const told = reveal(box, here());
    return { wanted: visiblePart(box, here()), told };
  },

  leave(surface: Surface): boolean {
    cover();
    current().movedAt = now();
    return leave(surface);
  },

  placeOfFrame(id: number): Placement & { clip: Rect } {
    const box = surfaceBox(frameHost(id));
    return { ...contentPlace(box), clip: visiblePart(box, innerRect(box.element)) };
  },

  uncover(surface: Surface, view: Rect): Uncovered {
    hold();
    return uncover(surface, view);
  },

  look(surface: Surface, view: Rect): Look {
    const { options, hasVolatileText } = current();
    hold();
    current().hasVolatileText = hasVolatileText || (!options.steady && placeholders(options.volatileText).size > 0);
    return look(surface, view);
  },

  /** Puts the page back. `told` says that it may draw something in answer, and `mustWait` that events are on their way. */
  putBack(): { told: boolean; mustWait: boolean } {
    cover();
    undoAll(current().undo);
    current().movedAt = now();
    const hadMoved = putBack();
    return { told: hadMoved && tellOfReturn(), mustWait: allowHover() || hadMoved };
  },

  closeSweep(told: boolean): Closed {
    const { passedOver, hasVolatileText } = current();
    unpinMenus();
    endScrolling();
    forgetSurvey();
    const leftOut = told && hasPopupClosed() ? ['an open menu, which closed when the page was scrolled'] : [];
    stopFiltering();
    setSweeping(false);
    sweep = null;
    return { hasVolatileText, passedOver: [...passedOver], leftOut };
  },

  endCheck(): void {
    undoAll(afterCheck);
    releaseToasts();
    restartNoticeCount();
    reopenSelect();
    forgetMasks();
    forgetEndlessLists();
  },

  /** A PNG, as base64. */
  drawLabel(text: string, height: number, background: string): string {
    const canvas = Object.assign(document.createElement('canvas'), { width: 640, height });
    const pen = canvas.getContext('2d');
    if (pen) {
      Object.assign(pen, {
        fillStyle: background,
        font: '600 14px sans-serif',
        textBaseline: 'middle',
        direction: 'ltr',
      });
      pen.fillRect(0, 0, canvas.width, height);
      pen.fillStyle = '#fff';
      pen.fillText(text, 10, height / 2 + 1);
    }
    return canvas.toDataURL().replace(/^.*,/, '');
  },
};

export type PageApi = typeof api;

const { stringify } = JSON;

/** Text crosses to the runtime far more quickly than objects do. */
function answer(name: keyof PageApi, args: unknown[]): string | Promise<string> {
  const result: unknown = Reflect.apply(api[name], api, args);
  return name === 'nextFrame' || name === 'endInk'
    ? (result as Promise<void>).then(() => 'null')
    : stringify(result ?? null);
}

export function install({ selectors, hide, loading }: PageSettings): void {
  if ('__cabinetVerify' in globalThis) return;
  Object.defineProperty(globalThis, '__cabinetVerify', { value: { answer, idOf, nodeOf, mask: api.mask } });
  // tsx wraps named functions in __name(), also those that a step sends into the page.
  if (!('__name' in globalThis))
    Object.defineProperty(globalThis, '__name', { value: (fn: unknown) => fn, writable: true, configurable: true });
  setHidden(hide);
  setLoadingSelectors(loading);
  watchDom();
  watchEvents();
  watchInput();
  watchSecretFields();
  watchEditing();
  watchForms();
  for (const stabiliser of STABILISERS) stabiliser.watch?.();
  watchNotices(selectors);
  watchVolatileText();
  watchListeners();
  watchChanges();
  watchLinks();
}
