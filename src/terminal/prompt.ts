// Reads one line from a person at the terminal.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** Throws away what was typed before the question was shown. False if that held Ctrl-C, or the terminal is gone. */
export async function dropTypeAhead(): Promise<boolean> {
  const { stdin } = process;
  let [wantsOut, seen] = [false, true];
  const discard = (data: Buffer | string): void => {
    seen = true;
    wantsOut ||= data.includes('\x03');
  };
  if (stdin.readableEnded || stdin.destroyed) return false;
  // Raw mode also releases a line that has no Enter yet.
  stdin.setRawMode(true).on('data', discard).resume();
  for (let round = 0; seen && round < 40; round++) {
    seen = false;
    await sleep(25);
    await new Promise(setImmediate);
  }
  stdin.off('data', discard).pause();
  if (wantsOut) stdin.setRawMode(false);
  return !wantsOut;
}

/** Null for Ctrl-C, Ctrl-D or a terminal that went away. */
export function readLine(prompt: string): Promise<string | null> {
  return new Promise((resolve) => {
    const reader = createInterface({
      input: process.stdin,
      output: process.stderr,
      terminal: true,
      prompt,
      historySize: 0,
    });
    reader.once('line', (line) => {
      resolve(line);
      reader.close();
    });
    reader.once('SIGINT', () => reader.close());
    reader.on('error', () => resolve(null));
    reader.once('close', () => resolve(null));
    reader.prompt();
  });
}
