import { execSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plainEnv } from '../../scripts/lib/project.mjs';
import { binCommand, fromHere } from '../../src/terminal/commands.ts';
import { folder } from '../support/folder.ts';

test.each([
  ['the e2e folder', 'my app/e2e', undefined],
  ["the project's root", 'my app', undefined],
  ['a folder above, through npm --prefix', 'my app/e2e', '.'],
])('a hint that is printed in %s runs the bin there, with its flags', (_name, cwd, typedIn) => {
  const bin = 'my app/e2e/node_modules/.bin/cabinet-verify-sync';
  const top = folder({
    'my app/e2e/features/a.feature': '',
    'my app/e2e/package.json': '{}',
    [bin]: '#!/bin/sh\necho "$PWD $*"\n',
  });
  chmodSync(join(top, bin), 0o755);
  vi.spyOn(process, 'cwd').mockReturnValue(join(top, cwd));
  vi.stubEnv('INIT_CWD', typedIn && join(top, typedIn));
  onTestFinished(() => void vi.restoreAllMocks().unstubAllEnvs());
  const hint = fromHere(`${binCommand('sync')} --dry-run`);
  const output = execSync(hint, { cwd: join(top, typedIn ?? cwd), env: plainEnv({ npm_config_offline: 'true' }) });
  expect(output.toString()).toBe(`${join(top, 'my app/e2e')} --dry-run\n`);
});
