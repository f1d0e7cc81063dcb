// What has happened on the server to the entry on show. The page says so, and changes nothing until it is asked to.

import { plural } from '../../core/text.js';
import type { ReviewItem } from '../wire.js';
import { checkKeyOf, type Entry, entryLike, isGroup, lone, waitsFor } from './entries.js';

export interface News {
  text: string;
  /** The entry as it is now, and what the button that shows it says. */
  newer?: { entry: Entry; label: string };
}

function groupNews(shown: Entry, entries: Entry[], items: ReviewItem[]): News | null {
  const now = entryLike(entries, shown);
  const waiting = new Set(items.filter((item) => waitsFor(item, shown.keys)).map(({ id, revision }) => id + revision));
  const gone = shown.items.filter(({ id, revision }) => !waiting.has(id + revision)).length;
  const isNew = (item: ReviewItem): boolean =>
    waitsFor(item, shown.keys) && !shown.items.some(({ id }) => id === item.id);
  const more = now?.items.filter(isNew).length ?? 0;
  const texts = [
    gone > 0 && `${gone} of these screens ${gone === 1 ? 'was' : 'were'} judged elsewhere or captured again.`,
    more > 0 && `The same changes now show on ${plural(more, 'more screen')}, which a verdict here leaves waiting.`,
  ].filter(Boolean);
  return texts.length > 0
    ? { text: texts.join(' '), newer: now && { entry: now, label: 'Show the group as it is now' } }
    : null;
}

export function newsOf(shown: Entry, entries: Entry[], items: ReviewItem[], isInGroup: boolean): News | null {
  if (isGroup(shown)) return groupNews(shown, entries, items);
  const [seen] = shown.items;
  const now = items.find(({ id }) => id === seen.id);
  const sameCheck = items.filter((item) => checkKeyOf(item) === checkKeyOf(seen));
  const later = sameCheck.at(-1)?.id === seen.id || (now && seen.live) ? undefined : sameCheck.at(-1);
  if (now && now.revision !== seen.revision) {
    const given = `${now.label}${now.by ? ` by ${now.by}` : ''}${now.notes ? `: ${now.notes}` : ''}`;
    const text = now.verdictId
      ? `Answered elsewhere meanwhile. ${given}`
      : 'Its verdicts, its issues or the decisions on its changes are not as you saw them.';
    return { text, newer: { entry: lone(now), label: 'Show that' } };
  }
  if (later) {
    const what = later.kind === 'reused' ? 'has reused a pass for this check' : 'has captured this check again';
    const text = `A newer run ${what}. A verdict here goes on the picture that you see.`;
    return { text, newer: { entry: lone(later), label: 'Show the newer one' } };
  }
  if (now?.outdated && now.outdated !== seen.outdated) return { text: now.outdated };
  if (seen.live && !now?.live)
    return { text: 'The run has stopped waiting for this. Your verdict is still saved, on the picture that you see.' };
  if (!now)
    return {
      text: 'This check was edited, or is being run again, so a new run has to decide it. A verdict here goes on the picture that you see.',
    };
  const isLone = isInGroup || entries.some(({ key }) => key === now.id);
  const group = !isLone && entries.find((entry) => isGroup(entry) && entry.items.includes(now));
  const text = group && `The same changes show on ${plural(group.items.length - 1, 'other screen')}.`;
  return group && text ? { text, newer: { entry: group, label: 'Judge them together' } } : null;
}
