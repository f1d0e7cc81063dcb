// The verdict buttons, and the notes box with its pins.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { pinsIn } from '../../../core/pins.js';
import { type Entry, isGroup, nameOf } from '../entries.js';
import type { Verdict } from '../judging.js';
import { sizeOf } from '../pictures.js';
import { Button, type PageProps } from './controls.js';

/** Two taps that a phone does not count as a double click. */
const BOUNCE_MS = 350;
let pressedAt = Number.NEGATIVE_INFINITY;

type EntryProps = PageProps & { entry: Entry };

export function Status({ page: { store, judging } }: PageProps): JSX.Element {
  const { said, decisions } = store.state;
  return (
    <>
      <span id="said" class="quiet" role="status">
        {said || (decisions.length > 0 && `Last: ${decisions.at(-1)?.words}`)}
      </span>
      {decisions.length > 0 && (
        <Button keyName="U" title={decisions.at(-1)?.words} onPress={(): unknown => judging.undo()}>
          Undo
        </Button>
      )}
    </>
  );
}

function Notes({ page, entry }: EntryProps): JSX.Element {
  const { judging, store } = page;
  const { verdict, text = '', pins = [] } = judging.draft;
  const first = pinsIn(entry.items[0].notes).length + 1;
  const form = useRef<HTMLFormElement>(null);
  const pinCount = useRef(pins.length);
  const isFromPin = useRef(pins.at(-1)?.text === '');
  useLayoutEffect(() => {
    const isNewPin = pins.length > pinCount.current || isFromPin.current;
    [pinCount.current, isFromPin.current] = [pins.length, false];
    form.current?.querySelector<HTMLElement>(isNewPin ? '.pins li:last-child input' : '#notes')?.focus();
  }, [entry.key, pins.length]);
  const save = (event: Event): void => {
    event.preventDefault();
    judging.saveNotes();
  };
  const onKeyDown = (event: KeyboardEvent): unknown =>
    event.key === 'Enter' && !event.shiftKey && !event.isComposing && !event.repeat ? save(event) : undefined;
  const size = isGroup(entry) ? null : sizeOf(entry.items[0].picture);
  const pinHere = (): void => {
    const { x = 0, y = 0, width = size?.width ?? 0, height = 100 } = page.stops[store.state.stop.at]?.now ?? {};
    judging.pin({ x: x + width / 2, y: y + height / 2 });
  };
  return (
    <form id="notes-form" ref={form} onSubmit={save}>
      <label for="notes" id="notes-label">
        {verdict === 'N' ? 'Pass with a note: what did you notice?' : 'Issues: what is wrong?'}
        {isGroup(entry) && ` This is one ${verdict === 'N' ? 'note' : 'issue'}, for ${nameOf(entry)}.`}
      </label>
      <textarea
        id="notes"
        rows={2}
        value={text}
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }): void => judging.write({ text: currentTarget.value })}
      />
      {pins.length > 0 && (
        <ol class="pins">
          {pins.map((pin, at) => (
            <li key={at}>
              <span class="pin">{first + at}</span>
              <input
                type="text"
                aria-label={`Note for pin ${first + at}`}
                placeholder="What is here?"
                value={pin.text}
                onInput={({ currentTarget }): void =>
                  judging.write({ pins: pins.with(at, { ...pin, text: currentTarget.value }) })
                }
              />
              <Button
                label={`Remove pin ${first + at}`}
                onPress={(): void => judging.write({ pins: pins.toSpliced(at, 1) })}
              >
                ✕
              </Button>
            </li>
          ))}
        </ol>
      )}
      <div class="buttons">
        <button
          type="submit"
          class="primary"
          id="save"
          onClick={(event): unknown => event.detail > 1 && event.preventDefault()}
        >
          Save <kbd>Enter</kbd>
        </button>
        <Button keyName="Esc" onPress={(): void => judging.cancelNotes()}>
          Close
        </Button>
        {size && <Button onPress={pinHere}>{page.stops.length > 0 ? 'Pin this change' : 'Add a pin'}</Button>}
        <span class="quiet">{size && 'A click on the picture adds a pin. '}Shift+Enter starts a new line.</span>
      </div>
    </form>
  );
}

function Verdicts({ page, entry }: EntryProps): JSX.Element {
  const { judging, navigator } = page;
  const [{ changeSet, isRetired }] = entry.items;
  const once = (act: () => void) => (): void => {
    if (performance.now() - pressedAt > BOUNCE_MS) act();
    pressedAt = performance.now();
  };
  const give = (verdict: Verdict, all?: boolean): (() => void) => once(() => judging.choose(verdict, { all }));
  return (
    <div id="verdicts" class="buttons">
      <Button tone="good" keyName="P" onPress={give('P')}>
        {isGroup(entry) ? `Accept on ${nameOf(entry)}` : 'Pass'}
      </Button>
      {page.isBlocking && changeSet && (
        <Button
          tone="good"
          keyName="A"
          title="Pass, and accept these changes on every other screen"
          onPress={give('P', true)}
        >
          Pass alike
        </Button>
      )}
      {isRetired && (
        <Button
          tone="good"
          keyName="B"
          title="The page has these two looks, and neither is asked again"
          onPress={once(() => judging.passBoth())}
        >
          Both are right
        </Button>
      )}
      <Button tone="bad" keyName="I" onPress={give('I')}>
        Issues
      </Button>
      <Button keyName="N" onPress={give('N')}>
        Note
      </Button>
      <Button keyName="S" onPress={give('S')}>
        Skip
      </Button>
      <Status page={page} />
      <button type="button" id="previous" aria-label="Previous check" onClick={(): void => navigator.step(-1)}>
        ←
      </button>
      <button type="button" id="next" aria-label="Next check" onClick={(): void => navigator.step(1)}>
        →
      </button>
    </div>
  );
}

export function Actions({ page, entry }: EntryProps): JSX.Element {
  const { error, isNoting } = page.store.state;
  return (
    <div class="actions">
      {error && (
        <p id="error" class="alert" role="alert">
          {error}
        </p>
      )}
      {isNoting ? <Notes page={page} entry={entry} /> : <Verdicts key={entry.key} page={page} entry={entry} />}
    </div>
  );
}
