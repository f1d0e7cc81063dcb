// Keeps each list of a scenario's pages once, beside the outlines and named like them.
import * as v from 'valibot';
import type { PageVisit } from '../core/pages.js';
import { loadByContent, storeByContent } from './outlines.js';

const PageList = v.array(
  v.object({
    route: v.string(),
    step: v.optional(v.number()),
    isJudged: v.optional(v.boolean()),
    links: v.array(v.string()),
  }),
);

export function loadPageList(root: string, path: string | undefined): PageVisit[] | null {
  const list = loadByContent(root, path);
  return v.is(PageList, list) ? list : null;
}

/** A list that cannot be written is no reason to lose a scenario's result. */
export function storePageList(root: string, list: PageVisit[]): string | undefined {
  try {
    return storeByContent(root, list);
  } catch {
    return undefined;
  }
}
