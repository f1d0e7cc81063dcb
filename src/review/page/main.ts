// Starts the review page, and ties its keys and buttons to the store.
import { drawDetail, drawDone } from './detail.js';
import { byId, keepingFocus } from './dom.js';
import { List, showList } from './list.js';
import { Store, type Verdict } from './store.js';
import { Viewer } from './viewer.js';

const POLL_MS = 700;
const store = new Store(() => keepingFocus(draw));
const list = new List(store);
const viewer = new Viewer();
const notes = byId<HTMLTextAreaElement>('notes');
const keys = byId<HTMLDialogElement>('keys');

function drawActions(id: string, ownNotes: string | null): void {
  const { noting, drafts, errors, said } = store;
  const form = byId('notes-form');
  const opens = noting !== null && (form.hidden || form.dataset.item !== id);
  form.hidden = noting === null;
  form.dataset.item = id;
  byId('verdicts').hidden = noting !== null;
  byId('notes-label').textContent =
    noting === 'I' ? 'Issues: what is wrong?' : 'Pass with a note: what did you notice?';
  byId('said').textContent = said;
  Object.assign(byId('error'), { hidden: !errors.has(id), textContent: errors.get(id) ?? '' });
  if (opens) {
    notes.value = drafts.get(id) ?? ownNotes ?? '';
    notes.focus();
  } else if (noting === null) notes.blur();
}

function draw(): void {
  const item = store.current;
  byId('project').textContent = store.project;
  byId('offline').hidden = !store.offline;
  byId('check').hidden = !item;
  byId('done').hidden = Boolean(item);
  list.draw();
  if (!item) {
    notes.blur();
    byId('notes-form').hidden = true;
    drawDone(store);
    return;
  }
  drawDetail(item);
  viewer.show(item);
  viewer.preload(store.upcoming.slice(0, 3));
  drawActions(item.id, item.notes);
}

function give(verdict: Verdict, text: string): void {
  if ((verdict === 'P' || verdict === 'N') && !viewer.isShowing) {
    store.said = 'Not saved: a check cannot pass until its picture shows.';
    draw();
  } else store.judge(verdict, text);
}

function choose(verdict: Verdict): void {
  if (!store.current) return;
  if (verdict === 'I' || verdict === 'N') store.change({ noting: verdict });
  else give(verdict, '');
}

function saveNotes(event: Event): void {
  event.preventDefault();
  if (store.noting) give(store.noting, notes.value);
}

const ACTIONS: Partial<Record<string, () => void>> = {
  p: () => choose('P'),
  i: () => choose('I'),
  n: () => choose('N'),
  s: () => choose('S'),
  arrowleft: () => store.step(-1),
  arrowup: () => store.step(-1),
  arrowright: () => store.step(1),
  arrowdown: () => store.step(1),
  v: () => viewer.nextMode(),
  f: () => viewer.toggleSize(),
  j: () => viewer.jump(),
  '?': () => keys.showModal(),
};

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const target = event.target as HTMLElement;
  if (keys.open || event.isComposing) return;
  if (key === 'escape' && store.noting) store.change({ noting: null });
  else if (target === notes && key === 'enter' && !event.shiftKey) saveNotes(event);
  const isArrow = key.startsWith('arrow');
  const typing = target.matches('textarea, input[type=search]') || (isArrow && target.matches('input'));
  if (typing || store.noting || event.ctrlKey || event.metaKey || event.altKey || !ACTIONS[key]) return;
  event.preventDefault();
  // A key that is held down must not judge screens that nobody saw.
  if (!event.repeat || isArrow) ACTIONS[key]();
}

document.addEventListener('keydown', onKey);
for (const element of document.querySelectorAll<HTMLElement>('[data-verdict]'))
  element.addEventListener('click', () => choose(element.dataset.verdict as Verdict));
notes.addEventListener('input', () => store.drafts.set(store.currentId ?? '', notes.value));
byId('notes-form').addEventListener('submit', saveNotes);
byId('cancel').addEventListener('click', () => store.change({ noting: null }));
byId('previous').addEventListener('click', () => store.step(-1));
byId('next').addEventListener('click', () => store.step(1));
byId('show-keys').addEventListener('click', () => keys.showModal());
byId('toggle-list').addEventListener('click', () => showList(!document.body.classList.contains('listing')));
byId('search').addEventListener('input', () => store.change({ search: byId<HTMLInputElement>('search').value }));
addEventListener('beforeunload', (event) => store.saving.size > 0 && event.preventDefault());

async function poll(): Promise<void> {
  await store.refresh();
  setTimeout(poll, POLL_MS);
}

void poll();
