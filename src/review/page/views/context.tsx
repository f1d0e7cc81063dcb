// What a reviewer needs beside the picture: the changes, what happened on the way, downloads and earlier verdicts.

import type { ComponentChildren, JSX } from 'preact';
import { withoutPins } from '../../../core/pins.js';
import { reasonBeside } from '../../../core/question.js';
import { plural } from '../../../core/text.js';
import type { RaisedPin, ReviewItem } from '../../wire.js';
import { sizeOf } from '../pictures.js';
import { type NamedPin, raisedPins } from '../pins.js';
import { addressOf, exported } from '../server.js';
import { Button, ChangeText, type PageProps } from './controls.js';
import { Download } from './download.js';
import { Title } from './titles.js';

const HAPPENINGS = {
  dialog: 'Dialog',
  options: 'Options',
  notice: 'Notice',
  'page-error': 'Error',
  download: 'Download',
  scrolling: 'Scrolling',
};

type ItemProps = PageProps & { item: ReviewItem };

function Block({ title, id, children }: { title: string; id?: string; children: ComponentChildren }): JSX.Element {
  return (
    <div id={id}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function sizeText({ picture, earlierPicture }: ReviewItem): string | null {
  const [now, was] = [sizeOf(picture), sizeOf(earlierPicture)];
  if (earlierPicture && was === null)
    return 'The earlier picture is missing from this folder, so only the new one shows.';
  const by = (length: number, less: string, more: string): string | false =>
    length !== 0 && `${Math.abs(length)} px ${length < 0 ? less : more}`;
  const words =
    now && was
      ? [by(now.height - was.height, 'shorter', 'longer'), by(now.width - was.width, 'narrower', 'wider')].filter(
          Boolean,
        )
      : [];
  return words.length > 0 ? `The picture is ${words.join(' and ')} than before.` : null;
}

function Accepted({ page }: PageProps): JSX.Element {
  return (
    <Block title="Accepted already" id="accepted">
      <ul class="quiet">
        {page.changes
          .filter(({ isAccepted }) => isAccepted)
          .map(({ text, decided }) => (
            <li key={text}>
              ✓ <Title page={page} text={text} />
              <ChangeText text={text} />
              {decided?.by && ` · ${decided.by}`}
            </li>
          ))}
      </ul>
    </Block>
  );
}

function Changes({ page }: PageProps): JSX.Element {
  const { stops, store } = page;
  const changes = page.changes.filter(({ isAccepted }) => !isAccepted);
  const current = stops[store.state.stop.at];
  return (
    <Block title="What changed" id="changes">
      <ol>
        {changes.map(({ text, patches, others, decided }) => {
          const words = (
            <>
              <Title page={page} text={text} />
              <ChangeText text={text} />
              {others > 0 && <span class="quiet"> · also on {plural(others, 'other screen')}</span>}{' '}
              {decided && <span class="badge bad">Has an issue</span>}
            </>
          );
          const [first] = patches;
          return (
            <li key={text}>
              {first ? (
                <button
                  type="button"
                  class="change"
                  aria-current={patches.some((patch) => patch === current)}
                  onClick={(): void => page.jumpTo(stops.indexOf(first))}
                >
                  {words}
                </button>
              ) : (
                words
              )}
            </li>
          );
        })}
      </ol>
    </Block>
  );
}

function Earlier({
  verdict,
  label,
  notes,
  date,
  gitSha,
  by,
  where,
  picture,
  isOpen,
  pins,
}: Omit<ReviewItem['earlier'][number], 'pins'> & { pins: (RaisedPin & NamedPin)[] }): JSX.Element {
  const words = notes && pins.length > 0 ? withoutPins(notes).trim() : notes;
  const tone = verdict.endsWith('I') ? 'bad' : /^human:[PN]/.test(verdict) ? 'good' : 'warn';
  return (
    <li>
      <span class={`badge ${tone}`}>{isOpen ? 'Open issue' : label}</span>{' '}
      <span class="quiet">
        {[by, date.slice(0, 10), gitSha.slice(0, 8), tone === 'bad' && where].filter(Boolean).join(' · ')}
      </span>{' '}
      {picture && (
        <a href={addressOf(picture)} target="_blank" rel="noopener">
          Its picture
        </a>
      )}
      {words && <p class="note">{words}</p>}
      {pins.map(({ name, text, now }) => (
        <p key={name} class="pinned">
          <span class="pin">{name}</span> {text} {!now && <span class="quiet">· only on its own picture</span>}
        </p>
      ))}
    </li>
  );
}

export function Context({ page, item }: ItemProps): JSX.Element {
  const { why, earlier, steps, happenings, files, suggestion, runId, changes, accepted, waiting } = item;
  const pins = raisedPins(item);
  const earlierList = (verdicts: ReviewItem['earlier']): JSX.Element => (
    <ul>
      {verdicts.map((verdict, at) => (
        <Earlier key={at} {...verdict} pins={pins[earlier.indexOf(verdict)] ?? []} />
      ))}
    </ul>
  );
  const [open, past] = [earlier.filter(({ isOpen }) => isOpen), earlier.filter(({ isOpen }) => !isOpen)];
  const reason = [why && reasonBeside(why, changes), sizeText(item)].filter(Boolean).join(' ');
  return (
    <div id="context">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section id="findings" tabIndex={0} aria-label="What to look at">
        {open.length > 0 && (
          <Block title="Still open" id="open">
            {earlierList(open)}
          </Block>
        )}
        {changes.length > accepted.length && <Changes page={page} />}
        {accepted.length > 0 && <Accepted page={page} />}
        {reason && (
          <Block title={waiting ? 'Why it is asked' : 'Why it was asked'} id="why">
            <p>{reason}</p>
            {suggestion && (
              <Button tone="rule" keyName="H" onPress={(): unknown => page.judging.previewRule()}>
                {suggestion.clock ? 'Set the clock…' : 'See what the rule would hide'}
              </Button>
            )}
          </Block>
        )}
        {happenings.length > 0 && (
          <Block title="Not in the picture" id="happenings">
            <ul>
              {happenings.map(({ kind, text }, at) => (
                <li key={at}>
                  <span class={`badge ${kind === 'page-error' ? 'bad' : 'warn'}`}>{HAPPENINGS[kind]}</span> {text}
                </li>
              ))}
            </ul>
          </Block>
        )}
        {files.length > 0 && (
          <Block title="Downloads" id="downloads">
            {files.map((file) => (
              <Download key={file.url} file={file} />
            ))}
          </Block>
        )}
      </section>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section id="background" tabIndex={0} aria-label="How it came here">
        {past.length > 0 && <Block title="Earlier verdicts">{earlierList(past)}</Block>}
        <Block title="Steps that led here">
          <ol>
            {steps.map((step, at) => (
              <li key={at}>{step}</li>
            ))}
          </ol>
          {!exported && <code class="quiet">{runId}</code>}
        </Block>
      </section>
    </div>
  );
}
