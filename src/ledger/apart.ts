// The screens that a reviewer in this folder has taken out of an item, or begun a note on. No decision settles them.
import { existsSync } from 'node:fs';
import { LIMITS } from '../core/limits.js';
import { isRecord, parseJson } from '../core/text.js';
import { readText } from '../files/text-file.js';
import { draftsPath } from './paths.js';

/** Each is the key of a check, or the id of one capture. */
export function keptApart(root: string): string[] {
  const drafts = existsSync(draftsPath(root)) && parseJson(readText(draftsPath(root), LIMITS.ledgerBytes));
  const isBegun = (draft: unknown): boolean =>
    isRecord(draft) && Boolean(draft.isApart || draft.text || (Array.isArray(draft.pins) && draft.pins.length > 0));
  return Object.entries(isRecord(drafts) ? drafts : {}).flatMap(([key, draft]) => (isBegun(draft) ? key : []));
}
