import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ask, project, verdicts, visit } from '../support/project.ts';

const EVERYDAY = "import 'cabinet-verify/steps';\n";
const PAGES = {
  '/form': `<p id=said></p><form onsubmit="said.textContent = 'submitted ' + this.q.value; return false"><input name=q placeholder=Search></form>
<label>Key <input></label><fieldset><legend>Delivery</legend><label><input type=radio name=d>Post</label></fieldset>`,
  '/dialog': `<p id=said></p><button onclick="said.textContent = confirm('Sure?') ? 'deleted' : 'kept'">Delete</button>`,
};

test('a step that fails, or is not known, says why with nothing of our own files', async () => {
  const p = await project({
    scenarios: {
      Right: [visit('/dialog'), 'I click "Delete"', 'I accept the dialog', 'check "1.01" the page shows "deleted"'],
      Wrong: [visit('/dialog'), 'I click "Remove"'],
      Unknown: [visit('/dialog'), 'check "3.01" the page sparkles'],
    },
    steps: EVERYDAY,
    pages: PAGES,
    env: { WAIT_MS: 1000 },
  });
  const { output } = await p.run();
  expect(verdicts(p.rows())).toEqual(['1.01 auto:pass', 'step-2 auto:fail', '3.01 auto:fail']);
  expect(output).toMatch(/Nothing matches "Remove". The buttons and links there are "Delete".*words are not known/s);
  expect(output).not.toContain('node_modules');
});

test('a value from a variable is used, and stays out of the record', async () => {
  const variable = (name) => `$\{${name}}`;
  const p = await project({
    scenarios: {
      Secret: [
        visit(`/form?invite=${variable('INVITE')}`),
        `I fill "Key" with "${variable('API_TOKEN')}"`,
        `I fill "Search" with "${variable('COUPON')}"`,
        'I press "Enter"',
        `check "1.01" the page shows "submitted ${variable('COUPON')}"`,
        'I judge only the "Delivery" section',
        ask('1.02'),
        ask('1.03'),
        `check "1.04" "Key" has the value "${variable('COUPON')}"`,
      ],
      Unset: [visit('/form'), `I fill "Key" with "${variable('NONE')}"`],
    },
    steps: EVERYDAY,
    pages: PAGES,
    files: { '.env.local': 'API_TOKEN=hunter-one\nCOUPON=hunter-two\nINVITE=hunter-three' },
    env: { WAIT_MS: 1000 },
  });
  const { output, asked } = await p.run();
  expect(verdicts(p.rows())).toEqual([
    '1.01 auto:pass',
    '1.02 human:P',
    '1.03 human:P',
    '1.04 auto:fail',
    'step-2 auto:fail',
  ]);
  expect(asked[0].picture.height).toBeLessThan(100);
  expect(output).toContain('The variable NONE is not set');
  const stored = readdirSync(p.path('reports'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  expect([output, p.read('.verify-progress.jsonl'), JSON.stringify(asked), ...stored].join()).not.toContain('hunter');
});

test('a secret stays out of the picture when the page draws its field anew', async () => {
  const fill = (name) => [visit('/keys'), `I fill "Key" with "$\{${name}}"`, 'I click "Save"'];
  const p = await project({
    scenarios: Object.fromEntries(
      ['A_TOKEN', 'B_TOKEN', 'PLAIN'].map((name, at) => [name, [...fill(name), ask(`${at + 1}.01`)]]),
    ),
    steps: EVERYDAY,
    pages: {
      '/keys':
        '<label>Key <input id=k></label><button onclick="sessionStorage.k = k.value; location.reload()">Save</button><script>k.value = sessionStorage.k ?? ""</script>',
    },
    files: { '.env.local': 'A_TOKEN=hunter-one\nB_TOKEN=walker-two\nPLAIN=hunter-six' },
  });
  const [a, b, plain] = (await p.run()).asked.map(({ screenshotPath }) => readFileSync(screenshotPath));
  expect([a.equals(b), a.equals(plain)]).toEqual([true, false]);
});

test("a handler wins over a project's phrase, and that over an everyday one; preflight knows all three", async () => {
  const p = await project({
    scenarios: {
      Known: [
        visit(),
        'check "1.01" the page shows "Nothing"',
        'check "1.02" the title is "Nothing"',
        'check "1.03" the basket holds 3 mugs',
        'check "1.04" the basket holds 4 mugs',
      ],
      Unknown: ['check "2.01" the basket never holds 3 mugs'],
    },
    steps: `${EVERYDAY}import { defineParameterType } from '@cucumber/cucumber';
      cv.registerCheck(['1', '01'].join('.'), () => {});
      cv.defineCheck(/the title is "(.*)"/, (_world, title) => title === 'Nothing');
      cv.defineCheck('the basket holds {int} {ware}', ({ page }, count, ware, step) => Boolean(page) && count === 3 && ware === 'MUGS' && step.checkId === '1.03');
      defineParameterType({ name: 'ware', regexp: /mugs/, transformer: (word) => word.toUpperCase() });`,
  });
  const { code, output } = await p.bin('preflight');
  expect(code).toBe(0);
  expect(output.match(/warning: .*/g)).toEqual([expect.stringContaining('check "2.01" has no handler')]);
  await p.run();
  expect(verdicts(p.rows())).toEqual([
    '1.01 auto:pass',
    '1.02 auto:pass',
    '1.03 auto:pass',
    '1.04 auto:fail',
    '2.01 auto:fail',
  ]);
});

test("without the import, a project's own steps of the same words are left alone", async () => {
  const p = await project({
    scenarios: { Own: ['I click "Save"'] },
    steps: "Given('I click {string}', (_name) => {});",
  });
  expect((await p.run()).banner).toBe('PASSED');
});
