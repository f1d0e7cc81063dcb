// The list of keys, and what a suggested rule would hide.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RulePreview } from '../../wire.js';
import { KEYS } from '../keys.js';
import { Button, type PageProps } from './controls.js';
import { Titles } from './titles.js';

function Keys(): JSX.Element {
  return (
    <>
      <h2 id="dialog-title">Keys</h2>
      <dl>
        {KEYS.map(([keys, does]) => (
          <div key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <p class="quiet">To amend a verdict, go back to its check and give another.</p>
    </>
  );
}

function Rule({ page, preview: { file, here, elsewhere } }: PageProps & { preview: RulePreview }): JSX.Element {
  const {
    volatileText = [],
    mask = [],
    clock,
  } = page.store.entry?.items.find(({ suggestion }) => suggestion)?.suggestion ?? {};
  if (clock)
    return (
      <>
        <h2 id="dialog-title">Add this to {file}?</h2>
        <pre>{`"clock": "${clock.clock}",\n"timezone": "${clock.timezone}"`}</pre>
        <p>
          From the next run on, each scenario starts at that moment in the browser. Nothing is hidden. A date that the
          server writes changes only if the server follows the clock too.
        </p>
      </>
    );
  const rules = Object.entries({ volatileText, mask }).filter(([, list]) => list.length > 0);
  const list = (texts: string[]): JSX.Element => (
    <ul class="hidden-texts">
      {texts.map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
  const hasSelector = mask.length > 0 || volatileText.some((rule) => typeof rule !== 'string');
  return (
    <>
      <h2 id="dialog-title">Add this to {file}?</h2>
      <pre>{rules.map(([key, values]) => `"${key}": ${JSON.stringify(values)}`).join('\n')}</pre>
      <p>
        From the next run on, a change in the following would no longer be asked about. Add the rule only if the change
        that you see now is harmless.
      </p>
      <h3>On this screen</h3>
      {list(here)}
      {elsewhere.length > 0 && <h3>On other screens</h3>}
      {elsewhere.length > 0 && list(elsewhere)}
      {hasSelector && (
        <p class="quiet">A selector also hides what it matches on other screens, which is not listed here.</p>
      )}
    </>
  );
}

export function Dialogs({ page }: PageProps): JSX.Element | null {
  const { store, judging } = page;
  const { dialog } = store.state;
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), [dialog]);
  const close = (): void => store.set({ dialog: null });
  if (!dialog) return null;
  if (dialog === 'titles')
    return (
      <dialog ref={element} aria-labelledby="dialog-title" onClose={close} onCancel={close}>
        <Titles page={page} />
      </dialog>
    );
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onClose={close} onCancel={close}>
      {dialog === 'keys' ? <Keys /> : <Rule page={page} preview={dialog} />}
      <div class="buttons">
        {dialog !== 'keys' && (
          <Button tone="primary" onPress={(): unknown => judging.addRule(dialog.file)}>
            {store.entry?.items.find(({ suggestion }) => suggestion)?.suggestion?.clock
              ? 'Set the clock'
              : 'Add the rule'}
          </Button>
        )}
        <Button keyName="Esc" onPress={close}>
          Close
        </Button>
      </div>
    </dialog>
  );
}
