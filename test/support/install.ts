// Runs once before the end-to-end tests: install.sh with a temporary HOME, then npm install.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installProject } from '../../scripts/lib/project.mjs';

export default function setup({ provide }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cv-test-')));
  const cucumber = process.env.TEST_CUCUMBER ? [`@cucumber/cucumber@${process.env.TEST_CUCUMBER}`] : [];
  provide('installed', { folder, home: join(folder, 'home'), e2e: installProject(folder, ...cucumber) });
  return () => rmSync(folder, { recursive: true, force: true });
}
