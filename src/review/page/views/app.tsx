// The whole page.
import type { JSX } from 'preact';
import { plural } from '../../../core/text.js';
import { lone, matching } from '../entries.js';
import { addressOf, exported } from '../server.js';
import { Check } from './check.js';
import { Button, type PageProps, titleOf } from './controls.js';
import { Dialogs } from './dialogs.js';
import { End } from './end.js';
import { SaveBar } from './exported.js';
import { List } from './list.js';

function Top({ page: { store, navigator } }: PageProps): JSX.Element {
  const { server, search, isListing } = store.state;
  const matches = matching(store.items, search);
  const counted = matches.filter((item) => item.counted);
  const none = !search.trim() ? 'Nothing waiting' : matches.length > 0 ? 'No match is waiting' : 'No matches';
  const waiting = store.items.filter((item) => item.waiting).length;
  const left = counted.filter(({ waiting }) => waiting).length;
  document.title = `${waiting ? `(${waiting}) ` : ''}Review · cabinet-verify`;
  return (
    <header class="top">
      <img src={addressOf('icon.svg')} alt="" width="24" height="24" />
      <h1>
        Review <span id="project">{[server?.project, server?.runId].filter(Boolean).join(' · ')}</span>
      </h1>
      <progress
        id="progress"
        aria-label="Checks judged"
        max={counted.length || 1}
        value={counted.length ? counted.length - left : Number(waiting === 0)}
      />
      <span id="count">{counted.length ? `${counted.length - left} of ${counted.length} judged` : none}</span>
      {navigator.decisionsLeft > 0 && <b id="left">{plural(navigator.decisionsLeft, 'decision')} left</b>}
      <button
        type="button"
        id="toggle-list"
        aria-expanded={isListing}
        aria-controls="side"
        onClick={(): void => store.set({ isListing: !isListing })}
      >
        List
      </button>
      <button type="button" id="show-keys" onClick={(): void => store.set({ dialog: 'keys' })}>
        Keys <kbd>?</kbd>
      </button>
    </header>
  );
}

export function App({ page }: PageProps): JSX.Element {
  const { store, navigator } = page;
  const { offline, shown, server, isListing } = store.state;
  const live = store.items.find((item) => item.live && item.id !== store.entry?.key);
  return (
    <div id="page" class={isListing ? 'listing' : undefined}>
      <Top page={page} />
      <List page={page} />
      <main>
        {exported && <SaveBar page={page} review={exported.review} />}
        {offline && (
          <p id="offline" class="alert" role="alert">
            {offline}
          </p>
        )}
        {live && shown.kind === 'entry' && !store.state.isBusy && (
          <p id="live" class="notice blocking" role="status">
            <span>
              <b>A run is blocked</b> until you answer {live.checkId} {titleOf(live)}
            </span>
            <Button keyName="L" onPress={(): unknown => navigator.show(lone(live))}>
              Answer it
            </Button>
          </p>
        )}
        {shown.kind === 'entry' ? (
          <Check page={page} entry={shown.entry} group={shown.group} />
        ) : (
          server && <End page={page} />
        )}
      </main>
      <Dialogs page={page} />
    </div>
  );
}
