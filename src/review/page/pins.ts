// What the pins of a check are called, and where their labels go so as to cover nothing.
import type { Pin } from '../../core/pins.js';
import { contains, overlaps, type Point, type Rect } from '../../core/rect.js';
import type { RaisedPin, ReviewItem } from '../wire.js';

export interface NamedPin extends Pin {
  name: string;
}

/** The side of a label with its margin, on the screen. */
const LABEL = 26;
const RINGS = 12;
/** Never level, as the line to the label would strike out a text. */
const DIRECTIONS = [-1, 1, -2, 2, -3, 3].map((eighths) => (eighths * Math.PI) / 4);
/** Levels by which a colour may vary in a place that counts as empty. */
const EVEN = 16;

/** The reviewer's pins are numbered as in the notes. */
export function numbered(pins: Pin[]): NamedPin[] {
  return pins.map((pin, at) => ({ ...pin, name: String(at + 1) }));
}

/** For each earlier verdict, its pins. They go by letters, which run on from the oldest, so no two share a name. */
export function raisedPins({ earlier }: ReviewItem): (RaisedPin & NamedPin)[][] {
  const all = earlier.toReversed().flatMap(({ pins }) => pins);
  const letter = (at: number): string => String.fromCharCode(65 + (at % 26)).repeat(1 + at / 26);
  return earlier.map(({ pins }) => pins.map((pin) => ({ ...pin, name: letter(all.indexOf(pin)) })));
}

function isEmpty(
  pen: OffscreenCanvasRenderingContext2D,
  image: HTMLImageElement,
  { x, y, width, height }: Rect,
): boolean {
  pen.drawImage(image, x, y, width, height, 0, 0, LABEL, LABEL);
  const { data } = pen.getImageData(0, 0, LABEL, LABEL);
  return data.every((level, at) => Math.abs(level - (data[at % 4] ?? 0)) <= EVEN);
}

/** For each pin, the middle of the nearest empty place in the picture, or failing that of the nearest free one. */
export function labelPlaces(image: HTMLImageElement, pins: Point[], scale: number): Point[] {
  const pen = new OffscreenCanvas(LABEL, LABEL).getContext('2d', { willReadFrequently: true });
  const side = LABEL / scale;
  const whole = { x: 0, y: 0, width: image.naturalWidth, height: image.naturalHeight };
  const around = ({ x, y }: Point): Rect => ({ x: x - side / 2, y: y - side / 2, width: side, height: side });
  const taken = pins.map(around);
  return pins.map((pin) => {
    const near = Array.from({ length: RINGS }, (_, ring) => side * (1.5 + ring / 2)).flatMap((reach) =>
      DIRECTIONS.map((angle) => ({ x: pin.x + reach * Math.cos(angle), y: pin.y + reach * Math.sin(angle) })),
    );
    const free = near.filter((at) => contains(whole, around(at)) && !taken.some((rect) => overlaps(rect, around(at))));
    const place = free.find((at) => pen && isEmpty(pen, image, around(at))) ?? free[0] ?? pin;
    taken.push(around(place));
    return place;
  });
}
