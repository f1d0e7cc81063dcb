// The pictures of a page. They are read a few at a time as the page is written, and share its size between them.
import { Readable } from 'node:stream';
import { sizeOfPng } from '../../core/png.js';
import { areaOf, contains, grown, intersection, type Rect } from '../../core/rect.js';
import { hidesAll } from '../../core/screen.js';
import { loadOutline } from '../../ledger/outlines.js';
import { loadPicture, pictureBytes } from '../../ledger/pictures.js';
import { readConfig } from '../../settings/config-file.js';
import type { ShownPicture } from '../sign-off/shown-picture.js';
import { CROPS, cropAround, fitted, gathered, topOf } from './crops.js';
import { Markup, markup } from './escape.js';
import { shrink } from './shrink.js';

/** Mail services commonly refuse more than 25 MB. */
export const PAGE_BYTES = 24_000_000;
const MARKUP_OF_A_FIGURE = 1500;
const LEAST_SHARE = 16_000;
const CROP_BYTES = 60_000;
const MOST_CROPS = 3;
const MOST_MARKS = 20;
/** Users' text cannot hold this, as control characters are spelled out. */
const GAP = '\0';
const MISSING = markup`<p class="quiet">The picture for this check is not available.</p>`;
const WITHHELD = markup`<p class="quiet">The picture is left out, as it may show data that is now kept private.</p>`;

interface Figure {
  picture: ShownPicture;
  alt: string;
  /** It is one of a pair, and shows only its first change. */
  isHalf: boolean;
  /** The bytes that it would take unchanged. */
  wanted: number;
}

/** The most that any figure may take, so that all together fit. */
function shareOf(wanted: number[], bytes: number): number {
  let left = bytes;
  for (const [at, size] of wanted.toSorted((a, b) => a - b).entries()) {
    const share = left / (wanted.length - at);
    if (size > share) return Math.max(LEAST_SHARE, share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

function placed(rect: Rect, { width, height }: Rect): string {
  const percent = (length: number, of: number): string => `${Number(((100 * length) / of).toFixed(4))}%`;
  return `left:${percent(rect.x, width)};top:${percent(rect.y, height)};width:${percent(rect.width, width)};height:${percent(rect.height, height)}`;
}

function image(type: string, bytes: Buffer, kind: string, place: string, alt: string): Markup {
  return markup`<img class="${kind}" style="${place}" alt="${alt}" src="data:image/${type};base64,${new Markup(bytes.toString('base64'))}">`;
}

function overlays({ marks, pins }: ShownPicture, whole: Rect): Markup {
  const boxes = marks
    .slice(0, MOST_MARKS)
    .map((rect) => markup`<i class="mark" style="${placed(grown(rect, 4), whole)}"></i>`);
  const numbered = pins.map(
    (pin, at) => markup`<i class="pin" style="${placed({ ...pin, width: 0, height: 0 }, whole)}"><b>${at + 1}</b></i>`,
  );
  return markup`${boxes}${numbered}`;
}

/** The stylesheet shows `crop` of the sheet, or on a phone `narrow`, until the picture is opened. */
function windowOn(whole: Rect, crop: Rect, narrow: Rect, sheet: Markup, zoom = 1): Markup {
  const variables = (name: string, { x, y, width, height }: Rect): string =>
    `--${name}x:${x};--${name}y:${y};--${name}w:${width};--${name}h:${height}`;
  return markup`<div class="window" style="--zoom:${zoom};--w:${whole.width};--h:${whole.height};${variables('c', crop)};${variables('p', narrow)}"><div class="sheet">${sheet}</div></div>`;
}

/** Where the whole picture has to lose detail, a sharper copy of the crop lies over it. */
async function layersOf(png: Buffer, whole: Rect, crop: Rect, bytes: number, alt: string): Promise<Markup> {
  const all = placed(whole, whole);
  if (png.length <= bytes) return image('png', png, 'whole', all, alt);
  const isMostlyCrop = areaOf(crop) > 0.6 * areaOf(whole);
  const sharp = isMostlyCrop ? null : await shrink(png, crop, Math.min(2 * CROP_BYTES, 0.55 * bytes));
  const rest = await shrink(png, whole, bytes - (sharp?.webp.length ?? 0));
  return sharp && rest.scale < 1
    ? markup`${image('webp', rest.webp, 'rest', all, alt)}${image('webp', sharp.webp, 'crop', placed(crop, whole), '')}`
    : image('webp', rest.webp, 'whole', all, alt);
}

function captionOf({ caption, isMasked, marks }: ShownPicture): string {
  return [
    caption,
    marks.length > 0 && 'Changes are outlined.',
    isMasked && 'Hatched areas are masked: a change there is not noticed.',
  ]
    .filter(Boolean)
    .join(' ');
}

export class Figures {
  readonly #root: string;
  readonly #hide: string[];
  readonly #figures: Figure[] = [];

  constructor(root: string) {
    this.#root = root;
    this.#hide = readConfig(root).hide;
  }

  /** Gives what stands for the figure until the page is written. */
  add(picture: ShownPicture, alt: string, isHalf = false): Markup {
    const bytes = pictureBytes(this.#root, picture.path);
    if (bytes === 0) return MISSING;
    if (!hidesAll(picture, this.#hide)) return WITHHELD;
    const further = this.#fociOf(picture, isHalf).slice(1).length;
    const wanted = isHalf ? CROP_BYTES : bytes + further * CROP_BYTES;
    return new Markup(`${GAP}${this.#figures.push({ picture, alt, isHalf, wanted }) - 1}${GAP}`);
  }

  #fociOf({ pins, marks }: ShownPicture, isHalf: boolean): Rect[] {
    const places = [...pins.map(({ x, y }) => ({ x, y, width: 1, height: 1 })), ...marks];
    return gathered(places, isHalf ? CROPS.half : CROPS.screen).slice(0, isHalf ? 1 : MOST_CROPS);
  }

  async #draw({ picture, alt, isHalf }: Figure, bytes: number): Promise<Markup> {
    const png = loadPicture(this.#root, picture.path);
    const size = png && sizeOfPng(png);
    if (!png || !size) return MISSING;
    const whole = { x: 0, y: 0, ...size };
    const marks = overlays(picture, whole);
    const [focus, ...further] = this.#fociOf(picture, isHalf);
    const cropOf = (area: Rect): Rect => cropAround(area, isHalf ? CROPS.half : CROPS.screen, whole);
    const top = topOf(intersection(whole, picture.page ?? whole), loadOutline(this.#root, picture.outline));
    const chosen = picture.crop && fitted(picture.crop, whole);
    const crop = chosen ? chosen : focus && (isHalf || !contains(grown(top, 8), focus)) ? cropOf(focus) : top;
    const narrow = (area: Rect | undefined, within: Rect): Rect =>
      area ? cropAround(area, CROPS.phone, within) : within;
    const cutOut = async (area: Rect | undefined, within: Rect, most: number, words: string): Promise<Markup> => {
      const { webp } = await shrink(png, within, most);
      return windowOn(
        whole,
        within,
        narrow(area, within),
        markup`${image('webp', webp, 'crop', placed(within, whole), words)}${marks}`,
        picture.zoom,
      );
    };
    if (isHalf) return cutOut(focus, crop, bytes, alt);

    const each = Math.min(CROP_BYTES, bytes / (2 + further.length));
    const layers = await layersOf(png, whole, crop, bytes - each * further.length, alt);
    const more: Markup[] = [];
    for (const area of further) more.push(await cutOut(area, cropOf(area), each, 'Another part of the same screen'));
    const isPart = crop.height < whole.height || crop.width < whole.width;
    return markup`<figure><details><summary>${isPart ? 'Show the whole screen' : 'Enlarge'}</summary></details>${windowOn(whole, crop, narrow(focus, crop), markup`${layers}${marks}`)}${more}<figcaption>${captionOf(picture)} ${isPart && markup`<span class="on-paper">Only a part of the screen is printed.</span>`}</figcaption></figure>`;
  }

  /** The page in pieces, with its pictures put in. */
  fill(page: Markup): AsyncIterable<string> {
    const figures = this.#figures;
    const room = 0.75 * (PAGE_BYTES - Buffer.byteLength(page.text) - MARKUP_OF_A_FIGURE * figures.length);
    const share = shareOf(
      figures.map(({ wanted }) => wanted),
      room,
    );
    const pieces = page.text.split(GAP).map((piece, at) => {
      const figure = at % 2 === 1 ? figures[Number(piece)] : undefined;
      return figure ?? piece;
    });
    const textOf = async (piece: Figure | string): Promise<string> =>
      typeof piece === 'string'
        ? piece
        : (await this.#draw(piece, Math.min(share, piece.wanted)).catch(unreadable)).text;
    return Readable.from(pieces).map(textOf, { concurrency: 2 });
  }
}

/** A picture that cannot be decoded costs only itself. A library that cannot be loaded says how to install it. */
function unreadable(error: unknown): Markup {
  if (error instanceof Error && /png|image|extract_area/i.test(error.message) && !/module/i.test(error.message))
    return MISSING;
  throw error;
}
