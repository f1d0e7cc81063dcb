// biome-ignore-all lint/suspicious/noTemplateCurlyInString: steps name their values so
// Whole journeys: the project's commands, the clock, remembered values, e-mail and downloads that always differ.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createTransport } from 'nodemailer';
import { describe, expect, test } from 'vitest';
import { freePort } from '../../fixtures/example/app/server.mjs';
import { ask, project, visit } from '../support/project.ts';

const steps = `import 'cabinet-verify/steps';
  import { appendFileSync } from 'node:fs';
  const log = (text) => appendFileSync('reports/log', text + '\\n');
  Given('it takes a while', async function () { log('in ' + (this.view ?? '')); await sleep(700); log('out'); });`;
const config = (keys) => ({ 'cabinet-verify.json': JSON.stringify(keys) });
const logOf = (p) => p.read('reports/log').trim().split(/\s*\n/);
const note = (text) => `mkdir -p reports && echo ${text} >> reports/log`;
const WAITING = { One: ['it takes a while'], Two: ['it takes a while'] };
const env = { SKIP_FRESH_PASSES: 1, WAIT_MS: 3000 };
const isRunning = (pid) =>
  /^\S+ \(.*\) [^Z]/.test(
    statSync(`/proc/${pid}`, { throwIfNoEntry: false }) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '',
  );

test('a link in an e-mail is followed, differs each time, asks nothing again and is stored nowhere', async () => {
  const [port, tokens] = [await freePort(), []];
  const pages = {
    '/send': async (request, response) => {
      tokens.push(randomBytes(20).toString('hex'));
      await createTransport({ host: '127.0.0.1', port }).sendMail({
        from: 'shop@example.test',
        to: new URL(request.url, p.url).searchParams.get('to'),
        subject: 'Reset',
        text: `Go to ${p.url}/reset?k=${tokens.at(-1)} today.`,
        attachments: [{ filename: 'terms.txt', content: 'No returns' }],
      });
      response.end('Sent');
    },
    '/reset': '<h1>New password</h1><p id=p></p><script>p.textContent = location.href</script>',
  };
  const journey = [
    visit('/send?to=${UNIQUE}@example.test'),
    'I open the e-mail to "${UNIQUE}@example.test"',
    ask('1.01'),
  ];
  const scenarios = { Reset: [...journey, 'I click the link', ask('1.02')] };
  const p = await project({ steps, pages, scenarios, env: { ...env, SMTP_PORT: port } });
  const first = await p.run();
  expect([first.ids, first.banner], first.output).toEqual([['1.01', '1.02'], 'PASSED']);
  expect(JSON.stringify(first.asked[0])).toContain('terms.txt');
  const second = await p.run({ args: ['--parallel', '2'] });
  expect([second.ids, second.banner], second.output).toEqual([[], 'PASSED']);
  const files = readdirSync(p.path('reports'), { recursive: true });
  const texts = files
    .filter((file) => statSync(p.path(`reports/${file}`)).isFile())
    .map((file) => p.read(`reports/${file}`));
  expect(texts.join()).toContain('New password');
  for (const token of tokens) expect([...texts, first.output, second.output].join()).not.toContain(token.slice(0, 7));
});

test("a project's own step wins over an everyday one with the same words", { tags: 'slow' }, async () => {
  const own = `${steps} Given('I scroll to the end', () => log('own'));`;
  const files = { 'reports/log': '' };
  const p = await project({ steps: own, files, scenarios: { One: ['I scroll to the end'] } });
  expect([(await p.run()).code, logOf(p)]).toEqual([0, ['own']]);
});

describe('fresh data', { tags: 'slow' }, () => {
  test('is made before each view and each scenario, and never under another one', async () => {
    const views = { wide: {}, dark: { colorScheme: 'dark' } };
    const files = config({
      views,
      clock: '2026-03-02 09:00',
      beforeRun: note('$CABINET_VERIFY_CLOCK'),
      beforeScenario: note('seed'),
    });
    const p = await project({ steps, scenarios: WAITING, files });
    const run = await p.run({ args: ['--parallel', '2'] });
    const walk = (view) => ['2026-03-02T09:00:00+00:00', 'seed', `in ${view}`, 'out', 'seed', `in ${view}`, 'out'];
    expect(logOf(p), run.output).toEqual([...walk('wide'), ...walk('dark')]);
    expect(run.output).toContain('Scenarios run one at a time');
  });

  test('is not made under another run on the same app', async () => {
    const p = await project({ steps, scenarios: WAITING, files: config({ beforeRun: note('seed') }) });
    const shards = ['1/2', '2/2'].map((shard) => p.start(['--shard', shard], { RUN_ID: 'both' }));
    await Promise.all(shards.map(({ done }) => done));
    expect(logOf(p)).toEqual(['seed', 'in', 'out', 'seed', 'in', 'out']);
  });

  test('whose beforeRun fails runs no scenario, and shuts a gate that was open', async () => {
    const beforeRun = 'test -z "$BREAK" || { echo no database for $DB_PASSWORD >&2; exit 3; }';
    const scenarios = { One: [visit(), 'check "1.01" the page shows "Home"'] };
    const p = await project({ steps, scenarios, files: config({ beforeRun }) });
    await p.run();
    expect(await p.gate()).toBe(0);
    const run = await p.run({ env: { $BREAK: 1, $DB_PASSWORD: 'hunter2-77' } });
    expect([run.code, run.banner, p.rows().length, await p.gate()], run.output).toEqual([1, 'FAILED', 1, 1]);
    expect(p.rows()[0].notes).toMatch(/"beforeRun" command ended with exit code 3.*no database for •/s);
    await p.run();
    expect(await p.gate()).toBe(0);
  });

  test('whose beforeScenario hangs fails that scenario with its output, and leaves no process', async () => {
    const beforeScenario =
      'test -e reports/pid || { echo waiting for a lock; sleep 600 & echo $! > reports/pid; wait; }';
    const p = await project({
      steps,
      scenarios: WAITING,
      files: config({ beforeScenario }),
      env: { COMMAND_TIMEOUT_MS: 1500 },
    });
    const run = await p.run();
    expect([run.banner, logOf(p)], run.output).toEqual(['FAILED', ['in', 'out']]);
    expect(p.rows()[0]).toMatchObject({
      scenarioTitle: 'One',
      notes: expect.stringMatching(/stopped after 1.5 s.*for a lock/s),
    });
    expect(isRunning(p.read('reports/pid').trim())).toBe(false);
  });
});

describe('a screen', { tags: 'slow' }, () => {
  test('that changes with the day gets the clock as its suggestion, and is then steady', async () => {
    const dated = (days) =>
      `<p id=p></p><script>p.textContent = 'Due ' + new Date(Date.now() + ${days} * 864e5).toDateString()</script>`;
    const p = await project({ steps, env, pages: { '/': dated(0) }, scenarios: { One: [visit(), ask('1.01')] } });
    await p.run();
    p.pages['/'] = dated(30);
    const [{ why }] = (await p.run()).asked;
    expect(why.text).toMatch(/"clock": "\d{4}-.*"timezone".*"volatileText": \["date"\]/);
    p.pages['/'] = dated(0);
    p.write(config(why.suggestion.clock));
    expect((await p.run()).ids).toEqual([]);
    p.write(config({ clock: '2020-03-02 23:30', timezone: 'Pacific/Auckland' }));
    expect((await p.run()).asked[0].why.changes.join()).toContain('Mar 02 2020');
  });

  test('is steady with a remembered value, also a short one, but not with another amount', async () => {
    const order = (number, total) => `<p>Order number: ${number}<p>Quantity 2<p>Total: $${total}.00`;
    const remember = [
      'I remember the text after "Order number" as "ORDER"',
      'I remember the text after "Total" as "SUM"',
    ];
    const p = await project({
      steps,
      env,
      scenarios: { One: [visit(), ask('1.01', 'is ${ORDER} there?'), ...remember] },
    });
    const asked = async (html) => {
      p.pages['/'] = html;
      return (await p.run()).asked.map(({ why }) => why);
    };
    expect((await asked(order(1, 5)))[0].text).toContain('${ORDER} is "1"');
    expect([await asked(order(2, 5)), await asked(order(1000, 5))]).toEqual([[], []]);
    expect((await asked(order(7, 6)))[0].changes).toEqual([expect.stringContaining('$6.00')]);
    expect(await asked(order('undefined', 6))).toHaveLength(1);
  });

  test('is steady with a download that always differs, as long as it arrives', async () => {
    let content = () => `${Math.random()}`;
    const file = (_request, response) =>
      response.setHeader('content-disposition', `attachment; filename="Export-${Date.now()}.csv"`).end(content());
    const pages = { '/': '<a href=/file>Export</a>', '/file': file };
    const scenarios = { One: [visit(), 'I download "Export"', ask('1.01')] };
    const p = await project({ steps, env, pages, scenarios, files: config({ volatileDownloads: ['export-*.csv'] }) });
    expect((await p.run()).asked[0].why.text).toContain('its content is not compared');
    expect((await p.run()).ids).toEqual([]);
    await p.bin('report-status', ['--html', 'reports/page.html']);
    expect(p.read('reports/page.html')).toContain('its content is not compared');
    content = () => '';
    expect((await p.run()).asked[0].why.reason).toBe('download');
  });
});
