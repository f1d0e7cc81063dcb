// The checks by scenario and the groups, with the search and the filters.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { type Entry, FILTERS, type Filter, isGroup, isWaiting, matching, nameOf } from '../entries.js';
import { sharedChanges } from '../looks.js';
import { type PageProps, Segments, titleOf, toneOf } from './controls.js';

const NAMES: [Filter, string][] = [
  ['all', 'All'],
  ['waiting', 'Waiting'],
  ['changed', 'Changed'],
  ['issues', 'Issues'],
];

function headingOf(entry: Entry | undefined): [key: string, text: string] | [] {
  if (!entry) return [];
  return isGroup(entry) ? ['groups', 'Shared changes'] : [entry.items[0].group, entry.items[0].scenario];
}

function rowsOf({ page }: PageProps, entries: Entry[], current: string | undefined): JSX.Element[] {
  const stop = entries.some(({ key }) => key === current) ? current : entries[0]?.key;
  return entries.flatMap((entry, at) => {
    const [item] = entry.items;
    const [{ tone, sign }, [section, heading]] = [toneOf({ ...item, waiting: isWaiting(entry) }), headingOf(entry)];
    const row = (
      <button
        key={entry.key}
        type="button"
        class="row"
        aria-current={entry.key === current}
        tabIndex={entry.key === stop ? 0 : -1}
        onClick={(): unknown => page.navigator.show(entry)}
      >
        <span class={`sign ${tone}`} role="img" aria-label={isGroup(entry) ? 'Waiting for review' : item.label}>
          {sign}
        </span>
        <b>{nameOf(entry)}</b>
        <span>
          {isGroup(entry)
            ? sharedChanges(entry)
                .map(({ text }) => text)
                .join('; ')
            : titleOf(item)}
        </span>
      </button>
    );
    return section === headingOf(entries[at - 1])[0] ? row : [<h2 key={`${entry.key} heading`}>{heading}</h2>, row];
  });
}

export function List({ page }: PageProps): JSX.Element {
  const { store, navigator } = page;
  const { filter, search, shown, server } = store.state;
  const { entries } = navigator;
  const current = shown.kind === 'entry' ? (shown.group ?? shown.entry).key : undefined;
  const list = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => rowsOf({ page }, entries, current), [entries, current]);
  const filters = useMemo(() => {
    const matches = matching(store.items, search);
    return NAMES.map(([name, label]): [Filter, string] => [name, `${label}\n${matches.filter(FILTERS[name]).length}`]);
  }, [server, search]);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    (event.target as HTMLElement).blur();
    if (event.key === 'Enter') navigator.select({}, true);
    store.set({ isListing: false });
  };
  return (
    <nav id="side" aria-label="Checks">
      <div class="filters">
        <input
          id="search"
          type="search"
          placeholder="Find a check"
          aria-label="Find a check, scenario or file"
          value={search}
          onInput={({ currentTarget }): void => navigator.select({ search: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <Segments
          id="filters"
          options={filters}
          chosen={filter}
          choose={(chosen): void => navigator.select({ filter: chosen })}
        />
      </div>
      <div id="list" ref={list}>
        {rows}
        {entries.length === 0 && (
          <p class="quiet">{search || filter !== 'all' ? 'Nothing matches.' : 'No checks to show.'}</p>
        )}
      </div>
    </nav>
  );
}
