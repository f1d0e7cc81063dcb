// What the history allows for a check that is about to be asked. Its picture can then only veto a reuse.
import { bareId } from '../core/check-id.js';
import type { Download, EarlierVerdict, WhyReason } from '../core/question.js';
import type { Capture, VerdictRef } from '../core/records.js';
import type { ScenarioRef } from '../core/scenario.js';
import type { PictureFacts } from '../core/screen.js';
import { type Check, capturesOfQuestion, damageOver, isUnjudged } from './check-status.js';
import { byRank } from './history.js';
import { type Issue, unclosedIssues } from './issues.js';
import type { Today } from './today.js';
import {
  asEarlier,
  type Decision,
  decisionsOn,
  holds,
  judgedPictures,
  knewOf,
  rejectionsFor,
  rejectionsOf,
} from './verdicts.js';

export interface StoredPicture {
  path: string;
  facts?: PictureFacts;
}

export interface PassedPicture extends StoredPicture {
  pass: VerdictRef;
  /** Pictures that were given an `I` which this pass did not know of. A screen like one of them is asked. */
  rejected: StoredPicture[];
  /** The latest reuse of the pass, where that has an outline or masks which the pass lacks. */
  reusedAs?: StoredPicture;
}

export interface Recall {
  /** The pass that the steps alone allow to be reused, or null. */
  pass: VerdictRef | null;
  /** Why there is none. */
  blocked: WhyReason | null;
  /** Newest first. */
  passed: PassedPicture[];
  /** Captures of this code that nobody has judged. One that shows the same screen as the new capture is replaced by it. */
  unjudged: (StoredPicture & { capture: string })[];
  earlier?: EarlierVerdict;
  /** The picture that the earlier verdict was given on. */
  earlierPicture?: StoredPicture;
  /** The latest capture of this very code. What differs from it merely ticks. */
  sameCode?: StoredPicture;
  /** The files that were offered with `pass`. */
  passedDownloads: Download[];
}

function pictureOf(capture: Capture | undefined): StoredPicture[] {
  return capture?.picture ? [{ path: capture.picture, facts: capture.facts }] : [];
}

function refOf({ verdict }: Decision): VerdictRef {
  return { run: verdict.run, verdict: verdict.id };
}

function betterKnown({ verdict, source }: Decision, captures: Capture[]): StoredPicture | undefined {
  const [reuse] = pictureOf(
    captures.findLast(({ handling, matches }) => handling === 'reused' && matches?.verdict === verdict.id),
  );
  const knowsMore = reuse?.facts?.outline && `${reuse.facts.maskRules}` !== `${source.facts?.maskRules}`;
  return knowsMore ? reuse : undefined;
}

/** `issues` are the open ones on this check, and `closed` the others. */
export function recall(
  { history, isThisCode }: Today,
  ref: ScenarioRef,
  check: Check,
  issues: Issue[],
  closed: Issue[],
): Recall {
  const captures = history.capturesOf(ref).filter(({ slot }) => slot === check.slot);
  const asked = capturesOfQuestion(history, ref, check, captures).filter(({ role }) => role === check.role);
  const rejections = rejectionsFor(history, captures, closed);
  const isDamaged = ({ verdict }: Decision): boolean => damageOver(history, ref, check.slot, verdict) !== undefined;
  const latest = decisionsOn(history, asked).at(-1);
  const earlier = issues.at(-1) ?? latest ?? decisionsOn(history, captures).at(-1);
  const passed = judgedPictures(history, asked)
    .filter((decision) => holds(history, decision, rejections) && !isDamaged(decision))
    .flatMap((decision) =>
      pictureOf(decision.source).map((picture) => ({
        ...picture,
        pass: refOf(decision),
        reusedAs: betterKnown(decision, asked),
        rejected: rejections
          .filter(({ verdict }) => !knewOf(decision.verdict, verdict.id))
          .flatMap(({ capture }) => pictureOf(capture)),
      })),
    );

  const whyBlocked = (): WhyReason | null => {
    if (issues.length > 0) return 'open-issue';
    if (!earlier) return 'new';
    if (!latest) return earlier.capture.pathHash === '' ? 'not-passed' : 'steps-edited';
    if (!holds(history, latest, rejections)) return 'not-passed';
    if (isDamaged(latest)) return 'damaged';
    return passed.length === 0 && latest.source.picture ? 'not-passed' : null;
  };
  const blocked = whyBlocked();
  return {
    pass: latest && !blocked ? refOf(latest) : null,
    blocked,
    passed: passed.reverse(),
    unjudged: asked
      .filter((capture) => isThisCode(capture.code) && isUnjudged(history, capture))
      .flatMap((capture) => pictureOf(capture).map((picture) => ({ ...picture, capture: capture.id }))),
    earlier: earlier && asEarlier(history, earlier.verdict),
    earlierPicture: pictureOf(history.get('capture', earlier?.verdict.capture))[0],
    sameCode: pictureOf(asked.findLast(({ code, picture }) => picture && isThisCode(code)))[0],
    passedDownloads: latest?.source.downloads ?? [],
  };
}

/** The answer by hash alone, for callers that name no scenario or role: an open issue with that id in the file refuses it. */
export function freshPass(
  today: Today,
  issues: Issue[],
  file: string,
  checkId: string,
  pathHash: string,
): Decision | null {
  const { history } = today;
  const id = bareId(checkId);
  const isThatCheck = (capture: Capture): boolean =>
    bareId(capture.slot) === id && history.attemptOf(capture)?.scenario.file === file;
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
