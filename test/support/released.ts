// Restores the histories that earlier releases wrote.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, repo } from '../../scripts/lib/project.mjs';
import { commit, folder, git } from './folder.ts';

export const fixture = (path) => join(repo, 'fixtures', path);
export const fixtureJson = (path) => JSON.parse(readFileSync(fixture(path), 'utf8'));

/** Returns the e2e folder. */
export function restoreReleased(top = folder()) {
  git(top, 'init', '-q', '-b', 'main');
  must('git', ['fast-import', '--quiet'], {
    cwd: top,
    input: readFileSync(fixture('released-1.0.0/repository.fast-export')),
  });
  git(top, 'reset', '-q', '--hard');
  for (const name of ['reports', 'screenshots'])
    cpSync(fixture(`released-1.0.0/${name}`), join(top, 'e2e', name), { recursive: true });
  return join(top, 'e2e');
}

export function restoreCompat() {
  const root = folder();
  cpSync(fixture('compat/history'), root, { recursive: true });
  commit(root);
  return root;
}

/** The team's remote as 1.1.0 left it: the branches, the tag and the record. */
export function remoteOf110() {
  const bare = folder();
  git(bare, 'clone', '-q', '--mirror', fixture('released-1.1.0/remote.bundle'), '.');
  return bare;
}

/** A clone that has never synced. Returns the e2e folder. */
export function cloneOf110({ top = folder(), branch = 'main', remote = remoteOf110() } = {}) {
  git(top, 'clone', '-q', '-b', branch, remote, '.');
  return join(top, 'e2e');
}

/** The clone in which 1.1.0 ran, just after its last sync. Returns the e2e folder. */
export function restore110(options) {
  const root = cloneOf110(options);
  git(root, 'fetch', '-q', 'origin', 'refs/cabinet-verify/record:refs/cabinet-verify/fetched/origin');
  for (const name of ['reports', 'screenshots'])
    cpSync(fixture(`released-1.1.0/${name}`), join(root, name), { recursive: true });
  return root;
}
