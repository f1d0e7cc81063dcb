// One look at a page: its picture, the same with volatile text steadied, and what happened on the way there.

import { join } from 'node:path';
import { sha256 } from '../core/ids.js';
import { hidesAll, type PictureFacts } from '../core/screen.js';
import { digestsOfFiles } from '../driver/style-files.js';
import type { Noted } from '../driver/watcher.js';
import { touch } from '../files/write.js';
import type { StoredPicture } from '../history/reuse.js';
import { loadPicture } from '../ledger/pictures.js';
import type { Camera } from './camera.js';
import { type Happened, keyOf } from './happenings.js';
import { once, type Shot } from './shot.js';

type MakeUp = Required<Pick<PictureFacts, 'markup' | 'crowding'>>;

async function makeUpOf(camera: Camera): Promise<MakeUp> {
  const frames = await camera.inFrames(async (framed) => {
    const [{ text, files }, crowding] = await Promise.all([framed.ask('markup'), framed.ask('crowding')]);
    const digests = await digestsOfFiles(framed.frame.page().context(), files, text, framed.frame.url());
    return { markup: [text, ...digests].join('\0'), crowding };
  });
  const digestOf = (key: keyof MakeUp): string => sha256(frames.map((frame) => frame[key]).join('\0'), 16);
  return { markup: digestOf('markup'), crowding: digestOf('crowding') };
}

export class Screen {
  readonly camera: Camera;
  readonly real: Shot;
  readonly happened: Happened[];
  /** What the watcher had noted by then. Whatever comes later is for the next check. */
  readonly noted: Noted[];
  /** Null where no rule matches any text. It is taken on first use. */
  steadied: () => Promise<Shot | null>;
  /** Taken on first use. */
  readonly makeUp: () => Promise<MakeUp> = once(() => makeUpOf(this.camera));
  /** Why it never settled. */
  restless: string[];
  /** The look before this one, if the two differed. */
  previous?: Screen;

  constructor(camera: Camera, real: Shot, { happened, noted }: Pick<Screen, 'happened' | 'noted'>) {
    this.camera = camera;
    this.real = real;
    this.happened = [
      ...happened,
      ...real.swept.staying.map((text) => ({ kind: 'scrolling' as const, text, rules: [] })),
    ];
    this.noted = noted;
    this.restless = [...new Set([...camera.state.restless, ...real.swept.restless])];
    this.steadied = once(async () => (real.swept.hasVolatileText && !this.isCut ? camera.take(true) : null));
  }

  get isCut(): boolean {
    return this.real.swept.leftOut.length > 0;
  }

  /** Whether a stored picture that this screen matches says all that one of its own would: under today's rules, and hiding as much. */
  #isShownBy(root: string, { path, facts, hide }: StoredPicture): boolean {
    const { real, camera } = this;
    const isWhole = facts?.settled && facts.outline && (facts.steadied || !real.swept.hasVolatileText);
    const isAlike = facts?.environment === real.swept.environment && `${facts.maskRules}` === `${real.maskRules}`;
    const files = [path, facts?.outline, facts?.steadied?.picture].filter((file) => file !== undefined);
    return (
      Boolean(isWhole && isAlike) &&
      hidesAll({ hide }, camera.options.hide) &&
      files.every((file) => touch(join(root, file)))
    );
  }

  /** `known` are stored pictures, of which one may be this very picture. For a reuse, `reused` are those of its pass. */
  async store(
    root: string,
    known: StoredPicture[],
    reused: StoredPicture[],
  ): Promise<{ picture: string; facts: PictureFacts }> {
    const { environment, parts, leftOut, passedOver } = this.real.swept;
    const makeUp = await this.makeUp();
    const standIn = reused.find((each) => this.#isShownBy(root, each) && loadPicture(root, each.path));
    if (standIn?.facts) {
      const borrowed = standIn.facts.windows === this.real.windows ? undefined : true;
      return { picture: standIn.path, facts: { ...standIn.facts, ...makeUp, borrowed } };
    }
    const twin = known.find(({ facts }) => facts?.windows === this.real.windows);
    const { picture, ...data } = await this.real.store(root, twin?.path);
    const steadied = (reused.length > 0 && twin?.facts?.steadied) || (await this.#storeSteadied(root, known));
    const keys = [...new Set(this.happened.map(keyOf))].sort();
    const some = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
    const facts: PictureFacts = {
      ...data,
      settled: this.restless.length === 0,
      cut: this.isCut,
      environment,
      parts: parts.length > 1 ? parts : undefined,
      leftOut: some(leftOut),
      restless: some(this.restless),
      passedOver: some(passedOver),
      maskRules: this.real.maskRules,
      steadied,
      happenings: some(this.happened.map(({ rules: _rules, bare: _bare, ...happening }) => happening)),
      screen: steadied || keys.length > 0 ? sha256([steadied?.picture ?? picture, ...keys].join(), 32) : undefined,
      ...makeUp,
      languages: some(this.camera.languages),
      values: this.#valuesShown(),
    };
    return { picture, facts };
  }

  /** Only what the stored texts say anyway, so that nothing hidden is stored. */
  #valuesShown(): PictureFacts['values'] {
    const values = Object.entries(this.camera.options.values ?? {});
    const texts =
      values.length > 0 ? [...this.real.outline(), ...this.happened].map(({ text }) => text.toLowerCase()) : [];
    const shown = values.filter(([, value]) => texts.some((text) => text.includes(value.toLowerCase())));
    return shown.length > 0 ? Object.fromEntries(shown) : undefined;
  }

  async #storeSteadied(root: string, known: StoredPicture[]): Promise<PictureFacts['steadied']> {
    const shot = await this.steadied();
    return shot?.store(
      root,
      known.find(({ facts }) => facts?.steadied?.windows === shot.windows)?.facts?.steadied?.picture,
    );
  }
}
