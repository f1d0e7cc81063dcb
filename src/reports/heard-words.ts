// How old a report's knowledge of the team's record is.
import type { Heard } from '../ledger/sync/heard.js';
import { momentWords } from './sign-off/plain-words.js';

/** Nothing where it is up to date, or where there is no team. */
export function heardWords(heard: Heard | null): string[] {
  if (!heard || heard.isCurrent) return [];
  const when = heard.at === null ? 'at an unknown time' : `on ${momentWords(heard.at)}`;
  return [`The team's record was last taken in ${when}. What others have found since is not counted.`];
}
