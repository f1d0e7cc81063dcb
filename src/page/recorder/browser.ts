// Turns what the user does with the browser itself into steps: its dialogs, its address and its buttons.
import { mentionsSecret } from '../../secrets/names.js';
import { intercept } from '../dom.js';
import type { Part } from './protocol.js';
import { catchUp, send, state, tell } from './session.js';

interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  sourceElement?: Element | null;
  destination: { url: string; index: number; sameDocument: boolean };
}

function answerTo(kind: string, answer: unknown, [message, offered]: unknown[]): Part[] {
  if (kind !== 'alert' && (answer === false || answer === null)) return ['I dismiss the dialog'];
  return kind === 'prompt' && answer !== `${offered ?? ''}`
    ? [
        'I answer the dialog with',
        { typed: `${answer}`, secret: mentionsSecret(`${message}`) ? 'password' : undefined },
      ]
    : ['I accept the dialog'];
}

export function watchBrowser(): void {
  for (const kind of ['alert', 'confirm', 'prompt'] as const)
    intercept(globalThis, kind, (call, args) => {
      const answer = call(args);
      if (state.mode !== 'paused') send({ does: 'dialog', parts: answerTo(kind, answer, args) });
      return answer;
    });
  if (parent !== window) return;
  // The event comes for all that the page does itself, but not for the address bar or the reload button.
  const navigation: (EventTarget & { currentEntry: { index: number } | null }) | undefined = Reflect.get(
    globalThis,
    'navigation',
  );
  navigation?.addEventListener('navigate', (event) => {
    const { navigationType, userInitiated, sourceElement, destination } = event as NavigateEvent;
    const isTraversal = navigationType === 'traverse';
    const isByBrowser = userInitiated && (isTraversal || (destination.sameDocument && sourceElement === null));
    if (isByBrowser && state.mode !== 'paused') {
      catchUp();
      tell({
        type: 'moved',
        address: destination.url,
        isBack: isTraversal && destination.index === (navigation.currentEntry?.index ?? 0) - 1,
      });
    }
    if (!destination.sameDocument) tell({ type: 'leaving' });
  });
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  tell({ type: 'arrived', how: navigation ? (entry?.type ?? 'navigate') : 'unknown' });
}
