import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, writeFiles } from '../support/folder.ts';

const SOURCE = new URL('../../src/internals/node-stack-traces.ts', import.meta.url);
const SCRIPT = `import { rememberStackTraces } from '${SOURCE}';
interface Unused {
  field: string;
}
const before = Error.prepareStackTrace;
if (process.argv[2]) rememberStackTraces();
const fail = (error: typeof Error, message: string): unknown => new error(message).stack;
const stacks = ['', 'one', 'two\\nlines'].flatMap((message) => [fail(Error, message), fail(TypeError, message)]);
console.log(JSON.stringify({ stacks, isReplaced: Error.prepareStackTrace !== before }));`;

test('a remembered stack trace has its own message, and the lines of the TypeScript', () => {
  const root = folder();
  writeFiles(root, { 'script.mts': SCRIPT });
  const run = (...args) =>
    JSON.parse(execFileSync(process.execPath, ['--import', 'tsx/esm', join(root, 'script.mts'), ...args]));
  const { stacks, isReplaced } = run('remember');
  expect(isReplaced).toBe(true);
  expect(stacks).toEqual(run().stacks);
  expect(stacks.at(-1)).toMatch(/^TypeError: two\nlines\n +at fail .*script\.mts:7:/);
});
