// Tells the registry what a page holds, and keeps secrets and hidden elements out of its pictures.
import type { Page } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import type { NodeText } from '../page/protocol.js';
import { type Found, secrets } from '../secrets/registry.js';
import { joined, replaced } from '../secrets/spellings.js';
import { CONFIG_FILE } from '../settings/config-file.js';
import { Framed } from './frames.js';

const ANSWER_MS = 3000;
/** A message may quote only the start of a long text. */
const QUOTED = 20;

export async function learnSecrets(framed: Framed): Promise<void> {
  secrets.addAddress(framed.frame.url());
  for (const { value, isReadable } of await framed.ask('secretValues')) secrets.addFieldValue(value, isReadable);
}

/** Tells the registry of each hidden text that the message quotes. */
export async function learnHiddenTexts(page: Page, hide: string[], message: string): Promise<void> {
  const answers = await Promise.all(
    new Framed(page.mainFrame(), ANSWER_MS).everyFrame.map((framed) => framed.ask('hiddenTexts', hide).catch(() => [])),
  );
  const quotes = message.toLowerCase();
  for (const text of answers.flat()) if (quotes.includes(text.slice(0, QUOTED).toLowerCase())) secrets.addHidden(text);
}

/**
 * The texts that hold a secret, with its label in its place. One may run through several, as a code does with a box for each
 * digit, so they are read both as one word and apart.
 */
function coveredTexts(texts: NodeText[]): NodeText[] {
  const spans = new Map<NodeText, Found[]>();
  for (const gap of ['', '\n']) {
    for (const { start, end, label } of secrets.toCover(texts.map(([, text]) => text).join(gap))) {
      let offset = 0;
      for (const each of texts) {
        const own = { start: Math.max(0, start - offset), end: Math.min(each[1].length, end - offset) };
        if (own.start < own.end)
          spans.set(each, [...(spans.get(each) ?? []), { ...own, label: start < offset ? '' : label }]);
        offset += each[1].length + gap.length;
      }
    }
  }
  return [...spans].map(([[id, text], found]) => [id, replaced(text, joined(found), ({ label }) => label)]);
}

/** It lasts until the end of the check. The frame is never told a secret, as it may be another site's. */
export async function conceal(framed: Framed, hide: string[]): Promise<void> {
  const { invalid, editable, texts } = await framed.ask('beginConcealing', hide);
  if (invalid) throw new VerifyError(`A "hide" in ${CONFIG_FILE} is "${invalid}", which is not a CSS selector.`);
  const dotted = editable.flatMap(([id, text]) => (secrets.isInField(text) ? id : []));
  const covered = coveredTexts(texts);
  if (dotted.length + covered.length > 0) await framed.ask('coverSecrets', dotted, covered);
}
