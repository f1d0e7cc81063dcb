// Files a run's actions, each once for the whole team.
import { messageOf, VerifyError } from '../core/errors.js';
import type { Verdict } from '../core/records.js';
import { acquireLock } from '../files/lock.js';
import { lastingFixOf } from '../history/issues.js';
import { gateOf } from '../history/status.js';
import { distinctIssues } from '../history/verdicts.js';
import { receiptsPath } from '../ledger/paths.js';
import { loadProject, type Project, runNamed } from '../ledger/project.js';
import { addToReceipts, type Receipt, readReceipts } from '../ledger/receipts.js';
import { decidedChange } from '../reports/changes.js';
import { type Finding, loadRunReport } from '../reports/run-report.js';
import type { Redact } from '../secrets/registry.js';
import { readConfig } from '../settings/config-file.js';
import { keyOf, receiptFor } from './already-filed.js';
import { Team } from './claim.js';
import { type Ticket, ticketFor } from './ticket.js';
import type { Tracker } from './trackers.js';

const LONGEST_RECEIPT = 500;

export interface Filing {
  title: string;
  state: 'filed' | 'already filed' | 'being filed' | 'passed since' | 'would file' | 'failed';
  detail: string;
}

export interface FilingOptions {
  includeNotes?: boolean;
  dryRun?: boolean;
  tracker: Tracker | null;
  redact: Redact;
  warn(text: string): void;
}

/** A ticket, and why it need not be filed, if that is so. */
type Due = Ticket & { key: string; settled: Filing | undefined };

function settledAs(project: Project, { title, finding }: Ticket, earlier: Receipt | undefined): Filing | undefined {
  const { verdict, kind, change } = finding;
  const hasOtherNotes = kind === 'issue' && earlier?.title !== undefined && earlier.title !== title;
  if (earlier)
    return {
      title,
      state: 'already filed',
      detail: `${earlier.receipt}${hasOtherNotes ? ' (filed in other words: add these to it if they say more)' : ''}`,
    };
  const issues = change ? project.history.naming(change.id, 'verdict') : [verdict];
  const isFixed = (issue: Verdict | undefined): boolean => {
    const capture = project.history.get('capture', issue?.capture);
    return Boolean(issue && capture && lastingFixOf(project, { verdict: issue, capture }));
  };
  return kind === 'issue' && issues.every(isFixed) ? { title, state: 'passed since', detail: '' } : undefined;
}

/** A note on a change is filed once. One that a person gave on the screen itself is filed too. */
function notesOf({ history }: Project, finding: Finding, redact: Redact): Finding[] {
  const { restsOn = [], decision: givenBy } = finding.verdict ?? {};
  const decisions = restsOn.flatMap((id) => history.get('decision', id) ?? []).filter(({ verdict }) => verdict === 'N');
  const shared = decisions.map((decision) => {
    const change = decidedChange(history, decision, redact);
    return { ...finding, text: change.words.join('; '), notes: decision.notes && redact(decision.notes), change };
  });
  return givenBy && shared.length > 0 ? shared : [finding, ...shared];
}

/** As the folder stands now. */
function ticketsOf(root: string, runId: string, { includeNotes, redact }: FilingOptions): Due[] {
  const project = loadProject(root, { run: runNamed(root, runId), quick: true });
  const report = project.run && loadRunReport(project, project.run, redact);
  const notes = report?.scenarios.flatMap(({ findings }) =>
    findings
      .filter(({ row }) => includeNotes && row.verdict === 'human:N')
      .flatMap((note) => notesOf(project, note, redact)),
  );
  const findings = new Map([...(report?.actions ?? []), ...(notes ?? [])].map((finding) => [keyOf(finding), finding]));
  const [receipts, config] = [readReceipts(root), readConfig(root)];
  return [...findings].map(([key, finding]) => {
    const ticket = ticketFor(project, finding, config, redact);
    return { ...ticket, key, settled: settledAs(project, ticket, receiptFor(project, receipts, finding, runId)) };
  });
}

/** The other runs that hold an open issue or failure with no ticket. */
export function runsLeftToFile(root: string, runId: string, options: FilingOptions): string[] {
  const { scenarios } = gateOf(loadProject(root, { quick: true }));
  const open = scenarios.flatMap(({ failure, checks }) => [
    ...(failure ? [failure] : []),
    ...checks.flatMap(({ issues }) => distinctIssues(issues).map(({ verdict }) => verdict)),
  ]);
  const isDue = ({ settled, finding }: Due): boolean =>
    !settled && open.some(({ id }) => id === (finding.verdict ?? finding.attempt)?.id);
  return [...new Set(open.map(({ run }) => run))].filter(
    (run) => run !== runId && ticketsOf(root, run, options).some(isDue),
  );
}

async function fileOne(root: string, runId: string, tracker: Tracker, ticket: Ticket, redact: Redact): Promise<Filing> {
  const { title, finding } = ticket;
  try {
    const receipt = redact(await tracker.file(ticket)).slice(0, LONGEST_RECEIPT);
    const about = (finding.change ?? finding.verdict ?? finding.attempt)?.id;
    addToReceipts(root, {
      key: keyOf(finding),
      runId,
      receipt,
      at: new Date().toISOString(),
      about,
      title,
      step: finding.verdict ? undefined : finding.row.stepText,
    });
    return { title, state: 'filed', detail: receipt };
  } catch (error) {
    return { title, state: 'failed', detail: messageOf(error) };
  }
}

export async function fileActions(root: string, runId: string, options: FilingOptions): Promise<Filing[]> {
  const { dryRun, tracker, redact, warn } = options;
  const tickets = ticketsOf(root, runId, options);
  const unfiled = tickets.filter(({ settled }) => !settled).map(({ key }) => key);
  if (dryRun || unfiled.length === 0)
    return tickets.map(({ title, settled }) => settled ?? { title, state: 'would file', detail: '' });
  if (!tracker)
    throw new VerifyError(
      'There is nowhere to file: the project has no scripts/pib-db.mjs. Set CABINET_VERIFY_FILE_COMMAND to a command that reads one action as JSON on stdin.',
    );

  const lock = await acquireLock(receiptsPath(root));
  try {
    // Find out now whether receipts can be kept: a filing with none would be made again.
    addToReceipts(root);
    return await new Team(root, redact, warn).claiming(unfiled, async (taken) => {
      const filings: Filing[] = [];
      // The sync may have brought receipts, and verdicts that replace these.
      for (const ticket of ticketsOf(root, runId, options)) {
        const { title, key, settled } = ticket;
        if (settled) filings.push(settled);
        else if (taken.has(key))
          filings.push({
            title,
            state: 'being filed',
            detail: 'Another clone is at it. Run this again later to make sure.',
          });
        else filings.push(await fileOne(root, runId, tracker, ticket, redact));
      }
      return filings;
    });
  } finally {
    await lock.release();
  }
}
