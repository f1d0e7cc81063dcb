// Temporary folders and git repositories.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/lib/project.mjs';

export { commit, git, writeFiles } from '../../scripts/lib/project.mjs';

export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cv-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** The forms in which editors save one text. */
export const SAVED_FORMS = {
  BOM: (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}`,
  'no final newline': (text) => text.trimEnd(),
  'UTF-16LE': utf16,
  'UTF-16BE': (text) => utf16(text).swap16(),
};
