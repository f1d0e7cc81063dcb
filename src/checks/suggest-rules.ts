// Suggests the narrowest rules that would make two captures of the same code alike. It applies none.
import { resolve } from 'node:path';
import { type Difference, differences } from '../capture/happenings.js';
import type { Screen } from '../capture/screen.js';
import type { SeenItem } from '../capture/sheet.js';
import type { Picture } from '../capture/shot.js';
import { changedTexts, pairTexts } from '../changes/changed-texts.js';
import { compare } from '../changes/compare-pixels.js';
import { ignoredAreas } from '../changes/masks.js';
import { amountsIn, kindsFor, patternFor } from '../changes/narrowest-rule.js';
import type { Suggestion } from '../core/question.js';
import { areaOf, contains, enclosing, grown, overlaps, type Rect } from '../core/rect.js';
import type { Happening, Outline } from '../core/screen.js';
import {
  inLanguages,
  isKind,
  KINDS,
  rulesWithin,
  sameButVolatile,
  steadied,
  type TextRules,
  type VolatileRule,
  volatileSpans,
} from '../core/volatile-text.js';
import { contentOf } from '../downloads/content.js';
import type { Named } from '../page/protocol.js';

/** More than this is a page with other content, not one that ticks. */
const MOST_RULES = 8;
/** These also match text that means something, such as a due date. */
const BROAD_KINDS = ['date', 'time', 'duration'];

async function namesOf(items: SeenItem[]): Promise<Map<SeenItem, Named | null>> {
  const names = new Map<SeenItem, Named | null>();
  for (const framed of new Set(items.map((item) => item.framed))) {
    const own = items.filter((item) => item.framed === framed);
    const named = await framed
      .ask(
        'nameElements',
        own.map(({ id }) => id),
      )
      .catch(() => []);
    for (const [at, item] of own.entries()) names.set(item, named[at] ?? null);
  }
  return names;
}

/** The rules that are narrow on any screen. A kind may stand beside an amount that stays, but no pattern may. */
function rulesForText(now: string, earlier: string, rules: TextRules, languages: string[]): string[] | null {
  if (sameButVolatile(now, earlier, rules)) return [];
  const [amounts, amountsThen] = [amountsIn(now, languages), amountsIn(earlier, languages)];
  if (`${amounts}` !== `${amountsThen}`) return null;
  const pattern = amounts.length > 0 ? null : patternFor(now, earlier);
  return kindsFor(now, earlier, rules) ?? (pattern?.isLabelled ? [pattern.text] : null);
}

/** The texts that are an amount or a piece of one, as a currency's sign may have an element of its own. */
function amountsOn({ real, camera }: Screen): Set<SeenItem> {
  const texts = real.swept.items.filter(({ kind, text }) => text && (kind === 'text' || kind === 'field'));
  const holds = (text: string): boolean => amountsIn(text, camera.languages).length > 0;
  return new Set(
    texts.flatMap((item, at) => {
      const next = texts[at + 1];
      if (holds(item.text)) return item;
      const isSplit = next && overlaps(grown(item.box, 12), next.box) && !holds(next.text);
      return isSplit && holds(item.text + next.text) ? [item, next] : [];
    }),
  );
}

/** No rule is suggested that would hide this. */
export function looksBroken(text: string): boolean {
  return /\b(?:null|undefined|NaN|error|fail\w*|invalid)\b/i.test(text);
}

function rulesForHappening(root: string, { now, earlier }: Difference, languages: string[]): string[] {
  if (!now || !earlier || now.kind === 'scrolling') return [];
  const linesOf = (path: string | undefined): string[] =>
    (path ? (contentOf(resolve(root, path)) ?? []) : []).flatMap((piece) =>
      'text' in piece ? piece.text.split('\n') : [],
    );
  const lines = pairTexts(linesOf(now.path), linesOf(earlier.path)).changed.slice(0, 200);
  return [{ now: now.text, earlier: earlier.text }, ...lines].flatMap((pair) => {
    const hasAmount = amountsIn(`${pair.now} | ${pair.earlier}`, languages).length > 0;
    const sentence = hasAmount ? null : patternFor(pair.now, pair.earlier)?.sentence;
    return rulesForText(pair.now, pair.earlier, now.rules, languages) ?? sentence ?? [];
  });
}

/** Where other words take turns in a small element, only a mask helps. Gives its selector, with the items in it. */
async function widgetsAround(
  runs: SeenItem[][],
  all: SeenItem[],
  amounts: Set<SeenItem>,
): Promise<Map<string, SeenItem[]>> {
  const widgets = new Map<string, SeenItem[]>();
  for (const run of runs) {
    const framed = run[0]?.framed;
    const widget = await framed
      ?.ask(
        'nameWidget',
        run.map(({ id }) => id),
      )
      .catch(() => null);
    const held = all.filter((item) => item.framed === framed && widget?.holds.includes(item.id));
    if (widget && !held.some((item) => amounts.has(item) || looksBroken(item.text))) widgets.set(widget.selector, held);
  }
  return widgets;
}

async function forTexts(
  { real, camera }: Screen,
  earlier: Picture,
  amounts: Set<SeenItem>,
): Promise<Suggestion & { boxes: Rect[] }> {
  const [{ rules, languages }, { items }] = [camera, real.swept];
  const shapeOf = (text: string): string => steadied(text, inLanguages(KINDS, languages));
  const [outline, before] = [real.outline(), earlier.outline() ?? []];
  const all = changedTexts(outline, before, real.masks);
  // Rows that have changed places are no ticking text.
  const shapesIn = (texts: Outline): Set<string> => new Set(texts.map(({ text }) => shapeOf(text)));
  const [shapesNow, shapesThen] = [shapesIn(outline), shapesIn(before)];
  const hasMoved = (now: string, then: string = now): boolean =>
    shapesThen.has(shapeOf(now)) && shapesNow.has(shapeOf(then));
  const changed = all.changed.filter(
    ({ now, earlier: then }) => rulesForText(now, then, rules, languages) || !hasMoved(now, then),
  );
  const rewritten = all.rewritten.filter((run) => !run.every((at) => hasMoved(outline[at]?.text ?? '')));
  const reworded = changed.filter(
    ({ now, earlier: then }) => !rulesForText(now, then, rules, languages) && !patternFor(now, then),
  );
  const runs = [...rewritten, ...reworded.map(({ at }) => [at])]
    .slice(0, 50)
    .map((run) => run.flatMap((at) => items[at] ?? []));
  // The pieces of one sentence have the same parent, or nearly.
  const isBeside = (a: SeenItem[], b: SeenItem[]): boolean =>
    a.some((one) => b.some((other) => overlaps(grown(one.box, 12), other.box)));
  const joined = runs.map((run) => runs.filter((other) => isBeside(run, other)).flat());
  const widgets = await widgetsAround(
    joined.filter((run, at) => run.length > 1 || at < rewritten.length),
    items,
    amounts,
  );
  const masked = [...widgets.values()].flat();
  const pairs = changed.flatMap((pair) => {
    const item = items[pair.at];
    return item && !masked.includes(item) ? { ...pair, item } : [];
  });
  const isAmount = ({ item, earlier: then }: (typeof pairs)[number]): boolean =>
    amounts.has(item) || amountsIn(then, languages).length > 0;
  // A selector then matches no element with an amount either.
  const names = await namesOf(pairs.flatMap((pair) => (isAmount(pair) ? [] : pair.item)));
  const steady = real.swept.items.filter(
    ({ id, framed }) => !pairs.some(({ item }) => item.id === id && item.framed === framed),
  );
  const staysOf = (kind: string): string[] => [
    ...steady.map(({ text }) => text),
    ...pairs.flatMap(({ now, earlier: then }) =>
      rulesForText(now, then, rules, languages)?.includes(kind) ? [] : now,
    ),
  ];
  const matchesMore = (kind: string): boolean =>
    BROAD_KINDS.includes(kind) &&
    staysOf(kind).some((text) => volatileSpans(text, inLanguages([kind], languages)).length > 0);
  const found: Suggestion = { volatileText: [], mask: [...widgets.keys()] };
  for (const { now, earlier: then, item } of pairs) {
    const { selector: within = '', isLeaf = false } = names.get(item) ?? {};
    const applying = rulesWithin(rules, (selector) => selector === within);
    const [texts, pattern] = [rulesForText(now, then, applying, languages), patternFor(now, then)];
    // Tags alone lead to other text on other screens.
    const isNamed = isLeaf && /[#.[]/.test(within);
    if (texts) found.volatileText.push(...texts.map((text) => (isLeaf && matchesMore(text) ? { text, within } : text)));
    else if (!pattern || !names.get(item) || sameButVolatile(now, then, rules)) continue;
    else if (isNamed) found.volatileText.push({ text: pattern.text, within });
    else if (pattern.sentence) found.volatileText.push(pattern.sentence);
  }
  return { ...found, boxes: [...pairs.map(({ item }) => item), ...masked].map(({ box }) => box) };
}

/** The smallest drawn thing that holds each change, where that stayed in its place. */
async function forPixels({ real }: Screen, earlier: Picture, texts: Rect[], amounts: Set<SeenItem>): Promise<string[]> {
  const [png, outline] = [await earlier.png(), earlier.outline() ?? []];
  // Or a drawing would be one change with the text beside it.
  const words = real.swept.items.flatMap(({ kind, box }) => (kind === 'text' ? box : []));
  const ignored = [...ignoredAreas(real, earlier), ...[...texts, ...words].map((box) => enclosing(grown(box, 1)))];
  const change = png && (await compare({ now: await real.png(), earlier: png, ignored }));
  const stayed = ({ box, kind }: SeenItem): boolean =>
    outline.some((old) => old.kind === kind && contains(grown(old.box, 1), box) && contains(grown(box, 1), old.box));
  const drawn = real.swept.items.filter(
    (item) =>
      (item.kind === 'media' || item.kind === 'box') && areaOf(item.box) < (real.size.width * real.size.height) / 2,
  );
  const holders = (change?.regions ?? [])
    .filter((region) => !texts.some((box) => overlaps(grown(box, 2), region)))
    .flatMap(
      (region) =>
        drawn
          .filter(({ box }) => contains(grown(enclosing(box), 2), region))
          .sort((a, b) => areaOf(a.box) - areaOf(b.box))[0] ?? [],
    )
    .filter(
      (item) =>
        stayed(item) &&
        ![...amounts].some(({ box }) => overlaps(item.box, box)) &&
        (item.kind === 'media' || !real.swept.items.some(({ kind, box }) => kind !== 'box' && contains(item.box, box))),
    );
  return [...(await namesOf(holders)).values()].flatMap((named) => (named?.isLeaf ? named.selector : []));
}

export async function suggest(
  root: string,
  screen: Screen,
  earlier: Picture,
  happenings: Happening[],
): Promise<Suggestion | undefined> {
  const amounts = amountsOn(screen);
  const { volatileText, mask: widgets, boxes } = await forTexts(screen, earlier, amounts);
  const rules = [
    ...volatileText,
    ...differences(root, screen.happened, happenings).flatMap((each) =>
      rulesForHappening(root, each, screen.camera.languages),
    ),
  ];
  const isCovered = (rule: VolatileRule): boolean => typeof rule !== 'string' && rules.includes(rule.text);
  const unique = [
    ...new Map(rules.filter((rule) => !isCovered(rule)).map((rule) => [JSON.stringify(rule), rule])).values(),
  ];
  const mask = [...new Set([...widgets, ...(await forPixels(screen, earlier, boxes, amounts))])];
  const suggestion =
    unique.length + mask.length > MOST_RULES
      ? { volatileText: unique.filter((rule) => typeof rule === 'string' && isKind(rule)), mask: [] }
      : { volatileText: unique, mask };
  return suggestion.volatileText.length + suggestion.mask.length > 0 ? suggestion : undefined;
}
