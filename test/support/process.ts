// A child process whose output a test can wait for, with or without a terminal.
import { execFileSync, spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';

const PTY =
  'import os, pty, sys; code = os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])); sys.exit(code if code >= 0 else 128 - code)';

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(probe, describe = () => String(probe)) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(15)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${describe()}`);
}

function processes() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  const all = lines.map((line) => /(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line));
  return all
    .filter((match) => !match[3].startsWith('Z'))
    .map(([, pid, parent, , args]) => ({ pid: Number(pid), parent: Number(parent), args }));
}

export function descendants(pid, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export function allGone(some) {
  return until(() => !processes().some(({ pid }) => some.some((other) => other.pid === pid)));
}

export function start(command, args, { terminal = false, ...options }) {
  const child = terminal
    ? spawn('python3', ['-c', PTY, command, ...args], { detached: true, ...options })
    : spawn(command, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  let read = 0;
  const running = {
    pid: child.pid,
    raw: '',
    stdout: '',
    code: undefined,
    get output() {
      return stripVTControlCharacters(this.raw).replaceAll('\r', '');
    },
    /** Waits for text that comes after the last text waited for. */
    async shows(text) {
      const isThere = () => {
        const found = this.output.includes(text, read);
        if (!found && this.code !== undefined) throw new Error(`It ended without "${text}":\n${this.output}`);
        return found;
      };
      await until(isThere, () => `"${text}" in:\n${this.output}`);
      read = this.output.indexOf(text, read) + text.length;
    },
    type: (text) => child.stdin.write(text),
    async answer(line) {
      await this.shows('    > ');
      this.type(`${line}\r`);
    },
    killGroup(signal = 'SIGKILL') {
      try {
        if (this.code === undefined) process.kill(-child.pid, signal);
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    },
  };
  child.stdout.setEncoding('utf8').on('data', (data) => {
    running.raw += data;
    running.stdout += data;
  });
  child.stderr.setEncoding('utf8').on('data', (data) => {
    running.raw += data;
  });
  running.done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve(Object.assign(running, { code: code ?? signal })));
  });
  onTestFinished(() => running.killGroup());
  return running;
}

export async function startXvfb() {
  const xvfb = start('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1100x24', '-nolisten', 'tcp'], {});
  onTestFinished(() => {
    xvfb.killGroup('SIGTERM');
    return xvfb.done.then(() => {});
  });
  return `:${await until(() => xvfb.stdout.trim())}`;
}
