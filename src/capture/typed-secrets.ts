// Keeps a secret that a step has typed out of later pictures, also when the page has drawn its field anew.
import type { BrowserContext } from '../browser/playwright.js';
import type { Framed } from './frames.js';

/** A shorter one may be a part of any word. */
const SHORTEST_PART = 8;

const typed = new WeakMap<BrowserContext, Set<string>>();

export function noteTypedSecret(context: BrowserContext, secret: string): void {
  typed.set(context, (typed.get(context) ?? new Set<string>()).add(secret));
}

/** The frame is never told a secret, as it may be another site's. */
export async function hideTypedSecrets(framed: Framed): Promise<void> {
  const secrets = [...(typed.get(framed.frame.page().context()) ?? [])];
  if (secrets.length === 0) return;
  const holds = (text: string): boolean =>
    secrets.some((secret) => text === secret || (secret.length >= SHORTEST_PART && text.includes(secret)));
  const ids = (await framed.ask('editableTexts')).flatMap(([id, text]) => (holds(text) ? id : []));
  if (ids.length > 0) await framed.ask('showDots', ids);
}
