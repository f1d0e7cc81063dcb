/** @module-tag slow */
// The sync and the gate as commands, against remotes that are set up as real ones are.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCommand } from '../../src/cli/command.ts';
import { reportStatusCommand } from '../../src/cli/report-status-command.ts';
import { syncCommand } from '../../src/cli/sync-command.ts';
import { git } from '../support/folder.ts';
import { REF, Remote } from '../support/team.ts';

vi.unmock('../../src/git/code.ts');

async function command(bin, clone, args) {
  let output = '';
  const write = (text) => {
    output += text;
    return true;
  };
  const spies = [
    vi.spyOn(process, 'cwd').mockReturnValue(clone.root),
    ...[process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockImplementation(write)),
  ];
  const code = await runCommand(bin, args).finally(() => spies.map((spy) => spy.mockRestore()));
  return { code, output };
}
const status = (clone, ...args) => command(reportStatusCommand, clone, args);
const sync = (clone, ...args) => command(syncCommand, clone, args);
const gate = async (clone, ...args) => (await status(clone, '--check', ...args)).code;

async function passed() {
  const remote = new Remote();
  await remote.first.run({ One: 'P' }, { id: 'r1' });
  return { remote, mine: remote.first };
}

async function raiseIssue(remote) {
  const colleague = remote.clone();
  await colleague.sync();
  await colleague.run({ One: 'I' }, { id: 'r2' });
  await colleague.sync();
}

/** Like some proxies, and in effect like curl 8.7, it takes no request that comes in chunks. */
async function overHttp(remote) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('ada:sesame42')}`)
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end();
    if (request.headers['transfer-encoding']) return void response.writeHead(411).end();
    const [PATH_INFO, QUERY_STRING] = request.url.split('?');
    const backend = spawn('git', ['http-backend'], {
      env: {
        ...process.env,
        ...{ PATH_INFO, QUERY_STRING, REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers['content-type'] },
        ...{ GIT_PROJECT_ROOT: remote.top, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'ada' },
      },
    });
    request.pipe(backend.stdin);
    const answer = await buffer(backend.stdout);
    const end = answer.indexOf('\r\n\r\n');
    response.setHeader('Content-Type', /Content-Type: (.*)/.exec(answer.toString('latin1', 0, end))[1]);
    response.end(answer.subarray(end + 4));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  vi.stubEnv('GIT_TERMINAL_PROMPT', '0');
  onTestFinished(() => void [server.close(), vi.unstubAllEnvs()]);
  return `http://ada:sesame42@127.0.0.1:${server.address().port}/remote.git`;
}

describe('the gate and the sign-off first take in the record', () => {
  test.each([['--check'], ['--markdown'], ['--junit']])(
    "%s meets a colleague's issue, and sends nothing",
    async (flag) => {
      const { remote, mine } = await passed();
      await mine.sync();
      await raiseIssue(remote);
      await mine.run({ One: 'P' }, { id: 'own' });
      const { code, output } = await status(mine, flag, ...(flag === '--check' ? [] : [mine.path('reports/out')]));
      expect(output).toContain('1 has-issues');
      expect(output).not.toContain('last taken in');
      expect(code).toBe(flag === '--check' ? 1 : 0);
      expect(remote.files()).not.toContain('reports/own.jsonl');
      await mine.sync();
      expect(remote.files()).toContain('reports/own.jsonl');
    },
  );

  test('also where the only sync found nothing and sent nothing', async () => {
    const remote = new Remote();
    await remote.first.sync();
    await remote.first.run({ One: 'P' });
    expect(await gate(remote.first)).toBe(0);
    await raiseIssue(remote);
    expect(await gate(remote.first)).toBe(1);
  });

  test('but not for the plain report', async () => {
    const { remote } = await passed();
    const synced = remote.clone();
    await synced.sync();
    await raiseIssue(remote);
    expect((await status(synced)).output).toMatch(/last taken in on .*0 has-issues/s);
  });

  test('and fail where the remote cannot be reached, unless --offline', async () => {
    const { remote, mine } = await passed();
    await mine.sync();
    renameSync(remote.path, `${remote.path}.away`);
    const page = mine.path('reports/release.md');
    expect(await gate(mine)).toBe(1);
    const failed = await status(mine, '--markdown', page);
    expect(failed).toMatchObject({
      code: 1,
      output: expect.stringMatching(/Cannot fetch the record from origin.*--offline/s),
    });
    expect(mine.read('reports/release.md')).toContain('The record of the checks is incomplete');

    expect(await gate(mine, '--offline', '--markdown', page)).toBe(0);
    expect(mine.read('reports/release.md')).toMatch(/record was last taken in on \d+ \w+ \d{4}/);

    mine.git(.../: git (update-ref .*)/.exec(failed.output)[1].split(' '));
    expect(await gate(mine)).toBe(0);
  });

  test('also from a remote that was given as a relative path', async () => {
    const { remote, mine } = await passed();
    await mine.sync({ remote: relative(mine.root, remote.path) });
    await raiseIssue(remote);
    expect(await gate(mine)).toBe(1);
  });
});

describe('a clone that has never synced', () => {
  test('is told to, once origin has a record, unless --offline', async () => {
    const { remote, mine } = await passed();
    expect(await gate(mine)).toBe(0);
    await raiseIssue(remote);
    expect(await status(mine, '--check')).toMatchObject({ code: 1, output: expect.stringContaining('sync first') });
    await status(mine, '--markdown', mine.path('reports/release.md'));
    expect(mine.read('reports/release.md')).toMatch(/Not ready for release.*sync first/s);
    expect(await gate(mine, '--offline')).toBe(0);
    expect(mine.git('for-each-ref', 'refs/cabinet-verify')).toBe('');
    mine.git('remote', 'remove', 'origin');
    expect(await gate(mine)).toBe(0);
  });

  test('is asked for no password', async () => {
    const { remote, mine } = await passed();
    await raiseIssue(remote);
    mine.git('remote', 'set-url', 'origin', (await overHttp(remote)).replace(':sesame42', ''));
    const askpass = join(remote.top, 'askpass');
    writeFileSync(askpass, '#!/bin/sh\necho sesame42\n', { mode: 0o755 });
    vi.stubEnv('GIT_ASKPASS', askpass);
    expect(await gate(mine)).toBe(0);
  });

  test('gives up on a remote that does not answer, and leaves no connection open', async () => {
    const { mine } = await passed();
    const server = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const closed = once(server, 'request').then(([, response]) => once(response, 'close'));
    mine.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/remote.git`);
    expect(await gate(mine)).toBe(0);
    await closed;
  }, 20_000);
});

describe('over HTTP', () => {
  test('a token in the address is not printed or stored, and a name from 1.1.0 that holds it is dropped', async () => {
    const { remote, mine } = await passed();
    const address = await overHttp(remote);
    mine.git('update-ref', `refs/cabinet-verify/fetched/${encodeURIComponent(address)}`, 'HEAD');
    const outputs = [await sync(mine, '--remote', address), await status(mine, '--check')];
    outputs.push(await sync(mine, '--remote', address.replace('ada:', '')));
    expect(outputs.map(({ code }) => code)).toEqual([0, 1, 1]);
    expect(outputs[0].output).toMatch(/Sent 1 run and 1 verdict to http:\/\/127/);
    const stored = [mine.git('for-each-ref'), mine.read('reports/.heard'), mine.read('reports/.synced')];
    expect(JSON.stringify([outputs, stored])).not.toContain('sesame42');
  });

  test("a push that is larger than git's buffer is not sent in chunks", async () => {
    const { remote, mine } = await passed();
    mine.write({ 'reports/filed.v1.ndjson': `${randomBytes(3 * 2 ** 20).toString('hex')}\n` });
    expect((await mine.sync({ remote: await overHttp(remote) })).refusal).toBeNull();
    expect(remote.files()).toContain('reports/filed.v1.ndjson');
  });
});

test('a mirror push deletes the record: the gate says so, and a sync puts it back', async () => {
  const { remote, mine } = await passed();
  await mine.sync();
  remote.clone().git('push', '-q', '--mirror');
  for (const _again of [1, 2])
    expect(await status(mine, '--check')).toMatchObject({
      code: 1,
      output: expect.stringContaining(`origin has no ${REF}`),
    });
  expect((await sync(mine)).output).toMatch(/has no refs.*Ask the others to sync too.*Sent 1 run/s);
  expect(remote.files()).toContain('reports/r1.jsonl');
  expect(await gate(mine)).toBe(0);
});

describe('syncRef', () => {
  const choose = (clone, syncRef) => clone.change('config', { 'cabinet-verify.json': JSON.stringify({ syncRef }) });

  test('takes the record to a branch, which a bare clone keeps', async () => {
    const { remote, mine } = await passed();
    await mine.sync();
    choose(mine, 'refs/heads/verify-record');
    mine.git('push', '-q');
    await mine.sync();
    await mine.run({ One: 'I' }, { id: 'r2' });
    await mine.sync();
    git(remote.top, 'clone', '-q', '--bare', remote.path, 'moved.git');
    const other = remote.clone();
    await other.sync({ remote: join(remote.top, 'moved.git') });
    expect(existsSync(other.path('reports/r1.jsonl'))).toBe(true);
    expect(other.statusOfOne()).toBe('has-issues');
  });

  test.each([
    ['refs/heads/main', "something other than the team's record"],
    ['main', 'full name of a git ref'],
  ])('%s is refused', async (ref, words) => {
    const { remote, mine } = await passed();
    const before = remote.git('for-each-ref');
    choose(mine, ref);
    expect(await sync(mine)).toMatchObject({ code: 1, output: expect.stringContaining(words) });
    expect(remote.git('for-each-ref')).toBe(before);
  });
});

test.each([
  ['push.gpgSign', 'true'],
  ['push.pushOption', 'ci.skip'],
  ['remote.origin.mirror', 'true'],
])('a sync works with %s=%s', async (key, value) => {
  const { remote, mine } = await passed();
  mine.git('config', key, value);
  expect((await sync(mine)).code).toBe(0);
  expect(remote.files()).toContain('reports/r1.jsonl');
});

describe('a remote that pushes to another address', () => {
  test('is synced with there, while its fetch address lags', async () => {
    const { remote, mine } = await passed();
    git(remote.top, 'clone', '-q', '--bare', remote.path, 'mirror.git');
    mine.git('remote', 'set-url', 'origin', join(remote.top, 'mirror.git'));
    mine.git('remote', 'set-url', '--push', 'origin', remote.path);
    await mine.sync();
    await mine.run({ One: 'P' }, { id: 'own' });
    expect((await sync(mine)).output).toBe('Sent 1 run and 1 verdict to origin.\n');
    await raiseIssue(remote);
    expect(await gate(mine)).toBe(1);
  });

  test('counts once what both addresses have', async () => {
    const { remote, mine } = await passed();
    mine.git('remote', 'set-url', '--push', 'origin', `file://${remote.path}`);
    await raiseIssue(remote);
    expect((await sync(mine, '--dry-run')).output).toContain('Would take in 1 run and 1 verdict from origin.');
  });

  test('still takes in where that address is there to forbid pushes', async () => {
    const { remote, mine } = await passed();
    mine.git('remote', 'set-url', '--push', 'origin', join(remote.top, 'DISABLED'));
    expect(await sync(mine)).toMatchObject({ code: 1, output: expect.stringContaining('Could not send') });
    expect(await gate(mine)).toBe(0);
    await raiseIssue(remote);
    expect(await gate(mine)).toBe(1);
  });
});

test.each([
  ['You are not allowed to push code to this project.', 'with an account that may push'],
  ['Only branches and tags, please.', 'set "syncRef"'],
])('the refusal "%s" gets its own advice', async (words, advice) => {
  const { remote, mine } = await passed();
  writeFileSync(join(remote.path, 'hooks/pre-receive'), `#!/bin/sh\necho "${words}" >&2\nexit 1\n`, { mode: 0o755 });
  expect((await sync(mine)).output).toContain(advice);
});

describe('an abandoned branch whose commit the host keeps under a hidden ref, as GitLab does', () => {
  async function abandoned() {
    const { remote, mine } = await passed();
    const other = remote.clone();
    await other.sync();
    mine.git('checkout', '-qb', 'topic');
    mine.change('abandoned');
    await mine.run({ One: 'I@B' });
    remote.git('config', 'uploadpack.hideRefs', 'refs/keep-around');
    mine.git('push', '-q', 'origin', 'topic:refs/keep-around/1');
    await mine.sync();
    return { mine, other };
  }

  test('does not shut the gate of main', async () => {
    expect(await gate((await abandoned()).other)).toBe(0);
  });

  test('is fetched by a sync, also beside a commit that was never pushed', async () => {
    const { mine, other } = await abandoned();
    mine.change('unpushed');
    await mine.run({ One: 'I@C' });
    await mine.sync();
    await sync(other);
    expect(other.reasons().match(/which this clone lacks/g)).toHaveLength(1);
    expect(other.git('cat-file', '-t', mine.git('rev-parse', 'HEAD~'))).toBe('commit');
  });
});
