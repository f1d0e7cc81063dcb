// Pins on a picture: a ring on the place, and a line to a label beside it.
import { Fragment, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Point } from '../../../core/rect.js';
import { loadImage } from '../pictures.js';
import { labelPlaces, type NamedPin } from '../pins.js';

const RING = 9;

export function Pins({ path, pins, scale }: { path: string; pins: NamedPin[]; scale: number }): JSX.Element {
  const [places, setPlaces] = useState<Point[]>([]);
  useEffect(() => {
    if (pins.length > 0) void loadImage(path).then((image) => setPlaces(image ? labelPlaces(image, pins, scale) : []));
  }, [path, scale, pins.map(({ x, y }) => [x, y]).join()]);
  const at = ({ x, y }: Point): Record<string, string> => ({ left: `${x * scale}px`, top: `${y * scale}px` });
  return (
    <>
      {pins.map((pin, index) => {
        const place = places[index];
        const [across, down] = [(place ?? pin).x - pin.x, (place ?? pin).y - pin.y];
        const line = {
          width: `${Math.max(0, Math.hypot(across, down) * scale - RING)}px`,
          transform: `rotate(${Math.atan2(down, across)}rad) translateX(${RING}px)`,
        };
        return (
          <Fragment key={pin.name}>
            <span class="ring" style={at(pin)} />
            <span class="leader" style={{ ...at(pin), ...line }} />
            {place && (
              <span class="pin" title={pin.text} style={at(place)}>
                {pin.name}
              </span>
            )}
          </Fragment>
        );
      })}
    </>
  );
}
