import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mentionsSecret, namesSecret } from '../../src/secrets/names.ts';
import { Secrets } from '../../src/secrets/registry.ts';
import { holds } from '../support/property.ts';

const knowing = (env) => new Secrets().readEnv(env);
const label = (name) => `$\{${name}}`;
const awkward = fc
  .array(fc.constantFrom(...'aZ7 &<>"\'\\/+%#?=.*$é𝒳'), { minLength: 4, maxLength: 30 })
  .map((signs) => `k9${signs.join('')}Q`);
const html = (text) =>
  text.replace(/[&<>"']/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[sign] ?? `#${sign.charCodeAt(0)}`};`);
const ENCODINGS = [
  String,
  encodeURIComponent,
  encodeURI,
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => new URLSearchParams({ s: text }).toString().slice(2),
  (text) => JSON.stringify(text).slice(1, -1),
  (text) =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  html,
  (text) => text.toUpperCase(),
];

describe('a secret', () => {
  test('is hidden in each of its encodings', () => {
    holds(awkward, fc.constantFrom(...ENCODINGS), (secret, encode) => {
      expect(knowing({ SHOP_TOKEN: secret }).redact(`got [${encode(secret)}]`)).toBe('got [••••]');
    });
  });

  test('is hidden in the header of HTTP basic auth', () => {
    holds(fc.stringMatching(/^[a-z]{1,9}$/), fc.stringMatching(/^[a-z]{10,20}\d$/), (user, password) => {
      const left = knowing({ A_PASSWORD: password }).redact(btoa(`${user}:${password}`));
      expect(left.replace('••••', '').length).toBeLessThanOrEqual(btoa(`${user}:`).length + 5);
    });
  });

  test('is hidden wherever a message is cut short in it', () => {
    holds(fc.stringMatching(/^[a-z\d]{12,90}$/), fc.nat(), (secret, cut) => {
      const [{ redact }, kept] = [knowing({ SHOP_TOKEN: secret }), 5 + (cut % (secret.length - 4))];
      expect(redact(`"${secret.slice(0, kept)}…" "…${secret.slice(-kept)}"`)).toBe('"••••…" "…••••"');
    });
  });

  test('is hidden whole where it overlaps another, is in groups, or is very long', () => {
    const key = Array.from({ length: 2000 }, (_, line) => `line-${line}+/`).join('\n');
    const { redact } = knowing({
      A_TOKEN: 'abc123def',
      B_TOKEN: '123def456',
      CARD_NUMBER: '4242424242424242',
      TLS_SECRET: key,
    });
    expect(redact('abc123def456, 4242 4242 4242 4242')).toBe('••••, ••••');
    expect(redact(key)).toMatch(/^•+$/);
  });

  test('is not looked for in what stands in for it', () => {
    const secrets = knowing({ SHOP_TOKEN: 'shop_token' });
    expect(secrets.redactShown(secrets.redactShown('shop_token'))).toBe(label('SHOP_TOKEN'));
  });

  test('is told from another one on a page', () => {
    const { redactShown } = knowing({ A_PASSWORD: 'admin', B_PASSWORD: 'guest' });
    expect(['Role: admin', 'Role: guest'].map(redactShown)).toEqual([
      `Role: ${label('A_PASSWORD')}`,
      `Role: ${label('B_PASSWORD')}`,
    ]);
  });
});

describe('a common value', () => {
  const secrets = knowing({
    PIN: '1234',
    TOKEN_TTL: '3600',
    USE_TOKEN: 'true',
    A_PASSWORD: 'admin',
    PWD: '/home/ann',
    TOKEN_URL: 'https://id.test/token',
  });

  test.each([
    'order-1234, 51234 and 1234.50',
    '2026-01-05T10:00:00.1234Z',
    'a1234f0 report_1234.csv 1234.png',
    'Site administration at /admin/auth/ for admin@example.test, by an Admin',
    '{"ttl":3600,"ok":true}',
    '/home/ann/shop https://id.test/token',
  ])('leaves %s as it is', (text) => {
    expect([secrets.redact(text), secrets.redactShown(text)]).toEqual([text, text]);
  });

  test('is hidden where it stands alone', () => {
    expect(secrets.redact('PIN=1234, "admin". pin:1234 a%201234 码是1234')).toBe(
      'PIN=••••, "••••". pin:•••• a%20•••• 码是••••',
    );
  });

  test('never changes a hash or a time', () => {
    holds(
      fc.stringMatching(/^[\da-f]{3,7}$/),
      fc.stringMatching(/^[\da-f]{16,40}$/),
      fc.date({ noInvalidDate: true }),
      (pin, hash, date) => {
        const text = `${hash} x${date.toISOString().replace(/^\W/, '')}`;
        expect(knowing({ PIN: pin }).redact(text)).toBe(text);
      },
    );
  });

  test('is covered in a picture only if it is a number that this scenario has typed', () => {
    const own = knowing({ PIN: '1234', A_PASSWORD: 'admin' });
    const covered = () => own.cover('admin has 1234');
    expect(covered()).toBe('admin has 1234');
    own.addVariable('PIN', '1234');
    own.addVariable('A_PASSWORD', 'admin');
    expect(covered()).toBe(`admin has ${label('PIN')}`);
    own.beginScenario('');
    expect(covered()).toBe('admin has 1234');
  });
});

test('what is typed key by key is one secret, and what the feature says is none', () => {
  const secrets = new Secrets();
  secrets.beginScenario('I fill "Password" with "wrong"');
  for (const value of ['sun', 'suns', 'sunset', 'wrong']) secrets.addTyping(value);
  expect(secrets.redact('sun, sunset, wrong')).toBe('sun, ••••, wrong');
  secrets.beginScenario('');
  expect(secrets.redact('sunset')).toBe('sunset');
});

test('a stored text may read as another only where it hides a known secret', () => {
  const secrets = knowing({ A_PASSWORD: 'admin', COUPON: 'SAVE-20' });
  expect(secrets.mayRead('Site ••••istration', 'Site administration')).toBe(true);
  expect(secrets.mayRead(`Used ${label('COUPON')}`, 'Used SAVE-20')).toBe(true);
  expect(secrets.mayRead('Role: ••••', 'Role: guest')).toBe(false);
});

test('a page loses what looks like a token, and keeps ordinary text', () => {
  const { redactShown } = new Secrets();
  for (const token of ['ghp_x7Kq2LmN9pRt4VwY8zAb3CdE', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.abc'])
    expect(redactShown(`Key: ${token}`)).toBe('Key: ••••');
  expect(redactShown('9f86d081884c7d659a2feaa0c55ad015a3bf4f1b')).toBe('9f86d08…');
  for (const text of [
    'https://shop.example/orders/2026/invoice-1042.pdf',
    'Donaudampfschifffahrtsgesellschaft',
    '/orders/550e8400-e29b-41d4-a716-446655440000',
  ])
    expect(redactShown(text)).toBe(text);
});

test.each([
  ...['SHOP_TOKEN', 'PGPASSWORD', 'apiKey', 'CARD_NUMBER', 'PIN', 'OTP', 'cc-csc', 'new_password2', 'API token *'].map(
    (name) => [name, true, true],
  ),
  ...['TOKEN_TTL', 'Password hint', 'PRIVATE_NOTES'].map((name) => [name, true, false]),
  ...['SHIPPING', 'PASSENGER', 'Key', 'Secretary', 'compass', 'code'].map((name) => [name, false, false]),
])('%s mentions a secret: %s, and names one: %s', (name, mentions, names) => {
  expect([mentionsSecret(name), namesSecret(name)]).toEqual([mentions, names]);
});
