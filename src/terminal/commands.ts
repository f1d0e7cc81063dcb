// Commands for a person to paste, which work in the folder where they typed the one that prints them.
import { isAbsolute, relative, sep } from 'node:path';
import { shellQuote } from '../core/text.js';
import { findRoot } from '../files/paths.js';

/**
 * Where the bin is not installed, plain `npx` would run whatever the registry has under its name.
 * Without `--`, npx would keep the bin's flags for itself.
 */
export function binCommand(name: 'prune' | 'record' | 'review' | 'sync'): string {
  return `npx --no -- cabinet-verify-${name}`;
}

/** `command` is one for the e2e folder. npm runs a script there, and notes in INIT_CWD where it was called. */
export function fromHere(command: string): string {
  const way = relative(process.env.INIT_CWD ?? process.cwd(), findRoot());
  const isAbove = way !== '' && !isAbsolute(way) && way.split(sep)[0] !== '..';
  return isAbove ? `(cd ${shellQuote(way)} && ${command})` : command;
}

export function recordCommand(...words: string[]): string {
  return fromHere([binCommand('record'), ...words.map(shellQuote)].join(' '));
}
