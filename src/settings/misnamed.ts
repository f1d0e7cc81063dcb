// Warns of variables that look like ours but are not read.
import type { Env } from './env-file.js';
import { checkSettings } from './settings.js';

const PREFIX = 'CABINET_VERIFY_';
const READ_ELSEWHERE = /_(EMAIL|PASSWORD|FILE_COMMAND|PIB_PROJECT|INTERNAL_SOCKET|CLOCK)$/;

/** Found by watching the settings being read, so that no list can fall behind. */
function settingNames(): Set<unknown> {
  const names = new Set<unknown>();
  checkSettings(new Proxy({}, { get: (_env, name) => void names.add(name) }));
  return names;
}

export function misnamedVariables(env: Env): string[] {
  const known = settingNames();
  const isRead = (name: string): boolean => known.has(name) || (name.startsWith(PREFIX) && READ_ELSEWHERE.test(name));
  return Object.keys(env).flatMap((name) => {
    const renamed = /^DESICIFY_E2E_(.+)$/.exec(name)?.[1];
    const upper = name.toUpperCase();
    if (renamed) return `${name} is no longer read: rename it to ${PREFIX}${renamed}`;
    if (isRead(upper))
      return env[upper] === undefined && name !== upper ? `${name} is not read: write it as ${upper}` : [];
    return upper.startsWith(PREFIX) ? `${name} is not a variable that cabinet-verify reads: check its spelling` : [];
  });
}
