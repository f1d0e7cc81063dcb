// Gives the runtime a page's texts, and for a picture takes out the secrets that it has found in them.
import { idOf, nodeOf, textsUnder, type Undo, unnoticed } from './dom.js';
import type { NodeText } from './protocol.js';
import { hidesItsText, showDots } from './secret-fields.js';
import { realOf } from './stabilisers/volatile-text.js';

/** In the page's order, with the values of fields. */
export function pageTexts(): NodeText[] {
  return (document.documentElement ? textsUnder(document.documentElement) : []).flatMap((node): NodeText[] =>
    realOf(node).trim() ? [[idOf(node), realOf(node)]] : [],
  );
}

/** A field keeps its value, and shows dots. */
export function replaceTexts(texts: NodeText[], undo: Undo): void {
  for (const [id, ours] of texts) {
    const node = nodeOf(id);
    if (!(node instanceof Text)) showDots([id], undo);
    else if (!node.parentElement || !hidesItsText({ style: getComputedStyle(node.parentElement) })) {
      const real = realOf(node);
      const write = (text: string): void => unnoticed(() => node.replaceData(0, node.length, text));
      write(ours);
      undo.push(() => node.data === ours && write(real));
    }
  }
}
