// Gives verdicts on what is on show, as it was seen, and undoes them.

import { type Pin, pinsIn, withoutPins, withPins } from '../../core/pins.js';
import type { Offers } from '../../core/reply.js';
import type { Draft, ReviewItem, RulePreview, VerdictRequest } from '../wire.js';
import type { Drafts } from './drafts.js';
import { type Entry, hasNote, isGroup, lone, nameOf } from './entries.js';
import type { Navigator } from './navigator.js';
import { isShowing } from './pictures.js';
import { get, pathOf, post, type Refusal } from './server.js';
import type { Store } from './state.js';

export type Verdict = VerdictRequest['verdict'];

const WORDS = { P: 'Pass', N: 'Pass with a note', I: 'Issues', S: 'Skip' } as const;
/** A key that comes sooner was meant for what was there before. */
const TIME_TO_NOTICE_MS = 400;

export class Judging {
  readonly #store: Store;
  readonly #navigator: Navigator;
  readonly #drafts: Drafts;

  constructor(store: Store, navigator: Navigator, drafts: Drafts) {
    this.#store = store;
    this.#navigator = navigator;
    this.#drafts = drafts;
  }

  /** What has been typed on the entry on show, or else the notes of its own verdict. */
  get draft(): Draft {
    const { entry, state } = this.#store;
    const { runId = '', notes = null } = entry?.items[0] ?? {};
    return { runId, text: withoutPins(notes ?? ''), pins: pinsIn(notes), ...state.drafts[entry?.key ?? ''] };
  }

  write(changes: Partial<Draft>): void {
    const { entry } = this.#store;
    if (entry) this.#drafts.keep(entry.key, { ...this.draft, ...changes });
  }

  pin({ x, y }: Omit<Pin, 'text'>): void {
    const { verdict = 'I', pins = [] } = this.draft;
    if (this.#store.state.isBusy) return;
    this.write({ verdict, pins: [...pins, { x: Math.round(x), y: Math.round(y), text: '' }] });
    this.#store.set({ isNoting: true });
  }

  choose(verdict: Verdict, scope: Offers = {}): void {
    if (!this.#store.entry || this.#store.state.isBusy) return;
    if (verdict === 'P' || verdict === 'S') return void this.#give(verdict, '', scope);
    this.write({ verdict });
    this.#store.set({ isNoting: true });
  }

  /** For a retired look. While a run waits, it also holds for what that run goes on to show. */
  passBoth(): void {
    const { isRetired, live, changeSet } = this.#store.entry?.items[0] ?? {};
    if (isRetired) this.choose('P', { both: true, all: Boolean(live && changeSet) });
  }

  saveNotes(): void {
    const { verdict = 'I', text = '', pins = [] } = this.draft;
    void this.#give(verdict, withPins(text, pins));
  }

  cancelNotes(): void {
    this.write({ verdict: undefined });
    this.#store.set({ isNoting: false });
  }

  #send(entry: Entry, verdict: Verdict, notes: string, scope: Offers = {}): Promise<ReviewItem[]> {
    const checks = entry.items.map(({ id, revision, runId }) => ({ id, revision, runId }));
    return isGroup(entry)
      ? post('api/group', { checks, verdict, notes, both: scope.both })
      : post<ReviewItem>('api/verdict', { ...checks[0], verdict, notes, ...scope }).then((item) => [item]);
  }

  /** The reviewer is shown what they had not seen, and keeps their notes. */
  async #showAsItIs(entry: Entry): Promise<void> {
    const { isNoting } = this.#store.state;
    await this.#navigator.refresh();
    const now = isGroup(entry)
      ? this.#navigator.entries.find(({ key }) => key === entry.key)
      : await get<ReviewItem>(pathOf('item', entry.items[0])).then(lone, () => undefined);
    if (now) await this.#navigator.show(now, { isUnasked: true });
    this.#store.set({ isNoting });
  }

  async #give(verdict: Verdict, notes: string, scope: Offers = {}): Promise<void> {
    const [store, navigator] = [this.#store, this.#navigator];
    const { shown, isBusy } = store.state;
    if (shown.kind !== 'entry' || isBusy || performance.now() - shown.since < TIME_TO_NOTICE_MS) return;
    const { entry, group } = shown;
    if ((verdict === 'P' || verdict === 'N') && !isShowing(entry))
      return store.set({ said: 'Not saved: a check cannot pass until its picture shows.' });
    store.set({ isBusy: true, said: 'Saving…', error: null });
    const before = navigator.entries;
    try {
      const items = await this.#send(entry, verdict, notes, scope);
      const [words, [first]] = [
        `${nameOf(entry)}: ${scope.both ? 'Both are right' : WORDS[verdict]}${scope.all ? ', with the same changes in its run' : ''}`,
        items,
      ];
      const made = first ? [{ check: { id: first.id, runId: first.runId, verdictId: first.verdictId }, words }] : [];
      const staysOpen = verdict === 'S' && first?.openIssue ? '. Its issue stays open until a pass.' : '';
      // A note that was put aside for P or S stays, in case that was a slip.
      if (verdict === 'I' || verdict === 'N') this.#drafts.keep(entry.key, null);
      store.set({
        isNoting: store.state.shown !== shown && store.state.isNoting,
        decisions: [...store.state.decisions, ...made],
      });
      navigator.accept(items);
      // The last screen shows the gate, which this verdict has changed.
      if (!navigator.entries.some((each) => each.items[0].waiting)) await navigator.refresh();
      if (store.state.shown === shown) await navigator.moveOn(entry, before, group);
      store.set({ said: `Saved ${words}${staysOpen}` });
    } catch (error) {
      const { status, message } = error as Refusal;
      if (status === 409 && store.state.shown === shown) await this.#showAsItIs(entry);
      store.set({ isBusy: false, said: '', error: `${WORDS[verdict]} was not saved for ${nameOf(entry)}. ${message}` });
    }
  }

  async undo(): Promise<void> {
    const [store, navigator] = [this.#store, this.#navigator];
    const { decisions, isBusy } = store.state;
    const last = decisions.at(-1);
    if (isBusy) return;
    if (!last) return store.set({ said: 'There is nothing to undo.' });
    store.set({ isBusy: true });
    try {
      const notes = (await get<ReviewItem>(pathOf('item', last.check))).notes;
      const items = await post<ReviewItem[]>('api/undo', last.check);
      navigator.accept(items);
      await navigator.refresh();
      const entry = navigator.entries.find((each) => each.items.some(({ id }) => id === last.check.id));
      const again = items.length > 1 && entry ? entry : items[0] && lone(items[0]);
      if (again && notes && !hasNote(store.state.drafts[again.key]))
        this.#drafts.keep(again.key, { runId: last.check.runId, text: withoutPins(notes), pins: pinsIn(notes) });
      if (again) await navigator.show(again);
      store.set({ isBusy: false, said: `Undone ${last.words}`, decisions: decisions.slice(0, -1) });
    } catch (error) {
      const { status, message } = error as Refusal;
      const left = status === 0 || status >= 500 ? decisions : decisions.slice(0, -1);
      store.set({ isBusy: false, said: '', error: `${last.words} was not undone. ${message}`, decisions: left });
    }
  }

  /** The screen then waits alone. */
  takeOut(item: ReviewItem): void {
    const { shown, drafts, isBusy } = this.#store.state;
    const group = shown.kind === 'entry' && (shown.group ?? shown.entry);
    if (!group || !isGroup(group) || isBusy) return;
    this.#drafts.keep(item.id, { ...drafts[item.id], runId: item.runId, isApart: true });
    void this.#navigator.show(group);
    this.#store.set({ said: `${item.checkId} now waits alone.` });
  }

  async previewRule(): Promise<void> {
    const item = this.#store.entry?.items.find(({ suggestion }) => suggestion);
    if (!item) return;
    await get<RulePreview>(pathOf('rule', item)).then(
      (dialog) => this.#store.set({ dialog }),
      ({ message }: Refusal) => this.#store.set({ error: message }),
    );
  }

  async addRule(file: string): Promise<void> {
    const { id, runId } = this.#store.entry?.items.find(({ suggestion }) => suggestion) ?? {};
    await post('api/rule', { id, runId }).then(
      () => this.#store.set({ dialog: null, said: `Added to ${file}. It applies from the next run on.` }),
      ({ message }: Refusal) => this.#store.set({ dialog: null, error: `The rule was not added. ${message}` }),
    );
  }
}
