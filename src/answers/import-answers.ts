// Takes an answer file into the record: on the very captures that it names, and overruling only what its page knew of.
import { type Answer, type AnswerFile, personOf, type ShownRelease, type ShownScreen } from '../core/answer-file.js';
import { VerifyError } from '../core/errors.js';
import { newId, sha256 } from '../core/ids.js';
import type { AnswerReceipt, Capture, Imported } from '../core/records.js';
import { typedNotes, VERDICT_WORDS } from '../core/verdict.js';
import { commitWithCode } from '../git/releases.js';
import { causesOf, changeSetOf } from '../history/causes.js';
import { type Given, restingOnAccepted } from '../history/decisions.js';
import { restore } from '../history/prune.js';
import { gateOf } from '../history/status.js';
import { append, type Entry, store, whileLocked } from '../ledger/append.js';
import { decide, giveTitle } from '../ledger/decide.js';
import { reviewerName } from '../ledger/give-verdict.js';
import { loadProject, type Project, prunedRun } from '../ledger/project.js';
import { readRun } from '../ledger/read-run.js';
import { verdictEntry } from '../ledger/settle.js';
import { Listing } from '../review/listing.js';
import { undoEntries } from '../review/undo.js';
import { binCommand, fromHere } from '../terminal/commands.js';

type FromSheet = { id: string; type: 'verdict' | 'decision' | 'title'; imported: Imported };

export class Import {
  readonly file: AnswerFile;
  readonly project: Project;
  /** The latest file from the same page that is in the record already. */
  readonly latest: AnswerReceipt | undefined;
  readonly accepts: AnswerReceipt['accepts'];
  readonly #importer: string | null;

  /** Throws unless the record has all that the file speaks of. Nothing is written yet. */
  constructor(root: string, file: AnswerFile) {
    const now = new Date().toISOString();
    this.file = {
      ...file,
      // Two people may share a browser, and neither can withdraw the other's answers.
      sheet: sha256(`${file.sheet} ${personOf(file.name)}`, 16),
      at: Date.parse(file.at) > Date.parse(now) ? now : new Date(file.at).toISOString(),
    };
    this.project = loadProject(root);
    this.#importer = reviewerName(root);
    const { history } = this.project;
    const screens = [...file.answers.flatMap((each) => each.screens), ...file.titles.map(({ screen }) => screen)];
    for (const run of new Set([file.run, ...screens.map((screen) => screen.run)])) {
      const isHere = this.project.runs.some(({ id }) => id === run);
      if (!isHere && this.project.pruned.runs.has(run)) throw this.#pruned(run);
      if (!isHere)
        throw new VerifyError(
          `It is about the run ${JSON.stringify(run)}, which is not in this folder. If it is of this project, sync first: ${fromHere(binCommand('sync'))}`,
        );
      restore(history, readRun(root, run).records);
    }
    for (const answer of file.answers) this.capturesOf(answer);
    for (const { screen } of file.titles) this.#capture(screen);
    this.accepts = file.accepts && this.#release(file.accepts);
    this.latest = history
      .all('answer')
      .filter(({ sheet }) => sheet === this.file.sheet)
      .sort((a, b) => b.serial - a.serial)[0];
  }

  get isNew(): boolean {
    return this.file.serial > (this.latest?.serial ?? 0);
  }

  /** The file is not readable by eye, so the error has to say what would be lost. */
  #pruned(run: string): VerifyError {
    const { name, accepts, answers } = this.file;
    const error = prunedRun(this.project.root, run);
    if (this.project.pruned.runs.get(run)?.past) return error;
    const said = answers.map(({ verdict, notes }) => `  ${VERDICT_WORDS[verdict]}${notes && `: ${notes}`}`);
    return new VerifyError(
      [
        `${error.message} So this answer of ${name} has no screens to go on:`,
        ...(accepts ? ['  Accepts the release'] : []),
        ...said,
        'Import it in a clone that still has the run, and sync. Or send a new page.',
      ].join('\n'),
    );
  }

  #capture({ run, id, code, picture }: ShownScreen): Capture {
    const capture = this.project.history.get('capture', id);
    if (capture?.run === run && capture.code === code && capture.picture === picture) return capture;
    if (!capture && this.project.pruned.runs.has(run)) throw this.#pruned(run);
    throw new VerifyError(
      capture
        ? `It names another picture or code for ${capture.slot} than the record has. Send a new page.`
        : `It is about a screen that this folder's copy of ${run} lacks. Sync first: ${fromHere(binCommand('sync'))}`,
    );
  }

  capturesOf({ screens, causes }: Answer): Capture[] {
    const captures = screens.map((screen) => this.#capture(screen));
    const has = (capture: Capture, key: string): boolean => causesOf(capture).some((cause) => cause.key === key);
    const fits =
      !causes ||
      (causes.every((key) => captures.some((capture) => has(capture, key))) &&
        captures.every((capture) => changeSetOf(capture) && causes.some((key) => has(capture, key))));
    if (!fits) throw new VerifyError('It decides a change that its screens do not have. Send a new page.');
    return captures;
  }

  /** The file's word for the commit counts only if that commit has the code. */
  #release({ code, commit, covers }: ShownRelease): AnswerReceipt['accepts'] {
    const { history, repository, runs } = this.project;
    const version = history.get('code', code);
    const appVersion = version ? version.appVersion : repository.appVersion;
    const named = commitWithCode(repository, commit, code, appVersion);
    if (!runs.find(({ id }) => id === this.file.run)?.codes.includes(code) && !named)
      throw new VerifyError('It accepts code that its run did not see. Send a new page.');
    return { code, commit: named ?? version?.commit ?? null, appVersion, covers };
  }

  /** Also what has been undone since, so that a later file does not bring it back. */
  #fromSheet(): FromSheet[] {
    return [...this.project.history.records()].filter(
      (record): record is typeof record & FromSheet =>
        'imported' in record && record.imported?.sheet === this.file.sheet,
    );
  }

  /** Those that an earlier file from the same page has brought, and that this one no longer has. */
  get withdrawn(): FromSheet[] {
    const { history } = this.project;
    const given = new Set(this.file.answers.map(({ id }) => id));
    const decided = new Set(history.all('decision').map(({ id }) => id));
    return this.#fromSheet().filter(({ id, type, imported }) => {
      const verdict = history.get('verdict', id);
      const counts = verdict ? !history.isUndone(verdict) && !verdict.decision : decided.has(id);
      return type !== 'title' && counts && !given.has(imported.answer);
    });
  }

  isKnown({ id }: { id: string }): boolean {
    return this.#fromSheet().some(({ imported }) => imported.answer === id);
  }

  #signed(answer: string): Required<Pick<Given, 'by' | 'at' | 'imported'>> {
    const { name, at, sheet } = this.file;
    return { by: name, at, imported: { by: this.#importer, sheet, answer } };
  }

  #entriesFor(answer: Answer, listing: Listing): Entry[] {
    const { project } = this;
    const { id, verdict, notes, both, causes, screens } = answer;
    const [first, ...others] = this.capturesOf(answer) as [Capture, ...Capture[]];
    // A person knows their own earlier answers.
    const own = this.#fromSheet().flatMap((record) => (record.type === 'title' ? [] : record.id));
    const knew = [...new Set([...screens.flatMap((screen) => screen.knew), ...own])];
    const given: Given = {
      verdict,
      source: 'human',
      notes: typedNotes(verdict, notes),
      via: 'import',
      both,
      knew,
      ...this.#signed(id),
    };
    if (causes) return decide(project, [first, ...others], causes, given);
    const resting = restingOnAccepted(project.history, first, given);
    return [verdictEntry(project, first, resting, listing.queued(first).issues)];
  }

  /** The receipt comes last, so an import that is cut short can be repeated. */
  async write(): Promise<void> {
    const { project, file } = this;
    const { root, history } = project;
    const write = (entries: () => Entry[]): Promise<void> => append(root, entries, history);
    for (const { id } of this.withdrawn.toReversed()) await write(() => undoEntries(project, id, file.name) ?? []);
    const listing = new Listing(project, gateOf(project).scenarios);
    for (const answer of file.answers) if (!this.isKnown(answer)) await write(() => this.#entriesFor(answer, listing));
    await whileLocked(root, () => this.#finish());
  }

  #finish(): void {
    const { project, file, accepts } = this;
    const { history } = project;
    for (const { id, screen, causes, text } of file.titles)
      if (!this.isKnown({ id })) giveTitle(project, this.#capture(screen), causes, text, this.#signed(id));
    const { run, sheet, serial, name: by, at } = file;
    const objected = file.answers.flatMap(({ verdict, screens }) => (verdict === 'I' ? screens : []));
    const objectsTo = objected.length > 0 ? [...new Set(objected.map(({ code }) => code))] : undefined;
    const receipt = { run, sheet, serial, by, at, accepts, objectsTo, importedBy: this.#importer };
    store(project, {
      type: 'answer',
      id: newId(),
      rank: history.rank + 1,
      importedAt: new Date().toISOString(),
      ...receipt,
    });
  }
}
