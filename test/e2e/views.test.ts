/** @module-tag slow */
import { expect, test } from 'vitest';
import { ask, project, visit } from '../support/project.ts';

const VIEWS = { desktop: {}, phone: { device: 'iPhone 13' }, night: { colorScheme: 'dark', locale: 'de-DE' } };
const SHOP = `<style>@media (prefers-color-scheme: dark) { body { background: #111; color: #eee } }</style>
<h1>Shop</h1><p id="language"></p><script>language.textContent = navigator.language</script><button>Pay</button>`;
const HIDES_PAY = '<style>@media (max-width: 500px) { button { display: none } }</style>';
const REUSE = { SKIP_FRESH_PASSES: 1, WAIT_MS: 1000 };

const shop = (page) =>
  project({
    pages: { '/': page },
    files: {
      'cabinet-verify.json': JSON.stringify({ views: VIEWS }),
      'steps/everyday.js': "import 'cabinet-verify/steps';",
    },
    scenarios: { Pay: [visit(), 'check "1.01" the page shows "Pay"', 'I note the view', ask('1.02')] },
    steps:
      "Given('I note the view', async function () { console.log('seen', this.view, await this.page.evaluate('innerWidth + navigator.language')); });",
    env: REUSE,
  });

test('a fault that shows only on the phone keeps the gate shut until it is fixed there', async () => {
  const p = await shop(SHOP + HIDES_PAY);
  const first = await p.run();
  expect(first.banner).toBe('FAILED');
  expect(first.output).toMatch(/Scenario 2 of 3 +Pay \[phone\]/);
  expect(first.output).toMatch(/seen desktop 1280en-US.*seen night 1280de-DE/s);
  expect(first.output).toMatch(/Failures:.*View: phone/s);
  expect(first.asked.map(({ scenario }) => scenario.viewName)).toEqual(['desktop', 'night']);
  expect(p.rows().map((row) => Object.keys(row).join())).not.toContainEqual(expect.stringMatching(/view/i));

  expect((await p.run({ env: { VIEW: 'desktop' } })).asked).toEqual([]);
  const { scenarios, rerun } = await p.status();
  expect(scenarios.map(({ view, status }) => `${view} ${status}`)).toEqual([
    'desktop clean',
    'phone has-issues',
    'night clean',
  ]);
  expect(rerun).toMatch(/^CABINET_VERIFY_VIEW=phone /);
  await p.bin('report-status', ['--markdown', 'reports/release.md']);
  expect(p.read('reports/release.md')).toMatch(/Not ready.*Pay \\?\[phone\\?\]/s);
  expect((await p.bin('report-last', [p.runIds()[0], '--file-actions', '--dry-run'])).stdout).toContain('Pay [phone]');

  p.pages['/'] = SHOP;
  p.write({ '../fix.css': '' });
  const fixed = await p.run({ args: ['--parallel', '2'] });
  expect(fixed.asked.map(({ scenario }) => scenario.viewName)).toEqual(['phone']);
  expect(await p.gate()).toBe(0);
});

test('a view that does not exist stops the run before it begins', async () => {
  const p = await shop(SHOP);
  expect((await p.run({ env: { VIEW: 'tablet' } })).output).toContain('must be one of desktop, phone, night');
  p.write({ 'cabinet-verify.json': '{"views": {"phone": {"device": "iPhone 99"}}}' });
  expect((await p.run()).output).toContain('cannot start: Playwright knows no device "iPhone 99"');
  expect(p.runIds()).toEqual([]);
});

test('a price that comes back is asked at the terminal, where both can be right', async () => {
  const p = await project({ scenarios: { Price: [visit(), ask('1.01')] }, env: REUSE });
  const release = (price) => {
    p.pages['/'] = `<h1>Teapot</h1><p>$${price}</p>`;
    p.write({ '../price.txt': `${price} ${p.runIds().length}` });
    p.commit();
  };
  for (const price of [249, 294]) {
    release(price);
    await p.run();
  }
  release(249);
  const run = p.terminal();
  await run.shows('[B]oth');
  expect(run.output).toMatch(/An old look is back\. It was last right on \d{4}-\d\d-\d\d at \w{7}/);
  expect(run.output).toMatch(/\$294.*\$249/);
  await run.answer('b');
  await run.done;
  expect(run.output).toContain('Recorded 1.01: Both are right');
  expect(run.output).not.toContain('(decision');
  for (const price of [294, 249]) {
    release(price);
    expect((await p.run()).asked).toEqual([]);
  }
});

test('the question after a revert leads with the issue, and says that this is the rejected picture', async () => {
  const p = await project({ scenarios: { Price: [visit(), ask('1.01')] }, env: REUSE });
  const asked = async (price, reply) => {
    p.pages['/'] = `<h1>Teapot</h1><p>$${price}</p>`;
    p.write({ '../price.txt': `${price}` });
    p.commit();
    const run = p.terminal();
    await run.shows('[P]ass');
    await run.answer(reply);
    await run.done;
    return run.output;
  };
  await asked(429, 'i too dear');
  await asked(249, 'p');
  expect(await asked(429, 's')).toMatch(
    /Open .*too dear.*its fix has been changed back, in price\.txt.*The picture is the one that was rejected/s,
  );
});
