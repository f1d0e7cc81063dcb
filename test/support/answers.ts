// A person outside the team, who answers a page that a clone has written. Their files go through the real text and reader.
import { Import } from '../../src/answers/import-answers.ts';
import { contentLines } from '../../src/answers/import-words.ts';
import { answersIn } from '../../src/answers/read-answers.ts';
import { newId } from '../../src/core/ids.ts';
import { shownScreen } from '../../src/ledger/shown-screen.ts';
import { answerText } from '../../src/review/page/answer-sheet.ts';
import { ReviewQueue } from '../../src/review/queue.ts';
import { exportsOf } from './exports.ts';

const NOTES = { I: 'too dark', N: 'nice' };

export class Client {
  sheet = newId();
  serial = 0;
  answers = [];

  /** `screens` has each as the page shows it, under the id of its check. */
  constructor(screens, release, run = [...screens.values()][0]?.run) {
    Object.assign(this, { screens, release, run });
  }

  static ofReview({ root }) {
    const queue = new ReviewQueue(root, null, String);
    const items = queue.state().items.filter(({ toDecide }) => toDecide);
    const found = items.map((item) => queue.find(item));
    const screens = found.map(({ project, queued }) => shownScreen(project, queued.capture, queued.issues));
    return Object.assign(new Client(new Map(items.map(({ checkId }, at) => [checkId, screens[at]]))), {
      items,
      all: screens,
    });
  }

  static async ofSignOff(clone, options) {
    const { form, walkthroughs } = (await exportsOf(clone, options)).signOff;
    const cards = walkthroughs.flatMap(({ checks }) => checks);
    return new Client(
      new Map(cards.map(({ checkId, screen }) => [checkId, form.screens[screen].screen])),
      form.release,
      form.run,
    );
  }

  /** With `causes`, a decision on those changes. A check is its id, or a screen. */
  give(verdict, checks, causes) {
    const screens = [checks].flat().map((check) => this.screens.get(check) ?? check);
    this.answers.push({ id: newId(), screens, verdict, notes: NOTES[verdict] ?? '', causes });
    return this;
  }

  save(more = {}) {
    const { sheet, run, answers } = this;
    const file = {
      v: 1,
      sheet,
      serial: ++this.serial,
      name: 'Ada',
      at: new Date().toISOString(),
      run,
      answers,
      titles: [],
    };
    return answerText({ ...file, ...more }, ['An answer']);
  }

  accept() {
    this.answers = [];
    return this.save({ accepts: this.release });
  }
}

/** Gives what the command says that the file holds. */
export async function importInto({ root }, text) {
  const lines = [];
  for (const file of await answersIn(Buffer.from(text))) {
    const taken = new Import(root, file);
    lines.push(...contentLines(taken));
    if (taken.isNew) await taken.write();
  }
  return lines.join('\n');
}
