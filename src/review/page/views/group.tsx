// A group: the changes that one decision settles, each with its distinct looks, and the screens that have them.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { plural } from '../../../core/text.js';
import type { ReviewCause, ReviewItem } from '../../wire.js';
import { type Entry, partOf } from '../entries.js';
import { cuttingsOf, type SharedChange, sharedChanges } from '../looks.js';
import { addressOf } from '../server.js';
import { Button, ChangeText, type PageProps, titleOf } from './controls.js';
import { Look } from './cutting.js';
import { Title, TitleButton } from './titles.js';

type EntryProps = PageProps & { entry: Entry };

function otherChanges({ causes }: ReviewItem, { keys = [] }: Entry): ReviewCause[] {
  return causes.filter(({ key }) => !keys.includes(key));
}

function restText(entry: Entry): string {
  const others = entry.items.map((item) => otherChanges(item, entry));
  const open = others.filter((causes) => causes.some(({ decided }) => !decided)).length;
  const which = open < others.length ? `${open} of them` : open === 1 ? 'It' : 'All of them';
  if (open > 0) return `${which} ${open === 1 ? 'has' : 'have'} other changes still to decide.`;
  return others.flat().length > 0
    ? 'Every other change on these screens has been decided.'
    : 'Nothing else has changed on these screens since they were passed.';
}

/** The picture is as it was, so what there is to judge is whether it still fits the steps. */
function EditedSteps({ item, onOpen }: { item: ReviewItem; onOpen(): void }): JSX.Element {
  return (
    <button type="button" class="patch edited" tabIndex={-1} title={`Open ${item.checkId}`} onClick={onOpen}>
      <span class="caption source">
        <b>{item.checkId}</b> {item.scenario}
      </span>
      {item.picture && <img src={addressOf(item.picture)} alt={`The top of ${item.checkId}`} loading="lazy" />}
      <span>{item.steps.join('\n')}</span>
    </button>
  );
}

function Change({ page, entry, change }: EntryProps & { change: SharedChange }): JSX.Element {
  const { text, kind, keys, items, cuttings, looks, isMixed } = change;
  const current = cuttingsOf(entry)[page.store.state.stop.at];
  const facts = [
    items.length < entry.items.length && `on ${plural(items.length, 'screen')}`,
    looks > 1 && `${looks} looks`,
  ];
  return (
    <div class="shared">
      <div class="heading">
        <h3>
          <Title page={page} text={text} />
          <ChangeText text={text} />
          <span class="quiet">{facts.map((fact) => fact && ` · ${fact}`)}</span>
        </h3>
        {sharedChanges(entry).length > 1 && (
          <Button
            tone="part"
            label={`Decide by itself: ${text}`}
            onPress={(): unknown => page.navigator.show(partOf(entry, keys))}
          >
            Decide by itself
          </Button>
        )}
      </div>
      <div class="patches">
        {cuttings.map((cutting, at) => (
          <Look
            key={at}
            cutting={cutting}
            isCurrent={cutting === current}
            hasWords={isMixed}
            onOpen={(): unknown => page.open(entry, cutting.item, cutting.patches[0])}
          />
        ))}
        {kind === 'steps' &&
          items.map((item) => <EditedSteps key={item.id} item={item} onOpen={(): unknown => page.open(entry, item)} />)}
      </div>
    </div>
  );
}

function Screen({ page, entry, item }: EntryProps & { item: ReviewItem }): JSX.Element {
  const open = otherChanges(item, entry).filter(({ decided }) => !decided).length;
  return (
    <li class="screen">
      <span>
        <b>{item.checkId}</b> {titleOf(item)}{' '}
        <span class="quiet">
          {item.scenario}
          {open > 0 && ' · has other changes to decide'}
        </span>{' '}
        {item.openIssue && <span class="badge bad">Open issue</span>}
      </span>
      <Button label={`Open ${item.checkId}`} onPress={(): unknown => page.open(entry, item)}>
        Open
      </Button>
      {item.waiting && (
        <Button label={`Take out ${item.checkId}`} onPress={(): void => page.judging.takeOut(item)}>
          Take out
        </Button>
      )}
    </li>
  );
}

export function Group({ page, entry }: EntryProps): JSX.Element {
  const [changes, { stop }] = [sharedChanges(entry), page.store.state];
  const screens = useMemo(
    () => entry.items.map((item) => <Screen key={item.id} page={page} entry={entry} item={item} />),
    [entry],
  );
  useLayoutEffect(() => {
    if (stop.jumps > 0) document.querySelector('.patch[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [stop]);
  return (
    <>
      <div id="about">
        <p class="crumbs quiet">
          <span class="badge waiting">Waiting for review</span>
          <span id="rest">{restText(entry)}</span>
          {entry.items[0].isRetired && <span>An earlier look is back.</span>}
          <TitleButton page={page} />
          {entry.items.some(({ suggestion }) => suggestion) && (
            <Button keyName="H" onPress={(): unknown => page.judging.previewRule()}>
              {entry.items.find(({ suggestion }) => suggestion)?.suggestion?.clock
                ? 'Set the clock…'
                : 'See what the suggested rule would hide'}
            </Button>
          )}
        </p>
        <h2>
          <b>{plural(entry.items.length, 'screen')}</b> with{' '}
          {entry.keys?.length === 1 ? 'this change' : 'these changes'}
          <span class="hint quiet">
            {cuttingsOf(entry).length > 1 && (
              <>
                <kbd>J</kbd> <kbd>K</kbd> go through the looks ·{' '}
              </>
            )}
            <kbd>O</kbd> opens the screen
          </span>
        </h2>
        {changes.length > 1 && (
          <ul id="summary">
            {changes.map(({ text }, at) => (
              <li key={text}>
                <Button onPress={(): void => document.querySelectorAll('.shared')[at]?.scrollIntoView()}>
                  <ChangeText text={text} />
                </Button>
              </li>
            ))}
          </ul>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section id="stage" class="scrolls" aria-label="Changes" tabIndex={0}>
        {changes.map((change) => (
          <Change key={change.text} page={page} entry={entry} change={change} />
        ))}
        <h3>The screens</h3>
        <ul id="screens">{screens}</ul>
      </section>
    </>
  );
}
