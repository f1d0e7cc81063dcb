import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folder, writeFiles } from '../support/folder.ts';
import { ask, project, visit } from '../support/project.ts';

test('a run on a self-signed site is reported as Markdown and filed once through the bin', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const cert = execFileSync('openssl', [
    'req',
    '-x509',
    '-new',
    '-key',
    join(folder({ key }), 'key'),
    '-subj',
    '/CN=127.0.0.1',
  ]);
  const server = createServer({ key, cert }, (_request, response) => response.end('Hello')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const env = { DEV_URL: `https://127.0.0.1:${server.address().port}`, IGNORE_HTTPS_ERRORS: 1, PIB_PROJECT: 'prj:1' };
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, env });
  expect([(await p.bin('preflight')).code, (await p.run({ answer: 'I clipped' })).banner]).toEqual([0, 'ISSUES']);
  expect((await p.bin('report-last', ['--markdown'])).stdout).toContain('| 1.01 | Issues | one | fine? | clipped |');

  const file = (...flags) => p.bin('report-last', ['--file-actions', ...flags]);
  writeFiles(p.top, { 'scripts/pib-db.mjs': "console.error('locked'); process.exit(1);" });
  expect(await file('--dry-run')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^would file/) });
  expect(await file()).toMatchObject({ code: 1, stdout: expect.stringMatching(/^failed.*locked/s) });
  writeFiles(p.top, { 'scripts/pib-db.mjs': "console.log(process.argv.slice(-2).join(' '));" });
  expect(await file()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^filed.*--projectFid prj:1/s) });
  expect(await file()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^already filed/) });
});
