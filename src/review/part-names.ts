// Names the parts of a picture, whose own labels do not tell one pane from another.
import type { Capture } from '../core/records.js';
import { PANE_LABEL } from '../core/screen.js';
import { loadOutline } from '../ledger/outlines.js';

/** A pane that the page has not named goes by the words that it starts with. */
export function partNames(root: string, { facts }: Capture): string[] {
  const outline = loadOutline(root, facts?.outline) ?? [];
  return (facts?.parts ?? []).map(({ label, title }, at) => {
    const first = outline.find(({ part, kind, text }) => part === at && kind === 'text' && /\p{L}/u.test(text));
    const name = title ?? first?.text;
    return name && label.startsWith(PANE_LABEL) ? `${name.slice(0, 40)} (${label.slice(PANE_LABEL.length)})` : label;
  });
}
