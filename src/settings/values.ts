// Reads single variables. A bad value is an error that names its variable.
import { VerifyError } from '../core/errors.js';
import type { Env } from './env-file.js';

export function badValue(name: string, value: string, expected: string): VerifyError {
  return new VerifyError(`${name} is "${value}", but must be ${expected}`);
}

export function text(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

export function flag(env: Env, name: string): boolean | undefined {
  const value = text(env, name);
  if (value === undefined) return undefined;
  if (/^(1|true|yes|on)$/i.test(value)) return true;
  if (/^(0|false|no|off)$/i.test(value)) return false;
  throw badValue(name, value, '1 or 0 (or true or false)');
}

export function amount(env: Env, name: string, unit: string): number | undefined {
  const value = text(env, name);
  if (value === undefined) return undefined;
  if (!/^(\d{1,15}(\.\d+)?|\.\d+)$/.test(value)) throw badValue(name, value, `a number of ${unit}`);
  return Number(value);
}

export function choice<T extends string>(env: Env, name: string, options: readonly T[]): T | undefined {
  const value = text(env, name);
  const chosen = options.find((option) => option === value?.toLowerCase());
  if (value !== undefined && !chosen) throw badValue(name, value, `one of ${options.join(', ')}`);
  return chosen;
}

export function pair(env: Env, name: string, example: string, least: number): [number, number] | undefined {
  const value = text(env, name);
  if (value === undefined) return undefined;
  const [, a, b] = /^(-?\d{1,5})\s*[,x×]\s*(-?\d{1,5})$/i.exec(value) ?? [];
  if (!a || !b || Math.min(Number(a), Number(b)) < least)
    throw badValue(name, value, `two whole numbers such as ${example}`);
  return [Number(a), Number(b)];
}
