// Reads `.env.local`. Node's own parser loses a variable after a BOM and cuts `ab#cd` short, so values are read here, as typed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../core/limits.js';
import { readText } from '../files/text-file.js';

export type Env = Record<string, string | undefined>;

export interface EnvFile {
  values: Map<string, string>;
  warnings: string[];
}

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_][\w.-]*)\s*=(.*)$/is;

const QUOTED_LINES = 200;

/** A quoted value, which may run over several lines; null if the quote is not closed before the next variable. */
function quotedValue(first: string, following: string[]): { value: string; extraLines: number } | null {
  const closing = new RegExp(`${first.charAt(0)}\\s*(?:$|(?<=\\s)#)`);
  const parts: string[] = [];
  for (const part of [first.slice(1), ...following]) {
    if (parts.length > 0 && /^(export )?[A-Z_][A-Z\d_]*=[^=]/.test(part)) return null;
    const end = closing.exec(part);
    parts.push(end ? part.slice(0, end.index) : part);
    if (end) return { value: parts.join('\n'), extraLines: parts.length - 1 };
  }
  return null;
}

export function parseEnvFile(text: string): EnvFile {
  const lines = text.split(/\r\n|\r|\n/);
  const values = new Map<string, string>();
  const warnings: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const where = `.env.local:${at + 1}`;
    const [, name, raw = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!name) {
      if (!/^\s*(#|$)/.test(line)) warnings.push(`${where} is ignored: write it as NAME=value`);
      continue;
    }
    const rest = raw.trim();
    const opens = /^["'`]/.test(rest);
    const quoted = opens ? quotedValue(raw.trimStart(), lines.slice(at + 1, at + QUOTED_LINES)) : null;
    const comment = quoted ? -1 : raw.search(/\s#/);
    const value = quoted?.value ?? (comment < 0 ? rest : raw.slice(0, comment).trim());
    if (opens && !quoted) {
      warnings.push(`${where}: the quote in ${name} is never closed, so it is taken as part of the value`);
    }
    if (/^[“”‘’]/.test(value))
      warnings.push(`${where}: ${name} starts with a curly quote, which is taken as part of the value`);
    if (comment >= 0 && /PASSWORD/.test(name))
      warnings.push(`${where}: ${name} ends at " #"; put it in quotes if that is part of it`);
    if (value.includes('\uFFFD')) warnings.push(`${where}: ${name} is not valid UTF-8; save the file as UTF-8`);
    if (values.has(name) && values.get(name) !== value)
      warnings.push(`${where}: ${name} is set twice; this later value is used`);
    values.set(name, value);
    at += quoted?.extraLines ?? 0;
  }
  return { values, warnings: warnings.slice(0, 20) };
}

/** Adds the file's variables to `env`, where the real environment wins, and returns warnings. */
export function loadEnvFile(root: string, env: Env): string[] {
  const path = join(root, '.env.local');
  if (!existsSync(path)) return [];
  const { values, warnings } = parseEnvFile(readText(path, LIMITS.lineBytes));
  const readByNode = process.execArgv.some((arg) => arg.startsWith('--env-file'));
  for (const [name, value] of values) {
    const cutByNode = readByNode && value.includes('#') && env[name] === value.slice(0, value.indexOf('#')).trim();
    if (env[name] === undefined || cutByNode) env[name] = value;
  }
  return warnings;
}
