// Gives the changes on show titles in the reviewer's own words.
import type { JSX } from 'preact';
import { LONGEST_TITLE } from '../../../core/answer-file.js';
import { Button, ChangeText, type PageProps } from './controls.js';

export function TitleButton({ page }: PageProps): JSX.Element {
  return (
    <Button tone="part" keyName="T" title="For the sign-off" onPress={(): void => page.askTitles()}>
      Give a title
    </Button>
  );
}

/** The title of the change with these words, to stand before them. */
export function Title({ page, text }: PageProps & { text: string }): JSX.Element | null {
  const title = page.titled.find((change) => change.text === text)?.title;
  return title ? <span class="own-title">{title}</span> : null;
}

export function Titles({ page }: PageProps): JSX.Element {
  const changes = page.titled;
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement).getAll('title').map((text) => `${text}`.trim());
    void page.saveTitles(
      changes.flatMap((change, at) => (typed[at] === change.title ? [] : { ...change, title: typed[at] ?? '' })),
    );
  };
  return (
    <form id="titles" onSubmit={save}>
      <h2 id="dialog-title">Say it in your own words</h2>
      <p class="quiet">The sign-off shows your title above the change. Changes with one title become one entry.</p>
      {changes.map(({ text, title }, at) => (
        <label key={at}>
          <span>
            Title for: <ChangeText text={text} />
          </span>
          <input type="text" name="title" maxLength={LONGEST_TITLE} defaultValue={title} />
        </label>
      ))}
      <div class="buttons">
        <button type="submit" class="primary">
          Save <kbd>Enter</kbd>
        </button>
        <Button keyName="Esc" onPress={(): void => page.store.set({ dialog: null })}>
          Close
        </Button>
      </div>
    </form>
  );
}
