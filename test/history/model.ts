// A small, independent model of the gate's rules. It shares no code with the product.
// Each event holds the whole set of events that its writer knew of, and a scenario keeps its `uid` whatever it is called.

const isPass = (verdict) => verdict.word === 'P' || verdict.word === 'N';
const of = (known, type) => [...known].filter((event) => event.type === type);

const verdictsOn = (known, capture) => of(known, 'verdict').filter((verdict) => verdict.capture === capture);
const standing = (known, capture) =>
  verdictsOn(known, capture).filter((verdict, _at, all) => !all.some((later) => later.knew.has(verdict)));

/** Whether the pass was shown the issue, or amends a pass that was. */
function closes(pass, issue) {
  if (!isPass(pass) || !pass.knew.has(issue) || pass.capture.uid !== issue.capture.uid) return false;
  if (pass.capture === issue.capture) return true;
  if (pass.capture.knew.has(issue.capture) && isOpen(pass.knew, issue, pass.code)) return true;
  return standing(pass.knew, pass.capture).some((amended) => closes(amended, issue));
}

function isOpen(known, issue, code) {
  const mends = (pass) => (pass.capture.code === code && pass.capture.attempt.steady) || issue.capture.code !== code;
  const stands = (pass) => standing(known, pass.capture).includes(pass);
  return !of(known, 'verdict').some((pass) => stands(pass) && mends(pass) && closes(pass, issue));
}

export function openIssues(known, uid, code) {
  return of(known, 'verdict').filter(
    (issue) => issue.word === 'I' && issue.capture.uid === uid && isOpen(known, issue, code),
  );
}

function hasOpenFailure(known, name, code) {
  const attempts = of(known, 'attempt').filter((attempt) => attempt.name === name && attempt.result !== 'killed');
  const supersedes = (later, failure) =>
    later.knew.has(failure) && (failure.code !== code || (later.code === code && later.steady));
  return attempts.some(
    (failure) => failure.result === 'failed' && !attempts.some((later) => supersedes(later, failure)),
  );
}

/** The passes that stand alone on the capture, or for a reuse on the one that it rests on. */
function passesOn(known, capture) {
  const own = standing(known, capture);
  const verdicts = own.length === 0 && capture.restsOn ? standing(known, capture.restsOn) : own;
  return verdicts.every(isPass) ? verdicts : [];
}

export const isPassed = (known, capture) => passesOn(known, capture).length > 0;

const numberOf = ({ question }) => question.split(' ')[0];

/** `current`, `retired`, or `either` where passes did not know of each other, or an `I` may have ended one. */
export function lookOf(known, { name, question, picture }) {
  const ofCheck = of(known, 'capture').filter(
    (each) => each.name === name && numberOf(each) === numberOf({ question }),
  );
  const passed = ofCheck.filter((each) => standing(known, each).length > 0 && isPassed(known, each));
  const own = passed.filter((each) => each.picture === picture);
  const isAnswered = (change) =>
    standing(known, change).every(({ both }) => both) ||
    own.some((each) => each.code === change.code || each.knew.has(change));
  const changes = passed.filter((each) => each.picture !== picture && each.isNewLook && !isAnswered(each));
  if (own.length === 0 || changes.length === 0) return isRejected(known, ofCheck) ? 'either' : 'current';
  const isLater = (change) => own.every((each) => change.knew.has(each)) && standing(known, change).length === 1;
  return changes.some(isLater) && !isRejected(known, ofCheck) ? 'retired' : 'either';
}

const isRejected = (known, captures) =>
  captures.some((capture) => verdictsOn(known, capture).some(({ word }) => word === 'I'));

/** Nothing but passes, each of which knew of all damage, and no open issue. */
function isPlain(known, { uid, name }) {
  const captures = of(known, 'capture').filter((capture) => capture.name === name);
  const isSound = (verdict) => isPass(verdict) && of(known, 'damage').every((each) => verdict.knew.has(each));
  const hasIssues = of(known, 'verdict').some(({ word, capture }) => word === 'I' && capture.uid === uid);
  return !hasIssues && captures.every((capture) => verdictsOn(known, capture).every(isSound));
}

const isPassedAs = (known, { name, question, picture }) =>
  of(known, 'capture').some(
    (other) =>
      other.name === name &&
      other.question === question &&
      other.picture === picture &&
      standing(known, other).length > 0,
  );

export const mustReuse = (known, capture) =>
  isPlain(known, capture) && isPassedAs(known, capture) && lookOf(known, capture) === 'current';

/** Whether a reuse is justified: a person's pass stands on that very picture of that very check, the look is not retired, and no issue is open. */
export function mayReuse(known, capture) {
  const { uid, name, question, picture, restsOn, code } = capture;
  const isSame = restsOn?.name === name && restsOn.question === question && restsOn.picture === picture;
  const isGood = isSame && isPassed(known, restsOn) && lookOf(known, capture) !== 'retired';
  return isGood && openIssues(known, uid, code).length === 0;
}

/**
 * `has-issues`, `clean`, `shut` for stale or unverdicted, or `either` where the rules leave room:
 * skips, and passes and unjudged captures that overlap in ways that this model does not order.
 */
export function statusOf(known, { uid, name, question }, code) {
  if (hasOpenFailure(known, name, code) || openIssues(known, uid, code).length > 0) return 'has-issues';
  const damage = of(known, 'damage');
  const knewDamage = (event) => damage.every((each) => event.knew.has(each));
  const ran = of(known, 'attempt').filter(
    (each) =>
      each.name === name && each.question === question && each.code === code && each.steady && each.result === 'passed',
  );
  const all = of(known, 'capture').filter((capture) => capture.name === name);
  const here = all.filter((capture) => capture.code === code);
  const evidence = here.filter((capture) => capture.question === question && capture.attempt.steady);
  const hasPass = (capture) => passesOn(known, capture).some(knewDamage);
  const isGood = (capture) => hasPass(capture) && lookOf(known, capture) !== 'retired';
  if (!ran.some(knewDamage) || !evidence.some(isGood)) return 'shut';

  const unjudged = here.filter((capture) => !capture.restsOn && verdictsOn(known, capture).length === 0);
  const isPutAgain = (capture) =>
    here.some((later) => later.knew.has(capture) && (later.picture === capture.picture || !capture.differed));
  const hasVerdictOnPicture = (capture) =>
    all.some((other) => other.picture === capture.picture && verdictsOn(known, other).length > 0);
  if (unjudged.some((capture) => !isPutAgain(capture) && !hasVerdictOnPicture(capture))) return 'shut';

  const isCurrent = (capture) => isPassedAs(known, capture) && lookOf(known, capture) === 'current';
  const shown = [...unjudged, ...evidence.filter(hasPass)];
  return isPlain(known, { uid, name }) && ran.every(knewDamage) && shown.every(isCurrent) ? 'clean' : 'either';
}
