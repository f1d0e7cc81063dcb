// The moment at which each scenario starts, and how commands are told of it.
import { isoTime, parseMoment } from '../core/moment.js';
import type { Config } from './config-file.js';
import type { Env } from './env-file.js';

export const CLOCK_VARIABLE = 'CABINET_VERIFY_CLOCK';

type ClockKeys = Pick<Config, 'clock' | 'timezone'>;

/** A clock with no zone is in UTC, so that it is the same moment on every machine of a team. */
export function timeZoneOf({ clock, timezone }: ClockKeys): string | undefined {
  return timezone ?? (clock ? 'UTC' : undefined);
}

export function startOf({ clock, timezone = 'UTC' }: ClockKeys): number | undefined {
  return clock === undefined ? undefined : parseMoment(clock, timezone);
}

export function clockEnv(config: ClockKeys): Env {
  const start = startOf(config);
  return start === undefined ? {} : { [CLOCK_VARIABLE]: isoTime(start, config.timezone ?? 'UTC') };
}
