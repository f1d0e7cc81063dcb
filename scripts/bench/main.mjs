// `npm run bench`: each figure is the median ratio of alternating pairs. Arguments choose among the groups.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { installProject } from '../lib/project.mjs';

const GROUPS = [
  'suite',
  'screens',
  'checks',
  'steps',
  'groups',
  'review',
  'history',
  'upgrade',
  'sync',
  'year',
  'page',
  'pictures',
  'example',
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;
if (chosen.some((name) => !GROUPS.includes(name))) throw new Error(`Choose from: ${GROUPS.join(', ')}`);

const folder = mkdtempSync(join(tmpdir(), 'cv-bench-'));
try {
  const e2e = installProject(folder, ...(chosen.includes('suite') ? ['playwright-bdd'] : []));
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
  );
  // Loaded only now, as they use what the installation has just built.
  for (const name of chosen) await (await import(`./${name}.mjs`))[name](e2e);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
