import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime, parseMoment, wallTime } from '../../src/core/moment.ts';
import { clockEnv } from '../../src/settings/clock.ts';
import { parseConfig } from '../../src/settings/config-file.ts';
import { holds, soup } from '../support/property.ts';

const zones = fc.constantFrom(
  'UTC',
  'Europe/Berlin',
  'America/St_Johns',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'Pacific/Apia',
);
const moments = fc.integer({ min: 400_000_000, max: 4_000_000_000 }).map((seconds) => seconds * 1000);

test('what the clocks of a zone show is read as a moment at which they show it', () => {
  holds(moments, zones, (ms, zone) => {
    expect(wallTime(parseMoment(wallTime(ms, zone), zone), zone)).toBe(wallTime(ms, zone));
    expect([Date.parse(isoTime(ms, zone)), parseMoment(isoTime(ms, zone), 'Asia/Tokyo')]).toEqual([ms, ms]);
  });
});

test('any other text is refused with its cause', () => {
  holds(soup('2026', '-', '03', '31', '02', ' ', 'T', ':', '24', '09', '60', 'Z', '+01:00'), (text) => {
    try {
      expect(parseMoment(text, 'Europe/Berlin')).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(SyntaxError);
    }
  });
});

test.each([
  [{ clock: ' 2026-03-02  9:00 ' }, '2026-03-02T09:00:00+00:00'],
  [{ clock: '2026-07-02', timezone: 'europe/berlin' }, '2026-07-02T00:00:00+02:00'],
  [{ clock: '2026-10-25 02:30', timezone: 'Europe/Berlin' }, '2026-10-25T02:30:00+02:00'],
  [{ clock: '2026-03-02T09:00:00.000Z', timezone: 'America/New_York' }, '2026-03-02T04:00:00-05:00'],
  [{ timezone: 'UTC' }, undefined],
])('commands are told of %j', (config, told) => {
  expect(clockEnv(parseConfig(JSON.stringify(config))).CABINET_VERIFY_CLOCK).toBe(told);
});

test.each([
  [{ clock: '02/03/2026' }, /"clock" is "02\/03\/2026", which is not a date.*"2026-03-02 09:00"/],
  [{ clock: '2026-02-30 09:00' }, /does not exist/],
  [{ clock: '2026-03-02 24:00' }, /does not exist/],
  [{ clock: '2026-03-29 02:30', timezone: 'Europe/Berlin' }, /clocks go forward/],
  [{ clock: 20260302 }, /must be a date and a time/],
  [{ timezone: 'Berlin' }, /"timezone" must be the name of a time zone/],
  [{ timezone: '+01:00' }, /name of a time zone/],
  [{ beforeRun: ['a', 'b'] }, /one shell command/],
  [{ volatileDownloads: ['exports/a.csv'] }, /list of file names/],
])('%j is refused', (config, message) => {
  expect(() => parseConfig(JSON.stringify(config))).toThrow(message);
});
