// Finds the automatic checks that have neither a handler nor words that are known.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { within } from '../browser/playwright.js';
import { bareId, builtInStep, wordsOfCheck } from '../core/check-id.js';
import type { Scenario } from '../core/scenario.js';
import { isLitter } from '../files/litter.js';
import { packageFile } from '../files/package-info.js';
import { CHECKS } from '../steps/checks.js';
import { at, type PreflightFinding } from './finding.js';

const LOADING_MS = 30_000;
const MOST_NAMED = 10;

interface Check {
  place: string;
  name: string;
  words: string;
}

function supportText(root: string): string {
  const folders = ['steps', 'support'].map((name) => join(root, name)).filter(existsSync);
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, `${name}`)),
  );
  return files
    .filter((file) => /\.[cm]?[jt]s$/.test(file) && !file.includes('node_modules') && !isLitter(file))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
}

/** For each check: null if it has code, and otherwise an error's words, if any. Nothing if the support code does not load. */
async function askSupportCode(root: string, checks: Check[]): Promise<(string | null)[]> {
  const { resolve } = createRequire(import.meta.url);
  const script = packageFile('dist/src/cucumber/ask-support-code.js');
  const child = fork(script, {
    cwd: root,
    stdio: 'ignore',
    execArgv: ['--import', pathToFileURL(resolve('tsx/esm')).href],
  });
  child.send(
    checks.map(({ name, words }) => [name, words]),
    () => {},
  );
  const answer = Promise.race([once(child, 'message'), once(child, 'exit').then(() => [[]])]);
  const [problems] = await within(LOADING_MS, answer, [[]]);
  child.kill('SIGKILL');
  return problems;
}

/** Only a warning, as the scenario may not be among those that are run. */
export async function unknownChecks(root: string, scenarios: Scenario[]): Promise<PreflightFinding[]> {
  const all = scenarios.flatMap(({ ref, steps }) =>
    steps.flatMap(({ body, line }): Check[] => {
      const { kind, argument: name = '' } = builtInStep(body) ?? {};
      return kind === 'auto' ? [{ place: `${ref.file}:${line}`, name, words: wordsOfCheck(body) }] : [];
    }),
  );
  // Loading the support code takes a second, which is spared where its text settles the matter.
  const text = all.length > 0 ? supportText(root) : '';
  const quoted = new Set([...text.matchAll(/registerCheck\(\s*(["'`])(.*?)\1/g)].map(([, , name]) => name));
  const hasEveryday = /^import .*cabinet-verify\/steps/m.test(text);
  const isPlain = ({ name, words }: Check): boolean =>
    quoted.has(name.trim()) ||
    quoted.has(bareId(name)) ||
    (hasEveryday && CHECKS.some(({ phrase }) => phrase.fits(words)));
  const doubted = all.filter((check) => !isPlain(check));
  const problems = doubted.length > 0 ? await askSupportCode(root, doubted) : [];
  const texts = doubted.flatMap(({ place, name, words }, index) => {
    const problem = problems[index];
    const unknown = `check "${name}" has no handler${words && `, and its words are not known: ${words}`}. It will fail. Use words from docs/steps.md, or add them with defineCheck.`;
    return typeof problem === 'string' ? [[place, `${place}: ${problem || unknown}`] as const] : [];
  });
  const distinct = [...new Map(texts).values()];
  const more = distinct.length > MOST_NAMED ? [`${distinct.length - MOST_NAMED} more checks have no handler.`] : [];
  return [...distinct.slice(0, MOST_NAMED), ...more].map(at('warning'));
}
