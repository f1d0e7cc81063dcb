// The field for a name, the button that saves an answer file, and what to do with that file.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LONGEST_NAME, type ShownRelease } from '../../../core/answer-file.js';
import { answerText, changeSheet, fileOf, readSheet } from '../answer-sheet.js';
import { isForgetful } from '../kept.js';

interface Saved {
  name: string;
  text: string;
}

interface SendBackProps {
  label: string;
  /** The product and its version. */
  subject: string;
  run: string;
  accepts?: ShownRelease;
  /** What the file says, for whoever gets it. */
  words(): string[];
  /** Why there is nothing to save yet. */
  problem(): string | null;
  /** What the file leaves out. */
  remarks?(): string[];
}

function download({ name, text }: Saved): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/plain;charset=utf-8' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

function Sent({ saved, lines, onClose }: { saved: Saved; lines: string[]; onClose(): void }): JSX.Element {
  const [dialog, box] = [useRef<HTMLDialogElement>(null), useRef<HTMLTextAreaElement>(null)];
  const [said, say] = useState('');
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const copy = async (): Promise<void> => {
    box.current?.select();
    try {
      await navigator.clipboard.writeText(saved.text);
      say('Copied. Paste all of it into your e-mail.');
    } catch {
      say('The text is selected. Copy it, and paste all of it into your e-mail.');
    }
  };
  return (
    <dialog ref={dialog} id="sent" aria-labelledby="sent-title" onClose={onClose}>
      <h2 id="sent-title">Now send your answer to the team</h2>
      <p>
        Nothing has been sent yet. Attach <b>{saved.name}</b> from your downloads to an e-mail, or paste this text into
        one.
      </p>
      {lines.map((line) => (
        <p key={line} class="remark warn">
          {line}
        </p>
      ))}
      <textarea ref={box} readOnly rows={8} aria-label="Your answer as text" value={saved.text} />
      <p role="status">{said}</p>
      <div class="buttons">
        <button type="button" class="primary" autofocus onClick={copy}>
          Copy as text
        </button>
        <button type="button" onClick={(): void => dialog.current?.close()}>
          Close
        </button>
      </div>
    </dialog>
  );
}

export function SendBack({ label, subject, run, accepts, words, problem, remarks }: SendBackProps): JSX.Element {
  const [name, setName] = useState(readSheet().name);
  const [[error, saved], setResult] = useState<[string | null, Saved?]>([null]);
  const field = useRef<HTMLInputElement>(null);
  const save = (event: Event): void => {
    event.preventDefault();
    changeSheet({ name });
    const why = name.trim() ? problem() : 'Type your name first.';
    if (!name.trim()) field.current?.focus();
    setResult([why]);
    if (why) return;
    const file = fileOf(run, accepts);
    const heading = `${subject}: the answer of ${file.name}, ${file.at.slice(0, 16).replace('T', ' ')} UTC`;
    const slug = `${subject} ${file.name}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const made = {
      name: `answer-${slug.join('-').slice(0, 60)}.txt`,
      text: answerText(file, [heading, '', ...words()]),
    };
    download(made);
    setResult([null, made]);
  };
  const onInput = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }): void => {
    changeSheet({ name: value });
    setName(value);
    setResult([null]);
  };
  // Enter ends the name. Only the button accepts.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    field.current?.form?.querySelector('button')?.focus();
  };
  return (
    <>
      <form class="send-back" onSubmit={save}>
        <label for="your-name">Your name</label>
        <input
          ref={field}
          id="your-name"
          type="text"
          autocomplete="name"
          maxLength={LONGEST_NAME}
          value={name}
          onInput={onInput}
          onKeyDown={onKeyDown}
        />
        <button type="submit" class="primary">
          {label}
        </button>
        {(error || isForgetful()) && (
          <p class="remark bad" role="alert">
            {error ?? 'This browser keeps nothing for this file, so save before you close or reload it.'}
          </p>
        )}
      </form>
      {saved && <Sent saved={saved} lines={remarks?.() ?? []} onClose={(): void => setResult([null])} />}
    </>
  );
}
