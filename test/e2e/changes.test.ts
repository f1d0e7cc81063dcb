/** @module-tag slow */
// Seeded regressions, each laid over a release that every screen shares.
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { REGRESSIONS, randomFrom } from '../../fixtures/shop/regressions.mjs';
import { screen } from '../../fixtures/shop/screens.mjs';
import { openLooker } from '../../scripts/lib/looker.mjs';

const SCREENS = process.env.REGRESSIONS ? 24 : 6;
const keysOf = ({ isAlone, causes }) => (isAlone ? null : causes.map(({ key }) => key).sort());

let looker = null;
beforeAll(async () => {
  looker = await openLooker(inject('installed').e2e);
});
afterAll(() => looker?.close());

describe.each([40, 40.4])('a banner of %d px and recoloured buttons', (bannerHeight) => {
  const passed = [];
  const changesOn = async (n, script) =>
    looker.compare(await looker.look(screen(n, { isNew: true, bannerHeight, script })), passed[n]);
  let shared = [];

  test('are the same changes on every screen', async () => {
    for (let n = 0; n < SCREENS; n++) passed.push(await looker.look(screen(n)));
    shared = keysOf(await changesOn(0));
    expect(shared).toHaveLength(2);
    for (let n = 1; n < SCREENS; n++) expect(keysOf(await changesOn(n)), `screen ${n}`).toEqual(shared);
  });

  const count = Number(process.env.REGRESSIONS ?? 40) / 2;
  test(`are not the changes of a screen with one of ${count} seeded regressions as well`, { timeout: 0 }, async () => {
    const [kinds, missed] = [Object.entries(REGRESSIONS), []];
    for (let seed = 0; seed < count; seed++) {
      const pick = randomFrom(seed + bannerHeight * 1000);
      const [[kind, regression], n] = [kinds[seed % kinds.length], pick(SCREENS)];
      const script = regression(pick, n);
      if (`${keysOf(await changesOn(n, script))}` === `${shared}`) missed.push(`${kind} on screen ${n}: ${script}`);
    }
    expect(missed).toEqual([]);
  });
});
