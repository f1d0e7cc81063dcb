// cabinet-verify-prune: removes the runs and files that no rule can need.
import { existsSync } from 'node:fs';
import { UsageError, VerifyError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { acquireLock } from '../files/lock.js';
import { GitRefusal } from '../git/record-ref.js';
import { Marks, withoutCredentials } from '../git/remotes.js';
import { reportsDir, syncLockPath } from '../ledger/paths.js';
import { readPruned } from '../ledger/pruned.js';
import { type Freed, type PruneOptions, pruneFolder } from '../prune/folder.js';
import type { Loss } from '../prune/removal.js';
import { pruneTeam } from '../prune/team.js';
import { inertLine } from '../terminal/style.js';
import { type Command, wholeNumber } from './command.js';
import { sizeText } from './export-file.js';
import { cannotRewrite } from './remote-words.js';

const KEEP_DAYS = 90;

const options = {
  'keep-days': { type: 'string' },
  'dry-run': { type: 'boolean' },
  team: { type: 'boolean' },
  remote: { type: 'string' },
  run: { type: 'string' },
} as const;

function freedText({ runs, thinned, pictures, bytes }: Freed, isDry: boolean): string {
  const parts = [
    ...(runs > 0 ? [plural(runs, 'run')] : []),
    ...(thinned > 0 ? [`what is not needed of ${plural(thinned, runs > 0 ? 'more run' : 'run')}`] : []),
    ...(pictures > 0 ? [plural(pictures, 'picture')] : []),
  ];
  const what = [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ') || 'unused files';
  if (bytes === 0) return 'There is nothing to remove here.';
  return isDry
    ? `Would remove ${what}, and free ${sizeText(bytes)}.`
    : `Removed ${what}, and freed ${sizeText(bytes)}.`;
}

function lossText({ run, verdicts, issues, acceptedBy }: Loss, isNamed: boolean): string {
  const given = `${plural(verdicts, 'verdict')}${issues > 0 ? ` (${plural(issues, 'issue')})` : ''}`;
  const accepted = acceptedBy.length > 0 ? ` and the acceptance of ${acceptedBy.join(' and ')}` : '';
  return inertLine(`  ${run}${isNamed ? '' : ', which a colleague has removed'}, with ${given}${accepted}`);
}

function teamPreview(root: string, name: string): string {
  const earlier = [...readPruned(root).runs.values()].filter(({ isOwn }) => isOwn).length;
  const more = earlier > 0 ? `, and so lose what was pruned here before, in ${plural(earlier, 'run')}` : '';
  return `The record on ${name} would have only what is left here${more}.`;
}

async function pruneHere(root: string, pruning: PruneOptions, onWait: () => void): Promise<Freed> {
  const lock = pruning.dryRun || !existsSync(reportsDir(root)) ? null : await acquireLock(syncLockPath(root), onWait);
  return pruneFolder(root, pruning, lock).finally(() => lock?.release());
}

export const pruneCommand: Command<typeof options> = {
  name: 'cabinet-verify-prune',
  options,
  help: `Usage: cabinet-verify-prune [options]

Removes old runs, and their files, as far as no rule can need them. It keeps every
verdict with its picture, open failures, waiting screens, acceptances, and what
--since needs for any tag.

  --keep-days N  Keep the runs of the last N days whole (default: ${KEEP_DAYS})
  --dry-run      Only say what would go from this folder
  --team         Prune the team's record too
  --remote NAME  With --team: this git remote or address (default: origin)
  --run ID       Remove only this run, with its verdicts and pictures, as for a secret`,

  async run({ root, flags, c, redact, print, warn }): Promise<number> {
    const { team = false, remote = 'origin', 'dry-run': dryRun = false } = flags;
    if (flags.remote !== undefined && (!team || remote === ''))
      throw new UsageError('--remote goes with --team, and needs a name.');
    if (flags.run !== undefined && flags['keep-days'] !== undefined)
      throw new UsageError('--run removes one run, so it takes no --keep-days.');
    const run = flags.run?.replace(/^(\.\/)?reports\//, '').replace(/\.jsonl$|\/$/, '');
    const pruning = { keepDays: wholeNumber(flags['keep-days'], '--keep-days', 36_500) ?? KEEP_DAYS, dryRun, run };
    const name = inertLine(withoutCredentials(remote));
    const isFirstRemoval = run !== undefined && !readPruned(root).runs.get(run)?.removed;
    const freed =
      team && !dryRun
        ? await pruneTeam(root, remote, pruning, redact).catch((error: unknown) => {
            throw error instanceof GitRefusal ? new VerifyError(cannotRewrite(remote, error.message)) : error;
          })
        : { ...(await pruneHere(root, pruning, () => print(c.dim('Waiting for a sync in this folder…')))), others: [] };
    print(freedText(freed, dryRun));
    for (const loss of freed.losses) print(lossText(loss, loss.run === run));
    if (freed.untouched > 0)
      print(`${plural(freed.untouched, 'old run')} left whole, as written by 1.0.0 or earlier, or damaged.`);
    if (team) print(dryRun ? teamPreview(root, name) : `The record on ${name} now has only what is left here.`);
    if (isFirstRemoval && !team && !dryRun && new Marks(root).remotes.length > 0)
      warn("the team's record may still have this run. Run this again with --team");
    if (run !== undefined && freed.others.length > 0)
      warn('the past of another e2e folder in this repository may still hold this run. Prune with --team there too');
    return 0;
  },
};
