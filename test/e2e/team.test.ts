import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/folder.ts';
import { sleep } from '../support/process.ts';
import { ask, project, visit } from '../support/project.ts';
import { DEFER, reviewing } from '../support/review.ts';

const REF = 'refs/cabinet-verify/record';
const SCENARIOS = { Home: [visit(), ask('1.01'), visit('/cart'), ask('1.02')] };
const PAGES = { '/': '<h1>Home</h1>', '/cart': '<h1>Cart</h1><input type=password value=hunter2><p>hunter2' };
const remoteOf = (p) => git(p.top, 'remote', 'get-url', 'origin');

test('CI captures, a reviewer judges in another clone, the gate opens, and a new clone reuses the passes', async () => {
  const env = { ADMIN_EMAIL: 'a@example.test', ADMIN_PASSWORD: 'hunter2' };
  const ci = await project({ scenarios: SCENARIOS, pages: PAGES, env });
  const reviewer = ci.clone({ REVIEWER: 'Reviewer' });
  await ci.run({ env: DEFER });
  expect((await ci.sync()).output).toBe('Sent 1 run and 2 pictures to origin.\n');
  expect(await ci.gate()).toBe(1);

  const { output } = await reviewer.sync();
  expect(output).toContain('Took in 1 run and 2 pictures from origin.');
  expect(output).toMatch(/2 checks waiting from commit \w+ of branch \w+: npx --no -- cabinet-verify-review run-/);
  const { at, press, says, page } = await reviewing(reviewer);
  for (const id of ['1.01', '1.02']) {
    await at(id);
    await press('p');
  }
  await says('main', 'All checks are judged');
  await page.getByRole('button', { name: /1\.01/ }).click();
  await says('#about', `by Reviewer, ${new Date().toISOString().slice(0, 4)}`);
  expect((await reviewer.sync()).output).toBe('Sent 2 verdicts to origin.\n');

  expect((await ci.sync()).output).toBe('Took in 2 verdicts from origin.\n');
  expect(await ci.gate()).toBe(0);
  expect((await ci.status()).scenarios[0].checks[0]).toMatchObject({ by: 'Reviewer', at: expect.stringMatching(/Z$/) });
  expect((await ci.bin('report-status')).output).toContain('1.01, 1.02 passed by Reviewer');
  expect((await ci.sync()).output).toBe('Nothing new here or on origin.\n');

  const fresh = ci.clone();
  await fresh.sync();
  expect((await fresh.run({ env: { SKIP_FRESH_PASSES: 1 } })).ids).toEqual([]);
  expect((await fresh.sync()).output).toBe('Sent 1 run to origin.\n');
  expect(git(remoteOf(ci), 'log', '-p', REF)).not.toContain('hunter2');
});

test('a missing remote and a refused push give the reason and the fix', async () => {
  const p = await project({ scenarios: SCENARIOS, pages: PAGES });
  const missing = await p.sync();
  expect(missing.code).toBe(1);
  expect(missing.output).toMatch(/does not appear to be a git repository.*git remote add origin URL/s);

  p.clone();
  await p.run();
  writeFileSync(join(remoteOf(p), 'hooks/pre-receive'), '#!/bin/sh\necho "read only" >&2\nexit 1\n', { mode: 0o755 });
  const refused = await p.sync();
  expect(refused.code).toBe(1);
  expect(refused.output).toMatch(/Could not send 1 run, 2 verdicts and 2 pictures.*read only.*Nothing is lost/s);
});

test('a kill at any moment loses nothing, and never leaves the gate open', { tags: 'slow' }, async () => {
  const p = await project({ scenarios: SCENARIOS, pages: PAGES });
  const kills = Number(process.env.CRASH_KILLS ?? 8);
  const others = Array.from({ length: kills }, () => p.clone());
  await p.run({ answer: 'P' });
  await p.run({ answer: 'I' });
  const since = performance.now();
  await p.sync();
  const whole = performance.now() - since;
  await Promise.all(
    others.map(async (other, at) => {
      // One at a time up to the kill; the syncs after it wait together for the dead one's lock.
      await sleep(at * whole * 2);
      const killed = other.startBin('sync');
      await sleep(whole * (0.3 + at / kills));
      killed.killGroup();
      await killed.done;
      expect(await other.gate()).toBe(1);
      expect((await other.sync()).code).toBe(0);
      for (const id of p.runIds()) expect(other.rows(id)).toEqual(p.rows(id));
      expect(readdirSync(other.path('screenshots'))).toEqual(
        expect.arrayContaining(readdirSync(p.path('screenshots'))),
      );
      expect(await other.statuses()).toEqual(['has-issues']);
    }),
  );
  expect(git(remoteOf(p), 'rev-list', '--count', REF)).toBe('1');
});

test('a download travels without its password, although only the run knew the password', async () => {
  const p = await project({
    scenarios: { Export: [visit(), 'I export', ask('1.01')] },
    steps:
      "Given('I export', async function () { await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]); });",
    pages: { '/': '<a download=users.csv href="data:text/csv,admin;hunter2">Export</a>' },
  });
  p.clone();
  await p.run({ env: { ADMIN_EMAIL: 'a@example.test', ADMIN_PASSWORD: 'hunter2' } });
  await p.sync();
  const sent = git(remoteOf(p), 'log', '-p', REF);
  expect(sent).toContain('+admin;');
  expect(sent).not.toContain('hunter2');
});
