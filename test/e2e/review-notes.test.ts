/** @module-tag slow */
// The review page loses none of a person's words, and gives no verdict that they did not mean.
import { expect, test } from 'vitest';
import { screen } from '../../fixtures/shop/screens.mjs';
import { ask, project, verdicts, visit } from '../support/project.ts';
import { DEFER, given, openReview, review, reviewing, shows } from '../support/review.ts';

const THREE = { one: [visit(), ask('1.01'), ask('2.01'), ask('3.01', 'is the total right?')] };

async function waiting(scenarios = THREE, pages = undefined) {
  const p = await project({ scenarios, pages });
  await p.run({ env: DEFER });
  return { p, ...(await reviewing(p)) };
}

/** The keys are all sent before the page answers, so a slow machine puts no pause between them. */
const atOnce = (page, text) =>
  Promise.all([...text].flatMap((key) => [page.keyboard.down(key), page.keyboard.up(key)]));

/** In the coordinates of the picture. */
function ringsOn(page, side) {
  return page.locator(`.frame.${side} .ring`).evaluateAll((rings) =>
    rings.map(({ style, parentElement }) => {
      const { width, naturalWidth } = parentElement.querySelector('img');
      return [style.left, style.top].map((at) => Math.round((Number.parseFloat(at) * naturalWidth) / width));
    }),
  );
}

test('a note and a screen that was taken out outlast a newer run, and stay out of their group', async () => {
  const numbers = [0, 1, 2, 3];
  const pages = (options) => Object.fromEntries(numbers.map((n) => [`/${n}`, screen(n, options)]));
  const scenarios = { shop: numbers.flatMap((n) => [visit(`/${n}`), ask(`s${n}`)]) };
  const p = await project({ scenarios, pages: pages() });
  await p.run();
  Object.assign(p.pages, pages({ isNew: true }));
  p.write({ 'app.txt': 'changed' });
  await p.run({ env: DEFER });
  const { page, at, press, type, says } = await reviewing(p);
  await at('4 screens');
  await page.getByRole('button', { name: 'Take out s1' }).click();
  await at('3 screens');
  await press('o');
  await at('s0');
  await press('i');
  await type('the price');
  await press('Escape');

  await p.run({ env: DEFER });
  await says('#news', 'captured this check again');
  await shows(page.locator('#list button b')).toHaveText(['s0', 's1', '2 screens']);
  await press('r');
  await shows(page.locator('#news')).toHaveCount(0);
  await says('#unsaved', 'the price');
  await page.reload();
  await shows(page.locator('#list button b')).toHaveText(['s0', 's1', '2 screens']);
  await says('#unsaved', 'the price');
});

test('a search that finds a check with a begun note only filters the list', async () => {
  const { p, page, at, press, type, says } = await waiting();
  await page.getByRole('button', { name: /3\.01/ }).click();
  await at('3.01');
  await press('n');
  await type('begun');
  await page.getByRole('button', { name: /1\.01/ }).click();
  await at('1.01');
  await press('/');
  await page.keyboard.type('total', { delay: 100 });
  await press('Enter');
  await at('3.01');
  await shows(page.locator('#search')).toHaveValue('total');
  await shows(page.locator('#list button')).toHaveCount(1);
  await says('#unsaved', 'A note is not saved: begun');
  expect(given(p)).toEqual([]);
});

test('prose gives no verdict and is kept, a double press gives one, and a note needs a word', async () => {
  const { p, page, at, press, type, says } = await waiting();
  await at('1.01');
  await atOnce(page, 'price is wrong');
  await says('#unsaved', 'price is wrong');
  await at('1.01');
  await page.reload();
  await says('#unsaved', 'price is wrong');
  expect(given(p)).toEqual([]);

  await atOnce(page, 'pp');
  await says('#said', 'Saved 1.01: Pass');
  await at('2.01');
  await press('i');
  await press('Enter');
  await says('#error', 'Say what is wrong');
  await type('no logo');
  await page.locator('#stage img').click();
  await press('Enter');
  await says('#error', 'Say what is at each pin');
  expect(verdicts(given(p))).toEqual(['1.01 human:P']);
});

test('P shows the next check before it is saved, and the page comes back if that fails', async () => {
  const { p, page, at, press, says } = await waiting();
  await at('1.01');
  const routed = new Promise((resolve) => page.route('**/api/verdict', resolve));
  await press('p');
  await at('2.01');
  await (await routed).fulfill({ status: 500, body: 'The disk is full.' });
  await says('#error', 'Pass was not saved for 1.01. The disk is full.');
  await at('1.01');
  expect(given(p)).toEqual([]);
});

test('a pass settles the very same picture of a newer run', async () => {
  const { p, at, press, says } = await waiting({ one: [visit(), ask('1.01')] });
  await at('1.01');
  await p.run({ env: DEFER });
  await says('#news', 'captured this check again');
  await press('p');
  await says('#done', /All checks are judged.*gate is open/);
});

test("a colleague's words stay theirs, and both people's pins follow their things past a new banner", async () => {
  const { p, page, at, press, says } = await waiting({ one: [visit(), ask('1.01')] }, { '/': screen(0) });
  const pin = async (on, x, y, words) => {
    await on.getByRole('button', { name: 'Full size' }).click();
    await on.locator('.now img').click({ position: { x, y } });
    await shows(on.locator('#notes')).toHaveValue('');
    await on.keyboard.type(words);
  };
  await at('1.01');
  await pin(page, 100, 150, 'wrong price');
  await press('Enter');
  await says('#gate', 'wrong price');

  const other = await openReview((await review(p)).url);
  await other.page.locator('#list button').click();
  await other.at('1.01');
  await other.press('n');
  await shows(other.page.locator('#notes')).toHaveValue('');
  await other.press('Escape');
  await other.press('i');
  await pin(other.page, 70, 100, 'too large');
  await other.press('Enter');
  await other.says('#said', 'Saved 1.01');
  expect(given(p).map(({ notes }) => notes)).toEqual(['Pin 1 at 100,150: wrong price', 'Pin 1 at 70,100: too large']);
  await shows(other.page.locator('.now .pin')).toHaveText(['1', 'A']);
  await pin(other.page, 380, 230, 'blurred');
  await other.press('Escape');

  p.pages['/'] = screen(0, { isNew: true, script: 'price.textContent = "$294"' });
  p.write({ 'app.txt': 'fixed' });
  await p.run({ env: DEFER });
  await other.says('#news', 'captured this check again');
  await other.press('r');
  await shows(other.page.locator('.now .pin')).toHaveText(['1', 'B', 'A']);
  expect(await ringsOn(other.page, 'now')).toEqual([
    [380, 270],
    [70, 140],
    [100, 190],
  ]);
  expect(await ringsOn(other.page, 'before')).toEqual([
    [70, 100],
    [100, 150],
  ]);
  const coloursUnder = (label) => {
    const image = label.parentElement.querySelector('img');
    const [box, whole] = [label, image].map((each) => each.getBoundingClientRect());
    const pen = new OffscreenCanvas(box.width, box.height).getContext('2d');
    pen.drawImage(image, whole.x - box.x, whole.y - box.y, whole.width, whole.height);
    return new Set(new Uint32Array(pen.getImageData(0, 0, box.width, box.height).data.buffer)).size;
  };
  for (const label of await other.page.locator('.now .pin').all()) expect(await label.evaluate(coloursUnder)).toBe(1);
});
