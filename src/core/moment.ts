// A moment as a person writes it, such as `2026-03-02 09:00`, in a time zone.

const WRITTEN =
  /^(?<day>\d{4}-\d\d-\d\d)(?:(?:\s+|T)(?<hour>\d\d?):(?<minute>\d\d)(?<second>:\d\d(?:\.\d+)?)?\s*(?<offset>Z|[+-]\d\d:\d\d)?)?$/;
const DAY_MS = 86_400_000;
const HOW = 'Write year-month-day and a 24-hour time, such as "2026-03-02 09:00"';

export function isTimeZone(timeZone: string): boolean {
  try {
    // Browsers take a zone by its name only.
    return Boolean(new Intl.DateTimeFormat('en', { timeZone })) && /^\p{L}/u.test(timeZone);
  } catch {
    return false;
  }
}

/** With the capitals that a browser wants. */
export function zoneName(timeZone: string): string {
  return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
}

/** What the clocks of that zone show, such as `2026-03-02T09:00:00`. */
export function wallTime(ms: number, timeZone: string): string {
  return new Date(ms).toLocaleString('sv', { timeZone }).replace(' ', 'T');
}

function offsetAt(ms: number, timeZone: string): number {
  return Date.parse(`${wallTime(ms, timeZone)}Z`) - Math.floor(ms / 1000) * 1000;
}

/** Such as `2026-03-02T09:00:00+01:00`. */
export function isoTime(ms: number, timeZone: string): string {
  const offset = offsetAt(ms, timeZone);
  return `${wallTime(ms, timeZone)}${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** In milliseconds since 1970. Of an hour that comes twice, it is the first. The error goes on from "It". */
export function parseMoment(text: string, timeZone: string): number {
  const { day, hour = '0', minute = '00', second = ':00', offset } = WRITTEN.exec(text.trim())?.groups ?? {};
  if (!day) throw new SyntaxError(`is not a date. ${HOW}`);
  const wall = `${day}T${hour.padStart(2, '0')}:${minute}${second}`;
  const asUtc = Date.parse(`${wall}Z`);
  if (Number.isNaN(Date.parse(wall + (offset ?? 'Z'))) || !new Date(asUtc).toISOString().startsWith(wall.slice(0, 19)))
    throw new SyntaxError(`is a day or a time that does not exist. ${HOW}`);
  if (day < '1971') throw new SyntaxError('is before 1971. Take a later day');
  if (offset) return Date.parse(wall + offset);
  const moment = [-DAY_MS, DAY_MS]
    .map((step) => asUtc - offsetAt(asUtc + step, timeZone))
    .find((ms) => wallTime(ms, timeZone) === wall.slice(0, 19));
  if (moment === undefined)
    throw new SyntaxError(`does not exist in ${timeZone}, as the clocks go forward then. Take another time`);
  return moment;
}
