// Makes a decision on changes, undoes one, and gives a change its title.

import { newId } from '../core/ids.js';
import type { Capture, ChangeDecision, Title } from '../core/records.js';
import { causesOf, changeSetOf, checkKeyOf, isAmong, isInScope } from '../history/causes.js';
import { type Given, isAcceptance } from '../history/decisions.js';
import type { History } from '../history/history.js';
import { secrets } from '../secrets/registry.js';
import { keptApart } from './apart.js';
import { type Entry, store } from './append.js';
import type { Project } from './project.js';
import { dueEntries } from './settle.js';

type Screens = [Capture, ...Capture[]];

/** On the changes with these keys, as `screens` show them. It leaves out what is kept apart in this folder. */
export function decisionRecord(
  { root, history }: Project,
  screens: Screens,
  keys: string[],
  { verdict, notes, by, via, both, imported, knew, at = new Date().toISOString() }: Given,
): ChangeDecision {
  const [{ run, code }] = screens;
  const texts = new Map(screens.flatMap(causesOf).map(({ key, text }) => [key, text]));
  const apart = keptApart(root);
  const leftOut = history.all('capture').filter((capture) => isAmong(history, capture, apart));
  const names = new Set(leftOut.flatMap((capture) => [capture.id, checkKeyOf(history, capture)]));
  return {
    type: 'decision',
    id: newId(),
    run,
    rank: history.rank + 1,
    at,
    verdict,
    notes,
    by,
    via,
    imported,
    both: (both && isAcceptance({ verdict })) || undefined,
    code,
    causes: [...new Set(keys)].map((key) => ({ key, text: texts.get(key) ?? '' })),
    screens: screens.map(({ id }) => id),
    except: apart.filter((name) => names.has(name)),
    overrules: knew ?? history.all('damage').map(({ id }) => id),
  };
}

/** The checks that are known to have one of its changes, and that were not on show. */
function checksNotShown(history: History, decision: ChangeDecision, screens: Screens): string[] {
  const keys = new Set(decision.causes.map(({ key }) => key));
  const shown = new Set(screens.map((capture) => checkKeyOf(history, capture)));
  return history
    .all('capture')
    .filter((each) => changeSetOf(each) && isInScope(decision, each) && causesOf(each).some(({ key }) => keys.has(key)))
    .map((capture) => checkKeyOf(history, capture))
    .filter((check) => !shown.has(check));
}

/** For `screens`, and for any that turn up later. It is written at once. Returns the verdicts that it makes due. */
export function decide(project: Project, screens: Screens, keys: string[], given: Given): Entry[] {
  const decision = decisionRecord(project, screens, keys, given);
  const except = new Set([...decision.except, ...checksNotShown(project.history, decision, screens)]);
  store(project, { ...decision, except: [...except] });
  return dueEntries(project);
}

/** Every verdict that rests on it then counts as never given. Returns the verdicts that other decisions now make due. */
export function undoDecision(project: Project, { id, run }: ChangeDecision, by: string | null): Entry[] {
  store(project, { type: 'undo', id: newId(), run, verdict: id, at: new Date().toISOString(), by });
  return dueEntries(project);
}

export function giveTitle(
  project: Project,
  { id: capture, run }: Capture,
  causes: string[],
  text: string,
  signed: Pick<Title, 'at' | 'by' | 'imported'>,
): void {
  const rank = project.history.rank + 1;
  store(project, { type: 'title', id: newId(), run, capture, rank, causes, text: secrets.redact(text), ...signed });
}
