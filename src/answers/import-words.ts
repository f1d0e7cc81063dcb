// Says what an answer file holds.
import type { Answer } from '../core/answer-file.js';
import { scenarioLabel } from '../core/scenario.js';
import { plural, someOf } from '../core/text.js';
import { VERDICT_WORDS } from '../core/verdict.js';
import { causesOf } from '../history/causes.js';
import { isPass, rejectionsOf } from '../history/verdicts.js';
import { versionWords } from '../reports/acceptance-words.js';
import { momentWords } from '../reports/sign-off/plain-words.js';
import { commitText } from '../reports/status-words.js';
import type { Import } from './import-answers.js';

function answerLines(taken: Import, answer: Answer): string[] {
  const { history, isThisCode } = taken.project;
  const { verdict, notes, causes, screens } = answer;
  const captures = taken.capturesOf(answer);
  const [first] = captures;
  const ref = first && history.attemptOf(first)?.scenario;
  const changes = captures.flatMap(causesOf).flatMap(({ key, text }) => (causes?.includes(key) ? text : []));
  const what = causes
    ? `${someOf([...new Set(changes)], 2)}, on ${plural(captures.length, 'screen')}`
    : `${first?.slot} in ${ref && scenarioLabel(ref)}`;
  const knew = screens.flatMap((screen) => screen.knew);
  const later = captures.flatMap(({ slot, attempt }) => {
    const scenario = history.get('attempt', attempt)?.scenario;
    const ofCheck = (scenario ? history.capturesOf(scenario) : []).filter((other) => other.slot === slot);
    const isNews = rejectionsOf(history, ofCheck).some(
      ({ verdict: issue }) =>
        !knew.includes(issue.id) &&
        issue.imported?.sheet !== taken.file.sheet &&
        !history.naming(issue.id, 'verdict').some(isPass),
    );
    return isNews && 'PN'.includes(verdict) ? slot : [];
  });
  const other = captures.find(({ code }) => !isThisCode(code));
  return [
    `  ${VERDICT_WORDS[verdict]}: ${what}${taken.isKnown(answer) ? ' (imported before)' : ''}`,
    ...notes.split('\n').flatMap((line) => (line ? `    ${line}` : [])),
    ...(later.length > 0 ? [`    (${someOf(later)} got an issue that the page did not show. It stays open.)`] : []),
    ...(other
      ? [`    (It was given on ${commitText(history.partOf(other)) ?? 'other code'}, which is not the code here.)`]
      : []),
  ];
}

export function contentLines(taken: Import): string[] {
  const { file, accepts, project, withdrawn, latest } = taken;
  const isHere = accepts && project.isThisCode(accepts.code);
  const takenBack = [
    ...(withdrawn.length > 0 ? [plural(withdrawn.length, 'earlier answer')] : []),
    ...(latest?.accepts && !accepts ? ['the acceptance'] : []),
  ];
  return [
    `An answer of ${file.name}, saved on ${momentWords(file.at)}:`,
    ...(accepts ? [`  Accepts ${versionWords(project, accepts)}${isHere ? '' : ', which is not the code here'}`] : []),
    ...file.answers.flatMap((answer) => answerLines(taken, answer)),
    ...file.titles.map(({ text }) => `  Title: ${text || '(none)'}`),
    ...(taken.isNew && takenBack.length > 0
      ? [`  Withdraws ${takenBack.join(' and ')} that they gave on the same page`]
      : []),
  ];
}
