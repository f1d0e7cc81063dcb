// Reads `cabinet-verify.json`, the settings that a team commits.

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { messageOf, VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { isTimeZone, parseMoment, zoneName } from '../core/moment.js';
import type { Suggestion } from '../core/question.js';
import { isSelector } from '../core/quote.js';
import { isRecord } from '../core/text.js';
import { KINDS, patternOf } from '../core/volatile-text.js';
import { readText } from '../files/text-file.js';
import { writeWhole } from '../files/write.js';
import { ViewsSchema } from './views-schema.js';

export const CONFIG_FILE = 'cabinet-verify.json';

const NAME = 'must be the product\'s name, such as "Corner Shop"';
const GLOBS = 'must be a list of globs from the repository\'s root, such as ["docs/**"]';
const Glob = v.pipe(
  v.string(GLOBS),
  v.trim(),
  v.nonEmpty(GLOBS),
  v.regex(/^(?!!|\.\.\/)[^\\]*$/, 'must start at the repository\'s root, with "/" between folders and no "!" or "../"'),
);
const SELECTORS = 'must be a list of CSS selectors, such as ["#clock"]';
const Selector = v.pipe(v.string(SELECTORS), v.trim(), v.nonEmpty(SELECTORS));
const NAMES = 'must give each name a selector, such as {"Basket icon": "css=.basket"}';
const OwnName = v.pipe(
  v.string(NAMES),
  v.trim(),
  v.nonEmpty(NAMES),
  v.transform((selector) =>
    isSelector(selector) ? selector : `${selector.startsWith('//') ? 'xpath' : 'css'}=${selector}`,
  ),
);
const ADDRESSES =
  'must be a list of paths or addresses, in which * stands for anything, such as ["/api/events", "https://stats.example/*"]';
const Address = v.pipe(
  v.string(ADDRESSES),
  v.trim(),
  v.regex(/^(\/|\*|https?:\/\/)/, ADDRESSES),
  v.regex(/[^*/]/, 'would cover every address'),
);
const RULES = `must be a list of kinds (${KINDS.join(', ')}), of "/regular expressions/" and of {"text": …, "within": "a selector"}`;
const RuleText = v.pipe(
  v.string(RULES),
  v.trim(),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) patternOf(dataset.value);
    } catch (error) {
      addIssue({ message: `is "${dataset.value}". ${messageOf(error)}. The kinds are ${KINDS.join(', ')}` });
    }
  }),
);
const ScopedRule = v.strictObject({ text: RuleText, within: Selector }, RULES);
const Rule = v.lazy((rule) => (isRecord(rule) ? ScopedRule : RuleText));
const REF = 'must be the full name of a git ref, such as "refs/heads/verify-record"';
const MOMENT = 'must be a date and a time, such as "2026-03-02 09:00"';
const ZONE = 'must be the name of a time zone, such as "Europe/Berlin" or "UTC"';
const COMMAND = 'must be one shell command, such as "npm run seed". Join several with &&';
const Command = v.optional(v.pipe(v.string(COMMAND), v.trim(), v.nonEmpty(COMMAND), v.excludes('\0', COMMAND)));
const FILES = 'must be a list of file names, in which * stands for anything, such as ["export-*.csv"]';
const FileName = v.pipe(v.string(FILES), v.trim(), v.regex(/^[^!/][^/]*$/, FILES));
const KEYS = {
  $schema: v.optional(v.string('must be text')),
  name: v.optional(v.pipe(v.string(NAME), v.trim(), v.nonEmpty(NAME))),
  ignorePaths: v.optional(v.array(Glob, GLOBS), []),
  volatileText: v.optional(v.array(Rule, RULES), []),
  mask: v.optional(v.array(Selector, SELECTORS), []),
  hide: v.optional(v.array(Selector, SELECTORS), []),
  names: v.optional(v.pipe(v.custom<object>(isRecord, NAMES), v.record(v.pipe(v.string(), v.trim()), OwnName)), {}),
  loading: v.optional(v.array(Selector, SELECTORS), []),
  background: v.optional(v.array(Address, ADDRESSES), []),
  syncRef: v.optional(v.pipe(v.string(REF), v.regex(/^refs(\/\w+([.-]\w+)*){2,}(?<!\.lock)$/, REF))),
  scroll: v.optional(v.boolean('must be true or false, with no quotes'), true),
  clock: v.optional(v.string(MOMENT)),
  timezone: v.optional(v.pipe(v.string(ZONE), v.trim(), v.check(isTimeZone, ZONE), v.transform(zoneName))),
  beforeRun: Command,
  beforeScenario: Command,
  volatileDownloads: v.optional(v.array(FileName, FILES), []),
  views: v.optional(ViewsSchema, {}),
};
const Config = v.strictObject(
  KEYS,
  `is not a key that cabinet-verify reads. It reads: ${Object.keys(KEYS).join(', ')}`,
);

export type Config = v.InferOutput<typeof Config>;

function withValidClock(config: Config): Config {
  try {
    if (config.clock !== undefined) parseMoment(config.clock, config.timezone ?? 'UTC');
    return config;
  } catch (error) {
    throw new VerifyError(`${CONFIG_FILE}: "clock" is "${config.clock}", which ${messageOf(error)}.`);
  }
}

export function parseConfig(text: string): Config {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new VerifyError(
      `${CONFIG_FILE} is not valid JSON: ${messageOf(error)}. JSON has straight double quotes, and no comments or trailing commas.`,
    );
  }
  if (!isRecord(value))
    throw new VerifyError(`${CONFIG_FILE} must hold one JSON object, such as {"ignorePaths": ["docs/**"]}.`);
  const parsed = v.safeParse(Config, value);
  if (parsed.success) return withValidClock(parsed.output);
  throw new VerifyError(
    parsed.issues.map((issue) => `${CONFIG_FILE}: "${v.getDotPath(issue)}" ${issue.message}.`).join('\n'),
  );
}

export function readConfig(root: string): Config {
  const path = join(root, CONFIG_FILE);
  return parseConfig(existsSync(path) ? readText(path, LIMITS.lineBytes) : '');
}

/** Keeps whatever else the file holds. */
function editConfig(root: string, edit: (config: Record<string, unknown>) => object): void {
  const path = join(root, CONFIG_FILE);
  const text = existsSync(path) ? readText(path, LIMITS.lineBytes) : '';
  parseConfig(text);
  const written = `${JSON.stringify(edit(JSON.parse(text.trim() || '{}')), null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  parseConfig(written);
  writeWhole(existsSync(path) ? realpathSync(path) : path, written);
}

export function addToConfig(root: string, { clock, ...rules }: Suggestion): void {
  editConfig(root, (config) => {
    for (const [key, more] of Object.entries(rules).filter(([, list]) => list.length > 0)) {
      const all = [...((config[key] ?? []) as unknown[]), ...more];
      config[key] = [...new Map(all.map((rule) => [JSON.stringify(rule), rule])).values()];
    }
    return { ...clock, ...config };
  });
}

export function addName(root: string, name: string, selector: string): void {
  const taken = Object.keys(readConfig(root).names).find((other) => other.toLowerCase() === name.toLowerCase());
  if (taken) throw new VerifyError(`${CONFIG_FILE} has the name "${taken}" already. Choose another.`);
  editConfig(root, (config) => ({ ...config, names: { ...(config.names as object), [name]: selector } }));
}
