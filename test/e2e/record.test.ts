// biome-ignore-all lint/suspicious/noTemplateCurlyInString: it is what a step says
import { describe, expect, test } from 'vitest';
import { git } from '../support/folder.ts';
import { allGone, descendants } from '../support/process.ts';
import { ask, project, visit } from '../support/project.ts';

const FILE = 'features/a.feature';
const steps = `import 'cabinet-verify/steps';
Given('I wave {int} times', function (times) { return this.page.evaluate((n) => { document.title = n; }, times); });`;
const pages = {
  '/': `<h1>Shop</h1><label>Password <input type=password></label><button onclick="if (confirm('Sure?')) this.after('Ordered')">Order</button>
    <a href=/item/17>Mug</a> <a href=/item/18?x=1>Rake</a> <a href=/old>Help</a> <a href=/about>About</a> <a href=/terms.pdf>Terms</a> <a href=//example.test/>Out</a>`,
  '/item/17': '<h1>Mug</h1><a href=/item/17/edit>Edit</a>',
  '/old': (_request, response) => response.writeHead(302, { location: '/help' }).end(),
  '/help': '<h1>Help</h1><a href=/>Home</a>',
};
const BIN = 'node_modules/.bin/cabinet-verify-record';

async function piped(p, args, lines) {
  const run = p.spawn(process.execPath, [BIN, ...args], {}, { stdio: 'pipe' });
  run.type(`${[...lines, 'done'].join('\n')}\n`);
  return run.done;
}

test('piped lines that work are kept, nothing is stored, and the walkthrough passes', async () => {
  const p = await project({
    steps,
    pages,
    files: { '.gitignore': '.env.local\nreports\nscreenshots\nnode_modules\n.ver*\n' },
  });
  const { output, code } = await piped(
    p,
    [FILE, '--name', 'Order'],
    [
      '?',
      'I click "Ordre"',
      `I fill "Pasword" with 'hunter 2#x'`,
      `When I fill "Password" with 'hunter 2#x'`,
      'I click "Order"',
      'I accept the dialog',
      'the page shows "Ordered"',
      'I click "Mug"',
      'undo',
      'I wave 3 times',
      'ask is it clear?',
    ],
  );
  expect(code, output).toBe(0);
  expect(output).toMatch(/Fields and lists: "Password".*Nothing matches "Ordre".*2 typed lines did not work/s);
  expect(output).not.toContain('hunter');
  expect(p.read(FILE)).toBe(`Feature: A

  @free
  Scenario: Order
    When I navigate to "/"
    And I fill "Password" with "\${PASSWORD}"
    And I click "Order"
    And I accept the dialog
    Then check "1.01 ordered" the page shows "Ordered"
    When I wave 3 times
    Then ask the human "1.02 is-it-clear: is it clear?"
`);
  expect(['reports', 'screenshots'].filter(p.has)).toEqual([]);
  expect((await p.run()).banner).toBe('PASSED');
});

test('coverage lists what is linked and not visited, and what is visited and not judged', async () => {
  // A page that is left before it has loaded tells of no links.
  const onItem = ['I click "Mug"', 'I scroll to the end', 'I go back'];
  const scenarios = {
    One: [visit(), ask('1.01'), ...onItem, 'I click "Help"', 'check "1.02" the page shows "Help"'],
  };
  const p = await project({ steps, pages: { ...pages }, scenarios });
  await p.run();
  const routes = (list) => list.map(({ route }) => route);
  const { coverage, open } = await p.status('--coverage');
  expect([open, routes(coverage.visited), routes(coverage.unvisited), routes(coverage.unjudged)]).toEqual([
    true,
    ['/', '/help', '/item/:id', '/old'],
    ['/about', '/item/:id/edit'],
    ['/item/:id'],
  ]);
  expect(coverage.unvisited[1]).toMatchObject({
    linkedFrom: ['/item/:id'],
    command: expect.stringContaining(`--after ${FILE}:6`),
  });
  git(p.top, 'tag', 'v1');
  p.pages['/help'] += '<a href=/zoo>Zoo</a>';
  p.write({ 'app.txt': '2' });
  await p.run();
  const { stdout } = await p.bin('report-status', ['--coverage', '--since', 'v1', '--markdown', 'reports/r.md']);
  expect(stdout).toMatch(
    /never visited \(3\)\n {2}\/zoo \(new\) {2}linked from \/help\n.*--name \/zoo --after \S+:9\n {2}\/about/,
  );
  expect(p.read('reports/r.md')).toMatch(/through 3 of the 6 pages.*\/about/s);
});

describe('the recorder', { tags: 'slow' }, () => {
  test('mends a step at a terminal, ends on Ctrl-C, and replays', async () => {
    const p = await project({
      steps,
      pages,
      scenarios: { One: [visit(), 'I click "Cup"', 'I click "Gone"'] },
      env: { WAIT_MS: 1000 },
    });
    const run = p.spawn(process.execPath, [BIN, '--after', `${FILE}:5`], {}, { terminal: true });
    await run.shows('Line 5 fails');
    await run.shows('> ');
    run.type('I click "Mug"\r');
    await run.shows('+ And I click "Mug"');
    run.type('\x03');
    await run.shows('Replay it now');
    run.type('\r');
    await run.shows('Line 7 does not repeat: * I click "Gone"');
    expect((await run.done).code).toBe(1);
    expect(p.read(FILE)).toContain('    And I click "Mug"\n    # * I click "Cup"\n');
  });

  test('loses nothing when it is killed', async () => {
    const p = await project({ steps, pages });
    const run = p.spawn(process.execPath, [BIN, FILE], {}, { stdio: 'pipe' });
    run.type('I click "Mug"\n');
    await run.shows('+ And I click "Mug"');
    const browser = descendants(run.pid);
    run.killGroup();
    await allGone(browser);
    expect((await p.bin('record', ['--replay', `${FILE}:4`])).output).toContain('Every step repeats');
  });

  test('ends when its window is closed, and hides the answer to a dialog that asks for a password', async () => {
    const own = `${steps}\nGiven('I close the window', function () { setTimeout(() => this.page.close(), 1500); });`;
    const p = await project({
      steps: own,
      pages: { '/': `<button onclick="prompt('Your password?')">Unlock</button>` },
    });
    const run = p.spawn(process.execPath, [BIN, FILE], {}, { stdio: 'pipe' });
    run.type('I click "Unlock"\nI answer the dialog with "hunter2"\nI close the window\n');
    expect((await run.done).output).toContain('Saved 4 steps');
    expect(p.read(FILE)).toContain('I answer the dialog with "${PASSWORD}"');
  });

  test('keeps the answer to a dialog as it was typed', async () => {
    const p = await project({ steps, pages: { '/': `<button onclick="prompt('When?')">Plan</button>` } });
    await piped(p, [FILE], ['I click "Plan"', 'I answer the dialog with "next week"']);
    expect(p.read(FILE)).toContain('I answer the dialog with "next week"');
  });

  test('leaves no file where it cannot start', async () => {
    const p = await project({ steps: `${steps}\nBefore(() => { throw new Error('No database'); });`, pages });
    const { output, code } = await p.bin('record', [FILE]);
    expect([code, p.has(FILE), output]).toEqual([1, false, expect.stringContaining('No database')]);
  });

  test("a team's clone has the coverage of a run that it has fetched", async () => {
    const p = await project({ steps, pages, scenarios: { One: [visit(), 'check "1.01" the page shows "Shop"'] } });
    const other = p.clone();
    await p.run();
    await p.sync();
    const theirs = {
      ...other,
      bin: (name, args) =>
        other.spawn(process.execPath, [p.path(`node_modules/.bin/cabinet-verify-${name}`), ...args]).done,
    };
    await theirs.bin('sync', []);
    const { coverage } = JSON.parse((await theirs.bin('report-status', ['--json', '--coverage'])).stdout);
    expect(coverage.unvisited).toHaveLength(3);
  });
});
