// Gives verdicts on what is on show, as it was seen, and undoes them.

import { type Pin, pinsIn, withoutPins, withPins } from '../../core/pins.js';
import type { Offers } from '../../core/reply.js';
import type { Draft, ReviewCause, ReviewItem, RulePreview, VerdictRequest } from '../wire.js';
import type { Drafts } from './drafts.js';
import { type Entry, entryLike, hasNote, isGroup, isWaiting, lone, nameOf, upcoming } from './entries.js';
import type { Navigator } from './navigator.js';
import { isShowing } from './pictures.js';
import { get, pathOf, post, type Refusal } from './server.js';
import type { ShownEntry, Store } from './state.js';

export type Verdict = VerdictRequest['verdict'];

interface Choice extends Offers {
  /** For a key, which may turn out to be the start of a word. Nothing is written until that is known. */
  isMeant?: Promise<boolean>;
}

const WORDS = { P: 'Pass', N: 'Pass with a note', I: 'Issues', S: 'Skip' } as const;
const CHANGE_WORDS = { ...WORDS, P: 'Accepted', N: 'Accepted with a note' };
/** A key that comes sooner was meant for what was there before. */
const TIME_TO_NOTICE_MS = 400;

function decisionOn(item: ReviewItem | undefined, keys: string[]): ReviewCause['decided'] | undefined {
  return item?.causes.findLast(({ key, decided }) => decided && keys.includes(key))?.decided;
}

export class Judging {
  readonly #store: Store;
  readonly #navigator: Navigator;
  readonly #drafts: Drafts;
  /** The captures whose verdicts are on their way, and the end of the last of those. */
  readonly #unsaved = new Set<string>();
  #saving: Promise<void> = Promise.resolve();

  constructor(store: Store, navigator: Navigator, drafts: Drafts) {
    this.#store = store;
    this.#navigator = navigator;
    this.#drafts = drafts;
  }

  /** What has been typed on the entry on show. */
  get draft(): Partial<Draft> {
    return this.#drafts.of(this.#store.entry) ?? {};
  }

  write(changes: Partial<Draft>): void {
    const { entry } = this.#store;
    if (entry) this.#drafts.write(entry, changes);
  }

  pin({ x, y }: Omit<Pin, 'text'>): void {
    const { verdict = 'I', pins = [] } = this.draft;
    if (this.#store.state.isBusy) return;
    this.write({ verdict, pins: [...pins, { x: Math.round(x), y: Math.round(y), text: '' }] });
    this.#store.set({ isNoting: true });
  }

  choose(verdict: Verdict, choice: Choice = {}): void {
    if (!this.#store.entry || this.#store.state.isBusy) return;
    if (verdict === 'P' || verdict === 'S') return void this.#give(verdict, '', choice);
    this.write({ verdict });
    this.#store.set({ isNoting: true });
  }

  /** For a retired look. While a run waits, it also holds for what that run goes on to show. */
  passBoth(isMeant?: Promise<boolean>): void {
    const { isRetired, live, changeSet } = this.#store.entry?.items[0] ?? {};
    if (isRetired) this.choose('P', { both: true, all: Boolean(live && changeSet), isMeant });
  }

  saveNotes(): void {
    const { verdict = 'I', text = '', pins = [] } = this.draft;
    if (pins.some((pin) => !pin.text.trim())) this.#store.set({ error: 'Say what is at each pin, or remove it.' });
    else if (!text.trim() && pins.length === 0)
      this.#store.set({ error: verdict === 'I' ? 'Say what is wrong first.' : 'Write the note first.' });
    else this.#give(verdict, withPins(text, pins));
  }

  cancelNotes(): void {
    this.write({ verdict: undefined, pins: this.draft.pins?.filter(({ text }) => text.trim()) });
    this.#store.set({ isNoting: false, error: null });
  }

  #send(entry: Entry, verdict: Verdict, notes: string, scope: Offers = {}): Promise<ReviewItem[]> {
    const checks = entry.items.map(({ id, revision, runId }) => ({ id, revision, runId }));
    return isGroup(entry)
      ? post('api/group', { checks, causes: entry.keys, verdict, notes, both: scope.both })
      : post<ReviewItem>('api/verdict', { ...checks[0], verdict, notes, ...scope }).then((item) => [item]);
  }

  /** The reviewer is shown what they had not seen, and keeps their notes. */
  async #showAsItIs(entry: Entry): Promise<void> {
    const { isNoting } = this.#store.state;
    await Promise.all([this.#navigator.refresh(), isGroup(entry) && this.#drafts.load()]);
    const now = isGroup(entry)
      ? entryLike(this.#navigator.entries, entry)
      : await get<ReviewItem>(pathOf('item', entry.items[0])).then(lone, () => undefined);
    if (now) await this.#navigator.show(now, { isUnasked: true });
    this.#store.set({ isNoting });
  }

  /** What comes after the entry, where that can be told before the server has answered. */
  #ahead(entry: Entry): Entry | undefined {
    const { entries } = this.#navigator;
    const [next] = upcoming(entries, entry.key);
    const isListed = entries.some(({ key, items }) => key === entry.key && items[0].id === entry.items[0].id);
    return isListed && !isGroup(entry) && !entry.items[0].live && !next?.items.some(({ id }) => this.#unsaved.has(id))
      ? next
      : undefined;
  }

  #give(verdict: Verdict, notes: string, { isMeant, ...scope }: Choice = {}): void {
    const [store, navigator] = [this.#store, this.#navigator];
    const { shown, isBusy } = store.state;
    if (shown.kind !== 'entry' || isBusy || performance.now() - shown.since < TIME_TO_NOTICE_MS) return;
    const { entry, group } = shown;
    if (entry.items.some(({ id }) => this.#unsaved.has(id))) return;
    if ((verdict === 'P' || verdict === 'N') && !isShowing(entry))
      return void store.set({ said: 'Not saved: a check cannot pass until its picture shows.' });
    for (const { id } of entry.items) this.#unsaved.add(id);
    store.set({ isBusy: true, said: 'Saving…', error: null });
    // The reviewer looks at the next check while the key is in doubt, and so loses no time.
    const ahead = isMeant && !group ? this.#ahead(entry) : undefined;
    if (ahead) void navigator.show(ahead);
    this.#saving = this.#saving.then(async () => {
      if (await (isMeant ?? true)) await this.#save(shown, verdict, notes, scope, ahead);
      else await (ahead ? navigator.show(entry) : store.set({ isBusy: false }));
      for (const { id } of entry.items) this.#unsaved.delete(id);
    });
  }

  async #save(shown: ShownEntry, verdict: Verdict, notes: string, scope: Offers, ahead?: Entry): Promise<void> {
    const [store, navigator] = [this.#store, this.#navigator];
    const [{ entry, group }, before] = [shown, navigator.entries];
    try {
      const items = await this.#send(entry, verdict, notes, scope);
      const [words, [first]] = [
        `${nameOf(entry)}: ${scope.both ? 'Both are right' : (isGroup(entry) ? CHANGE_WORDS : WORDS)[verdict]}${scope.all ? ', and its changes on other screens' : ''}`,
        items,
      ];
      const { keys } = entry;
      const verdictId = (keys ? decisionOn(first, keys)?.id : first?.verdictId) ?? null;
      const made = first ? [{ check: { id: first.id, runId: first.runId, verdictId }, keys, words }] : [];
      const staysOpen = verdict === 'S' && !keys && first?.openIssue ? '. Its issue stays open until a pass.' : '';
      if (verdict === 'I' || verdict === 'N') this.#drafts.drop(entry);
      else this.#drafts.putAside(entry);
      store.set({
        isNoting: store.state.shown !== shown && store.state.isNoting,
        decisions: [...store.state.decisions, ...made],
      });
      navigator.accept(items);
      // The verdict has changed the gate, which the last screen shows, and perhaps a capture that replaced this one.
      const isReplaced = items.some(({ id }) => !store.items.some((listed) => listed.id === id));
      if (isReplaced || keys || !navigator.entries.some(isWaiting)) await navigator.refresh();
      if (!ahead && store.state.shown === shown) await navigator.moveOn(entry, before, group);
      store.set({ said: `Saved ${words}${staysOpen}` });
    } catch (error) {
      const { status, message } = error as Refusal;
      const isUntouched = store.state.shown === shown || (store.entry?.key === ahead?.key && !store.state.isNoting);
      if (isUntouched && status === 409) await this.#showAsItIs(entry);
      else if (isUntouched && ahead) await navigator.show(entry, { isUnasked: true });
      store.set({ isBusy: false, said: '', error: `${WORDS[verdict]} was not saved for ${nameOf(entry)}. ${message}` });
    }
  }

  async undo(): Promise<void> {
    const [store, navigator] = [this.#store, this.#navigator];
    await this.#saving;
    const { decisions, isBusy } = store.state;
    const last = decisions.at(-1);
    if (isBusy) return;
    if (!last) return store.set({ said: 'There is nothing to undo.' });
    store.set({ isBusy: true });
    try {
      const before = await get<ReviewItem>(pathOf('item', last.check));
      const { id: verdictId, notes } = (last.keys && decisionOn(before, last.keys)) ?? {
        ...before,
        id: before.verdictId,
      };
      const items = await post<ReviewItem[]>('api/undo', last.check);
      navigator.accept(items);
      await navigator.refresh();
      const named = items[0] && lone(items[0]);
      const again = (named && last.keys && entryLike(navigator.entries, { ...named, keys: last.keys })) ?? named;
      if (again && hasNote(this.#drafts.of(again))) this.#drafts.write(again, {});
      else if (again && notes && verdictId === last.check.verdictId)
        this.#drafts.write(again, { text: withoutPins(notes), pins: pinsIn(notes) });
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
    const { shown, isBusy } = this.#store.state;
    const group = shown.kind === 'entry' && (shown.group ?? shown.entry);
    if (!group || !isGroup(group) || isBusy) return;
    this.#drafts.write(lone(item), { isApart: true });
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
