// The keyboard.
import { isGroup, lone } from './entries.js';
import { cuttingsOf } from './looks.js';
import type { Page } from './page.js';
import type { Mode } from './state.js';
import type { Effect } from './typing.js';

const MODES: Mode[] = ['side', 'slider', 'changes'];
const PAN = 120;
const EFFECTS: Partial<Record<string, Effect>> = {
  p: 'write',
  s: 'write',
  a: 'write',
  b: 'write',
  u: 'write',
  x: 'write',
  t: 'write',
  i: 'note',
  n: 'note',
};

export const KEYS: [keys: string[], does: string][] = [
  [['P'], 'Pass the screen or accept the change, and move on'],
  [['I'], 'Issues: say what is wrong'],
  [['N'], 'Pass with a note'],
  [['S'], 'Skip, and move on'],
  [['U'], 'Undo the last decision'],
  [['A'], 'While a run waits: pass, and accept these changes on every other screen'],
  [['B'], 'When an old look is back: both are right'],
  [['←', '→', '↑', '↓'], 'Previous and next check. With Shift, move the picture'],
  [['J', 'K'], 'Next and previous change or look'],
  [['V'], 'Next view: side by side, slider, changes'],
  [['F'], 'Fit or full size'],
  [['O'], 'Open the screen of this look. Arrows go to the others, and Escape back'],
  [['X'], 'Take the open screen out of its group'],
  [['T'], 'Give these changes titles, for the sign-off'],
  [['L'], 'Go to the question that a run is waiting for'],
  [['R'], 'Show what has arrived for this check meanwhile'],
  [['H'], 'See what the suggested rule would hide'],
  [['/'], 'Find a check'],
  [['?'], 'These keys'],
];

function scroller(): Element | null {
  return document.querySelector('#stage .pane.now') ?? document.querySelector('#stage, #done');
}

function actionsOn(page: Page): Partial<Record<string, () => unknown>> {
  const { store, navigator, judging, typing } = page;
  const { shown, mode, stop } = store.state;
  const { entry } = store;
  const group = shown.kind === 'entry' ? shown.group : undefined;
  const live = store.items.find((item) => item.live);
  const pages = (count: number) => (): void => scroller()?.scrollBy(0, count * 0.9 * (scroller()?.clientHeight ?? 0));
  return {
    p: () => judging.choose('P', { isMeant: typing.isMeant() }),
    i: () => judging.choose('I'),
    n: () => judging.choose('N'),
    s: () => judging.choose('S', { isMeant: typing.isMeant() }),
    a: () =>
      page.isBlocking && entry?.items[0].changeSet && judging.choose('P', { all: true, isMeant: typing.isMeant() }),
    b: () => judging.passBoth(typing.isMeant()),
    u: async () => (await typing.isMeant()) && judging.undo(),
    arrowleft: () => navigator.step(-1),
    arrowup: () => navigator.step(-1),
    arrowright: () => navigator.step(1),
    arrowdown: () => navigator.step(1),
    'shift+arrowleft': () => scroller()?.scrollBy(-PAN, 0),
    'shift+arrowup': () => scroller()?.scrollBy(0, -PAN),
    'shift+arrowright': () => scroller()?.scrollBy(PAN, 0),
    'shift+arrowdown': () => scroller()?.scrollBy(0, PAN),
    pagedown: pages(1),
    pageup: pages(-1),
    j: () => page.jumpTo(stop.at + 1),
    k: () => page.jumpTo(stop.at - 1),
    v: () => store.set({ mode: MODES[MODES.indexOf(mode) + 1] ?? 'side' }),
    f: () => store.set({ size: document.querySelector('#stage.full') ? 'fit' : 'full' }),
    o: () => {
      if (!entry || !isGroup(entry)) return;
      const cutting = cuttingsOf(entry)[stop.at];
      void page.open(entry, cutting?.item ?? entry.items[0], cutting?.patches[0]);
    },
    x: async () => entry && group && (await typing.isMeant()) && judging.takeOut(entry.items[0]),
    escape: () => group && navigator.show(group),
    l: () => live && navigator.show(lone(live)),
    r: () => page.news?.newer && navigator.show(page.news.newer.entry),
    t: async () => (await typing.isMeant()) && page.askTitles(),
    h: () => judging.previewRule(),
    '/': () => {
      store.set({ isListing: true });
      document.getElementById('search')?.focus();
    },
    '?': () => store.set({ dialog: 'keys' }),
  };
}

export function onKey(page: Page, event: KeyboardEvent): void {
  const { dialog, isBusy } = page.store.state;
  const [name, target] = [event.key.toLowerCase(), event.target as HTMLElement];
  // Once notes are on their way, the keys are for whatever comes next.
  const isSaving = isBusy && page.store.state.isNoting && target.id !== 'search';
  const isNoting = page.store.state.isNoting && !isSaving;
  const moves = /^(arrow|page)/.test(name);
  if (dialog || target.closest('dialog') || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.id === 'your-name') return;
  if (isNoting && name === 'escape') return void page.judging.cancelNotes();
  const isTyping = target.matches('textarea, input:not([type=range])') || (moves && target.matches('input'));
  const key = event.shiftKey && name.startsWith('arrow') ? `shift+${name}` : name;
  const action = actionsOn(page)[key];
  if (isSaving && name.length === 1) event.preventDefault();
  else if (isTyping) return;
  // With the notes box open, a letter is a note, wherever the focus has gone.
  if (isNoting && /^\S$/u.test(name)) return void document.getElementById('notes')?.focus();
  // A key that is held down must not judge screens that nobody saw.
  if (event.repeat && action && !moves) return void event.preventDefault();
  if (!isNoting && page.typing.takes(event, action && (EFFECTS[key] ?? 'view'))) return void event.preventDefault();
  if (!action) return;
  if (isNoting && key.startsWith('arrow')) return;
  event.preventDefault();
  action();
}
