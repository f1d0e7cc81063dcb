// Temporary folders and git repositories.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cv-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

export function git(cwd, ...args) {
  const settings = ['user.name=test', 'user.email=test@example.test', 'commit.gpgsign=false'].flatMap((setting) => [
    '-c',
    setting,
  ]);
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commit(root) {
  git(root, 'init', '-q');
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', 'A change');
  return git(root, 'rev-parse', 'HEAD');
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
