// cabinet-verify-preflight: says in one go all that would spoil a run.
import { messageOf } from '../core/errors.js';
import { plural } from '../core/text.js';
import { at, type PreflightFinding } from '../preflight/finding.js';
import { checkBrowser, checkConfig, checkCredentials, checkCucumber } from '../preflight/installation.js';
import { lintFeatures } from '../preflight/lint-features.js';
import { awaitStack, type PreflightOptions, stackUrl } from '../preflight/stack.js';
import { misnamedVariables } from '../settings/misnamed.js';
import { checkSettings } from '../settings/settings.js';
import { text } from '../settings/values.js';
import { inert } from '../terminal/style.js';
import { type Command, runCommand, wholeNumber } from './command.js';

const options = {
  url: { type: 'string' },
  'health-endpoint': { type: 'string' },
  timeout: { type: 'string' },
  wait: { type: 'string' },
} as const;

async function checkStack(stack: PreflightOptions, seconds: number): Promise<PreflightFinding> {
  const onWait = (waited: number): void => {
    if (waited < 3 || waited % 5 === 0) process.stderr.write(`Waiting for the dev stack: ${waited} of ${seconds} s\n`);
  };
  try {
    await awaitStack(stack, seconds, onWait);
    return at('ok')(`Dev stack is up at ${stackUrl(stack)}`);
  } catch (error) {
    return at('error')(messageOf(error));
  }
}

export const preflightCommand: Command<typeof options> = {
  name: 'cabinet-verify-preflight',
  options,
  help: `Usage: cabinet-verify-preflight [options]

Checks the app, the browser, the settings and the feature files before a run.
Exits 1 on an error. Warnings do not block.

  --url URL               The app's address (default: CABINET_VERIFY_DEV_URL, or http://localhost:5173)
  --health-endpoint PATH  Ask this path under the address instead
  --timeout MS            How long one request may take (default: 5000)
  --wait SECONDS          Keep trying while the app starts`,

  async run({ root, flags, c, redact, print }): Promise<number> {
    const { env } = process;
    const timeoutMs = wholeNumber(flags.timeout, '--timeout', 2 ** 31 - 1);
    const seconds = wholeNumber(flags.wait, '--wait', 86_400) ?? 0;
    const { settings, problems } = checkSettings(env);
    const devStackUrl = flags.url ?? text(env, 'CABINET_VERIFY_DEV_URL') ?? settings.baseUrl;
    const hasAddress =
      flags.url !== undefined || !problems.some((problem) => problem.startsWith('CABINET_VERIFY_DEV_URL'));
    const findings = [
      ...(hasAddress
        ? [await checkStack({ devStackUrl, healthEndpoint: flags['health-endpoint'], timeoutMs }, seconds)]
        : []),
      ...checkBrowser(root, settings),
      ...(await lintFeatures(root)),
      ...problems.map(at('error')),
      ...checkConfig(root, settings),
      ...checkCredentials(env),
      ...checkCucumber(root),
      ...misnamedVariables(env).map(at('warning')),
    ];
    const signs = { ok: c.green('✓'), warning: c.yellow('warning:'), error: c.red('✗ error:') };
    for (const { level, text: words } of findings) print(`${signs[level]} ${inert(redact(words))}`);
    const errors = findings.filter(({ level }) => level === 'error').length;
    if (errors > 0) process.stderr.write(`Preflight found ${plural(errors, 'error')}.\n`);
    return errors > 0 ? 1 : 0;
  },
};

/** Runs the preflight bin in this process and resolves to its exit code. Takes the flags alone, or all of `process.argv`. */
export function runPreflightCli(argv: string[] = process.argv.slice(2)): Promise<number> {
  const hasProgram = argv.length >= 2 && argv.slice(0, 2).every((word) => !word.startsWith('-'));
  return runCommand(preflightCommand, hasProgram ? argv.slice(2) : argv);
}
