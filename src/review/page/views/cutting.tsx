// A look of a change: a part of one screen before and now, with the places marked.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Cutting } from '../looks.js';
import { pieceOf } from '../pictures.js';

/** Wider cuttings stand one above the other, and so do flatter ones, of which more then fit in a row. */
const SIDE_BY_SIDE = { mostWidth: 480, leastHeight: 180 };

function Side({ cutting, side }: { cutting: Cutting; side: 'now' | 'was' }): JSX.Element {
  const [canvas, piece] = [useRef<HTMLCanvasElement>(null), pieceOf(cutting, side)];
  useLayoutEffect(() => {
    if (piece) canvas.current?.getContext('2d')?.drawImage(piece.bitmap, 0, 0);
  }, [piece]);
  const share = (length: number, whole: number): string => `${(100 * length) / whole}%`;
  return (
    <span class="cutting">
      <span class="caption">{side === 'now' ? 'Now' : `Before, on ${cutting.item.checkId}`}</span>
      {piece ? (
        <span class="piece">
          <canvas
            ref={canvas}
            width={piece.width}
            height={piece.height}
            style={{ width: `${piece.width * cutting.zoom}px` }}
          />
          {cutting.patches.map(({ [side]: { x, y, width, height } }, at) => (
            <span
              key={at}
              class="place"
              style={{
                left: share(x - piece.x, piece.width),
                top: share(y - piece.y, piece.height),
                width: share(width, piece.width),
                height: share(height, piece.height),
              }}
            />
          ))}
        </span>
      ) : (
        <span class="quiet">{piece === null ? 'The picture is missing.' : 'Loading…'}</span>
      )}
    </span>
  );
}

interface LookProps {
  cutting: Cutting;
  isCurrent: boolean;
  /** Whether to give the words of its causes. */
  hasWords: boolean;
  onOpen(): void;
}

export function Look({ cutting, isCurrent, hasWords, onOpen }: LookProps): JSX.Element {
  const { item, patches, now } = cutting;
  const words = hasWords ? [...new Set(patches.map(({ cause = -1 }) => item.causes[cause]?.text))] : [];
  const isStacked = now.width > SIDE_BY_SIDE.mostWidth || now.height < SIDE_BY_SIDE.leastHeight;
  return (
    <button
      type="button"
      class={isStacked ? 'patch stacked' : 'patch'}
      tabIndex={-1}
      aria-current={isCurrent}
      title={`Open ${item.checkId} at this place`}
      onClick={onOpen}
    >
      {hasWords && <span class="caption source">{words.join('; ')}</span>}
      <Side cutting={cutting} side="was" />
      <Side cutting={cutting} side="now" />
    </button>
  );
}
