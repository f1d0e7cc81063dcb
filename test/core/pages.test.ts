import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageKey, pageOf } from '../../src/core/pages.ts';
import { addressOf, routeOf } from '../../src/settings/address.ts';
import { holds } from '../support/property.ts';

test.each([
  ['/item/17/edit?tab=2#top', '/item/:id/edit'],
  ['/order/A-17', '/order/:id'],
  ['/post/17-blue-mug.html', '/post/:id.html'],
  ['/file/3f2504e0-4f89-11d3-9a0c-0305e82c3301', '/file/:id'],
  ['/user/ada%40example.test', '/user/:id'],
  ['/api/v2/oauth2/2fa', '/api/v2/oauth2/2fa'],
  ['/#/basket/7?x=1', '/#/basket/:id'],
  ['/#/', '/'],
  ['/cart;jsessionid=AB12', '/cart'],
  ['/terms.pdf', null],
])('%s is the page %s', (route, page) => {
  expect(pageOf(route)).toBe(page);
});

test('any two numbers in one place give one page', () => {
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  holds(word, word, fc.nat(), fc.nat(), (before, after, a, b) => {
    expect(pageKey(pageOf(`/${before}/${a}/${after}`))).toBe(pageKey(pageOf(`/${before}/${b}/${after}/`)));
  });
});

test('a route leads back to its address, under any base', () => {
  const base = fc.constantFrom('http://a.test', 'http://a.test/app', 'http://a.test/app/index.html');
  const path = fc.constantFrom('/', '/app', '/app/', '/app/x?y=1#z', '/apple', '/app/index.html#/x', '/x');
  holds(base, path, (baseUrl, own) => {
    expect(addressOf(baseUrl, routeOf(baseUrl, `http://a.test${own}`))).toBe(`http://a.test${own}`);
  });
});
