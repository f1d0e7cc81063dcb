// What all bins share: flags, `--help`, `--version`, `.env.local`, and errors as exit codes.
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { codeOf, messageOf, UsageError, VerifyError } from '../core/errors.js';
import { packageVersion } from '../files/package-info.js';
import { findRoot } from '../files/paths.js';
import { type Redact, secrets } from '../secrets/registry.js';
import { loadEnvFile } from '../settings/env-file.js';
import { type Colors, colors, inert, wantsColor, warningLine } from '../terminal/style.js';

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<O extends Options> = { [K in keyof O]?: O[K]['type'] extends 'boolean' ? boolean : string };

export interface Context<O extends Options> {
  root: string;
  flags: Values<O>;
  positionals: string[];
  /** For stdout. */
  c: Colors;
  redact: Redact;
  print(text: string): void;
  warn(text: string): void;
}

export interface Command<O extends Options> {
  name: string;
  help: string;
  options: O;
  takesArguments?: boolean;
  run(context: Context<O>): Promise<number>;
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

function warn(text: string): void {
  process.stderr.write(`${warningLine(colors(wantsColor(process.stderr.isTTY)), secrets.redact(text))}\n`);
}

export function wholeNumber(value: string | undefined, flag: string, most: number): number | undefined {
  if (value !== undefined && !(/^\d+$/.test(value) && Number(value) <= most))
    throw new UsageError(`${flag} needs a whole number up to ${most}, not "${value}".`);
  return value === undefined ? undefined : Number(value);
}

/** Resolves to the exit code: 2 for a usage error, 1 for any other failure. */
export async function runCommand<O extends Options>(command: Command<O>, args: string[]): Promise<number> {
  try {
    const options = {
      ...command.options,
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    } as const;
    const { values, positionals } = parseArgs({
      args,
      options: options as Options,
      allowPositionals: command.takesArguments ?? false,
    });
    if (values.help || values.version) {
      print(values.help ? `${command.help}\n  -h, --help\n  -v, --version` : packageVersion());
      return 0;
    }
    const root = findRoot();
    for (const warning of loadEnvFile(root, process.env)) warn(warning);
    const c = colors(wantsColor(process.stdout.isTTY));
    return await command.run({
      root,
      flags: values as Values<O>,
      positionals,
      c,
      redact: secrets.readEnv(process.env).redact,
      print,
      warn,
    });
  } catch (error) {
    const isUsage = error instanceof UsageError || Boolean(codeOf(error)?.startsWith('ERR_PARSE_ARGS'));
    const isExpected = isUsage || error instanceof VerifyError || codeOf(error) !== undefined;
    const message = isExpected
      ? messageOf(error).replace(/\. To specify a positional.*/s, '.')
      : String((error as Error).stack ?? error);
    process.stderr.write(
      `${command.name}: ${inert(secrets.readEnv(process.env).redact(message))}${isUsage ? `\nSee ${command.name} --help` : ''}\n`,
    );
    return isUsage ? 2 : 1;
  }
}

/** Runs a command as this process's whole job. */
export async function main<O extends Options>(command: Command<O>): Promise<void> {
  // A reader such as `head` may leave early; the exit code still has to be the command's own.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  process.exitCode = await runCommand(command, process.argv.slice(2));
}
