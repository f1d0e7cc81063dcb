// Which files travel between clones, and where they lie in the record's tree. No other path is ever read or written.

import { sha256 } from '../../core/ids.js';
import { isStoredOutline, isStoredPicture } from '../../core/screen.js';
import { PRUNED_FILE, RECEIPTS_FILE, RUN_FILES, uncommittedMark } from '../paths.js';

export type Shared =
  { kind: 'picture' | 'outline' | 'receipts' | 'pruned' } | { kind: 'lines' | 'download' | 'mark'; run: string };

/** In the order of writing: a record comes before its row. */
export const LINE_FILES = ['events', 'records', 'ledger'] as const;

/** It means the same on every platform, and is none of our own hidden files. */
function isPlainName(name: string): boolean {
  return /^[^.\p{C}/\\:][^\p{C}/\\:]*$/u.test(name) && !/[. ]$/.test(name) && Buffer.byteLength(name) <= 200;
}

export function isSharedRun(id: string): boolean {
  return isPlainName(id) && !/^outlines$|^filed\.v1\.ndjson|^pruned\.v1\.json|\.(jsonl|summary\.json)$/i.test(id);
}

/** `path` is from the e2e folder. Null if such a file does not travel. */
export function sharedAs(path: string): Shared | null {
  if (isStoredPicture(path)) return { kind: 'picture' };
  const [top, name = '', ...rest] = (path as string).split('/');
  if (isStoredOutline(path)) return { kind: 'outline' };
  if (path === RECEIPTS_FILE) return { kind: 'receipts' };
  if (path === PRUNED_FILE) return { kind: 'pruned' };
  const run = rest.length === 0 ? name.replace(/\.jsonl$/, '') : name;
  if (top !== 'reports' || !isSharedRun(run)) return null;
  if (LINE_FILES.some((file) => RUN_FILES[file](run) === path)) return { kind: 'lines', run };
  if (path === uncommittedMark(run)) return { kind: 'mark', run };
  const isDownload = rest[0] === 'downloads' && [2, 3].includes(rest.length) && rest.every(isPlainName);
  return isDownload ? { kind: 'download', run } : null;
}

/** Each e2e folder of a repository has a record of its own. `prefix` leads to it from the repository's root. */
export function projectFolder(prefix: string): string {
  return encodeURIComponent(prefix.replace(/\/$/, '') || '.').replace(/^\./, '%2E');
}

/** Files are spread over 256 folders, so that a commit does not have to list every run again. */
export function placeInTree(path: string): string {
  return `${sha256(path, 2)}/${path}`;
}
