// What has changed between two captures: the causes, the places where they show, and the words for them.

import { sha256 } from '../core/ids.js';
import type { Cause, Patch } from '../core/question.js';
import { enclosing, moved, type Rect } from '../core/rect.js';
import { groupBy } from '../core/text.js';
import { blockFinding, blocksOf, rewordings } from './causes/content.js';
import { imageChanges } from './causes/images.js';
import { moves } from './causes/moves.js';
import { restyles } from './causes/restyles.js';
import type { Finding } from './finding.js';
import { harmIn } from './harm/index.js';
import { linesOf } from './lines.js';
import { type Compared, isOwn, pairItems } from './pair-items.js';
import { onlySeen } from './seen.js';
import { lengthOf } from './styles.js';
import { type Item, pairViews, type Sight, shownElsewhere, type View } from './views.js';
import { examplesText, nameOf, pluralOf, quoted } from './words.js';

/** Past these, nobody is shown all that they would decide on, so the screen is judged alone. */
const MOST = { lines: 30, looksOfACause: 24, things: 240 };
const PLACES_OF_A_CAUSE = 12;

export interface Changes {
  /** The most important first. */
  words: string[];
  causes: Cause[];
  patches: Patch[];
  /** There is harm, or doubt. */
  isAlone: boolean;
  hasMaskChange: boolean;
}

type Placed = Finding & { digest(): string };

function placed(finding: Finding, { now, was }: Compared): Placed {
  const pixels = (): string[] =>
    [now.bitmap.cut(finding.now), was.bitmap.cut(finding.was)].map((patch) => patch.trimmed().digest());
  return {
    ...finding,
    now: enclosing(moved(finding.now, 0, now.top)),
    was: enclosing(moved(finding.was, 0, was.top)),
    digest: () => sha256(JSON.stringify([finding.key, finding.look ?? pixels()]), 12),
  };
}

function aboutAll({ now, was }: Compared, kind: Finding['kind'], says: string): Finding {
  const top = ({ bitmap }: View): Rect => ({ ...bitmap.area, height: Math.min(bitmap.area.height, 720) });
  return { kind, key: ['all'], says, now: top(now), was: top(was), isDoubt: true };
}

/** Where more is new than has stayed, a list of the pieces helps nobody. */
function otherPage(all: Compared[]): Finding | undefined {
  const isText = (item: Item): boolean => item.kind === 'text' && isOwn(item);
  const pairs = all.flatMap((compared) => compared.pairs).filter(({ now }) => isText(now));
  const reworded = pairs.filter(({ now, was }) => now.text !== was.text);
  const [came = [], went = []] = (['came', 'went'] as const).map((way) =>
    all
      .flatMap((compared) => compared[way])
      .map(({ item }) => item)
      .filter(isText),
  );
  const [now, was] = [
    [...came, ...reworded.map((pair) => pair.now)],
    [...went, ...reworded.map((pair) => pair.was)],
  ];
  const isOther =
    Math.min(now.length, was.length) > 0 &&
    came.length + went.length >= 8 &&
    now.length + was.length > pairs.length - reworded.length &&
    Math.max(now.length, was.length) > 0.6 * (pairs.length - reworded.length);
  const titleOf = (items: Item[]): string =>
    quoted(items.toSorted((a, b) => lengthOf(b, 'font-size') - lengthOf(a, 'font-size') || a.at - b.at)[0]?.text ?? '');
  return isOther && all[0]
    ? aboutAll(all[0], 'words', `most of the screen is different: it has ${titleOf(now)}, and had ${titleOf(was)}`)
    : undefined;
}

function findingsIn(now: Sight, was: Sight, onlyContent: boolean): Placed[] {
  const all = pairViews(now, was).map((views) =>
    onlySeen({ ...views, ...pairItems(views.now.items, views.was.items) }),
  );
  const other = otherPage(all);
  if (other && all[0]) return [placed(other, all[0])];
  const found: Placed[] = [];
  const [unseen, seen] = [new Map<Item, Placed>(), new Set<number>()];
  for (const compared of all) {
    const add = (findings: Finding[]): void => {
      for (const finding of findings) found.push(placed(finding, compared));
    };
    const blocks = [...blocksOf('now', compared.came), ...blocksOf('was', compared.went)];
    const content = [
      ...rewordings(compared),
      ...blocks.slice(0, MOST.things + 1).map((block) => blockFinding(compared, block)),
    ];
    add([...content, ...restyles(compared).filter(({ key }) => !onlyContent || key[0] !== 'font')]);
    if (onlyContent) continue;
    if (content.length > MOST.things) {
      add([aboutAll(compared, 'harm', 'so much has changed that the images and the rest were not compared')]);
      continue;
    }
    const images = imageChanges(compared);
    add([
      ...harmIn(compared, shownElsewhere(now.outline)),
      ...(compared.now.kind === 'glance' ? [] : moves(compared, blocks)),
      ...images.findings,
    ]);
    for (const { at } of compared.now.kind === 'pane' ? images.seen : []) seen.add(at);
    for (const image of images.unseen) {
      const says = `${nameOf(image)} could not be compared in full, as something lies or lay over it`;
      unseen.set(
        image,
        placed({ kind: 'pixels', key: ['unseen'], says, now: image.box, was: image.box, isDoubt: true }, compared),
      );
    }
  }
  return [...found, ...[...unseen].flatMap(([{ echoOf = -1 }, doubt]) => (seen.has(echoOf) ? [] : doubt))];
}

/** In another rendering environment sizes and pixels say nothing, so `onlyContent` leaves them out. */
export function findChanges(now: Sight, was: Sight, onlyContent = false): Changes {
  const found = findingsIn(now, was, onlyContent).sort((a, b) => a.now.y - b.now.y || a.now.x - b.now.x);
  const lines = linesOf(found);
  const shown = lines.slice(0, MOST.lines);
  const [causes, patches]: [Cause[], Patch[]] = [[], []];
  let isAlone =
    onlyContent || lines.length > MOST.lines || found.some(({ kind, isDoubt }) => isDoubt || kind === 'harm');
  const places = shown.flatMap(({ findings }, change) => findings.map((finding) => ({ finding, change })));
  for (const [key, same] of groupBy(places, ({ finding }) => JSON.stringify(finding.key))) {
    const [{ finding, change }] = same as [(typeof same)[number]];
    const things = finding.kind === 'style' ? shown[change]?.things : undefined;
    const subject = things && { things: examplesText(things), noun: pluralOf(things) };
    const text = finding.text ?? finding.says;
    const cause = causes.push({ key: sha256(key, 32), kind: finding.kind, text, ...subject, change }) - 1;
    const own = same.map((each) => ({
      change: each.change,
      cause,
      now: each.finding.now,
      was: each.finding.was,
      look: each.finding.digest(),
    }));
    const firsts = [...groupBy(own, (patch) => `${patch.change} ${patch.look}`).values()].flatMap(
      ([first]) => first ?? [],
    );
    isAlone ||= firsts.length > MOST.looksOfACause;
    patches.push(...[...new Set([...firsts, ...own.slice(0, PLACES_OF_A_CAUSE)])].slice(0, MOST.looksOfACause));
  }
  return {
    words: [
      ...shown.map(({ text }) => text),
      ...(lines.length > MOST.lines ? [`and ${lines.length - MOST.lines} more`] : []),
    ],
    causes,
    patches,
    isAlone,
    hasMaskChange: found.some(({ key }) => key[0] === 'mask'),
  };
}
