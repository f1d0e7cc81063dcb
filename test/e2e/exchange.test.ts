/** @module-tag slow */
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sleep, until } from '../support/process.ts';
import { ask, bannerOf, project, verdicts, visit } from '../support/project.ts';

test('the file exchange takes good replies in any form and refuses the others', async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01', 'logo: sharp?'), ask('1.02'), ask('1.03')] } });
  p.reply({ verdict: 'P', notes: 'left over' });
  const run = p.start();
  const first = await p.question();
  expect(first).toMatchObject({
    checkId: '1.01',
    description: 'logo: sharp?',
    pathHash: expect.stringMatching(/^[0-9a-f]{16}$/),
    acItemId: null,
  });
  expect(first.screenshotPath.startsWith(p.root) && existsSync(first.screenshotPath)).toBe(true);
  await run.shows('.verdict-response.json');

  const refused = [
    { verdict: null },
    { verdict: 'no' },
    { verdict: 'P', checkId: '9.99' },
    { verdict: 'P', requestId: 'old' },
    'x'.repeat(2 ** 20 + 1),
    'P',
  ];
  for (const reply of refused) {
    p.reply(reply);
    await run.shows('the reply was not recorded');
    expect([p.pending().requestId, p.rows()]).toEqual([first.requestId, []]);
  }
  p.reply('\ufeff{\r\n"verdict": "i",\r\n"notes": "clipped"\r\n}\r\n');
  const second = await p.question(first);
  p.reply('{"verdict": "P", "no');
  await sleep(150);
  appendFileSync(p.path('.verdict-response.json'), 'tes": "in halves"}');
  const third = await p.question(second);
  p.reply({ verdict: 'P', source: 'some-model', requestId: third.requestId, checkId: '1.03:' });
  await run.done;

  expect(p.rows().map(({ verdict, source, notes }) => [verdict, source, notes])).toEqual([
    ['human:I', 'human', 'clipped'],
    ['human:P', 'human', 'in halves'],
    ['claude:P', 'claude', null],
  ]);
  expect([p.has('.verdict-pending.json'), p.has('.verdict-response.json')]).toEqual([false, false]);
  const events = p.progress();
  expect(events.filter(({ event }) => event === 'verdict-rejected')).toHaveLength(refused.length);
  expect(events.filter(({ event }) => event !== 'verdict-rejected').map(({ event }) => event)).toEqual([
    'scenario-start',
    'check-pass',
    ...[1, 2, 3].flatMap(() => ['verdict-pending', 'check-pass']),
    'scenario-end',
    'run-end',
  ]);
  expect(events.at(-1)).toMatchObject({ passed: 2, failed: 1, total: 3, ts: expect.any(String) });
});

test("a model's pass opens no gate and is not reused, and a timeout is no verdict", async () => {
  const p = await project({ scenarios: { one: [visit(), ask('1.01')] }, env: { SKIP_FRESH_PASSES: 1 } });
  expect((await p.run({ answer: { verdict: 'P', source: 'claude' } })).banner).toBe('UNJUDGED');
  const run = await p.start([], { VERDICT_TIMEOUT_MS: 100 }).done;
  expect([run.code, bannerOf(run), p.pending()]).toEqual([0, 'UNJUDGED', null]);
  expect(p.rows()).toMatchObject([{ verdict: 'human:S', notes: expect.stringMatching(/^IPC timeout/) }]);
  expect(await p.statuses()).toEqual(['unverdicted']);
});

const four = Object.fromEntries([1, 2, 3, 4].map((n) => [`scenario ${n}`, [visit(), ask(`${n}.01`)]]));

test('--parallel 4 is one run, with one question at a time', async () => {
  const p = await project({ scenarios: four });
  const answer = async (question) => {
    await sleep(300);
    expect(p.pending().requestId).toBe(question.requestId);
    return `N ${question.checkId}`;
  };
  const run = await p.run({ args: ['--parallel', '4'], answer });
  expect([run.code, run.banner, p.runIds().length]).toEqual([0, 'PASSED', 1]);
  expect(
    p
      .rows()
      .map(({ scenarioTitle, checkId, notes }) => `${scenarioTitle} ${checkId} ${notes}`)
      .sort(),
  ).toEqual([1, 2, 3, 4].map((n) => `scenario ${n} ${n}.01 ${n}.01`));
  expect(run.output).toContain('Scenario 4 of 4');
});

test('two runs in one folder share neither an id nor an answer', async () => {
  const p = await project({ scenarios: four });
  const runs = [p.start(['--name', '[12]']), p.start(['--name', '[23]'])];
  await p.respond(runs, ({ runId, checkId }) => `N ${runId} ${checkId}`);
  const rows = p.runIds().flatMap((id) => p.rows(id));
  expect([p.runIds().length, rows.length]).toEqual([2, 4]);
  expect(rows.map(({ notes }) => notes)).toEqual(rows.map(({ runId, checkId }) => `${runId} ${checkId}`));
});

const damages = {
  removed: (p) => rmSync(p.path('reports'), { recursive: true }),
  // Permissions do not stop root, so a folder stands in the ledger's place.
  'not writable': (_p, ledger) => {
    rmSync(ledger);
    mkdirSync(ledger);
  },
  ...(existsSync('/dev/full') && {
    full: (_p, ledger) => {
      rmSync(ledger);
      symlinkSync('/dev/full', ledger);
    },
  }),
};

test.each(Object.keys(damages))(
  'reports/ %s mid-run: the error repeats the verdict and the reply is kept',
  async (damage) => {
    const p = await project({ scenarios: { one: [visit(), ask('1.01')], two: [visit(), ask('2.01')] } });
    const run = p.start();
    await p.question();
    damages[damage](p, p.path(`reports/${p.runIds()[0]}.jsonl`));
    p.reply({ verdict: 'I', notes: 'took an hour to find' });
    expect([(await run.done).code, bannerOf(run)]).toEqual([1, 'FAILED']);
    expect(run.output).toContain('NOT recorded: 1.01 Issues (human:I): took an hour to find');
    expect(p.read('.verdict-response.json')).toContain('took an hour to find');
  },
);

test('example rows that share a hash, and one id in two scenarios, are separate checks', async () => {
  const outline = `Feature: Plans
  Scenario Outline: Plan
    * ${visit()}
    * ${ask('1.01')}
    Examples:
      | plan |
      | a    |
      | b    |
      | c    |
  Scenario: Other
    * ${visit()}
    * ${ask('1.01')}
`;
  const p = await project({ files: { 'features/a.feature': outline } });
  await p.run({ answer: ({ scenario }) => (scenario.example === 'plan=b' ? 'I wrong price' : 'P') });
  expect(new Set(p.rows().map(({ pathHash }) => pathHash)).size).toBe(1);
  expect(await p.statuses()).toEqual(['clean', 'has-issues', 'clean', 'clean']);

  const [, ...args] = (await p.status()).rerun.split(' -- ');
  const rerun = await p.run({ args, env: { SKIP_FRESH_PASSES: 1 } });
  expect(rerun.asked).toMatchObject([
    { scenario: { example: 'plan=b' }, why: { reason: 'open-issue', earlier: { notes: 'wrong price' } } },
  ]);
  expect(await p.gate()).toBe(0);
});

test("rows have the contract's fields, and each check hashes its own step", async () => {
  const title = '很长的标题'.repeat(60);
  const p = await project({
    files: {
      'features/deep/a.feature': `@as-user\nFeature: Ids
  Background:
    Given ${visit()}
    And ${ask('0.01')}
  @as-billing-manager @api-xlarge
  Scenario: ${title}
    Given the price is "1.04"
    When 1.02 they type "hello"
    Then ask the human '1.04: single?'
    And check "é1" text
    And check "è1 slug"
`,
    },
    steps: `Given('the price is {string}', (_price) => { cv.setAcItemId('AC-1'); cv.addCost(0.25); });
      Given('1.02 they type {string}', function (_text) { return cv.askHumanVerdict(this.page, '1.02 typing', 'typed?'); });
      cv.registerCheck('é1', (_world, step) => step.trailing === 'text'); cv.registerCheck('è1', (world) => world.role === 'billing-manager');`,
  });
  const run = await p.run({ env: { TRACE: 1 }, args: ['--format', 'message:reports/messages.ndjson'] });
  expect(run.banner).toBe('PASSED');
  const rows = p.rows();
  expect(Object.keys(rows[0]).join(' ')).toBe(
    'runId runStartedAt gitSha scenarioFile scenarioTitle stepText checkId pathHash acItemId verdict source screenshotPath notes durationMs role costUsd',
  );
  expect(verdicts(rows)).toEqual([
    '0.01 human:P',
    '1.02 typing human:P',
    '1.04 human:P',
    'é1 auto:pass',
    'è1 auto:pass',
  ]);
  const hash = (...steps) => createHash('sha256').update(steps.join('\n')).digest('hex').slice(0, 16);
  const own = ['Given the price is "1.04"', 'When 1.02 they type "hello"', "Then ask the human '1.04: single?'"];
  expect(rows.slice(0, 3).map(({ pathHash }) => pathHash)).toEqual([
    hash(`Given ${visit()}`, `And ${ask('0.01')}`),
    hash(...own.slice(0, 2)),
    hash(...own),
  ]);
  expect(rows[1]).toMatchObject({
    scenarioFile: 'features/deep/a.feature',
    scenarioTitle: title,
    stepText: own[1],
    acItemId: 'AC-1',
    costUsd: 0.25,
    role: 'billing-manager',
  });
  expect(rows[1].runId).toMatch(/^run-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z$/);
  expect(rows[2]).toMatchObject({ acItemId: null, costUsd: null, gitSha: expect.stringMatching(/^[0-9a-f]{40}$/) });
  expect(p.read('reports/messages.ndjson')).toMatch(/"mediaType":"image\/png"[\s\S]*"body":"1.04 Pass"/);
  expect(run.output).toMatch(/traces\/_{60}-\d+\.zip/);
  await until(() => p.has(`reports/${rows[0].runId}.summary.json`));
  expect(await p.gate()).toBe(0);
});

test('a French feature with a BOM, CRLF and tabs runs with the hashes of its clean form, under a run id that is used once', async () => {
  const clean = `# language: fr\nFonctionnalité: F\n  Règle: R\n    Scénario: Un\n      Quand ${visit()}\n      Alors ${ask('1.01', 'café?')}\n`;
  const saved = `\ufeff${clean.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`;
  const p = await project({
    files: { 'features/clean.feature': clean, 'features/sub/saved.feature': saved },
    env: { RUN_ID: 'mine' },
  });
  await p.run();
  const [first, second] = p.rows('mine');
  expect([second.pathHash, second.stepText, await p.statuses()]).toEqual([
    first.pathHash,
    first.stepText,
    ['clean', 'clean'],
  ]);
  expect((await p.run()).output).toContain('The run "mine" exists already');
});
