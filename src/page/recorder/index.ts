// The page's script with the recorder in it. A run never loads this.
import { install as installScript } from '../api.js';
import { nodeOf } from '../dom.js';
import type { PageSettings, Purpose } from '../protocol.js';
import { Bar } from './bar.js';
import { watchBrowser } from './browser.js';
import { filesRead, typedInto, watchFields } from './fields.js';
import { watchHover } from './hover.js';
import { watchKeyboard } from './keyboard.js';
import { watchPointer } from './pointer.js';
import { RECORDER_BINDING, type RecorderState } from './protocol.js';
import { catchUp, countChanges, sent, state } from './session.js';
import { wordingsFor } from './wording.js';

export function install(settings: PageSettings): void {
  if ('__cabinetVerify' in globalThis) return;
  // Its listeners come first, so that the page model does not take a click on it for the user's.
  const bar = new Bar();
  /** What typed steps have put into secret fields. */
  const typedSecrets: ReturnType<typeof typedInto>[] = [];
  const recorder = {
    show(next: RecorderState): Promise<void> | undefined {
      if (next.mode === 'paused' || (next.isBusy && !state.isBusy)) {
        catchUp();
        sent.length = 0;
      }
      Object.assign(state, next);
      bar.draw();
      return next.mode === 'paused' ? filesRead() : undefined;
    },
    takeSecrets: (): typeof typedSecrets => typedSecrets.splice(0),
    wordingsFor: (id: number, purpose: Purpose) => wordingsFor(nodeOf(id) as Element, purpose),
  };
  installScript(settings);
  countChanges();
  watchHover();
  watchPointer();
  watchKeyboard();
  watchFields();
  watchBrowser();
  addEventListener(
    'input',
    (event) => {
      const [field] = event.composedPath();
      if (
        state.mode === 'paused' &&
        (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) &&
        typedInto(field, '').secret
      )
        typedSecrets.push(typedInto(field, field.value));
    },
    true,
  );
  Object.defineProperty(globalThis, '__cabinetVerifyRecorder', { value: recorder });
  Reflect.get(globalThis, RECORDER_BINDING)?.('null').then(recorder.show, () => {});
}
