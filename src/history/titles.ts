// The titles that reviewers have given to changes.
import type { Title } from '../core/records.js';
import { byRank, type History } from './history.js';

/**
 * The latest on any of these keys, which may be empty. The same change may come again in a later release, so a title
 * counts only if its screen came after the capture of rank `after`, which the change is told against.
 */
export function titleOf(history: History, keys: string[], after = Number.NEGATIVE_INFINITY): string {
  const isSince = ({ capture }: Title): boolean => (history.get('capture', capture)?.rank ?? after) > after;
  const titles = keys.flatMap((key) => history.naming(key, 'title')).filter(isSince);
  return titles.sort(byRank).at(-1)?.text ?? '';
}
