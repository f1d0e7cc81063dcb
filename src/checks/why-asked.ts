// Says why a question is asked, and what has changed since the earlier verdict.

import { join } from 'node:path';
import type { Difference } from '../capture/happenings.js';
import { differencesFrom, isPartial, rendersAlike } from '../capture/match.js';
import type { Screen } from '../capture/screen.js';
import { storedPicture } from '../capture/shot.js';
import { compare, drawDiff } from '../changes/compare-pixels.js';
import type { Changes } from '../changes/find-changes.js';
import { differenceText } from '../changes/happenings.js';
import { grownMask, ignoredAreas } from '../changes/masks.js';
import { firstLine } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import {
  type Change,
  type EarlierVerdict,
  type Retired,
  type Why,
  type WhyReason,
  whenText,
} from '../core/question.js';
import { contains, grown } from '../core/rect.js';
import { writeWhole } from '../files/write.js';
import type { Recall, StoredPicture } from '../history/reuse.js';
import { diffPath } from '../ledger/paths.js';
import { suggestClock } from './suggest-clock.js';
import { suggest } from './suggest-rules.js';
import { changesSince, changesToShow, nearestPass, onlyStepsEdited, type Shown } from './what-changed.js';
import { changeText, reasonText, retiredText, screenNotes, suggestionText } from './why-words.js';
import { wouldHide } from './would-hide.js';

export interface Seen {
  screen: Screen;
  hasClock: boolean;
  /** The pass whose picture it matches. */
  matches?: EarlierVerdict;
  /** It matches the picture of the last verdict. */
  isAsLast: boolean;
  /** Why a pass from another environment was not carried over. */
  notCarried?: string;
  /** It shows a picture that was given an issue. */
  looksRejected: boolean;
  retired?: Retired;
}

type Evidence = Pick<Why, 'earlierPicture' | 'diffPath' | 'change'> & { notes: string[] };

const viewportOf = (environment: string | undefined): string | undefined => environment?.split(', ')[2];

/** The earlier picture, the size of the change and a diff. Volatile text is no part of the change. */
async function pixelEvidence(
  root: string,
  runId: string,
  screen: Screen,
  { path, facts }: StoredPicture,
  given: EarlierVerdict | undefined,
): Promise<Evidence> {
  const { real } = screen;
  const same = given?.verdict.endsWith(':I') ? 'the one that was rejected' : 'the same as at the earlier verdict';
  if (facts?.windows === real.windows) return { notes: [`The picture is ${same}.`] };
  const stored = storedPicture(root, path, facts, facts?.maskRules);
  if (!(await stored.png())) return { notes: ['The earlier picture is gone from screenshots/.'] };
  const { environment } = real.swept;
  const notes = facts && facts.environment !== environment ? [`Then: ${facts.environment}. Now: ${environment}.`] : [];
  if (facts && viewportOf(facts.environment) !== viewportOf(environment)) return { earlierPicture: path, notes };
  const steadied = facts?.steadied && (await screen.steadied());
  const isAligned = steadied && facts.steadied && steadied.size.height === real.size.height;
  const [now, earlier] =
    isAligned && facts.steadied
      ? [steadied, storedPicture(root, facts.steadied.picture, facts.steadied)]
      : [real, stored];
  const png = await earlier.png();
  const pair = png && {
    now: await now.png(),
    earlier: png,
    ignored: grownMask(real, stored) ? [] : ignoredAreas(now, earlier),
  };
  const change = pair && (await compare(pair));
  if (!pair || !change?.pixels) return { earlierPicture: path, notes };
  const diff = await drawDiff(pair);
  const file = diffPath(runId, sha256(diff, 16));
  writeWhole(join(root, file), diff);
  return { earlierPicture: path, diffPath: file, change, notes };
}

function reasonFor(
  root: string,
  recall: Recall,
  seen: Seen,
  earlier: StoredPicture | undefined,
  differing: Difference[],
  changes: Changes | null,
): WhyReason {
  const { screen } = seen;
  if (seen.retired && (recall.blocked ?? 'not-passed') === 'not-passed') return 'screen-changed';
  if (recall.blocked) return recall.blocked;
  if (!earlier || seen.matches) return 'reuse-off';
  if (screen.isCut) return 'cut';
  if (screen.restless.length > 0) return 'unsettled';
  if (earlier.facts?.cut) return 'not-passed';
  if (
    isPartial(earlier, screen) ||
    (!earlier.facts?.outline && (screen.real.swept.hasReacted || screen.real.swept.passedOver.length > 0))
  )
    return 'seen-in-part';
  if (!rendersAlike(earlier, screen)) return 'environment';
  // A screen that has changed may well have other bars too.
  const isSameSize = earlier.facts?.height === screen.real.size.height;
  if (differing[0] && (differing[0].kind !== 'scrolling' || isSameSize)) return differing[0].kind;
  const isGrown = grownMask(screen.real, storedPicture(root, earlier.path, earlier.facts, earlier.facts?.maskRules));
  // A mask that has only moved with the page has not grown.
  return isGrown && (!changes?.words.length || changes.hasMaskChange) ? 'mask-grew' : 'screen-changed';
}

/** Only what differs between two looks at the same code can be said to tick. */
async function rulesFor(root: string, { sameCode }: Recall, screen: Screen): Promise<Why['suggestion']> {
  if (screen.previous) return suggest(root, screen, screen.previous.real, screen.previous.happened);
  if (!sameCode?.facts?.outline || !rendersAlike(sameCode, screen)) return undefined;
  const { path, facts } = sameCode;
  return suggest(root, screen, storedPicture(root, path, facts, facts.maskRules), facts.happenings ?? []);
}

async function suggestionFor(root: string, recall: Recall, { screen, hasClock }: Seen): Promise<Why['suggestion']> {
  const rules = await rulesFor(root, recall, screen);
  const clock = hasClock ? undefined : await suggestClock(root, screen, recall);
  return clock ? { volatileText: [], mask: [], ...rules, clock } : rules;
}

/** Pixels that have only moved are not worth counting. */
function hasMoved({ regions }: Change, found: Changes | null): boolean {
  const places = found?.patches.flatMap(({ now, was }) => [grown(now, 8), grown(was, 8)]) ?? [];
  return places.length > 0 && !regions.every((region) => places.some((place) => contains(place, region)));
}

/** About issues that are closed, and may be back. */
function issueWarnings({ doubted }: Recall, { looksRejected }: Seen): string[] {
  if (looksRejected) return ['This very screen was given an issue before.'];
  const notes = doubted?.notes ? ` ("${firstLine(doubted.notes)}")` : '';
  return doubted ? [`An issue${notes} was fixed with edits that this code may not have.`] : [];
}

/** For a check with no picture. */
export function explainBlind({ blocked, earlier, changedBack }: Recall, differing: Difference[]): Why {
  const reason = blocked ?? differing[0]?.kind ?? 'reuse-off';
  const texts = blocked ? [] : differing.map(differenceText);
  const changes = texts.length > 0 ? texts.map((text) => text.slice(0, -1)) : undefined;
  return { reason, text: [reasonText(reason, changedBack), ...texts].join(' '), earlier, changes };
}

export async function explain(root: string, runId: string, recall: Recall, seen: Seen): Promise<Why> {
  const { screen } = seen;
  // After a skip, what matters is still how the screen differs from the last pass.
  const { picture: earlier, given: before } =
    recall.blocked && recall.blocked !== 'not-passed'
      ? { picture: recall.earlierPicture, given: recall.earlier }
      : nearestPass(root, screen, recall.passed);
  const differing = seen.matches ? [] : differencesFrom(root, screen, earlier);
  const found = earlier && !seen.matches && !seen.isAsLast ? await changesSince(root, screen, earlier) : null;
  const reason = reasonFor(root, recall, seen, earlier, differing, found);
  const { notes, ...evidence }: Evidence =
    earlier && reason !== 'reuse-off'
      ? await pixelEvidence(root, runId, screen, earlier, before)
      : { notes: earlier ? ['The screen has not changed.'] : [] };
  const suggestion = seen.matches ? undefined : await suggestionFor(root, recall, seen);
  const selectors = [
    ...(suggestion?.volatileText ?? []).flatMap((rule) => (typeof rule === 'string' ? [] : rule.within)),
    ...(suggestion?.mask ?? []),
  ];
  const grownRule =
    reason === 'mask-grew' &&
    earlier &&
    grownMask(screen.real, storedPicture(root, earlier.path, earlier.facts, earlier.facts?.maskRules));
  const warnings = reason === 'open-issue' || seen.matches ? [] : issueWarnings(recall, seen);
  const retired = reason === 'screen-changed' ? seen.retired : undefined;
  const changes: Shown =
    seen.matches && reason === 'open-issue'
      ? { changes: [`the same as was passed ${whenText(seen.matches)}`] }
      : seen.isAsLast
        ? onlyStepsEdited(screen, recall)
        : changesToShow(screen, reason, found, earlier ? differing : [], evidence.change);
  const text = [
    retired ? retiredText(retired) : reasonText(reason, recall.changedBack),
    ...warnings,
    seen.notCarried && `Its pass was not carried over, as ${seen.notCarried}.`,
    grownRule && `It is that of ${grownRule}.`,
    ...differing.slice(0, 5).map(differenceText),
    differing.length > 5 && `${differing.length - 5} more of these differ.`,
    ...notes,
    evidence.change &&
      !seen.matches &&
      !hasMoved(evidence.change, found) &&
      changeText(evidence.change, screen.real.swept.parts),
    ...(await screenNotes(screen, reason)),
    suggestion && suggestionText(suggestion, seen.hasClock),
  ];
  return {
    reason,
    text: text.filter(Boolean).join(' '),
    earlier: recall.earlier,
    ...evidence,
    before: evidence.earlierPicture ? before : undefined,
    retired,
    ...changes,
    // To accept a change says nothing of a screen on which it is a step back.
    ...(retired && changes.changeSet && { changeSet: sha256(`back ${changes.changeSet}`, 16) }),
    ...(retired && { causes: changes.causes?.map((cause) => ({ ...cause, key: sha256(`back ${cause.key}`, 32) })) }),
    // Such a screen is judged by itself.
    ...(warnings.length > 0 && { changeSet: undefined }),
    suggestion,
    wouldHide: suggestion && (await wouldHide(screen, suggestion)),
    maskSuggestion: [...new Set(selectors)].join(', ') || undefined,
  };
}
