// One check, issue or failure as the sign-off shows it.

import { bareId } from '../../core/check-id.js';
import { firstLine } from '../../core/errors.js';
import { withoutPins } from '../../core/pins.js';
import { uncomparedWords } from '../../core/question.js';
import type { Attempt, Capture, ChangeDecision, Dismissal, Verdict } from '../../core/records.js';
import type { Point, Rect } from '../../core/rect.js';
import { surroundings } from '../../core/same-changes.js';
import type { Scenario } from '../../core/scenario.js';
import { BLANKS } from '../../core/screen.js';
import { plural, someOf } from '../../core/text.js';
import type { Raised } from '../../history/branches.js';
import type { CheckStatus } from '../../history/check-status.js';
import type { ScenarioStatus } from '../../history/status.js';
import { type Decision, isPass } from '../../history/verdicts.js';
import type { Project } from '../../ledger/project.js';
import { readRun } from '../../ledger/read-run.js';
import { wordsOf } from '../changes.js';
import { followPins } from '../follow-pins.js';
import { shownCapture } from '../shown-capture.js';
import type { Fixed } from '../since/closed-issues.js';
import {
  checkWords,
  dayWords,
  questionWords,
  showsUnjudgedScreen,
  signedWords,
  stepWords,
  type Tone,
  whyNotPassed,
} from './plain-words.js';
import { changedAreas, looksOf, pictureAmong, type ShownPicture } from './shown-picture.js';

const ROOM_OF_A_PIN = { x: 100, y: 70, width: 440, height: 170 };

export interface Card {
  tone: Tone;
  label: string;
  checkId: string | null;
  /** What was checked. */
  text: string;
  /** The walkthrough, where the card stands outside it. */
  within?: string;
  /** A person's own words. */
  notes?: string | null;
  /** Whole sentences: who, when and how. */
  facts: string[];
  changes?: string[];
  /** For developers. */
  detail?: string | null;
  picture?: ShownPicture | null;
  /** The place of a closed issue, before and now. */
  fix?: [ShownPicture | null, ShownPicture | null];
  /** The number of its screen, for an objection. */
  screen?: number;
}

function limitsOf({ facts, downloads }: Capture): string[] {
  const missing = [...(facts?.leftOut ?? []), ...(facts?.passedOver ?? [])].filter(
    (what) => !Object.values(BLANKS).includes(what),
  );
  return [...(missing.length > 0 ? [`Not in the picture: ${missing.join('; ')}.`] : []), ...uncomparedWords(downloads)];
}

function reuseFacts({ history }: Project, { capture, source }: Decision): string[] {
  if (capture === source) return [];
  const day = dayWords(history.partOf(capture)?.at ?? '');
  const apart = [
    ...(capture.facts?.masks.length ? ['the masked areas'] : []),
    ...(capture.facts?.steadied ? ['text that always changes, such as times'] : []),
    ...(capture.notes?.includes('within the tolerance') ? ['a few pixels'] : []),
  ];
  if (capture.handling === 'blind') return [`The pass was reused on ${day}, with no picture compared.`];
  return capture.carried
    ? [`The pass was carried over to another machine on ${day}. The screen there differs only in its fonts.`]
    : [
        `The pass was reused on ${day}, as the screen was the same${apart.length > 0 ? ` apart from ${apart.join(' and ')}` : ''}.`,
      ];
}

function givenFacts({ history }: Project, verb: string, verdict: Verdict): string[] {
  const decisions = (isPass(verdict) ? (verdict.restsOn ?? []) : []).flatMap((id) => history.get('decision', id) ?? []);
  const others = decisions.filter(({ by }) => by !== verdict.by);
  const wasGroup = verdict.decision && !verdict.restsOn;
  return [
    `${verb} ${signedWords(verdict)}.`,
    ...(wasGroup ? ['That one decision covered a group of screens with the same changes.'] : []),
    ...(decisions.length > 0 ? ['Changes that it shares with other screens were accepted once for them all.'] : []),
    ...others.map((decision) => `Accepted ${signedWords(decision)}: ${someOf(wordsOf(decision))}.`),
  ];
}

export function issueCard(project: Project, { verdict, capture }: Raised, disagreeing: Verdict[] = []): Card {
  const { root, history, isThisCode } = project;
  return {
    tone: 'bad',
    label: 'Open issue',
    checkId: bareId(capture.slot),
    text: questionWords(capture.question),
    notes: verdict.notes,
    facts: [
      ...givenFacts(project, 'Raised', verdict),
      ...(isThisCode(capture.code)
        ? []
        : ['It was raised on another version, and no fix has been passed for this one.']),
      ...disagreeing.map((pass) => `Reviewers disagree: it was also passed ${signedWords(pass)}.`),
    ],
    changes: capture.why?.reason === 'open-issue' ? undefined : capture.why?.changes,
    picture: pictureAmong(root, looksOf(history, capture), changedAreas(capture), verdict.notes),
  };
}

/** One card for an `I` on a change. `screens` names those on which it is open, and `card` is that of the first. */
export function changeCard(card: Card, decision: ChangeDecision, screens: string[]): Card {
  return {
    ...card,
    checkId: null,
    text: `a change on ${plural(screens.length, 'screen')}`,
    within: undefined,
    changes: wordsOf(decision),
    facts: [...card.facts, `It shows on: ${screens.join('; ')}.`],
  };
}

/** For a check with no open issue. `marks` are what a pass outlines. */
export function checkCard(project: Project, scenario: Scenario, status: CheckStatus, marks: Rect[]): Card {
  const { root, history, isThisCode } = project;
  const { state, check, decision } = status;
  const capture = shownCapture(project, status);
  const about = { checkId: check.id, text: checkWords(scenario, check) };
  if (!capture || !decision || (state !== 'passed' && state !== 'skipped')) {
    const earlier =
      decision && `It was ${decision.verdict.verdict === 'S' ? 'skipped' : 'passed'} ${signedWords(decision.verdict)}`;
    const isNewScreen = showsUnjudgedScreen(status);
    const isToday = capture !== undefined && isThisCode(capture.code);
    return {
      ...about,
      tone: 'warn',
      label: status.cause === 'other-code' && !isNewScreen ? 'Out of date' : 'Not judged',
      facts: [
        whyNotPassed(status),
        ...(earlier ? [`${earlier}${isNewScreen ? ', when it looked different' : ''}.`] : []),
      ],
      changes: isToday ? capture.why?.changes : undefined,
      picture: isToday ? pictureAmong(root, looksOf(history, capture), changedAreas(capture)) : null,
    };
  }
  const { verdict, source } = decision;
  const isSkip = state === 'skipped';
  return {
    ...about,
    tone: isSkip ? 'warn' : 'good',
    label: isSkip ? 'Skipped' : verdict.verdict === 'N' ? 'Passed with a note' : 'Passed',
    notes: verdict.notes,
    facts: [
      ...givenFacts(project, isSkip ? 'Skipped' : 'Passed', verdict),
      ...reuseFacts(project, decision),
      ...limitsOf(capture),
    ],
    picture: pictureAmong(root, [capture, source], marks, verdict.notes),
  };
}

function fixPictures({ root, history }: Project, { issue, pass, looksSame }: Fixed): Card['fix'] {
  const raised = pictureAmong(root, looksOf(history, issue.capture), [], issue.verdict.notes);
  if (!raised || raised.pins.length === 0) return undefined;
  const fixed = looksSame ? null : pictureAmong(root, looksOf(history, pass.capture), []);
  const places = fixed ? followPins(root, issue.capture, pass.capture, raised.pins) : [];
  const around = (pins: Point[]): Rect => {
    const areas = pins.map(({ x, y }) => ({ x, y, width: 0, height: 0 }));
    return surroundings(
      areas.map((area) => ({ now: area, was: area })),
      'pixels',
      ROOM_OF_A_PIN,
    ).now;
  };
  return [
    { ...raised, crop: around(raised.pins) },
    fixed && { ...fixed, crop: around(raised.pins.map((pin, at) => places[at] ?? pin)) },
  ];
}

export function closedCard(project: Project, closed: Fixed): Card {
  const { issue, pass, wasReleased, looksSame } = closed;
  return {
    tone: looksSame ? 'warn' : 'good',
    label: looksSame ? 'Closed without a change' : 'Fixed',
    checkId: bareId(pass.capture.slot),
    text: questionWords(pass.capture.question),
    notes: issue.verdict.notes,
    facts: [
      `Raised ${signedWords(issue.verdict)}${wasReleased ? ', on an earlier release' : ''}.`,
      looksSame
        ? `The screen looks as it did, and was passed ${signedWords(pass.verdict)}.`
        : `The fix was passed ${signedWords(pass.verdict)}.`,
      ...(pass.verdict.notes ? [`Their note: ${withoutPins(pass.verdict.notes)}`] : []),
    ],
    fix: fixPictures(project, closed),
  };
}

export function failureCards({ root, history, isThisCode }: Project, attempt: Attempt): Card[] {
  const day = dayWords(history.get('start', attempt.part)?.at ?? '');
  const version = isThisCode(attempt.code) ? '' : ', on another version, and has not passed since';
  const failed = { tone: 'bad', label: 'Failed', facts: [`It failed on ${day}${version}.`] } satisfies Partial<Card>;
  const failures = history.under(attempt.id, 'failure');
  if (failures.length === 0)
    return [
      {
        ...failed,
        checkId: null,
        text: 'the run broke off with an error',
        detail: history.endOf(attempt.part)?.failure,
      },
    ];
  const { rows } = readRun(root, attempt.run);
  return failures.map(({ checkId, stepText, notes, hide, row }) => {
    const path = rows.get(row)?.screenshotPath;
    const isStep = /^(step-\d+|hook)$/.test(checkId);
    const words = stepWords(stepText.replace(/^\S+ /, ''));
    return {
      ...failed,
      checkId: isStep ? null : bareId(checkId),
      text:
        checkId === 'hook'
          ? 'the walkthrough could not be set up or finished'
          : isStep
            ? `this step could not be done: ${words}`
            : words,
      detail: notes,
      picture: path ? { path, hide, pins: [], marks: [] } : null,
    };
  });
}

export function dismissalCard({ history }: Project, dismissal: Dismissal): Card {
  const issue = history.get('verdict', dismissal.target);
  const capture = history.get('capture', issue?.capture);
  const isDamage = history.get('damage', dismissal.target) !== undefined;
  return {
    tone: 'warn',
    label: 'Dismissed',
    checkId: capture ? bareId(capture.slot) : null,
    text: capture
      ? questionWords(capture.question)
      : isDamage
        ? 'part of the record could not be read'
        : 'a failure or a fault in the record',
    notes: issue?.notes,
    facts: [
      ...(issue ? [`Raised ${signedWords(issue)}.`] : []),
      `Dismissed ${signedWords(dismissal)}, with the reason: ${dismissal.reason}`,
    ],
  };
}

/** For an issue that ended because its check was deleted. */
export function removedCheckCard(project: Project, raised: Raised): Card {
  const facts = [`Raised ${signedWords(raised.verdict)}.`, 'The check was removed before anybody passed a fix.'];
  return {
    ...issueCard(project, raised),
    tone: 'warn',
    label: 'No longer checked',
    facts,
    changes: undefined,
    picture: null,
  };
}

/** For each failure that ended because its check was deleted. */
export function removedFailureCards(project: Project, { scenario, attempts, failure, passed }: ScenarioStatus): Card[] {
  const { history, ancestry } = project;
  const hasPassedSince = ({ rank }: Attempt, id: string): boolean =>
    attempts.some((later) => later.rank > rank && history.resultOf(later.id)?.passed.includes(id));
  const cards = attempts.flatMap((attempt) => {
    const part = history.get('start', attempt.part);
    if (attempt === failure || !passed || passed.rank < attempt.rank || !part || ancestry.hasCommit(part) !== true)
      return [];
    return history.under(attempt.id, 'failure').flatMap(({ checkId, stepText }): Card[] => {
      const text = stepWords(stepText.replace(/^\S+ /, ''));
      const isStill =
        scenario.checks.some((check) => check.id === checkId) ||
        scenario.steps.some(({ body }) => stepWords(body) === text);
      if (/^(step-\d+|hook)$/.test(checkId) || isStill || hasPassedSince(attempt, checkId)) return [];
      return [
        {
          tone: 'warn',
          label: 'No longer checked',
          checkId,
          text,
          facts: [`It failed on ${dayWords(part.at)}, and was removed before it had passed again.`],
        },
      ];
    });
  });
  return [...new Map(cards.map((card) => [card.checkId, card])).values()];
}

export function problemCard(problem: string): Card {
  return {
    tone: 'bad',
    label: 'Incomplete record',
    checkId: null,
    text: firstLine(problem),
    facts: ['The team has to put this right before the results can be relied on.'],
  };
}
