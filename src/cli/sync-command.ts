// cabinet-verify-sync: shares the record with the team through the project's git remote.
import { UsageError, VerifyError } from '../core/errors.js';
import { plural, shellQuote } from '../core/text.js';
import { tryGit } from '../git/git.js';
import { GitRefusal, RECORD_REF } from '../git/record-ref.js';
import { sync } from '../ledger/sync/sync.js';
import { arrivalsIn } from '../reports/arrivals.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { inertLine } from '../terminal/style.js';
import type { Command } from './command.js';

const WARNINGS_SHOWN = 20;

const options = { remote: { type: 'string' }, 'dry-run': { type: 'boolean' } } as const;

function quoted(words: string): string {
  return words.replace(/\n+/g, '\n').replace(/^/gm, '  ');
}

function cannotFetch(root: string, remote: string, { message }: GitRefusal): VerifyError {
  const remotes = tryGit(root, ['remote']).stdout.toString().split('\n').filter(Boolean);
  const others = remotes.length > 0 ? `, or choose ${remotes.join(' or ')} with --remote` : '';
  const fix = remotes.includes(remote)
    ? `Check that "git fetch ${shellQuote(remote)}" works here, then sync again.`
    : /[/:]/.test(remote)
      ? 'Check that address, then sync again.'
      : `This clone has no remote of that name. Add it with "git remote add ${shellQuote(remote)} URL"${others}.`;
  return new VerifyError(`Cannot fetch the record from ${remote}. Git says:\n${quoted(message)}\n${fix}`);
}

export const syncCommand: Command<typeof options> = {
  name: 'cabinet-verify-sync',
  options,
  help: `Usage: cabinet-verify-sync [options]

Takes in the team's runs, verdicts and pictures, and sends yours. They travel in
${RECORD_REF}, so whoever can read the repository can see them.

  --remote NAME  Use this git remote (default: origin)
  --dry-run      Only say what would move`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const { remote = 'origin', 'dry-run': dryRun = false } = flags;
    if (remote === '') throw new UsageError('--remote needs the name of a git remote.');
    const onWait = (): void => print(c.dim('Waiting for another sync in this folder…'));
    const { taken, sent, refusal, problems, warnings } = await sync(root, { remote, dryRun, redact, onWait }).catch(
      (error: unknown) => {
        throw error instanceof GitRefusal ? cannotFetch(root, remote, error) : error;
      },
    );
    const arrivals = arrivalsIn(root, dryRun ? [] : [...taken.runs]);
    const all = [...warnings, ...arrivals.warnings];
    for (const warning of all.slice(0, WARNINGS_SHOWN)) warn(redact(warning));
    if (all.length > WARNINGS_SHOWN) warn(`and ${plural(all.length - WARNINGS_SHOWN, 'more warning')}`);

    const name = inertLine(remote);
    if (taken.words) print(`${dryRun ? 'Would take' : 'Took'} in ${taken.words} from ${name}.`);
    if (sent.words && refusal === null) print(`${dryRun ? 'Would send' : 'Sent'} ${sent.words} to ${name}.`);
    if (!taken.words && !sent.words && problems.length === 0) print(`Nothing new here or on ${name}.`);
    for (const { run, where, waiting } of arrivals.waiting) {
      const command = c.bold(inertLine(fromHere(`${binCommand('review')} ${shellQuote(run)}`)));
      print(`${plural(waiting, 'check')} waiting from ${inertLine(where)}: ${command}`);
    }
    if (refusal !== null)
      problems.push(
        `Could not send ${sent.words ?? 'the record'} to ${remote}. Git says:\n${quoted(refusal)}\nNothing is lost. Sync again with an account that may push ${RECORD_REF}; a CI job needs write access to the repository.`,
      );
    if (problems.length > 0) throw new VerifyError(problems.join('\n'));
    return 0;
  },
};
