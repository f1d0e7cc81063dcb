// Writes a report to the file that a flag names.
import { createWriteStream, existsSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UsageError } from '../core/errors.js';
import { streamWhole } from '../files/write.js';
import type { Project } from '../ledger/project.js';
import { inertLine } from '../terminal/style.js';

/** `files` has the value of each flag, such as `html`, that names one. `input` is a file that is read. */
export function checkExportNames(files: Record<string, string | undefined>, input?: string): void {
  const seen = new Set<string>();
  for (const [flag, name] of Object.entries(files)) {
    if (name === undefined) continue;
    const path = resolve(name);
    if (name === '' || /[/\\]$/.test(name) || statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(
        `--${flag} needs the name of a file, such as reports/release.${{ markdown: 'md', junit: 'xml', export: 'html' }[flag] ?? flag}.`,
      );
    if (/\.(jsonl|ndjson|feature)$/.test(name))
      throw new UsageError(
        `--${flag} would write over ${name}, which looks like a ledger or a feature. Choose another name.`,
      );
    if (input && resolve(input) === path)
      throw new UsageError(`--${flag} would write over ${input}. Choose another name.`);
    if (seen.has(path)) throw new UsageError(`Two reports cannot both go to ${name}. Give each a file of its own.`);
    seen.add(path);
  }
}

export function sizeText(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export async function exportFile(name: string, content: string | AsyncIterable<string>): Promise<void> {
  const path = resolve(name);
  const pieces = typeof content === 'string' ? [content] : content;
  // Such as /dev/stdout, which must not be replaced.
  if (existsSync(path) && !statSync(path).isFile()) return pipeline(pieces, createWriteStream(path));
  await streamWhole(existsSync(path) ? realpathSync(path) : path, pieces);
  process.stderr.write(`Wrote ${inertLine(path)} (${sizeText(statSync(path).size)})\n`);
}

/** An export that git does not ignore is code, so writing it makes every scenario stale. */
export function warnIfCode(
  { repository, code, root }: Project,
  names: (string | undefined)[],
  warn: (text: string) => void,
): void {
  const paths = names.flatMap((name) => (name === undefined ? [] : resolve(name)));
  const files = paths.length > 0 && repository.top !== null ? repository.read().files : code.files;
  for (const path of paths) {
    const name = relative(repository.top ?? root, existsSync(path) ? realpathSync(path) : path).replaceAll('\\', '/');
    if (files.has(name))
      warn(
        `${name} now counts as code, which shuts the gate. Move it under ${relative(process.cwd(), resolve(root, 'reports'))}/, or have git ignore it.`,
      );
  }
}
