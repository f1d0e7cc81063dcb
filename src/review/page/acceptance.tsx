// The script of the sign-off page: its reader accepts the release, or objects to screens.
import { type JSX, render } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SignOffForm } from '../../core/answer-file.js';
import { withPins } from '../../core/pins.js';
import type { Point } from '../../core/rect.js';
import { plural } from '../../core/text.js';
import { changeSheet, isSaved, randomId, readSheet } from './answer-sheet.js';
import { keep, recall } from './kept.js';
import { SendBack } from './views/send-back.js';

const LONGEST_NOTE = 10_000;
const PIN_STEP = 12;
const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Objection {
  id: string;
  text: string;
  pin?: Point;
}

const form: SignOffForm = JSON.parse(document.getElementById('form')?.textContent ?? '');
/** Each has the number of its screen in `data-screen`. A screen may have several. */
const places = [...document.querySelectorAll<HTMLElement>('.objection')];
let justOpened: HTMLElement | null = null;

/** By the numbers of their places. */
const objections = (): Record<string, Objection> => recall('localStorage', 'objections', {});
const screenAt = (place: number): SignOffForm['screens'][number] | undefined =>
  form.screens[Number(places[place]?.dataset.screen)];

/** Null withdraws it. Each edit makes it another answer. */
function write(place: number, changes: Partial<Objection> | null): void {
  const { [place]: old, ...others } = objections();
  const all = changes ? { ...others, [place]: { text: '', ...old, ...changes, id: randomId() } } : others;
  keep('localStorage', 'objections', all);
  changeSheet({
    answers: Object.entries(all).flatMap(([at, { id, text, pin }]) => {
      const notes = withPins(text.trim(), pin ? [{ ...pin, text: '' }] : []);
      return [screenAt(Number(at))?.screen ?? []]
        .flat()
        .map((screen) => ({ id, screens: [screen], verdict: 'I', notes }));
    }),
  });
  draw();
}

function sheetsOf(place: HTMLElement): HTMLElement[] {
  return [...(place.parentElement?.querySelectorAll<HTMLElement>('figure .sheet, .now .sheet') ?? [])];
}

function sizeOf(sheet: HTMLElement): [width: number, height: number] {
  const style = getComputedStyle(sheet);
  return [Number(style.getPropertyValue('--w')), Number(style.getPropertyValue('--h'))];
}

/** The point of the picture that lies at this one of the browser's window. */
function pointOn(sheet: HTMLElement, clientX: number, clientY: number): Point {
  const { left, top, width } = sheet.getBoundingClientRect();
  const scale = sizeOf(sheet)[0] / width;
  return { x: Math.max(0, Math.round((clientX - left) * scale)), y: Math.max(0, Math.round((clientY - top) * scale)) };
}

function drawPin(sheet: HTMLElement, objection: Objection | undefined): void {
  const [[width, height], pin] = [sizeOf(sheet), objection?.pin];
  const layer =
    sheet.querySelector('.own') ??
    sheet.appendChild(Object.assign(document.createElement('div'), { className: 'own' }));
  sheet.classList.toggle('pinnable', objection !== undefined);
  render(
    pin && (
      <i class="pin" style={{ left: `${(100 * pin.x) / width}%`, top: `${(100 * pin.y) / height}%` }}>
        <b>Here</b>
      </i>
    ),
    layer,
  );
}

function ObjectionBox({ place, at }: { place: HTMLElement; at: number }): JSX.Element {
  const [objection, [sheet], box] = [objections()[at], sheetsOf(place), useRef<HTMLTextAreaElement>(null)];
  useLayoutEffect(() => {
    if (justOpened === place) (box.current ?? place.querySelector('button'))?.focus();
    if (justOpened === place) justOpened = null;
  });
  const toggle = (): void => {
    justOpened = place;
    write(at, objection ? null : {});
  };
  if (!objection)
    return (
      <button type="button" aria-label={`Object to this screen: ${screenAt(at)?.name}`} onClick={toggle}>
        Object to this screen
      </button>
    );
  const { text, pin } = objection;
  const pinMiddle = (): void => {
    const { left = 0, top = 0, width = 0, height = 0 } = sheet?.parentElement?.getBoundingClientRect() ?? {};
    if (sheet) write(at, { pin: pin ? undefined : pointOn(sheet, left + width / 2, top + height / 2) });
  };
  const movePin = (event: KeyboardEvent): void => {
    const [x, y] = ARROWS[event.key] ?? [];
    if (!pin || !sheet || x === undefined || y === undefined) return;
    event.preventDefault();
    const [[width, height], step] = [sizeOf(sheet), event.shiftKey ? 5 * PIN_STEP : PIN_STEP];
    const within = (value: number, most: number): number => Math.min(Math.max(0, value), most - 1);
    write(at, { pin: { x: within(pin.x + x * step, width), y: within(pin.y + y * step, height) } });
  };
  return (
    <div class="open">
      <label>
        What is wrong on this screen?
        <textarea
          ref={box}
          rows={2}
          maxLength={LONGEST_NOTE}
          value={text}
          onInput={({ currentTarget }): void => write(at, { text: currentTarget.value })}
        />
      </label>
      {sheet && (
        <p class="quiet">Click or tap the picture to pin the place. On the pin's button, the arrow keys move it.</p>
      )}
      <div class="buttons">
        <a class="button primary" href="#answer">
          Go to your answer
        </a>
        {sheet && (
          <button type="button" onClick={pinMiddle} onKeyDown={movePin}>
            {pin ? 'Remove the pin' : 'Add a pin'}
          </button>
        )}
        <button type="button" onClick={toggle}>
          Withdraw the objection
        </button>
      </div>
    </div>
  );
}

function Answer(): JSX.Element {
  const all = Object.entries(objections()).map(([at, { text }]) => ({
    at,
    text: text.trim(),
    name: screenAt(Number(at))?.name,
  }));
  const accepts = all.length === 0 ? form.release : undefined;
  const wordless = all.find(({ text }) => !text);
  return (
    <>
      {accepts ? (
        <p>If anything is wrong, use “Object to this screen” under its picture instead.</p>
      ) : (
        <>
          <p>You object to {plural(all.length, 'screen')}. To accept the release instead, withdraw that.</p>
          <ul>
            {all.map(({ at, name, text }) => (
              <li key={at}>
                <a href={`#${places[Number(at)]?.id}`}>{name}</a> {text || 'No words yet.'}
              </li>
            ))}
          </ul>
        </>
      )}
      <SendBack
        label={accepts ? 'Accept this release' : 'Save my objections'}
        subject={form.subject}
        run={form.run}
        accepts={accepts}
        words={(): string[] =>
          accepts ? ['I accept this release.'] : ['I object:', ...all.map(({ name, text }) => `- ${name} ${text}`)]
        }
        problem={(): string | null =>
          wordless ? `Say what is wrong, or withdraw the objection: ${wordless.name}` : null
        }
      />
      {isSaved(accepts) && (
        <p class="remark good">
          You saved this answer on {readSheet().at.slice(0, 10)}. It counts once the team has it.
        </p>
      )}
    </>
  );
}

function draw(): void {
  const all = objections();
  for (const [at, place] of places.entries()) {
    render(<ObjectionBox place={place} at={at} />, place);
    for (const sheet of sheetsOf(place)) if (all[at] || sheet.matches('.pinnable')) drawPin(sheet, all[at]);
  }
  const answer = document.getElementById('answer-form');
  if (answer) render(<Answer />, answer);
}

for (const [at, place] of places.entries()) {
  place.id = `objection-${at}`;
  for (const sheet of sheetsOf(place))
    sheet.addEventListener('click', ({ clientX, clientY }) => {
      if (!objections()[at]) return;
      write(at, { pin: pointOn(sheet, clientX, clientY) });
      place.querySelector('textarea')?.focus({ preventScroll: true });
    });
}
document.getElementById('answer-form')?.replaceChildren();
// A dialog has closed, or another tab has answered.
for (const event of ['close', 'storage']) addEventListener(event, draw, true);
draw();
