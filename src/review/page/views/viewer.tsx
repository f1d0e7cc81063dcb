// The picture: beside the earlier one, under a slider, or alone with its changes marked. Both have one scale.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { pinsIn } from '../../../core/pins.js';
import type { Point, Rect } from '../../../core/rect.js';
import type { ReviewItem } from '../../wire.js';
import { type Size, sizeOf } from '../pictures.js';
import { numbered, raisedPins } from '../pins.js';
import { get, pathOf } from '../server.js';
import type { Mode } from '../state.js';
import { type PageProps, Segments } from './controls.js';
import { Frame, Pane, type Sheet } from './pane.js';

const MODES: [Mode, string][] = [
  ['side', 'Side by side'],
  ['slider', 'Slider'],
  ['changes', 'Changes'],
];
const SIZES: ['fit' | 'full', string][] = [
  ['fit', 'Fit'],
  ['full', 'Full size'],
];
/** Below this scale, ordinary text cannot be read. */
const READABLE = 0.8;
const PADDING = 12;

type ItemProps = PageProps & { item: ReviewItem };

/** A rectangle that is larger than the pane shows its start, or its middle if it spans the picture. */
function reveal(pane: Element, rect: Rect, scale: number): void {
  const start = (at: number, length: number, room: number): number =>
    PADDING + at * scale - Math.max(24, (room - length * scale) / 2);
  for (const each of pane.closest('#stage')?.querySelectorAll('.pane') ?? [])
    each.scrollTo(start(rect.x, rect.width, pane.clientWidth), start(rect.y, rect.height, pane.clientHeight));
}

function sheetsOf({ page, item }: ItemProps, size: Size): { now: Sheet; before: Sheet | null } {
  const { stops, store, judging } = page;
  const stop = stops[store.state.stop.at];
  const [earlier, below] = [sizeOf(item.earlierPicture), (stop?.now.y ?? 0) - (stop?.was.y ?? 0)];
  const raised = raisedPins(item);
  const before =
    item.earlierPicture && earlier
      ? {
          path: item.earlierPicture,
          size: earlier,
          top: Math.max(0, below),
          marks: stops.map(({ was }) => was),
          pins: raised.filter((_pins, at) => item.earlier[at]?.picture === item.earlierPicture).flat(),
        }
      : null;
  const [saved, drafted] = [pinsIn(item.notes), judging.draft.pins ?? []];
  const pins = [
    ...numbered([...saved, ...drafted]),
    ...raised.flat().flatMap((pin) => (pin.now ? { ...pin, ...pin.now } : [])),
  ];
  return {
    now: {
      path: item.picture ?? '',
      size,
      top: before ? Math.max(0, -below) : 0,
      marks: stops.map(({ now }) => now),
      pins,
    },
    before,
  };
}

function Stepper({ page }: PageProps): JSX.Element {
  const { at } = page.store.state.stop;
  return (
    <div class="stepper">
      <button type="button" aria-label="Previous change K" onClick={(): void => page.jumpTo(at - 1)}>
        ‹ <kbd>K</kbd>
      </button>
      <span class="quiet">
        Place {at + 1} of {page.stops.length}
      </span>
      <button type="button" aria-label="Next change J" onClick={(): void => page.jumpTo(at + 1)}>
        <kbd>J</kbd> ›
      </button>
    </div>
  );
}

function Parts({ item, goTo }: { item: ReviewItem; goTo(rect: Rect): void }): JSX.Element {
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => void get<string[]>(pathOf('parts', item)).then(setNames, () => {}), [item.id]);
  const onChange = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    const part = item.parts[Number(currentTarget.value)];
    if (part) goTo({ ...part, y: part.y - 10, height: 1e6 });
    currentTarget.value = '';
    currentTarget.blur();
  };
  return (
    <select aria-label="Go to a part of the picture" value="" onChange={onChange}>
      <option value="">{item.parts.length} parts…</option>
      {item.parts.map(({ label }, at) => (
        <option key={at} value={at}>
          {names[at] ?? label}
        </option>
      ))}
    </select>
  );
}

export function Viewer({ page, item }: ItemProps): JSX.Element {
  const { store, stops, judging } = page;
  const { stop, size: chosenSize } = store.state;
  const stage = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(0);
  const [slid, setSlid] = useState(50);
  const size = sizeOf(item.picture);
  const { now, before = null } = size ? sheetsOf({ page, item }, size) : {};
  const mode = before ? store.state.mode : 'changes';
  const sheets = [now, before].filter((sheet) => !!sheet);
  const width = Math.max(1, ...sheets.map((sheet) => sheet.size.width));
  const fit = Math.min(1, room / width);
  const isFull = chosenSize ? chosenSize === 'full' : stops.length > 0 && fit < READABLE;
  const scale = isFull || room === 0 ? 1 : fit;
  const extent = {
    width: width * scale,
    height: Math.max(0, ...sheets.map((sheet) => sheet.top + sheet.size.height)) * scale,
  };
  const paneNow = (): Element | null | undefined => stage.current?.querySelector('.pane.now');

  useLayoutEffect(() => {
    const measure = (): void => setRoom(Math.max(0, (paneNow()?.clientWidth ?? 0) - 2 * PADDING));
    const observer = new ResizeObserver(measure);
    if (stage.current) observer.observe(stage.current);
    measure();
    return (): void => observer.disconnect();
  }, [mode, size]);
  const goTo = (rect: Rect | undefined): void => {
    const pane = paneNow();
    if (pane && rect) reveal(pane, { ...rect, y: rect.y + (now?.top ?? 0) }, scale);
  };
  const [firstPin] = sheets.flatMap(({ pins }) => pins);
  useLayoutEffect(
    () => goTo(stops[stop.at]?.now ?? (firstPin && { ...firstPin, width: 0, height: 0 })),
    [stop, scale, mode, size, room],
  );

  const frame = (sheet: Sheet, when: 'now' | 'before', cut?: number): JSX.Element => {
    const onPin = when === 'now' ? (point: Point): void => judging.pin(point) : undefined;
    return (
      <Frame
        sheet={mode === 'slider' ? { ...sheet, marks: [] } : sheet}
        when={when}
        scale={scale}
        current={stop.at}
        cut={cut}
        onPin={onPin}
      />
    );
  };
  return (
    <>
      <div id="tools">
        {before && <Segments options={MODES} chosen={mode} choose={(chosen): void => store.set({ mode: chosen })} />}
        {mode === 'slider' && (
          <div class="slider quiet">
            Before{' '}
            <input
              type="range"
              value={slid}
              aria-label="How much of the new picture to show"
              onInput={({ currentTarget }): void => setSlid(Number(currentTarget.value))}
            />{' '}
            Now
          </div>
        )}
        {stops.length > 1 && <Stepper page={page} />}
        {item.parts.length > 1 && <Parts item={item} goTo={goTo} />}
        <Segments
          id="sizes"
          options={SIZES}
          chosen={isFull ? 'full' : 'fit'}
          choose={(chosen): void => store.set({ size: chosen })}
        />
      </div>
      <section
        id="stage"
        ref={stage}
        class={[mode, before && 'compared', isFull && 'full'].filter(Boolean).join(' ')}
        aria-label="Picture"
      >
        {size === null && <p class="alert">The picture {item.picture} is missing from this folder.</p>}
        {before && mode === 'side' && (
          <Pane key="before" caption={item.before ? `Before: ${item.before}` : 'Before'} isNow={false} extent={extent}>
            {frame(before, 'before')}
          </Pane>
        )}
        {now && (
          <Pane
            key="now"
            caption={mode === 'slider' ? 'Before on the left, now on the right' : 'Now'}
            isNow
            extent={extent}
          >
            {frame(now, 'now')}
            {before && mode === 'slider' && frame(before, 'before', 100 - slid)}
          </Pane>
        )}
      </section>
    </>
  );
}
