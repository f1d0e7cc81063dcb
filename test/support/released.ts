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
