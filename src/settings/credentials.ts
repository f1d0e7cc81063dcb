// A role's email and password.
import { VerifyError } from '../core/errors.js';
import type { Env } from './env-file.js';

export interface Credentials {
  email: string;
  password: string;
}

export function credentialPrefix(role: string): string {
  return `CABINET_VERIFY_${role.toUpperCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`;
}

/** Null if the role has none; an error if it has only one of the two. */
export function credentialsFor(role: string, env: Env = process.env): Credentials | null {
  const prefix = credentialPrefix(role);
  const email = env[`${prefix}_EMAIL`]?.trim();
  const typed = env[`${prefix}_PASSWORD`];
  const password = typed?.trim() && typed;
  if (email && password) return { email, password };
  if (!email && !password) return null;
  const [missing, present] = email ? ['PASSWORD', 'EMAIL'] : ['EMAIL', 'PASSWORD'];
  throw new VerifyError(
    `${prefix}_${missing} is missing, though the role's ${present.toLowerCase()} is set. Set both in .env.local, or neither.`,
  );
}

export function configuredRoles(env: Env): string[] {
  const names = Object.keys(env).filter((name) => env[name]?.trim());
  return [...new Set(names.flatMap((name) => /^CABINET_VERIFY_(.+)_(?:EMAIL|PASSWORD)$/.exec(name)?.[1] ?? []))];
}
