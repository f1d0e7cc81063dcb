// The entry on show: a lone check or a group, with the words around its pictures.
import type { JSX } from 'preact';
import { withoutPins, withPins } from '../../../core/pins.js';
import type { ReviewItem } from '../../wire.js';
import { type Entry, hasNote, isGroup } from '../entries.js';
import { Actions } from './actions.js';
import { ChangedFile } from './changed-file.js';
import { Context } from './context.js';
import { Button, type PageProps, titleOf, toneOf } from './controls.js';
import { Group } from './group.js';
import { Markdown } from './markdown.js';
import { TitleButton } from './titles.js';
import { Viewer } from './viewer.js';

function About({ page, item }: PageProps & { item: ReviewItem }): JSX.Element {
  const { isBlocking } = page;
  const { checkId, question, scenario, place, role, label, notes, by, at, picture, live } = item;
  const more = question.split('\n').slice(1).join('\n');
  return (
    <div id="about">
      <p class="crumbs quiet">
        <span class={`badge ${isBlocking ? 'blocking' : toneOf(item).tone}`}>
          {isBlocking ? 'Blocking: a run is waiting for this' : live ? 'Waiting for review' : label}
        </span>
        {at && (
          <span>
            {by ? `by ${by}, ` : 'on '}
            {at.slice(0, 10)}
          </span>
        )}
        <span>{scenario}</span>
        {role !== 'unknown' && <span>as {role}</span>}
        {place && <code>{place}</code>}
        {item.causes.length > 0 && <TitleButton page={page} />}
      </p>
      <h2>
        <b>{checkId}</b> {titleOf(item)}
      </h2>
      {picture && more && <p class="note">{more}</p>}
      {notes && <p class="note">{picture ? notes : withoutPins(notes)}</p>}
    </div>
  );
}

function Notices({ page, entry, group }: PageProps & { entry: Entry; group?: Entry }): JSX.Element {
  const { news, navigator, judging } = page;
  const [item] = entry.items;
  const newer = news?.newer;
  const { verdict = 'I' } = judging.draft;
  const { isNoting } = page.store.state;
  return (
    <div id="notices">
      {group && (
        <p class="notice">
          <span>
            Screen {group.items.findIndex(({ id }) => id === item.id) + 1} of {group.items.length} in its group. A
            verdict here is for this screen alone.
          </span>
          <Button keyName="X" onPress={(): void => judging.takeOut(item)}>
            Take it out
          </Button>
          <Button keyName="Esc" onPress={(): unknown => navigator.show(group)}>
            Back to the group
          </Button>
        </p>
      )}
      {!isNoting && hasNote(page.drafts.of(entry)) && (
        <p id="unsaved" class="notice warn">
          <span>A note is not saved: {withPins(judging.draft.text ?? '', judging.draft.pins ?? [])}</span>
          <Button keyName={verdict} onPress={(): void => judging.choose(verdict)}>
            Go on with it
          </Button>
          <Button onPress={(): void => page.drafts.drop(entry)}>Discard it</Button>
        </p>
      )}
      {item.outdated && <p class="notice warn">{item.outdated}</p>}
      {news && (
        <p id="news" class="notice warn" role="status">
          <span>{news.text}</span>
          {newer && (
            <Button keyName="R" onPress={(): unknown => navigator.show(newer.entry)}>
              {newer.label}
            </Button>
          )}
        </p>
      )}
    </div>
  );
}

export function Check({ page, entry, group }: PageProps & { entry: Entry; group?: Entry }): JSX.Element {
  const [item] = entry.items;
  const instructions = item.question.split('\n').slice(1).join('\n');
  const changed = item.files.filter(({ isChanged }) => isChanged);
  return (
    <article id="check" key={entry.key} class={isGroup(entry) ? 'group' : undefined}>
      {isGroup(entry) ? (
        <Group key={entry.key} page={page} entry={entry} />
      ) : (
        <>
          <About page={page} item={item} />
          <Context key={`context ${item.id}`} page={page} item={item} />
          {changed.length > 0 && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
            <section id="files" key={`files ${item.id}`} aria-label="Changed downloads" tabIndex={0}>
              {changed.map((file) => (
                <ChangedFile key={file.url} file={file} />
              ))}
            </section>
          )}
          {item.picture ? (
            <Viewer key={item.id} page={page} item={item} />
          ) : (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
            <section id="stage" key={item.id} class="scrolls" aria-label="Instructions" tabIndex={0}>
              <div class="instructions">
                {instructions ? <Markdown text={instructions} /> : 'This check has no picture.'}
              </div>
            </section>
          )}
        </>
      )}
      <Notices page={page} entry={entry} group={group} />
      <Actions page={page} entry={entry} />
    </article>
  );
}
