// The texts that say something else, and the things that came or went, each with all that it holds.
import { diffArrays } from 'diff';
import {
  bottom,
  grown,
  moved,
  overlaps,
  type Rect,
  right,
  rounded,
  sharesRows,
  union,
  without,
} from '../../core/rect.js';
import { distance } from '../bitmap.js';
import type { Finding } from '../finding.js';
import { groundOf } from '../measure.js';
import { type Compared, isOwn, type Pair, type Single, STILL } from '../pair-items.js';
import { isOpaque, lengthOf } from '../styles.js';
import { holds, type Item, isTickBox, type View } from '../views.js';
import { blockText, nameOf, quoted, textChangeText } from '../words.js';

const BLOCK_GAP = 24;
const LETTER = /\p{L}/u;
const TOKEN = /\p{N}+(?:[.,:]\p{N}+)*|[\p{L}\p{M}]+|\S/gu;

/** Items that came or went together. */
export interface Block {
  side: 'now' | 'was';
  items: [Item, ...Item[]];
  box: Rect;
  /** Where it would be in the other view. */
  gap: Rect;
}

export function blocksOf(side: Block['side'], singles: Single[]): Block[] {
  const blocks: Block[] = [];
  for (const { item, shifts } of singles.filter((single) => isOwn(single.item))) {
    const open = blocks.at(-1);
    const isNext = open && item.at - (open.items.at(-1)?.at ?? 0) <= 3;
    if (open && isNext && overlaps(grown(open.box, BLOCK_GAP), item.box)) {
      open.items.push(item);
      open.box = union(open.box, item.box);
    } else {
      const { x, y } = shifts.at(-1) ?? STILL;
      blocks.push({ side, items: [item], box: item.box, gap: { ...moved(item.box, x, y), height: 0 } });
    }
  }
  return blocks;
}

/** Whether its box has ink that none of its items accounts for. What shows through a box is none of its own. */
function hasStrayInk({ bitmap, items: all }: View, { items: [outer, ...inner] }: Block): boolean {
  if (outer.kind !== 'box' || !isOpaque(outer) || outer.style.includes('background-image')) return false;
  const inside = grown(
    outer.box,
    -1 - lengthOf(outer, 'border-width') - 0.3 * Math.min(lengthOf(outer, 'border-radius'), outer.box.height / 2),
  );
  const others = [
    ...inner,
    ...all.filter(
      (item) =>
        item !== outer &&
        overlaps(item.box, inside) &&
        !holds(item.box, inside) &&
        (item.at > outer.at || item.layer) &&
        !(outer.layer && !item.layer),
    ),
  ];
  const ground = groundOf(bitmap, inside);
  return without(
    [rounded(inside)],
    others.map(({ box }) => rounded(grown(box, 2))),
  ).some((rect) => {
    for (let y = rect.y; y < bottom(rect); y++)
      for (let x = rect.x; x < right(rect); x++) if (distance(bitmap.at(x, y), ground) > 12) return true;
    return false;
  });
}

export function blockFinding(compared: Compared, block: Block): Finding {
  const { side, items, box, gap } = block;
  const [view, isAdded] = [compared[side], side === 'now'];
  const worded = items.filter(({ text }) => text);
  const known = new Set(
    (worded.length > 0 && !isAdded ? worded : items).map(({ kind, text, style }) =>
      [kind, text, isAdded || !text ? style : ''].join(),
    ),
  );
  const kind = isAdded ? 'added' : 'gone';
  return {
    kind,
    key: [kind, [...known], isAdded && hasStrayInk(view, block)],
    says: blockText(items, box, view.bitmap.area.width, isAdded),
    now: isAdded ? box : gap,
    was: isAdded ? gap : box,
  };
}

/** The words that went and came. A short number means nothing without the text around it. */
function editsOf({ now, was }: Pair): string[] {
  const runs = diffArrays(was.text.match(TOKEN) ?? [], now.text.match(TOKEN) ?? [], { maxEditLength: 200 });
  const edits = (runs ?? []).flatMap(({ added, removed, value }) =>
    added || removed ? `${added} ${value.join(' ')}` : [],
  );
  return edits.length === 0 || edits.some((edit) => /^\P{N}*(\p{N}\P{N}*){1,2}$/u.test(edit))
    ? [was.text, now.text]
    : [...new Set(edits)];
}

/** A bare number or a tick box is known by the words before or after it on its line. */
function labelOf(item: Item, texts: Pair[]): string | undefined {
  const isTick = isTickBox(item);
  if (!isTick && LETTER.test(item.text)) return undefined;
  const onLine = texts.filter(
    ({ now }) => LETTER.test(now.text) && sharesRows(now.box, item.box) && Math.abs(now.at - item.at) < 8,
  );
  const [before, after] = [onLine.findLast(({ now }) => now.at < item.at), onLine.find(({ now }) => now.at > item.at)];
  return (isTick ? (after ?? before) : (before ?? after))?.now.text;
}

export function rewordings({ pairs }: Compared): Finding[] {
  const texts = pairs.filter(({ now }) => now.kind === 'text');
  const reworded = pairs.filter(
    ({ now, was }) => isOwn(now) && now.text !== was.text && now.kind === was.kind && now.kind !== 'media',
  );
  return reworded.map((pair) => {
    const { now, was } = pair;
    const text = isTickBox(now)
      ? `${nameOf(now)} is ${now.text ? 'now' : 'no longer'} ticked`
      : (now.kind === 'field' ? 'in a field, ' : '') + textChangeText(now.text, was.text);
    const isNameOfRow = (other: Pair): boolean =>
      other.now.role === 'cell' || other.now.role === 'link'
        ? other !== pair && sharesRows(other.now.box, now.box) && Math.abs(other.now.at - now.at) < 30
        : false;
    const row =
      now.role === 'cell' &&
      reworded.length < 30 &&
      !reworded.some((other) => other !== pair && other.now.text === now.text)
        ? texts.find(isNameOfRow)
        : undefined;
    const label = !row && reworded.length < 30 ? labelOf(now, texts) : undefined;
    return {
      kind: 'words',
      key: ['words', editsOf(pair), isTickBox(now) && [now.box.x, now.box.y]],
      says: row ? `${text} in the row ${quoted(row.now.text)}` : label ? `${text} beside ${quoted(label)}` : text,
      text,
      now: now.box,
      was: was.box,
      look: [now.text, now.style],
    };
  });
}
