// The tickets whose issue or failure has ended on this code.

import { bareId } from '../core/check-id.js';
import { firstLine } from '../core/errors.js';
import type { Capture, Verdict } from '../core/records.js';
import { scenarioKey, viewInKey } from '../core/scenario.js';
import { parseJson } from '../core/text.js';
import { isOlderApp } from '../history/app-versions.js';
import type { Raised } from '../history/branches.js';
import { mayBeOpen } from '../history/failures.js';
import type { History } from '../history/history.js';
import { allRaised, lastingFixOf, unclosedIssues } from '../history/issues.js';
import type { ScenarioStatus } from '../history/status.js';
import type { Project } from '../ledger/project.js';
import { CHANGE_KEY, type Receipt, readReceipts } from '../ledger/receipts.js';
import { byline } from './status-words.js';

/** Nothing says when a ticket has been closed, so it is named only for a while after the code has moved on. */
const NAMED_FOR_MS = 30 * 24 * 3600_000;

export interface Closable {
  /** What the tracker answered when the ticket was filed. */
  receipt: string;
  title: string | null;
  checkId: string;
  why: string;
}

interface Ending {
  why: string;
  at: string;
  isOfThisCode?: boolean;
}

interface Ticket extends Receipt {
  scenario: string;
  checkId: string;
}

function placeOf(history: History, capture: Capture): string {
  const ref = history.attemptOf(capture)?.scenario;
  return `${ref && scenarioKey(ref)} ${bareId(capture.slot)}`;
}

function endOfIssue(project: Project, ticket: Ticket, raised: Raised[], open: Raised[]): Ending | undefined {
  const { history, isThisCode } = project;
  const place = `${ticket.scenario} ${ticket.checkId}`;
  const filed: Verdict | undefined = ticket.about
    ? history.get('verdict', ticket.about)
    : raised.find(({ capture }) => capture.run === ticket.runId && placeOf(history, capture) === place)?.verdict;
  if (!filed) return undefined;
  // A later issue on the check was not filed, as this ticket stood for it.
  const isSame = ({ capture }: Raised): boolean =>
    capture.issues.includes(filed.id) || placeOf(history, capture) === place;
  if (open.some(isSame)) return undefined;
  const issue = raised.findLast(({ capture }) => capture.id === filed.capture);
  const undo = history.under(filed.capture, 'undo').find(({ verdict }) => verdict === filed.id);
  if (!issue) return undo && { why: `was taken back ${byline({ ...undo, via: null })}`, at: undo.at };
  const [dismissal] = history.naming(issue.verdict.id, 'dismissal');
  if (dismissal) return { why: `was dismissed ${byline({ ...dismissal, via: null })}`, at: dismissal.at };
  const fix = lastingFixOf(project, issue);
  return (
    fix && {
      why: `was passed ${byline({ ...fix.verdict, via: null })}`,
      at: fix.verdict.at,
      isOfThisCode: isThisCode(fix.capture.code),
    }
  );
}

/** It has ended once it has on each of its screens. */
function endOfChange(project: Project, ticket: Ticket, raised: Raised[], open: Raised[]): Ending | undefined {
  const { history } = project;
  const undo = history.all('undo').find(({ verdict }) => verdict === ticket.about);
  if (undo) return { why: `was taken back ${byline({ ...undo, via: null })}`, at: undo.at };
  const endings = history.naming(ticket.about ?? '', 'verdict').map(({ id, capture: raisedOn }) => {
    const capture = history.get('capture', raisedOn);
    const ref = capture && history.attemptOf(capture)?.scenario;
    const place = capture && ref && { scenario: scenarioKey(ref), checkId: bareId(capture.slot) };
    return place && endOfIssue(project, { ...ticket, ...place, about: id }, raised, open);
  });
  const ended = endings.filter((ending) => ending !== undefined).sort((a, b) => (a.at < b.at ? -1 : 1));
  return ended.length === endings.length ? ended.at(-1) : undefined;
}

/** The index drops a failure once it is made good, so the scenario's present state has to tell. */
function endOfFailure(
  { history, runs, ancestry }: Project,
  ticket: Ticket,
  scenarios: ScenarioStatus[],
): Ending | undefined {
  const hasStep = ({ passed }: ScenarioStatus): boolean => passed?.steps.includes(ticket.step ?? '') ?? false;
  const failed = history.get('attempt', ticket.about);
  const renamed = scenarios.filter((each) => hasStep(each) && each.scenario.ref.view === viewInKey(ticket.scenario));
  const entry =
    scenarios.find(({ scenario }) => scenarioKey(scenario.ref) === ticket.scenario) ??
    (renamed.length === 1 ? renamed[0] : undefined);
  // A check that was deleted has not passed.
  const hasPassed =
    entry &&
    (ticket.checkId === 'hook' ||
      hasStep(entry) ||
      history.resultOf(entry.passed?.id ?? '')?.passed.includes(ticket.checkId));
  if (!hasPassed) return undefined;
  const [filed, passed] = [runs.find(({ id }) => id === ticket.runId), history.get('start', entry.passed?.part)];
  if (!filed || !passed || entry.failure || entry.passed?.retry || passed.order <= filed.order) return undefined;
  if (failed && isOlderApp(history, passed.code, failed.code)) return undefined;
  const part = failed && mayBeOpen(history, failed) && history.get('start', failed.part);
  if (part && ancestry.hasCommit(part) === false) return undefined;
  return { why: `has passed in ${passed.run}`, at: new Date(filed.order).toISOString() };
}

export function closableTickets(project: Project, scenarios: ScenarioStatus[]): Closable[] {
  const receipts = readReceipts(project.root);
  if (receipts.length === 0) return [];
  const [raised, open] = [allRaised(project.history), unclosedIssues(project)];
  return receipts.flatMap((receipt) => {
    const [scenario, checkId, kind] = [parseJson(receipt.key)].flat().map(String);
    if (!scenario || !checkId || (kind !== 'issue' && kind !== 'auto-fail')) return [];
    const ticket = { ...receipt, scenario, checkId };
    const isChange = scenario === CHANGE_KEY;
    const ending =
      kind === 'issue'
        ? (isChange ? endOfChange : endOfIssue)(project, ticket, raised, open)
        : endOfFailure(project, ticket, scenarios);
    const isRecent = ending && (ending.isOfThisCode || Date.now() - Date.parse(ending.at) < NAMED_FOR_MS);
    return isRecent
      ? {
          receipt: receipt.receipt,
          title: receipt.title ?? null,
          checkId: isChange ? 'a change' : checkId,
          why: ending.why,
        }
      : [];
  });
}

export function closableText({ receipt, title, checkId, why }: Closable): string {
  return `A ticket can be closed, as ${checkId} ${why}: ${firstLine(receipt) || title || 'it has no name'}`;
}
