// The picture: alone, beside the earlier one, under a slider, or with its changes marked.
import type { ReviewItem } from '../wire.js';
import { button, byId, fill, h, keepingFocus, segments } from './dom.js';

type Mode = 'side' | 'slider' | 'changes';
const MODES: [Mode, string][] = [
  ['side', 'Side by side'],
  ['slider', 'Slider'],
  ['changes', 'Changes'],
];
const IMAGES_KEPT = 12;

export class Viewer {
  #item: ReviewItem | null = null;
  #mode: Mode = 'side';
  #size: 'fit' | 'full' = 'fit';
  #region = -1;
  readonly #images = new Map<string, HTMLImageElement>();

  /** The loaded element itself is what gets shown later. */
  #image(path: string): HTMLImageElement {
    const known = this.#images.get(path);
    const image =
      known && (!known.complete || known.naturalWidth > 0)
        ? known
        : Object.assign(new Image(), { src: path, draggable: false });
    this.#images.delete(path);
    this.#images.set(path, image);
    if (this.#images.size > IMAGES_KEPT) this.#images.delete(this.#images.keys().next().value ?? '');
    return image;
  }

  preload(items: ReviewItem[]): void {
    for (const path of items.flatMap(({ picture, earlierPicture }) => [picture, earlierPicture]))
      if (path) this.#image(path);
  }

  /** Whether the person can see what they would be passing. */
  get isShowing(): boolean {
    const path = this.#item?.picture;
    return (
      !path || (byId('stage').querySelector<HTMLImageElement>('img[alt^="The screen now"]')?.naturalWidth ?? 0) > 0
    );
  }

  #frame(path: string, when: 'now' | 'before', marked: boolean): HTMLElement {
    const image = Object.assign(this.#image(path), { alt: `The screen ${when}` });
    const frame = h('div', 'frame', image);
    const mark = (): void => {
      const { naturalWidth: width, naturalHeight: height } = image;
      for (const region of marked ? (this.#item?.regions ?? []) : []) {
        const box = frame.appendChild(h('div', 'region'));
        const [x, y] = [Math.min(region.x, width), Math.min(region.y, height)];
        const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
        Object.assign(box.style, {
          left: share(x, width),
          top: share(y, height),
          width: share(Math.min(region.width, width - x), width),
          height: share(Math.min(region.height, height - y), height),
        });
      }
    };
    image.onload = mark;
    image.onerror = (): void => fill(frame, h('p', 'alert', `The picture ${path} is missing from this folder.`));
    if (image.complete && image.naturalWidth > 0) {
      image.onload = null;
      mark();
    }
    return frame;
  }

  #wipe(now: string, before: string): { frame: HTMLElement; control: HTMLElement } {
    const frame = this.#frame(now, 'now', false);
    const input = Object.assign(h('input', ''), {
      type: 'range',
      value: '50',
      ariaLabel: 'How much of the earlier picture to show',
    });
    const move = (): void => frame.style.setProperty('--at', `${input.value}%`);
    const drag = (event: PointerEvent): void => {
      const { left, width } = frame.getBoundingClientRect();
      if (event.buttons === 1) input.value = String((100 * (event.clientX - left)) / width);
      move();
    };
    frame.classList.add('wipe');
    frame.append(
      h('div', 'before', Object.assign(this.#image(before), { alt: 'The screen before' })),
      h('div', 'edge'),
    );
    input.addEventListener('input', move);
    for (const name of ['pointerdown', 'pointermove'] as const) frame.addEventListener(name, drag);
    move();
    return { frame, control: h('div', 'slider quiet', 'Before', input, 'Now') };
  }

  #draw(): void {
    const [stage, tools] = [byId('stage'), byId('tools')];
    const { picture, earlierPicture: before, regions = [], question = '' } = this.#item ?? {};
    if (!picture) {
      fill(tools);
      fill(stage, h('p', 'instructions', question.split('\n').slice(1).join('\n') || 'This check has no picture.'));
      return;
    }
    const wipe = before && this.#mode === 'slider' ? this.#wipe(picture, before) : null;
    const figure = (caption: string, frame: HTMLElement): HTMLElement =>
      h('figure', '', h('figcaption', '', caption), frame);
    if (before && this.#mode === 'side')
      fill(
        stage,
        h(
          'div',
          'pair',
          figure('Before', this.#frame(before, 'before', false)),
          figure('Now', this.#frame(picture, 'now', true)),
        ),
      );
    else fill(stage, wipe?.frame ?? this.#frame(picture, 'now', true));
    stage.classList.toggle('full', this.#size === 'full');
    const jumps = regions.map((_region, at) => {
      const jump = Object.assign(
        button('jump', () => this.jump(at), String(at + 1)),
        { ariaLabel: `Jump to change ${at + 1}` },
      );
      jump.dataset.key = `jump-${at}`;
      return jump;
    });
    fill(
      tools,
      before && h('div', 'segments', ...segments(MODES, this.#mode, (mode) => this.#set(mode, this.#size))),
      wipe?.control,
      jumps.length > 0 && h('span', 'quiet', 'Jump to change'),
      ...jumps,
      h(
        'div',
        'segments size',
        ...segments(
          [
            ['fit', 'Fit'],
            ['full', 'Full size'],
          ],
          this.#size,
          (size) => this.#set(this.#mode, size),
        ),
      ),
    );
  }

  #set(mode: Mode, size: 'fit' | 'full'): void {
    [this.#mode, this.#size] = [mode, size];
    keepingFocus(() => this.#draw());
  }

  show(item: ReviewItem): void {
    const isSame = item.id === this.#item?.id && item.picture === this.#item.picture;
    this.#item = item;
    if (isSame) return;
    this.#region = -1;
    this.#draw();
    byId('stage').scrollTo(0, 0);
  }

  nextMode(): void {
    this.#set(MODES[MODES.findIndex(([mode]) => mode === this.#mode) + 1]?.[0] ?? 'side', this.#size);
  }

  toggleSize(): void {
    this.#set(this.#mode, this.#size === 'fit' ? 'full' : 'fit');
  }

  jump(to: number = this.#region + 1): void {
    if (!this.#item?.regions.length) return;
    if (this.#mode === 'slider') this.#set('changes', this.#size);
    this.#region = to % this.#item.regions.length;
    const boxes = [...byId('stage').querySelectorAll('.region')];
    for (const [at, box] of boxes.entries()) box.classList.toggle('current', at === this.#region);
    boxes[this.#region]?.scrollIntoView({ block: 'center', inline: 'center' });
  }
}
