// Redacts the free text in plain data. Ids, hashes, paths and the names of states stay as they are.
import { isRecord } from '../core/text.js';
import { type Redact, secrets } from './registry.js';

/** A password such as `clean` must not change what these keys of a report say. */
const NO_USER_TEXT = ['path', 'outline', 'tone', 'status', 'state', 'label', 'headline'];

/** A copy of a report's model in which every text has been redacted. */
export function redactAll<T>(data: T, redact: Redact): T {
  return JSON.parse(JSON.stringify(data), (key, value) =>
    typeof value === 'string' && !NO_USER_TEXT.includes(key) ? redact(value) : value,
  );
}

/** A copy in which the texts under these keys have been redacted, alone or in a list. Other keys are not entered. */
export function redactKeys<T extends object>(data: T, keys: readonly (keyof T | (string & {}))[]): T {
  const redacted = (value: unknown): unknown => {
    if (typeof value === 'string') return secrets.redact(value);
    if (Array.isArray(value)) return value.map(redacted);
    return isRecord(value) ? redactKeys(value, keys as string[]) : value;
  };
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, keys.includes(key) ? redacted(value) : value]),
  ) as T;
}
