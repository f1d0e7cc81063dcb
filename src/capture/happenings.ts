// What a check knows besides the pixels, and how that differs from an earlier capture's.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type picomatch from 'picomatch';
import { type HappeningChange, happeningChanges } from '../changes/happenings.js';
import type { Happening } from '../core/screen.js';
import {
  rulesWithin,
  sameButVolatile,
  steadied,
  type TextRules,
  volatileSpans,
  withPlaceholders,
} from '../core/volatile-text.js';
import { changedLines, linesText } from '../downloads/changed-lines.js';
import { contentOf, digestOf, type Piece, sameContent } from '../downloads/content.js';
import type { Noted, Saved } from '../driver/watcher.js';
import { withoutTokens } from '../secrets/addresses.js';
import { mayHoldSecrets } from '../secrets/names.js';
import { secrets } from '../secrets/registry.js';
import type { Camera } from './camera.js';

const LONGEST_TEXT = 1000;

export interface Happened extends Happening {
  /** Those that apply to its text. */
  rules: TextRules;
  /** With its secrets, as an earlier capture may have it. It is never stored. */
  bare?: Pick<Happening, 'text' | 'digest'>;
}

export type Difference = HappeningChange<Happened>;

const rulesFor = (rules: TextRules, within: string[] = []): TextRules =>
  rulesWithin(rules, (selector) => within.includes(selector));

function isNamed(name: string, glob: string): boolean {
  const { isMatch } = createRequire(import.meta.url)('picomatch') as typeof picomatch;
  return name === glob || isMatch(name, glob, { nocase: true, dot: true });
}

/** A file that one of the `globs` names is not compared, unless it is empty. */
export function downloaded(root: string, downloads: Saved[], all: TextRules, globs: string[]): Happened[] {
  const rules = rulesWithin(all);
  const digestAt = (content: Piece[] | null | undefined): string | undefined =>
    content ? digestOf(content, rules) : undefined;
  return downloads.map(({ name, path, bareContent }) => {
    const text = secrets.cover(name);
    if (path === null) return { kind: 'download', text: `${text} (failed)`, rules };
    const glob = globs.find((each) => isNamed(name, each));
    if (glob && statSync(resolve(root, path), { throwIfNoEntry: false })?.size)
      return { kind: 'download', text, path, glob, rules };
    const bare = { text: name, digest: digestAt(bareContent) };
    return { kind: 'download', text, path, digest: digestAt(contentOf(resolve(root, path))), rules, bare };
  });
}

/** A notice counts only if the picture does not show it. */
export async function happenedIn(camera: Camera, noted: Noted[]): Promise<Happened[]> {
  const { maskSelectors } = camera.options;
  const hasNotices = noted.some(({ kind }) => kind === 'notice');
  const now = hasNotices ? await camera.inFrames((framed) => framed.ask('noticesNow')) : [];
  const isPassedOver = ({ id = '', text, within = [] }: Noted): boolean => {
    const spans = volatileSpans(text, rulesFor(camera.rules, within)).map((span) => ({ ...span, placeholder: '' }));
    return (
      now.some(
        ({ shown, masked }) => masked.includes(id) || shown.some((each) => secrets.cover(each) === secrets.cover(text)),
      ) ||
      maskSelectors.some(([selector]) => within.includes(selector)) ||
      (spans.length > 0 && withPlaceholders(text, spans).trim() === '')
    );
  };
  return [...(camera.nativeUi as Noted[]), ...noted]
    .filter((each) => each.kind !== 'notice' || !isPassedOver(each))
    .map(({ kind, text, digest, within }) => ({
      digest,
      kind,
      text: shortened(secrets.redactShown(text)),
      bare: { text },
      rules: rulesFor(camera.rules, within),
    }));
}

/** The end still counts, through its digest. */
function shortened(text: string): string {
  return text.length > LONGEST_TEXT
    ? `${text.slice(0, LONGEST_TEXT)}… (#${digestOf([{ name: '', text }], []).slice(0, 6)})`
    : text;
}

/** Equal for what is the same but for volatile text. */
export function keyOf({ kind, text, digest, glob, rules }: Happened): string {
  return JSON.stringify([kind, glob ?? steadied(text, rules), digest]);
}

function readsAlike({ text, bare = { text }, rules }: Happened, earlier: string): boolean {
  const spellings = [bare.text, withoutTokens(bare.text), withoutTokens(secrets.withoutKnown(bare.text))].map(
    shortened,
  );
  return [text, ...spellings].some((now) => sameButVolatile(now, earlier, rules) || secrets.mayRead(earlier, now));
}

function isSame(root: string, now: Happened, earlier: Happening): boolean {
  if (now.glob) return earlier.path !== undefined && isNamed(earlier.text, now.glob);
  if (now.kind !== earlier.kind || !readsAlike(now, earlier.text)) return false;
  if (!now.path || !earlier.path) return now.path === earlier.path && now.digest === earlier.digest;
  // A step may offer a path that is no file.
  if (
    now.digest ? [now.digest, now.bare?.digest ?? now.digest].includes(earlier.digest ?? '') : now.path === earlier.path
  )
    return true;
  // The rules may have changed since.
  const [a, b] = [now.path, earlier.path].map((path) => contentOf(resolve(root, path)));
  return Boolean(a && b && sameContent(a, b, now.rules));
}

/** The words are stored and shared, so a file that is kept from the team's record for its name is not quoted. */
function withLines(root: string, difference: Difference): Difference {
  const { now, earlier } = difference;
  if (!now?.path || !earlier?.path || mayHoldSecrets(now.path)) return difference;
  const [file, before] = [resolve(root, now.path), resolve(root, earlier.path)];
  const lines = (): string | null => {
    const changes = changedLines(now.text, file, before, now.rules);
    return changes && linesText(changes, secrets.redactShown);
  };
  return { ...difference, lines };
}

export function differences(root: string, now: Happened[], earlier: Happening[]): Difference[] {
  return happeningChanges(now, earlier, (a, b) => isSame(root, a, b)).map((each) => withLines(root, each));
}
