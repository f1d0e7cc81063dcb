// Brings back runs that the team's record has set aside.
import { groupBy } from '../../core/text.js';
import { acquireLock } from '../../files/lock.js';
import { syncLockPath } from '../paths.js';
import { type PrunedRun, readPruned } from '../pruned.js';
import { Moved } from './moved.js';
import { RemoteRecord } from './remote-record.js';
import { Intake } from './take-in.js';
import type { TeamRecord } from './team-record.js';

/** Of the runs that this folder lacks and a remote has, chooses those to bring. */
export type Choice = 'all' | ((lacking: [id: string, run: PrunedRun][]) => string[]);

function chosen(root: string, choice: Choice): [string, PrunedRun][] {
  const lacking = [...readPruned(root).runs].filter(([, { past, removed }]) => past && !removed);
  const ids = new Set(choice === 'all' ? lacking.map(([id]) => id) : lacking.length > 0 ? choice(lacking) : []);
  return lacking.filter(([id]) => ids.has(id));
}

/** For the holder of the sync lock. `all` also brings what was pruned only here. Gives the records that it has read, the current one first. */
export async function takePast(
  root: string,
  remote: RemoteRecord,
  choice: Choice,
  moved = new Moved(),
): Promise<TeamRecord[]> {
  const intake = new Intake(root, false, moved, () => {});
  const records = choice === 'all' ? [await remote.at(remote.lastTip)] : [];
  for (const current of records) {
    const own = [...readPruned(root).runs].flatMap(([id, run]) =>
      run.isOwn && !current.pruned.runs.has(id) && current.runs.has(id) ? id : [],
    );
    await intake.restore(current, own, true);
  }
  const wanted = groupBy(chosen(root, choice), ([, { past = '' }]) => past);
  for (const name of new Set([...wanted.keys(), ...(choice === 'all' ? (await remote.pastRefs()).own : [])])) {
    const record = await remote.past(name);
    if (!record) continue;
    await intake.restore(
      record,
      (wanted.get(name) ?? []).map(([id]) => id),
      choice === 'all',
    );
    records.push(record);
  }
  return records;
}

/** Asks no remote unless `choice` picks a run. */
export async function bringBack(root: string, remotes: string[], choice: Choice): Promise<Moved> {
  const moved = new Moved();
  for (const name of remotes) {
    const [remote] = choice === 'all' || chosen(root, choice).length > 0 ? RemoteRecord.of(root, name) : [];
    if (!remote) break;
    const lock = await acquireLock(syncLockPath(root));
    await takePast(root, remote, choice, moved).finally(() => {
      remote.close();
      return lock.release();
    });
  }
  return moved;
}
