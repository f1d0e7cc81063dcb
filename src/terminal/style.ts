// Colour, links, and making users' text harmless in a terminal.
import { pathToFileURL } from 'node:url';
import { Chalk, type ChalkInstance } from 'chalk';

export type Colors = ChalkInstance;

export function wantsColor(isTTY: boolean | undefined, env: NodeJS.ProcessEnv = process.env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR !== undefined) return !/^(0|false)$/.test(env.FORCE_COLOR);
  return Boolean(isTTY) && env.TERM !== 'dumb';
}

export function colors(enabled: boolean): Colors {
  return new Chalk({ level: enabled ? 1 : 0 });
}

const ACTIVE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function hex(char: string, digits: number): string {
  return char.charCodeAt(0).toString(16).padStart(digits, '0');
}

/** Spells out control characters and direction overrides, so that they are seen and not obeyed. */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(ACTIVE, (char) => (char > '\xff' ? `\\u${hex(char, 4)}` : `\\x${hex(char, 2)}`));
}

/** For titles and ids: a newline in one must not start a line that looks like ours. */
export function inertLine(text: string): string {
  return inert(text).replaceAll('\n', ' ');
}

export function inertJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(ACTIVE, (char) => `\\u${hex(char, 4)}`);
}

export function indent(text: string, spaces: number): string {
  const margin = ' '.repeat(spaces);
  return margin + text.replaceAll('\n', `\n${margin}`);
}

/** A link that can be clicked where there is colour, and the whole path where there is none. */
export function fileLink(c: Colors, path: string, label: string = path): string {
  if (c.level === 0) return inertLine(label === path || path.endsWith(label) ? path : `${label} (${path})`);
  return `\x1b]8;;${pathToFileURL(path).href}\x07${c.underline(inertLine(label))}\x1b]8;;\x07`;
}

export function warningLine(c: Colors, text: string): string {
  return `${c.yellow('warning:')} ${inert(text)}`;
}
