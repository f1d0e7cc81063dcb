import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutAddressSecrets as redact } from '../../src/secrets/addresses.ts';
import { holds } from '../support/property.ts';

test.each([
  ['https://ann:p%40ss@shop.test/a', 'https://shop.test/a'],
  ['postgres://ann:pw@db/shop', 'postgres://db/shop'],
  ['http://shop.test/?reset_token=abc&page=2', 'http://shop.test/?reset_token=••••&page=2'],
  ['http://shop.test/cb#access_token=abc&state=1', 'http://shop.test/cb#access_token=••••&state=1'],
  ['http://shop.test/reset/MQ/cz1abc-3f9a0c1d2e4b5a69788796a5b4c3d2e1/', 'http://shop.test/reset/MQ/••••/'],
  ['GET /otp/482913 failed.', 'GET /otp/•••• failed.'],
  ['/login?next=%2Freset%3Ftoken%3Dabc', '/login?next=/reset?token=••••'],
  ['/login?next=%2Fr%2Fx7Kq2LmN9pRt4VwY8zAb%2F', '/login?next=/r/••••/'],
  ['"/invite/550e8400-e29b-41d4-a716-446655440000"', '"/invite/550e8400-••••"'],
  ['/a?t=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk', '/a?t=••••'],
])('%s loses its secret', (address, left) => expect(redact(address)).toBe(left));

test.each([
  'http://127.0.0.1:8000/admin/auth/user/1/password/',
  'http://shop.test/admin/password_reset/done/?next=%2Fadmin%2F',
  'https://shop.test/blog/10-best-mugs-of-2026-for-under-20-dollars?utm_source=newsletter#part-2',
  'https://shop.test/wiki/ListOfTheLargestCitiesByPopulation2026?from=2026-01-05T10%3A00%3A00Z',
  'https://shop.test/search?q=caf%C3%A9+cr%C3%A8me&code=DE&sort=price_desc&ean=4006381333931',
  'https://shop.test/tokens/42 and ann@example.test',
  'at http://shop.test/assets/index-3f9a0c1d2e4b5a69788796a5.js:1:20',
  '/var/folders/zy/x7kq2lmn9prt4vwy8zab0000gn/T/e2e/steps/a.ts:3:9',
  'screenshots/3f9a0c1d2e4b5a69788796a5b4c3d2e1.png',
  'reports/run-2026-01-31T09-30-00-000Z/downloads/3f9a0c1d2e4b5a69/a.csv',
])('%s stays', (address) => expect(redact(address)).toBe(address));

const PLACES = [
  (token) => `/reset/${token}/`,
  (token) => `/a?t=${token}&b=1`,
  (token) => `/a#${token}`,
  (token) => `/#/b/${token}`,
];

test('a random token is gone from any place in an address', () => {
  const bytes = fc
    .tuple(fc.nat(), fc.integer({ min: 16, max: 64 }))
    .map(([seed, length]) => createHash('sha512').update(`${seed}`).digest().subarray(0, length));
  holds(bytes, fc.constantFrom('hex', 'base64url', 'base64'), fc.constantFrom(...PLACES), (random, encoding, place) => {
    fc.pre(!random.toString(encoding).startsWith('/'));
    const token = encodeURIComponent(random.toString(encoding));
    expect(redact(`https://shop.test${place(token)}`)).toBe(`https://shop.test${place('••••')}`);
  });
});

test('an address of words and numbers stays as it is', () => {
  const word = fc.oneof(
    fc.constantFrom('orders', 'Blue', 'mug', 'de', 'v2', 'edit', 'feedback'),
    fc.nat(99999).map(String),
  );
  const slug = fc
    .tuple(fc.array(word, { minLength: 1, maxLength: 7 }), fc.constantFrom('-', '_', '%20'))
    .map(([words, by]) => words.join(by));
  holds(fc.array(slug, { maxLength: 5 }), slug, (path, query) => {
    const address = `https://shop.test/${path.join('/')}?q=${query}`;
    expect(redact(address)).toBe(address);
  });
});
