import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { fileActions } from '../../src/filing/file-actions.ts';
import { findTracker } from '../../src/filing/trackers.ts';
import { loadPicture } from '../../src/ledger/pictures.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { runHtml } from '../../src/reports/formats/run-html.ts';
import { runMarkdown } from '../../src/reports/formats/run-markdown.ts';
import { runText } from '../../src/reports/formats/run-text.ts';
import { colors } from '../../src/terminal/style.ts';
import { Clone } from '../support/clone.ts';
import { folder, writeFiles } from '../support/folder.ts';

const FEATURE = `Feature: F\n Scenario: --One | <b>\n${[1, 2, 3, 4].map((n) => `  Then ask the human "1.0${n} fine?"\n`).join('')}  And check "1.05"`;

const TITLE = '--One | <b>';

/** The report of a run whose rows were written with these changes. */
async function reportWith(change) {
  const clone = new Clone(FEATURE);
  const { id } = await clone.run({ [TITLE]: 'P N I S fail' });
  const rows = clone.report().rows.map((row) => `${JSON.stringify({ ...row, ...change(row) })}\n`);
  clone.keepRowsAlone();
  clone.write({ [`reports/${id}.jsonl`]: rows.join('') });
  return clone.report();
}

test('issues and failures come first, pass notes are dimmed, and the cost is added up', async () => {
  const text = runText(
    colors(true),
    '/',
    await reportWith(({ notes }) => ({ costUsd: 0.1, notes: notes ?? 'I am worried' })),
  );
  expect(
    ['clipped', 'expected 3', '\x1b[2m        I am worried', '\x1b[2m        warmer', 'Total cost: $0.50'].map((part) =>
      text.indexOf(part),
    ),
  ).toSatisfy((places) => places.every((place, at) => place > (places[at - 1] ?? 0)));
});

test('notes are printed whole and inert', async () => {
  const japanese = '画面が崩れている'.repeat(500);
  const report = await reportWith(() => ({ notes: `\x1b[2Jgone\rPASSED\n🙂 ${japanese} @team [x](http://x) <img>` }));
  const text = runText(colors(false), '/', report);
  expect(text).toContain(`      \\x1b[2Jgone\\x0dPASSED\n      🙂 ${japanese}`);
  expect(runMarkdown(report)).toMatch(
    /\| --One \\\| &lt;b&gt; \|.*@\u200bteam \\\[x\\\]\(http\\:\/\/x\) &lt;img&gt; \|\n/,
  );
});

test.each(['../secret.png', 'screenshots/../../secret.png', '/etc/passwd'])(
  'the screenshotPath %s is not read',
  async (screenshotPath) => {
    const top = folder({
      'secret.png': PNG.sync.write(new PNG({ width: 1, height: 1 })),
      'e2e/screenshots/x': '',
    });
    expect(loadPicture(join(top, 'e2e'), screenshotPath)).toBeNull();
    expect(runHtml(join(top, 'e2e'), await reportWith(() => ({ screenshotPath })))).not.toContain('base64');
  },
);

describe('filing', () => {
  // Follows pib-db's rules: its flags, its Surface Area heading and its exit codes.
  const PIB_DB = `import { appendFileSync, existsSync } from 'node:fs';
    const [command, title, flag, notes] = process.argv.slice(2);
    const valid = command === 'create-action' && !title.startsWith('--') && flag === '--notes' && !notes.startsWith('--') && /^## Surface Area\\n- files: e2e\\/features\\/a.feature$/m.test(notes);
    if (!valid || (existsSync('down') && title.includes('1.05'))) { console.error('database is locked'); process.exit(1); }
    appendFileSync('filed', title.split(' ')[1] + ' '); console.log('Created action act:1: ' + title);`;

  function setUp(files, env = {}) {
    const top = folder({ filed: '', ...files });
    const clone = new Clone(FEATURE, {}, join(top, 'e2e'));
    const file = async (answers, options = {}) => {
      await clone.run({ [TITLE]: answers });
      const filings = await fileActions(loadProject(clone.root), clone.report(), {
        tracker: findTracker(clone.root, env),
        ...options,
      });
      return filings.map(({ state }) => state);
    };
    return { top, file, filed: () => readFileSync(join(top, 'filed'), 'utf8').trim() };
  }

  test('each I and failure is filed once while it is open, and anew once it was closed', async () => {
    const { file, filed } = setUp({ 'scripts/pib-db.mjs': PIB_DB });
    expect([await file('P N I S fail', { dryRun: true }), filed()]).toEqual([['would file', 'would file'], '']);
    await file('P N I S fail');
    await file('P N S S fail');
    expect([await file('P N I S fail'), filed()]).toEqual([['already filed', 'already filed'], '1.03 1.05']);
    await file('P N P S pass', { includeNotes: true });
    await file('P N I S pass', { includeNotes: true });
    expect(filed()).toBe('1.03 1.05 1.02 1.03');
  });

  test('a failed filing is reported, and only it is retried', async () => {
    const { top, file, filed } = setUp({ 'scripts/pib-db.mjs': PIB_DB, down: '' });
    expect(await file('P P I P fail')).toEqual(['filed', 'failed']);
    writeFiles(top, { 'scripts/pib-db.mjs': PIB_DB.replace("'down'", "'up'") });
    expect([await file('P P I P fail'), filed()]).toEqual([['already filed', 'filed'], '1.03 1.05']);
  });

  test("with no pib-db, the project's command gets the action as JSON", async () => {
    const { file, filed } = setUp({}, { CABINET_VERIFY_FILE_COMMAND: 'cat >> ../filed' });
    await file('P P I P pass');
    expect(JSON.parse(filed())).toMatchObject({
      checkId: '1.03',
      verdict: 'human:I',
      notes: 'clipped',
      title: expect.stringContaining('1.03'),
    });
    await expect(setUp({}).file('I')).rejects.toThrow('CABINET_VERIFY_FILE_COMMAND');
  });
});
