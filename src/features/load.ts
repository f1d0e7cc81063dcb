// Finds a project's feature files and lists the checks in each scenario.

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { afterId, bareId, builtInStep, firstQuoted, slotNamer } from '../core/check-id.js';
import { codeOf, messageOf } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { LIMITS } from '../core/limits.js';
import { type PlannedCheck, questionOf, type Scenario } from '../core/scenario.js';
import { isLitter } from '../files/litter.js';
import { decodeText, readBytes } from '../files/text-file.js';
import { loadChecklist } from './checklist.js';
import { compileScenarios, GherkinParseError, parseFeature } from './gherkin.js';
import { neverRunLines } from './never-run-lines.js';
import { checkCompiledSize, checkTextSize } from './size-limit.js';

export interface Feature {
  file: string;
  title: string;
  scenarios: Scenario[];
  /** What the file seems to say, but Cucumber will never run. It shuts the gate. */
  problems: string[];
  warnings: string[];
}

/** Gives the feature that was compiled under this digest of its name and text, or else compiles it. */
export type FeatureCache = (key: string, compile: () => Feature) => Feature;

export function isFeatureFile(name: string): boolean {
  return /\.feature(\.md)?$/.test(name);
}

/** Every feature under `features/`, at any depth, sorted. */
export function featureFiles(root: string, folder = 'features', visited = new Set<string>()): string[] {
  try {
    const real = realpathSync(join(root, folder));
    if (visited.has(real)) return [];
    visited.add(real);
    const files = readdirSync(real, { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      const target = entry.isSymbolicLink() ? statSync(join(root, path), { throwIfNoEntry: false }) : entry;
      if (target?.isDirectory()) return entry.name === 'node_modules' ? [] : featureFiles(root, path, visited);
      return target && isFeatureFile(entry.name) && !isLitter(entry.name) ? [path] : [];
    });
    return files.sort();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

function planChecks(root: string, scenario: Scenario): Scenario {
  const checks: PlannedCheck[] = [];
  const humanSlot = slotNamer();
  let { role } = scenario.ref;
  let problem: string | undefined;
  for (const step of scenario.steps) {
    const { body, line, pathHash } = step;
    if (/^I am signed in as the ["'].* role$/.test(body)) role = firstQuoted(body) ?? role;
    const { kind, argument = '' } = builtInStep(body) ?? {};
    const id = bareId(argument);
    if (kind === 'auto') checks.push({ id, slot: id, kind, text: afterId(argument) || body, pathHash, role, line });
    if (kind === 'human')
      checks.push({ id, slot: humanSlot(id), kind, text: questionOf(argument, step), pathHash, role, line });
    if (kind !== 'checklist') continue;
    try {
      for (const item of loadChecklist(root, argument, scenario.ref.file)) {
        checks.push({
          id: bareId(item.id),
          slot: humanSlot(bareId(item.id)),
          kind: 'human',
          text: item.question,
          pathHash: item.pathHash,
          role,
          line,
        });
      }
    } catch (error) {
      problem = messageOf(error);
    }
  }
  return { ...scenario, checks, problem };
}

export function readFeatureText(root: string, file: string): string {
  const bytes = readBytes(resolve(root, file), LIMITS.sourceBytes);
  if (getBOMEncoding(bytes)?.startsWith('utf-16'))
    throw new GherkinParseError(`${file}:1 is saved as UTF-16, which Cucumber cannot run. Save it as UTF-8.`);
  const text = decodeText(bytes);
  if (/\r[^\r\n]/.test(text) && !text.trim().includes('\n')) {
    throw new GherkinParseError(
      `${file}:1 ends its lines with CR alone, which Cucumber reads as one line. Save it with LF or CRLF.`,
    );
  }
  checkTextSize(file, text);
  return text;
}

function compileFeature(file: string, text: string): Feature {
  const document = parseFeature(text, file);
  checkCompiledSize(file, document);
  const scenarios = [...compileScenarios(document, file).values()];
  const empty = scenarios.length === 0 ? [`${file} holds no scenario, so nothing in it is verified`] : [];
  return {
    file,
    title: document.feature?.name ?? '',
    scenarios,
    problems: neverRunLines(file, text, document),
    warnings: empty,
  };
}

export function loadFeature(root: string, file: string, cached: FeatureCache = (_key, compile) => compile()): Feature {
  const text = readFeatureText(root, file);
  const feature = cached(sha256(`${file}\0${text}`, 32), () => compileFeature(file, text));
  return { ...feature, scenarios: feature.scenarios.map((scenario) => planChecks(root, scenario)) };
}

/** A file that cannot be read is a problem of its own and does not hide the others. */
export function loadFeatures(
  root: string,
  files: string[] = featureFiles(root),
  cached?: FeatureCache,
): { features: Feature[]; problems: string[] } {
  const features: Feature[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      const feature = loadFeature(root, file, cached);
      features.push(feature);
      problems.push(...feature.problems);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { features, problems };
}
