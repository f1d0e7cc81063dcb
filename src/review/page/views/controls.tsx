// Small pieces that several views use.
import type { ComponentChildren, JSX } from 'preact';
import type { ReviewItem } from '../../wire.js';
import type { Page } from '../page.js';
import { plainText } from './markdown.js';

export interface PageProps {
  page: Page;
}

interface ButtonProps {
  onPress(): unknown;
  keyName?: string;
  tone?: string;
  label?: string;
  title?: string;
  children: ComponentChildren;
}

/** The second click of a double click does nothing, and a clicked button does not keep the focus for Space to press. */
export function Button({ onPress, keyName, tone, label, title, children }: ButtonProps): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    if (event.detail > 0) (event.currentTarget as HTMLElement).blur();
    if (event.detail <= 1) onPress();
  };
  return (
    <button type="button" class={tone} aria-label={label} title={title} onClick={onClick}>
      {children}
      {keyName && (
        <>
          {' '}
          <kbd>{keyName}</kbd>
        </>
      )}
    </button>
  );
}

interface SegmentsProps<T> {
  id?: string;
  options: [T, string][];
  chosen: T;
  choose(option: T): void;
}

/** Buttons of which one is pressed. */
export function Segments<T extends string>({ id, options, chosen, choose }: SegmentsProps<T>): JSX.Element {
  return (
    <div id={id} class="segments">
      {options.map(([option, label]) => (
        <button key={option} type="button" aria-pressed={option === chosen} onClick={(): void => choose(option)}>
          {label}
        </button>
      ))}
    </div>
  );
}

export function toneOf({ waiting, kind, openIssue }: ReviewItem): { tone: string; sign: string } {
  if (waiting) return { tone: 'waiting', sign: '•' };
  if (openIssue) return { tone: 'bad', sign: '!' };
  return kind === 'pass' || kind === 'reused' ? { tone: 'good', sign: '✓' } : { tone: 'warn', sign: '–' };
}

/** A check with no picture is written in Markdown. */
export function titleOf({ question, picture }: ReviewItem): string {
  const [title = ''] = question.split('\n', 1);
  return picture ? title : plainText(title);
}

/** Words for a change, with a swatch before each colour. */
export function ChangeText({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/(#[0-9a-f]{6}(?:[0-9a-f]{2})?\b)/);
  return (
    <>
      {pieces.map((piece, at) =>
        at % 2 ? (
          <span key={at} class="colour" style={{ '--colour': piece }}>
            {piece}
          </span>
        ) : (
          piece
        ),
      )}
    </>
  );
}
