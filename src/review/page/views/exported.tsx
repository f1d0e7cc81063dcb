// What only an exported page has: the bar that saves the answers, and its last words.
import type { JSX } from 'preact';
import { plural } from '../../../core/text.js';
import { VERDICT_WORDS } from '../../../core/verdict.js';
import type { ExportedReview } from '../../wire.js';
import { isSaved, readSheet } from '../answer-sheet.js';
import { hasNote, nameOf } from '../entries.js';
import { type PageProps, titleOf } from './controls.js';
import { SendBack } from './send-back.js';

export function SaveBar({ page, review }: PageProps & { review: ExportedReview }): JSX.Element {
  const { store, navigator, drafts } = page;
  const words = (): string[] =>
    readSheet().answers.map(({ screens, causes, verdict, notes }) => {
      const item = store.items.find(({ id }) => id === screens[0]?.id);
      const change = item?.causes.find(({ key }) => causes?.includes(key))?.text;
      const what = change
        ? `${change}, on ${plural(screens.length, 'screen')}`
        : item && `${item.checkId} ${titleOf(item)}`;
      return `- ${VERDICT_WORDS[verdict]}: ${what}${notes && ` — ${notes}`}`;
    });
  const remarks = (): string[] => {
    const left = store.items.filter(({ waiting }) => waiting).length;
    return left > 0 ? [`You have not judged ${plural(left, 'screen')}. You can go on, and save again.`] : [];
  };
  return (
    <section id="save-bar" aria-label="Your answers">
      <p class="quiet">Judge each screen or change. Then save your answers, and send the file back.</p>
      <SendBack
        label="Save my answers"
        subject={review.state.project}
        run={review.run}
        words={words}
        remarks={remarks}
        problem={(): string | null => {
          const { answers, titles, serial } = readSheet();
          const begun = navigator.entries.filter((entry) => hasNote(drafts.of(entry))).map(nameOf);
          if (begun.length > 0) return `First finish or discard the note that you began: ${begun.join(', ')}.`;
          return answers.length + titles.length + serial > 0 ? null : 'Nothing is judged yet.';
        }}
      />
    </section>
  );
}

export function LastStep(): JSX.Element {
  return (
    <p id="last-step" class={`remark ${isSaved() ? 'good' : 'warn'}`}>
      {isSaved()
        ? 'Your answers are saved in a file. Send it to the team, if you have not yet.'
        : 'The team does not have your answers yet. Type your name above, save them, and send the file back.'}
    </p>
  );
}
