// The keys of the JSON that other programs read, and the review server's routes, as real runs show them.
import { until } from './process.ts';
import { ask, project, visit } from './project.ts';

const STEPS = `
cv.registerCheck('1.01', () => true);
cv.registerCheck('2.01', () => false);
Given('I download the receipt', async function () {
  const [download] = await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]);
  await download.path();
});`;

const home = (colour) => `<style>a, div { display: block; width: 100px; height: 50px }</style>
  <a href="data:text/plain,receipt" download="receipt.txt"></a>
  <div data-verify-mask></div>
  <div id="offer" style="background: ${colour}"></div>`;

/** Such as `scenarios[]` and `scenarios[].title`. */
function keyPaths(value, path = '') {
  if (Array.isArray(value)) return [`${path}[]`, ...value.flatMap((item) => keyPaths(item, `${path}[]`).slice(1))];
  const entries = value && typeof value === 'object' ? Object.entries(value) : [];
  return [path, ...entries.flatMap(([key, inner]) => keyPaths(inner, path ? `${path}.${key}` : key))];
}

const keyFacts = (name, value) =>
  keyPaths(value)
    .filter(Boolean)
    .map((path) => `json ${name}: ${path}`);

async function reviewFacts(p) {
  const server = p.startBin('review', ['--no-open']);
  const url = await until(
    () => /(http:\S+)\s/.exec(server.output)?.[1],
    () => server.output,
  );
  const { origin, pathname } = new URL(url);
  const facts = [];
  const request = async (path, { when, method = 'GET', headers, body } = {}) => {
    const address = new URL(path, url);
    const response = await fetch(address, { method, headers: { origin, ...headers }, body: JSON.stringify(body) });
    const route = address.pathname.replace(pathname, '/<token>/').replace(/\w+\.png$/, '<hash>.png');
    facts.push(`route ${method} ${route}${when ? ` (${when})` : ''}: ${response.status}`);
    return { etag: response.headers.get('etag'), text: await response.text() };
  };

  const { etag, text } = await request('api/state');
  const state = JSON.parse(text);
  const [{ id, revision, picture }] = state.items;
  await request('');
  await request(picture);
  await request('api/state', { when: 'unchanged', headers: { 'if-none-match': etag } });
  await request('api/state', { when: 'another origin', headers: { origin: 'http://example.test' } });
  await request('api/state', { method: 'PUT' });
  await request('/api/state');
  await request('unknown');

  const post = { method: 'POST', body: { id, revision, verdict: 'P', notes: '' } };
  await request('api/verdict', { ...post, when: 'invalid', body: {} });
  await request('api/verdict', { ...post, when: 'too long', body: { ...post.body, notes: 'x'.repeat(100_000) } });
  const reply = JSON.parse((await request('api/verdict', post)).text);
  await request('api/verdict', { ...post, when: 'already answered' });
  return [...facts, ...keyFacts('api/state', state), ...keyFacts('api/verdict', reply)];
}

/** Call it inside a test, whose end removes the project and stops its servers. */
export async function formatFacts() {
  const p = await project({
    scenarios: {
      Receipt: [visit(), 'I download the receipt', 'check "1.01"', ask('1.02')],
      Broken: ['check "2.01"'],
    },
    steps: STEPS,
    env: { SKIP_FRESH_PASSES: 1 },
  });
  // A region that changes on two runs in a row gives the fullest question: it also suggests a mask.
  for (const colour of ['red', 'green']) {
    p.pages['/'] = home(colour);
    await p.run();
  }
  p.pages['/'] = home('blue');
  const run = p.start();
  const pending = await p.question();
  p.reply({ verdict: 'unclear' });
  await run.shows('the reply was not recorded');
  p.reply({ verdict: 'I', notes: 'too blue' });
  await run.done;

  return [
    ...keyFacts('.verdict-pending.json', pending),
    ...p.progress().flatMap((event) => keyFacts(`progress ${event.event}`, event)),
    ...keyFacts('summary', JSON.parse(p.read(`reports/${pending.runId}.summary.json`))),
    ...keyFacts('report-last', await p.last()),
    ...keyFacts('report-status', await p.status()),
    ...(await reviewFacts(p)),
  ];
}
