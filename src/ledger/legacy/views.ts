// Gives a view to the attempts of releases that knew none.
import type { AnyRecord } from '../../core/records.js';
import { parseView, viewId } from '../../core/view.js';
import { checkSettings } from '../../settings/settings.js';
import { Views } from '../../settings/views.js';

/** The view of the reader's own variables. Where a run recorded no window or engine, it is taken to have had those. */
export function homeView(): string | undefined {
  return new Views([], checkSettings(process.env).settings).home;
}

/** Changes the attempts among `records`, which are those of one run. */
export function assignViews(records: AnyRecord[]): void {
  const views = new Map<string, string | undefined>();
  for (const part of records) {
    if (part.type !== 'start' || part.views) continue;
    views.set(part.id, part.viewport ? viewId(parseView(`${part.viewport}, ${part.engine}`, []) ?? {}) : homeView());
  }
  for (const record of records) {
    const view = record.type === 'attempt' && views.get(record.part);
    if (view) record.scenario = { ...record.scenario, view };
  }
}
