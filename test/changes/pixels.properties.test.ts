import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { Bitmap } from '../../src/changes/bitmap.ts';
import { compare } from '../../src/changes/compare-pixels.ts';
import { pngOf, rowsOf } from '../../src/changes/png-rows.ts';
import { holdsAsync } from '../support/property.ts';

const side = fc.integer({ min: 1, max: 70 });
const image = fc
  .record({ width: side, height: side, seed: fc.uint8Array({ minLength: 1, maxLength: 50 }) })
  .map(({ width, height, seed }) => ({
    width,
    height,
    data: Buffer.from(Buffer.alloc(width * height * 4, seed).map((value, at) => (at % 4 === 3 ? 255 : value))),
  }));
const rect = fc.record({
  x: fc.integer({ min: -9, max: 70 }),
  y: fc.integer({ min: -9, max: 70 }),
  width: side,
  height: side,
});
const covers = ({ x, y, width, height }, [column, row]) =>
  column >= x && column < x + width && row >= y && row < y + height;

test('any filter is read, and what is written opens in another decoder', async () => {
  await holdsAsync(
    100,
    image,
    fc.integer({ min: -1, max: 4 }),
    fc.constantFrom(2, 6),
    async (picture, filterType, colorType) => {
      const rows = rowsOf(PNG.sync.write({ ...picture }, { filterType, colorType }));
      expect(PNG.sync.read(await pngOf(picture.width, picture.height, rows)).data.equals(picture.data)).toBe(true);
    },
  );
});

test('each changed pixel outside the ignored areas is counted, and lies in a region', async () => {
  await holdsAsync(
    100,
    image,
    fc.uniqueArray(fc.nat()),
    fc.array(rect, { maxLength: 2 }),
    async (picture, places, ignored) => {
      const { width, height } = picture;
      const changed = [...new Set(places.map((at) => at % (width * height)))];
      const data = Buffer.from(picture.data);
      for (const at of changed) data[at * 4 + (at % 3)] ^= 1;
      const seen = changed
        .map((at) => [at % width, Math.floor(at / width)])
        .filter((point) => !ignored.some((area) => covers(area, point)));
      const pair = { now: PNG.sync.write({ width, height, data }), earlier: PNG.sync.write({ ...picture }), ignored };
      const { pixels, regions } = await compare(pair);
      expect([pixels, seen.filter((point) => !regions.some((region) => covers(region, point)))]).toEqual([
        seen.length,
        [],
      ]);
      expect((await compare({ ...pair, noise: 2 })).pixels).toBe(0);
    },
  );
});

test('a picture that is cut short matches nothing', async () => {
  await holdsAsync(100, image, fc.double({ min: 0, max: 0.5, noNaN: true }), async (picture, share) => {
    const png = PNG.sync.write({ ...picture }, { deflateLevel: 0 });
    const change = await compare({ now: png, earlier: png.subarray(0, Math.floor(png.length * share)), ignored: [] });
    expect(change === null || change.pixels > 0).toBe(true);
  });
});

test('two tall pictures keep the rows around each difference, and differ nowhere else', async () => {
  const tall = (height, marked) =>
    pngOf(
      2,
      height,
      (async function* () {
        for (let y = 0; y < height; y++) yield Buffer.from([y & 255, y >> 8, 1, y === marked ? 9 : 0, 0, 0]);
      })(),
    );
  await holdsAsync(8, fc.integer({ min: 9000, max: 12_000 }), fc.nat(8999), fc.nat(3), async (height, marked, more) => {
    const [now, was] = await Bitmap.ofBoth(await tall(height + more, marked), await tall(height));
    expect([now.area.height, was.area.height]).toEqual([height + more, height]);
    expect(was.rows.flatMap((row, y) => (row.equals(now.rows[y]) ? [] : y))).toEqual([marked]);
    for (const y of [Math.max(0, marked - 1900), Math.min(height - 1, marked + 1900)])
      expect(now.at(0, y)).toBe(((y & 255) << 16) | (y & 0xff00) | 1);
  });
});
