// Runs a shell command of the project's, and says what it printed if it fails or hangs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { VerifyError } from '../core/errors.js';
import { secrets } from '../secrets/registry.js';
import type { Env } from '../settings/env-file.js';

const [READ_BYTES, SHOWN_LINES, LONGEST_LINE] = [256 * 1024, 30, 400];

export interface ShellCommand {
  /** The key that holds it. */
  name: string;
  line: string;
  cwd: string;
  env: Env;
  limitMs: number;
}

/** Secrets are taken out before lines are cut, or half of one could stay. */
function lastLines(file: number): string {
  const { size } = fstatSync(file);
  const bytes = Buffer.alloc(Math.min(size, READ_BYTES));
  readSync(file, bytes, 0, bytes.length, size - bytes.length);
  const text = secrets.readEnv(process.env).redact(stripVTControlCharacters(bytes.toString())).trimEnd();
  const lines = text.split(/\r\n?|\n/).slice(-SHOWN_LINES);
  return lines.map((line) => (line.length > LONGEST_LINE ? `…${line.slice(-LONGEST_LINE)}` : line)).join('\n');
}

/** A server that the command leaves running is let be. It writes to a file, as a pipe would break when the run ends. */
export async function runCommand({ name, line, cwd, env, limitMs }: ShellCommand): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'cabinet-verify-'));
  const output = openSync(join(folder, 'output'), 'a+');
  rmSync(folder, { recursive: true, force: true });
  const child = spawn(line, { shell: true, cwd, env, detached: true, stdio: ['ignore', output, output] });
  let hasHung = false;
  const end = (): void => {
    hasHung = true;
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const timer = setTimeout(end, limitMs);
  process.on('exit', end);
  try {
    const [code, signal] = await once(child, 'exit');
    if (code === 0) return;
    const how = hasHung
      ? `was stopped after ${limitMs / 1000} s. It gets no input, and has to end by itself. If it needs longer, raise CABINET_VERIFY_COMMAND_TIMEOUT_MS`
      : `ended with ${signal ?? `exit code ${code}`}`;
    const printed = lastLines(output);
    throw new VerifyError(
      `The "${name}" command ${how}.\n$ ${secrets.redact(line)}\n${printed || '(It printed nothing.)'}`,
    );
  } finally {
    clearTimeout(timer);
    process.off('exit', end);
    closeSync(output);
  }
}
