// Pictures that can be compared: one that was just taken, and one that is stored. Costly parts are made on first use.

import { join } from 'node:path';
import type { Masked } from '../changes/masks.js';
import { sha256 } from '../core/ids.js';
import type { Mask, Outline, PictureData } from '../core/screen.js';
import { touch } from '../files/write.js';
import { loadOutline, outlinePath, storeByContent } from '../ledger/outlines.js';
import { loadPicture, storePicture } from '../ledger/pictures.js';
import { joinPicture } from './join-picture.js';
import { outlineOf } from './outline.js';
import type { Swept } from './sweep.js';

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

export interface Picture extends Masked {
  /** Missing for a picture of 0.2.3. */
  size?: { width: number; height: number };
  windows?: string;
  outlinePath(): string | undefined;
  /** Null if it is gone. */
  png(): Promise<Buffer | null>;
}

export function storedPicture(root: string, path: string, data?: PictureData, maskRules?: string[]): Picture {
  return {
    size: data,
    windows: data?.windows,
    masks: data?.masks ?? [],
    maskRules,
    outline: once(() => loadOutline(root, data?.outline)),
    outlinePath: () => data?.outline,
    png: async () => loadPicture(root, path),
  };
}

export class Shot implements Picture {
  readonly swept: Swept;
  readonly size: { width: number; height: number };
  readonly masks: Mask[];
  readonly maskRules: string[];
  readonly windows: string;
  readonly outline: () => Outline;
  readonly outlinePath: () => string = once(() => outlinePath(this.outline()));
  readonly png: () => Promise<Buffer>;

  constructor(swept: Swept, maskRules: string[], labels: Map<string, Buffer>) {
    const { width, height, parts, masks, pieces } = swept;
    this.swept = swept;
    this.size = { width, height };
    this.masks = masks;
    this.maskRules = maskRules;
    const windows = pieces.map(({ shot, rect }) => [sha256(shot.png, 32), shot.rect, rect]);
    this.windows = sha256(JSON.stringify([parts.map(({ title: _title, ...part }) => part), masks, windows]), 32);
    this.outline = once(() => outlineOf(swept));
    this.png = once(() => joinPicture(swept, labels));
  }

  /** `known` is a stored picture with the same pixels, which saves joining this one. */
  async store(root: string, known?: string): Promise<PictureData & { picture: string }> {
    const picture =
      known && touch(join(root, known)) && loadPicture(root, known) ? known : storePicture(root, await this.png());
    return {
      picture,
      ...this.size,
      masks: this.masks,
      windows: this.windows,
      outline: storeByContent(root, this.outline()),
    };
  }
}
