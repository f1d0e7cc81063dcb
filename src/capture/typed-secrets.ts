// Tells the registry what a page holds, and keeps that out of the fields in a picture.
import { secrets } from '../secrets/registry.js';
import type { Framed } from './frames.js';

export async function learnSecrets(framed: Framed): Promise<void> {
  secrets.addAddress(framed.frame.url());
  for (const { value, isReadable } of await framed.ask('secretValues')) secrets.addFieldValue(value, isReadable);
}

/** The frame is never told a secret, as it may be another site's. */
export async function hideTypedSecrets(framed: Framed): Promise<void> {
  const ids = (await framed.ask('editableTexts')).flatMap(([id, text]) => (secrets.isInField(text) ? id : []));
  if (ids.length > 0) await framed.ask('showDots', ids);
}
