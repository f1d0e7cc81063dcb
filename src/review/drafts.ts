// Keeps what a reviewer has begun, so that it outlasts a reload and a restart of the server.
import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { LIMITS } from '../core/limits.js';
import { parseJson } from '../core/text.js';
import { readText } from '../files/text-file.js';
import { writeWhole } from '../files/write.js';
import { draftsPath, reportsDir } from '../ledger/paths.js';
import { redactAll } from '../secrets/redact-data.js';
import { secrets } from '../secrets/registry.js';
import { DraftsSchema } from './requests.js';
import type { Draft } from './wire.js';

const MOST_KEPT = 500;

export function readDrafts(root: string): Record<string, Draft> {
  const drafts = existsSync(draftsPath(root)) && parseJson(readText(draftsPath(root), LIMITS.ledgerBytes));
  return v.is(DraftsSchema, drafts) ? drafts : {};
}

/** Null drops it. */
export function keepDraft(root: string, id: string, draft: Draft | null): void {
  const others = Object.entries(readDrafts(root)).filter(([other]) => other !== id);
  const drafts = [...others, ...(draft ? [[id, redactAll(draft, secrets.redact)]] : [])].slice(-MOST_KEPT);
  if (existsSync(reportsDir(root))) writeWhole(draftsPath(root), JSON.stringify(Object.fromEntries(drafts)));
}
