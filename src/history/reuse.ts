// What the history allows for a check that is about to be asked. Its picture can then only veto a reuse.

import { bareId } from '../core/check-id.js';
import { LIMITS } from '../core/limits.js';
import type { Download, EarlierVerdict, Retired, WhyReason } from '../core/question.js';
import type { Capture, VerdictRef } from '../core/records.js';
import { type ScenarioRef, sameScenario } from '../core/scenario.js';
import { type PictureFacts, screenOf } from '../core/screen.js';
import { isOnAnotherBranch, isVisibleFix, showSameScreen } from './branches.js';
import { type Check, capturesOfQuestion, damageOver, decisionsHere, isUnjudged } from './check-status.js';
import { confirms } from './failures.js';
import { byRank, type History } from './history.js';
import { closingPasses, type Issue, revertedFiles, unclosedIssues } from './issues.js';
import { Looks } from './looks.js';
import type { Today } from './today.js';
import {
  asEarlier,
  type Decision,
  decisionOn,
  decisionsOn,
  holds,
  isPass,
  judgedPictures,
  knewOf,
  matchOf,
  rejectionsFor,
  rejectionsOf,
  verdictOn,
} from './verdicts.js';

export interface StoredPicture {
  path: string;
  facts?: PictureFacts;
  /** The `hide` rules under which it was taken. */
  hide?: string[];
  /** When its run began. */
  at?: string;
}

export interface PassedPicture extends StoredPicture {
  pass: VerdictRef;
  given: EarlierVerdict;
  /** Only code that is not part of this has shown it. */
  isOfAnotherBranch?: boolean;
  /** Pictures that were given an `I` which this pass did not know of. A screen like one of them is asked. */
  rejected: StoredPicture[];
  /** The latest reuse of the pass, where that has an outline, masks or rules which the pass lacks. */
  reusedAs?: StoredPicture;
  /** The environment of the pass, if this picture was carried over from there. */
  carriedFrom?: string;
  /** Its pass closed the open issues on another branch. To show it closes them here. */
  isFix?: boolean;
}

/** A pass that this very code has confirmed, as another environment may take it over. */
export interface Confirmed extends Pick<PassedPicture, 'pass' | 'isFix'> {
  /** The environment in which a person gave it. */
  from: string;
  markup: string;
  crowding: string | undefined;
  /** The screen as this code showed it, and then as it was passed. The first may not be in this folder. */
  pictures: StoredPicture[];
  /** The environments in which this or a later screen was passed or carried over. A change there is a real one. */
  knownIn: string[];
}

export interface RetiredPicture extends StoredPicture {
  retired: Retired;
}

/** An issue that is not open here, unless the screen shows its picture. */
export interface Dormant extends StoredPicture {
  issue: string;
  earlier: EarlierVerdict;
}

export interface Recall {
  /** The pass that the steps alone allow to be reused, or null. */
  pass: VerdictRef | null;
  /** Why there is none. */
  blocked: WhyReason | null;
  /** The looks that are current on this code, newest first. */
  passed: PassedPicture[];
  retired: RetiredPicture[];
  /** Captures of this code that nobody has judged. One that shows the same screen as the new capture is replaced by it. */
  unjudged: (StoredPicture & { capture: string })[];
  earlier?: EarlierVerdict;
  /** The picture that the earlier verdict was given on. */
  earlierPicture?: StoredPicture;
  /** The latest capture of this very code. What differs from it merely ticks. */
  sameCode?: StoredPicture;
  /** The files that were offered with `pass`. */
  passedDownloads: Download[];
  confirmed: Confirmed[];
  /** The pictures that were ever given an `I`, newest first. Nothing is carried over to one of them. */
  rejected: StoredPicture[];
  dormant: Dormant[];
  /** An issue whose fix was passed on uncommitted edits, which this code may have lost. */
  doubted?: EarlierVerdict;
  /** The files in which the fix for an open issue has been changed back. */
  changedBack: string[];
}

const DORMANT_COMPARED = 5;

function pictureOf(capture: Capture | undefined): StoredPicture[] {
  return capture?.picture ? [{ path: capture.picture, facts: capture.facts, hide: capture.hide }] : [];
}

function refOf({ verdict }: Decision): VerdictRef {
  return { run: verdict.run, verdict: verdict.id };
}

function betterKnown({ verdict, source }: Decision, captures: Capture[]): StoredPicture | undefined {
  const [reuse] = pictureOf(
    captures.findLast(
      ({ handling, matches, carried }) => handling === 'reused' && !carried && matches?.verdict === verdict.id,
    ),
  );
  const rulesOf = ({ facts, hide }: Omit<StoredPicture, 'path'>): string =>
    `${facts?.maskRules} ${hide} ${Boolean(facts?.steadied)} ${facts?.settled}`;
  return reuse?.facts?.outline && rulesOf(reuse) !== rulesOf(source) ? reuse : undefined;
}

/** The pictures that stand for a pass in other environments. They outlast a further pass on the same screen. */
function carriedCaptures(history: History, { source }: Decision, asked: Capture[]): Capture[] {
  return asked.filter((capture) => {
    const from = capture.carried?.isFirst && !verdictOn(history, capture) && matchOf(history, capture);
    return from && screenOf(from.source) === screenOf(source);
  });
}

function retiredPictures(history: History, looks: Looks, decision: Decision, asked: Capture[]): RetiredPicture[] {
  const retirement = looks.retirementOf(decision);
  if (!retirement) return [];
  const { at = decision.verdict.at, gitSha = 'unknown' } = history.partOf(retirement.lastRight) ?? {};
  const retired = { lastRight: { date: at, gitSha }, replacedBy: asEarlier(history, retirement.replacedBy) };
  return [...carriedCaptures(history, decision, asked), decision.source]
    .flatMap(pictureOf)
    .map((picture) => ({ ...picture, retired }));
}

/** The environments that have a picture of their own for this screen or a later one. What differs there is a real change. */
function environmentsKnowing(history: History, { source }: Decision, asked: Capture[]): string[] {
  const same = asked.filter((capture) => showSameScreen(history, capture, source));
  const since = Math.min(...same.filter((capture) => verdictOn(history, capture)).map(({ rank }) => rank));
  const codes = new Set(same.map(({ code }) => code));
  const knows = (capture: Capture): boolean => {
    const decision = decisionOn(history, capture);
    const standsForItself = decision?.source === capture || Boolean(capture.carried?.isFirst);
    return (
      decision !== undefined &&
      isPass(decision.verdict) &&
      (codes.has(capture.code) || (standsForItself && capture.rank >= since))
    );
  };
  // Where it looked wrong, only a person can say that it is mended.
  const judged = asked.filter((capture) => verdictOn(history, capture));
  const rejected = [...new Map(judged.map((capture) => [capture.facts?.environment, capture])).values()].filter(
    (capture) => verdictOn(history, capture)?.verdict === 'I',
  );
  return [source, ...asked.filter(knows), ...rejected].map(({ facts }) => facts?.environment ?? '');
}

function closesAll({ history, isThisCode }: Today, issues: Issue[], { source }: Decision): boolean {
  const isClosed = (issue: Issue): boolean =>
    !isThisCode(issue.capture.code) &&
    closingPasses(history, issue, 'closes').some(
      ({ capture }) => isVisibleFix(history, issue.capture, capture) && showSameScreen(history, capture, source),
    );
  return issues.length > 0 && issues.every(isClosed);
}

function confirmedPasses(today: Today, passes: Decision[], asked: Capture[], issues: Issue[]): Confirmed[] {
  const { history, isThisCode } = today;
  const standFor = (decision: Decision): Capture[] => [decision.source, ...carriedCaptures(history, decision, asked)];
  const environmentOf = ({ facts }: Capture): string => facts?.environment ?? '';
  return passes.flatMap((decision) => {
    const { source } = decision;
    const shown = asked.findLast(
      (capture) =>
        capture.facts?.markup &&
        confirms(history, capture, isThisCode) &&
        decisionOn(history, capture)?.source === source,
    );
    if (!shown?.facts?.markup) return [];
    const standing = standFor(decision).filter((capture) => environmentOf(capture) === environmentOf(shown));
    return {
      pass: refOf(decision),
      isFix: closesAll(today, issues, decision),
      from: environmentOf(source),
      markup: shown.facts.markup,
      crowding: shown.facts.crowding,
      pictures: [shown, ...standing].flatMap(pictureOf),
      knownIn: environmentsKnowing(history, decision, asked),
    };
  });
}

function isJudgedInAnotherView({ history, scenarios }: Today, ref: ScenarioRef, { slot }: Check): boolean {
  return scenarios
    .filter((other) => sameScenario({ ...other.ref, view: ref.view }, ref))
    .some((other) => history.capturesOf(other.ref).some((each) => each.slot === slot && verdictOn(history, each)));
}

/** `issues` are the open ones on this check, and `closed` the others. */
export function recall(today: Today, ref: ScenarioRef, check: Check, issues: Issue[], closed: Issue[]): Recall {
  const { history, isThisCode } = today;
  const captures = history.capturesOf(ref).filter(({ slot }) => slot === check.slot);
  const asked = capturesOfQuestion(history, ref, check, captures).filter(({ role }) => role === check.role);
  const rejections = rejectionsFor(history, captures, closed);
  const isDamaged = ({ verdict }: Decision): boolean => damageOver(history, ref, check.slot, verdict) !== undefined;
  const looks = new Looks(today, captures);
  const decisions = decisionsHere(today, asked);
  const latest = decisions.findLast((decision) => !looks.retirementOf(decision)) ?? decisions.at(-1);
  const earlier = issues.at(-1) ?? latest ?? decisionsHere(today, captures).at(-1);
  const holding = judgedPictures(history, asked).filter(
    (decision) => holds(history, decision, rejections) && !isDamaged(decision),
  );
  const passes = holding.filter((decision) => !looks.retirementOf(decision));
  const passed = passes.flatMap((decision): PassedPicture[] => {
    const shared = {
      pass: refOf(decision),
      given: asEarlier(history, decision.verdict),
      isOfAnotherBranch: passes.length > 1 && looks.isOfAnotherBranch(decision),
      isFix: closesAll(today, issues, decision),
      rejected: rejections
        .filter(({ verdict }) => !knewOf(decision.verdict, verdict.id))
        .flatMap(({ capture }) => pictureOf(capture)),
    };
    return [
      ...carriedCaptures(history, decision, asked).flatMap((capture) =>
        pictureOf(capture).map((picture) => ({ ...picture, ...shared, carriedFrom: capture.carried?.from })),
      ),
      ...pictureOf(decision.source).map((picture) => ({
        ...picture,
        ...shared,
        at: history.partOf(decision.source)?.at,
        reusedAs: betterKnown(decision, asked),
      })),
    ];
  });

  const whyBlocked = (): WhyReason | null => {
    if (issues.length > 0) return 'open-issue';
    if (!earlier) return !ref.viewName && isJudgedInAnotherView(today, ref, check) ? 'environment' : 'new';
    if (!latest) return earlier.capture.pathHash === '' ? 'not-passed' : 'steps-edited';
    if (!holds(history, latest, rejections)) return 'not-passed';
    if (isDamaged(latest)) return 'damaged';
    return passed.length === 0 && latest.source.picture ? 'not-passed' : null;
  };
  const blocked = whyBlocked();
  const last = asked.findLast(({ code, picture }) => picture && isThisCode(code));
  const sameCode = last?.facts?.borrowed ? matchOf(history, last)?.source : last;
  const doubted = closed.find(
    (issue) =>
      issue.isDormant && latest?.verdict.closes.includes(issue.verdict.id) && !isOnAnotherBranch(today, issue.capture),
  );
  return {
    pass: latest && !blocked ? refOf(latest) : null,
    blocked,
    passed: passed.reverse(),
    retired: holding.flatMap((decision) => retiredPictures(history, looks, decision, asked)).reverse(),
    unjudged: asked
      .filter((capture) => isThisCode(capture.code) && isUnjudged(history, capture))
      .flatMap((capture) => pictureOf(capture).map((picture) => ({ ...picture, capture: capture.id }))),
    earlier: earlier && asEarlier(history, earlier.verdict),
    earlierPicture: pictureOf(history.get('capture', earlier?.verdict.capture))[0],
    sameCode: pictureOf(sameCode).map((picture) => ({ ...picture, at: sameCode && history.partOf(sameCode)?.at }))[0],
    passedDownloads: latest?.source.downloads ?? [],
    confirmed: confirmedPasses(today, passes, asked, issues).reverse(),
    rejected: rejections
      .flatMap(({ capture }) => pictureOf(capture))
      .reverse()
      .slice(0, LIMITS.picturesPerCheck),
    changedBack: [...new Set(issues.flatMap((issue) => revertedFiles(today, issue)))],
    doubted: doubted && asEarlier(history, doubted.verdict),
    dormant: closed
      .filter(({ isDormant }) => isDormant)
      .slice(-DORMANT_COMPARED)
      .flatMap(({ verdict, capture }) =>
        pictureOf(capture).map((picture) => ({ ...picture, issue: verdict.id, earlier: asEarlier(history, verdict) })),
      ),
  };
}

/** The answer by hash alone, for callers that name no scenario or role: an open issue with that id in the file refuses it. */
export function freshPass(
  today: Today,
  issues: Issue[],
  { file, view }: Pick<ScenarioRef, 'file' | 'view'>,
  checkId: string,
  pathHash: string,
): Decision | null {
  const { history } = today;
  const id = bareId(checkId);
  const isThatCheck = (capture: Capture): boolean => {
    const ref = history.attemptOf(capture)?.scenario;
    return bareId(capture.slot) === id && ref?.file === file && ref.view === view;
  };
  const isListed = (capture: Capture): boolean =>
    today.scenarios.some(({ ref }) => ref.file === file && ref.title === history.attemptOf(capture)?.scenario.title);
  if (!pathHash || issues.some(({ slot }) => bareId(slot) === id)) return null;
  if (
    unclosedIssues(today).some(
      ({ capture }) => isThatCheck(capture) && !isListed(capture) && capture.pathHash === pathHash,
    )
  )
    return null;
  const captures = history.all('capture').filter(isThatCheck).sort(byRank);
  const latest = decisionsOn(
    history,
    captures.filter((capture) => capture.pathHash === pathHash),
  ).at(-1);
  const ref = latest && history.attemptOf(latest.capture)?.scenario;
  return ref && holds(history, latest, rejectionsOf(history, captures)) && !damageOver(history, ref, id, latest.verdict)
    ? latest
    : null;
}
