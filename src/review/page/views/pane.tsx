// One scrolling view of a picture, with its markers and pins.
import type { ComponentChildren, JSX } from 'preact';
import type { Point, Rect } from '../../../core/rect.js';
import type { Size } from '../pictures.js';
import type { NamedPin } from '../pins.js';
import { addressOf } from '../server.js';
import { Pins } from './pins.js';

/** A mark as thin as this stands where something was added or is gone, and is drawn as one line. */
const SEAM = 2;

export interface Sheet {
  path: string;
  size: Size;
  /** How far down it lies, so that the current change is level in both pictures. */
  top: number;
  marks: Rect[];
  pins: NamedPin[];
}

interface FrameProps {
  sheet: Sheet;
  when: 'now' | 'before';
  scale: number;
  current: number;
  /** How much of its width shows, in percent. */
  cut?: number;
  onPin?(point: Point): void;
}

export function Frame({
  sheet: { path, size, top, marks, pins },
  when,
  scale,
  current,
  cut,
  onPin,
}: FrameProps): JSX.Element {
  const px = (length: number): string => `${length * scale}px`;
  const onClick = ({ offsetX, offsetY, detail }: MouseEvent): unknown =>
    detail <= 1 && onPin?.({ x: Math.max(0, offsetX / scale), y: Math.max(0, offsetY / scale) });
  return (
    <div
      class={`frame ${when}`}
      style={{
        top: px(top),
        width: px(size.width),
        height: px(size.height),
        clipPath: cut === undefined ? undefined : `inset(0 ${100 - cut}% 0 0)`,
      }}
    >
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the notes box has a button that adds a pin */}
      <img src={addressOf(path)} alt={`The screen ${when}`} draggable={false} onClick={onClick} />
      {marks.map(({ x, y, width, height }, at) => (
        <div
          key={at}
          class={['region', Math.min(width, height) <= SEAM && 'seam', at === current && 'current']
            .filter(Boolean)
            .join(' ')}
          style={{ left: px(x), top: px(y), width: px(width), height: px(height) }}
        />
      ))}
      <Pins path={path} pins={pins} scale={scale} />
    </div>
  );
}

interface PaneProps {
  caption: string;
  isNow: boolean;
  /** The same for both panes, so that they pan together. */
  extent: Size;
  children: ComponentChildren;
}

function panOthers({ currentTarget }: Event): void {
  const pane = currentTarget as HTMLElement;
  for (const other of document.querySelectorAll('#stage .pane'))
    if (
      Math.abs(other.scrollTop - pane.scrollTop) + Math.abs(other.scrollLeft - pane.scrollLeft) > 1 &&
      pane.dataset.led !== `${pane.scrollLeft},${pane.scrollTop}`
    ) {
      other.scrollTo(pane.scrollLeft, pane.scrollTop);
      (other as HTMLElement).dataset.led = `${other.scrollLeft},${other.scrollTop}`;
    }
  pane.dataset.led = '';
}

export function Pane({ caption, isNow, extent, children }: PaneProps): JSX.Element {
  return (
    <figure>
      <figcaption title={caption}>{caption}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div class={isNow ? 'pane now' : 'pane'} tabIndex={0} onScroll={panOthers}>
        <div class="sheet" style={{ width: `${extent.width}px`, height: `${extent.height}px` }}>
          {children}
        </div>
      </div>
    </figure>
  );
}
