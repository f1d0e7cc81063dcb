// cabinet-verify-sync: shares the record with the team through the project's git remote.
import { UsageError, VerifyError } from '../core/errors.js';
import { plural, shellQuote } from '../core/text.js';
import { GitRefusal, RECORD_REF } from '../git/record-ref.js';
import { withoutCredentials } from '../git/remotes.js';
import { loadProject } from '../ledger/project.js';
import { fetchLackingCommits } from '../ledger/sync/lacking-commits.js';
import { bringBack } from '../ledger/sync/past.js';
import { recordRefOf } from '../ledger/sync/remote-record.js';
import { sync } from '../ledger/sync/sync.js';
import { archiveRecord } from '../prune/team.js';
import { arrivalsIn } from '../reports/arrivals.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { inertLine } from '../terminal/style.js';
import { runsOfThisCode } from './catch-up.js';
import type { Command } from './command.js';
import { cannotFetch, cannotSend, recordIsGone } from './remote-words.js';

const WARNINGS_SHOWN = 20;

const options = { remote: { type: 'string' }, 'dry-run': { type: 'boolean' }, all: { type: 'boolean' } } as const;

export const syncCommand: Command<typeof options> = {
  name: 'cabinet-verify-sync',
  options,
  help: `Usage: cabinet-verify-sync [options]

Takes in the team's runs, verdicts and pictures, and sends yours. They travel in
${RECORD_REF}, or the "syncRef" of cabinet-verify.json, so
whoever can read the repository can see them.

  --remote NAME  Use this git remote or address (default: origin)
  --all          Also take in the old runs that the record has set aside
  --dry-run      Only say what would move`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const { remote = 'origin', 'dry-run': dryRun = false } = flags;
    if (remote === '') throw new UsageError('--remote needs the name of a git remote.');
    const onWait = (): void => print(c.dim('Waiting for another sync in this folder…'));
    const explained = (error: unknown): never => {
      throw error instanceof GitRefusal ? new VerifyError(cannotFetch(root, remote, error.message)) : error;
    };
    const synced = await sync(root, { remote, dryRun, redact, onWait }).catch(explained);
    const past = dryRun
      ? null
      : await bringBack(root, [remote], flags.all ? 'all' : runsOfThisCode(root)).catch(explained);
    const { taken, sent, refusal, problems, warnings } = synced;
    if (synced.wasGone)
      warn(
        `${recordIsGone(remote, recordRefOf(root))}. What this folder has goes back now. Ask the others to sync too.`,
      );
    if (!dryRun && taken.runs.size > 0) fetchLackingCommits(loadProject(root, { quick: true }), [remote]);
    const arrivals = arrivalsIn(root, dryRun ? [] : [...taken.runs]);
    const all = [...warnings, ...arrivals.warnings];
    for (const warning of all.slice(0, WARNINGS_SHOWN)) warn(redact(warning));
    if (all.length > WARNINGS_SHOWN) warn(`and ${plural(all.length - WARNINGS_SHOWN, 'more warning')}`);

    const name = inertLine(withoutCredentials(remote));
    if (taken.words) print(`${dryRun ? 'Would take' : 'Took'} in ${taken.words} from ${name}.`);
    if (past?.words) print(`Took in ${past.words} from the record's past.`);
    if (sent.words && refusal === null) print(`${dryRun ? 'Would send' : 'Sent'} ${sent.words} to ${name}.`);
    if (!taken.words && !sent.words && !past?.words && problems.length === 0) print(`Nothing new here or on ${name}.`);
    for (const { run, where, waiting } of arrivals.waiting) {
      const command = c.bold(inertLine(fromHere(`${binCommand('review')} ${shellQuote(run)}`)));
      print(`${plural(waiting, 'check')} waiting from ${inertLine(where)}: ${command}`);
    }
    const archived = await (synced.hasPushed && refusal === null
      ? archiveRecord(root, remote)
      : Promise.resolve(0)
    ).catch((error: unknown) => {
      if (!(error instanceof GitRefusal)) throw error;
      warn(
        `old runs were not set aside, so a new clone fetches them all. That needs a forced push, and git says: ${error.message}`,
      );
      return 0;
    });
    if (archived > 0)
      print(`Set ${plural(archived, 'old run')} aside on ${name}, so that a new clone need not fetch them.`);
    if (refusal !== null) problems.push(cannotSend(sent.words ?? 'the record', remote, recordRefOf(root), refusal));
    if (problems.length > 0) throw new VerifyError(problems.join('\n'));
    return 0;
  },
};
