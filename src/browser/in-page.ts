// Functions that run inside the page. Each is sent there as text, so none may use anything from this module.

interface Watch {
  now(): number;
  changedAt: number;
  /** When each short timer is due, by its id. */
  timers: Map<unknown, number>;
  /** Changes inside these do not count. */
  ignored: Node[];
  /** Set during a screenshot: how to put the page back. */
  undo: (() => void)[] | null;
}

declare global {
  var __cabinetVerify: Watch | undefined;
}

export interface Probe {
  quietFor: number;
  /** Until the last short timer or animation that is under way now has ended. */
  busyFor: number;
  loading: boolean;
}

export interface Layout {
  scrollX: number;
  scrollY: number;
  width: number;
  height: number;
  rendering: string;
}

export function installWatch(): void {
  if (globalThis.__cabinetVerify) return;
  const now = performance.now.bind(performance);
  const watch: Watch = { now, changedAt: now(), timers: new Map(), ignored: [], undo: null };
  Object.defineProperty(globalThis, '__cabinetVerify', { value: watch });
  // tsx wraps named functions in __name(), also those that a step sends into the page.
  if (!('__name' in globalThis))
    Object.defineProperty(globalThis, '__name', { value: (fn: unknown) => fn, writable: true, configurable: true });

  const counts = ({ target, addedNodes, removedNodes }: MutationRecord): boolean =>
    (addedNodes[0] ?? removedNodes[0] ?? target).nodeName !== 'CABINET-VERIFY-CAPTION' &&
    !watch.ignored.some((node) => node.contains(target));
  new MutationObserver((records) => {
    if (!watch.undo && records.some(counts)) watch.changedAt = now();
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  const onScroll = (): void => {
    if (!watch.undo) watch.changedAt = now();
  };
  addEventListener('scroll', onScroll, { capture: true, passive: true });
  // A full-page screenshot resizes the view for a moment, and menus close when they hear of that.
  addEventListener('resize', (event) => watch.undo && event.stopImmediatePropagation(), true);

  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(target, self, args): unknown {
      const id = Reflect.apply(target, self, args);
      if (watch.timers.size > 500) for (const [old, due] of watch.timers) if (due < now()) watch.timers.delete(old);
      if (typeof args[1] === 'number' && args[1] > 0 && args[1] <= 1000) watch.timers.set(id, now() + args[1]);
      return id;
    },
  });
  globalThis.clearTimeout = new Proxy(clearTimeout, {
    apply(target, self, args): unknown {
      watch.timers.delete(args[0]);
      return Reflect.apply(target, self, args);
    },
  });
}

/** Null if the page is not watched yet. Starts lazy images, as a full-page picture shows those below the fold too. */
export function probe(): Probe | null {
  const watch = globalThis.__cabinetVerify;
  if (!watch) return null;
  const pending = [...document.images].filter((image) => !image.complete && image.getClientRects().length > 0);
  for (const image of pending) if (image.loading === 'lazy') image.loading = 'eager';
  const now = watch.now();
  let busyFor = 0;
  for (const due of watch.timers.values()) busyFor = Math.max(busyFor, due - now);
  for (const { effect, currentTime, playState } of document.getAnimations()) {
    const left = Number(effect?.getComputedTiming().endTime) - Number(currentTime);
    if (playState === 'running' && left <= 1000) busyFor = Math.max(busyFor, left);
  }
  const loading = pending.length > 0 || document.fonts.status === 'loading' || document.readyState === 'loading';
  return { quietFor: now - watch.changedAt, busyFor, loading };
}

export function ignoreChangesIn(node: Node): void {
  const ignored = globalThis.__cabinetVerify?.ignored;
  if (ignored && !ignored.includes(node)) ignored.push(node);
}

/** Holds what Playwright's own freezing would miss or end for good, and hides our caption. `thaw` undoes it. */
export function freeze(): Layout {
  const undo: (() => void)[] = globalThis.__cabinetVerify?.undo ?? [];
  if (globalThis.__cabinetVerify) globalThis.__cabinetVerify.undo = undo;
  for (const animation of document.getAnimations()) {
    const { currentTime, playbackRate, playState } = animation;
    const end = Number(animation.effect?.getComputedTiming().endTime);
    if (playState !== 'running' || playbackRate <= 0 || !Number.isFinite(end)) continue;
    // Just short of the end looks like the end, but does not tell the page that it has ended.
    Object.assign(animation, { playbackRate: 0, currentTime: end - 0.01 });
    undo.push(() => Object.assign(animation, { currentTime, playbackRate }));
  }
  for (const svg of document.querySelectorAll('svg')) {
    if (svg.animationsPaused() || !svg.querySelector('animate, animateTransform, animateMotion')) continue;
    const time = svg.getCurrentTime();
    svg.pauseAnimations();
    svg.setCurrentTime(3600);
    undo.push(
      () => svg.setCurrentTime(time),
      () => svg.unpauseAnimations(),
    );
  }
  for (const caption of document.querySelectorAll('cabinet-verify-caption')) {
    caption.remove();
    undo.push(() => document.documentElement.append(caption));
  }

  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  const fonts = ['serif', 'sans-serif', 'monospace', 'system-ui'].map((family) => {
    if (pen) pen.font = `100px ${family}`;
    return Math.round(pen?.measureText('Hamburgefonstiv 0123').width ?? 0);
  });
  const boxes = [document.documentElement, document.body].filter(Boolean);
  return {
    scrollX,
    scrollY,
    width: Math.max(...boxes.map((box) => Math.max(box.scrollWidth, box.clientWidth))),
    height: Math.max(...boxes.map((box) => Math.max(box.scrollHeight, box.clientHeight))),
    rendering: `${innerWidth}x${innerHeight}@${devicePixelRatio}|${fonts.join(',')}`,
  };
}

export function thaw(): void {
  const watch = globalThis.__cabinetVerify;
  for (const step of watch?.undo ?? []) step();
  if (watch) watch.undo = null;
}

/** A selector for the smallest element that covers an area of the page. */
export function selectorAround(area: { x: number; y: number; width: number; height: number }): string | null {
  let best: { element: Element; size: number } | null = null;
  for (const element of document.body?.querySelectorAll('*') ?? []) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [area.x - scrollX - left, area.y - scrollY - top];
    // Changed text may have been somewhat wider before.
    const covers =
      x >= -24 &&
      y >= -2 &&
      x + area.width <= width + 24 &&
      y + area.height <= height + 2 &&
      x < width &&
      x + area.width > 0;
    if (covers && (!best || width * height <= best.size)) best = { element, size: width * height };
  }
  const parts: string[] = [];
  for (let element: Element | null = best?.element ?? null; element; element = element.parentElement) {
    const testId = element.getAttribute('data-testid');
    const named = element.id ? `#${CSS.escape(element.id)}` : testId && `[data-testid="${CSS.escape(testId)}"]`;
    const plain =
      element.localName +
      [...element.classList]
        .slice(0, 2)
        .map((name) => `.${CSS.escape(name)}`)
        .join('');
    const siblings = [...(element.parentElement?.children ?? [])];
    const alike = siblings.filter((sibling) => sibling.matches(plain)).length > 1;
    parts.unshift(named || (alike ? `${plain}:nth-child(${siblings.indexOf(element) + 1})` : plain));
    if (document.querySelectorAll(parts.join(' > ')).length === 1) break;
  }
  return parts.join(' > ') || null;
}

/** The caption lies in a closed shadow root, where no locator finds it, and lets clicks through. */
export function showCaption(text: string): void {
  document.querySelector('cabinet-verify-caption')?.remove();
  const host = document.createElement('cabinet-verify-caption');
  const box = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div'));
  host.ariaHidden = 'true';
  host.style.cssText =
    'all:initial;position:fixed;inset:auto 0 28px;z-index:2147483647;display:flex;justify-content:center;pointer-events:none';
  box.style.cssText =
    'max-width:80%;padding:12px 22px;border-radius:12px;background:#111827eb;color:#fff;font:600 20px/1.35 system-ui,sans-serif;box-shadow:0 6px 24px #0005';
  box.textContent = text;
  document.documentElement.append(host);
}
