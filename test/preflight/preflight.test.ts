import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkCucumber } from '../../src/preflight/installation.ts';
import { lintFeatures } from '../../src/preflight/lint-features.ts';
import { awaitStack, preflight } from '../../src/preflight/stack.ts';
import { folder } from '../support/folder.ts';

async function listen(server, host = '127.0.0.1', port = 0) {
  await once(server.listen(port, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}
const answering = (status, headers) => createServer((_request, response) => response.writeHead(status, headers).end());
const hasIPv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');

describe('the stack is up', () => {
  test.each([
    ['401', () => answering(401)],
    ['403', () => answering(403)],
    [
      'a redirect to sign-in',
      () =>
        createServer(({ url }, response) => response.writeHead(url === '/' ? 302 : 200, { location: '/login' }).end()),
    ],
    [
      'a need for Accept: text/html',
      () =>
        createServer(({ headers }, response) =>
          response.writeHead(headers.accept.includes('text/html') ? 200 : 404).end(),
        ),
    ],
  ])('with %s', async (_name, make) => {
    await expect(preflight({ devStackUrl: `127.0.0.1:${await listen(make())}` })).resolves.toBeUndefined();
  });

  test.each(hasIPv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'])('at localhost when it listens on %s only', async (host) => {
    await expect(
      preflight({ devStackUrl: `http://localhost:${await listen(answering(200), host)}` }),
    ).resolves.toBeUndefined();
  });

  test('after a wait, which tells of its progress', async () => {
    let status = 503;
    const port = await listen(createServer((_request, response) => response.writeHead(status).end()));
    const told = [];
    await awaitStack({ devStackUrl: `127.0.0.1:${port}` }, 30, (waited) => {
      told.push(waited);
      status = 200;
    });
    expect(told).toHaveLength(1);
  });
});

describe('the stack is down, with the address and the cause', () => {
  const down = async (url, cause, timeoutMs) => {
    const { message } = await preflight({ devStackUrl: url, timeoutMs }).catch((error) => error);
    for (const part of [url, 'stack unreachable', cause]) expect(message).toContain(part);
  };

  test.each([404, 500, 503])('with %d', async (status) =>
    down(`http://127.0.0.1:${await listen(answering(status))}`, `HTTP ${status}`),
  );
  test('with no answer', async () =>
    down(`http://127.0.0.1:${await listen(createServer(() => {}))}`, 'no answer within 50 ms', 50));
  test('on port 6000', () => down('http://127.0.0.1:6000', 'browsers refuse port 6000'));

  test('when refused', async () => {
    const server = answering(200);
    const port = await listen(server);
    await once(server.close(), 'close');
    await down(`http://localhost:${port}`, 'ECONNREFUSED');
  });

  test('with a self-signed certificate', async () => {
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
    await down(
      `https://127.0.0.1:${await listen(createSecureServer({ key, cert }, (_request, response) => response.end()))}`,
      'SELF_SIGNED',
    );
  });
});

test('what would silently not run is named with its file and line', async () => {
  const text = `Feature: F
  Scenario: No cost tag
    given a lower-case step
    When\u00a0a no-break space
    Then check "1.01 a"
    And ask the human "1.01: again"
  @free @api-small
  Scenario: Two cost tags
    Some real prose.
    Then check "1.01 a"
`;
  const findings = (
    await lintFeatures(folder({ 'features/a.feature': text, 'steps/a.js': 'registerCheck("1.01")' }))
  ).filter(({ level }) => level !== 'ok');
  expect(findings.map(({ level, text: words }) => `${level} ${words}`)).toEqual(
    [
      /error features\/a.feature:3: .*exactly as "Given"/,
      /error .*:4: .*no-break/,
      /warning .*:2: .*no cost tag/,
      /warning .*:8: .*two cost tags/,
      /error .*:6: .*1.01 is used twice/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a misspelt heading, which hides its whole scenario, is named too', async () => {
  const findings = await lintFeatures(
    folder({ 'features/a.feature': 'Feature: F\n  When in doubt, read on.\n  scenario: Lost\n    Given x' }),
  );
  expect(findings.slice(1).map(({ text }) => text)).toEqual([
    expect.stringMatching(/:3: .*"Scenario:"/),
    expect.stringContaining('holds no scenario'),
  ]);
});

test('any number of scenarios with no cost tag get one warning', async () => {
  const text = `Feature: F\n${' Scenario: S\n  Given x\n'.repeat(2297)}`;
  expect((await lintFeatures(folder({ 'features/a.feature': text }))).slice(1)).toEqual([
    { level: 'warning', text: expect.stringMatching(/^2297 scenarios .* have no cost tag/) },
  ]);
});

test.each([
  'The basket is kept,\n  but not for ever.',
  'It is kept.\n  but not for ever',
  'It is kept\n  when the user leaves.',
])('the description %j gets no warning', async (description) => {
  const text = `Feature: F\n @free\n Scenario: S\n  ${description}\n  Given x\n`;
  expect((await lintFeatures(folder({ 'features/a.feature': text }))).slice(1)).toEqual([]);
});

test('a second copy of Cucumber is an error', () => {
  const root = folder({ 'node_modules/@cucumber/cucumber/package.json': '{}' });
  expect(checkCucumber(root)).toEqual([{ level: 'error', text: expect.stringContaining('two copies of Cucumber') }]);
});
