// Finds a project's feature files and lists the checks in each scenario.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { GherkinDocument } from '@cucumber/messages';
import { afterId, bareId, builtInStep, firstQuoted, slotNamer } from '../core/check-id.js';
import { codeOf, messageOf } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { PlannedCheck, Scenario } from '../core/scenario.js';
import { decodeText, encodingOf, readBytes } from '../files/text-file.js';
import { loadChecklist } from './checklist.js';
import { compileScenarios, GherkinParseError, parseFeature } from './gherkin.js';

export interface Feature {
  file: string;
  text: string;
  document: GherkinDocument;
  scenarios: Scenario[];
}

/** Every `.feature` under `features/`, at any depth, sorted. */
export function featureFiles(root: string, folder = 'features', visited = new Set<string>()): string[] {
  try {
    const real = realpathSync(join(root, folder));
    if (visited.has(real)) return [];
    visited.add(real);
    const files = readdirSync(real, { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      const target = entry.isSymbolicLink() ? statSync(join(root, path), { throwIfNoEntry: false }) : entry;
      if (target?.isDirectory()) return entry.name === 'node_modules' ? [] : featureFiles(root, path, visited);
      return target && entry.name.endsWith('.feature') && !entry.name.startsWith('._') ? [path] : [];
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
  for (const { body, line, pathHash } of scenario.steps) {
    if (/^I am signed in as the ["'].* role$/.test(body)) role = firstQuoted(body) ?? role;
    const { kind, argument = '' } = builtInStep(body) ?? {};
    const id = bareId(argument);
    if (kind === 'auto') checks.push({ id, slot: id, kind, text: afterId(argument) || body, pathHash, role, line });
    if (kind === 'human') checks.push({ id, slot: humanSlot(id), kind, text: afterId(argument), pathHash, role, line });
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
  if (encodingOf(bytes) !== 'utf-8')
    throw new GherkinParseError(`${file}:1 is saved as UTF-16, which Cucumber cannot run. Save it as UTF-8.`);
  const text = decodeText(bytes);
  if (/\r[^\r\n]/.test(text) && !text.trim().includes('\n')) {
    throw new GherkinParseError(
      `${file}:1 ends its lines with CR alone, which Cucumber reads as one line. Save it with LF or CRLF.`,
    );
  }
  return text;
}

export function loadFeature(root: string, file: string): Feature {
  const text = readFeatureText(root, file);
  const document = parseFeature(text, file);
  return {
    file,
    text,
    document,
    scenarios: [...compileScenarios(document, file).values()].map((scenario) => planChecks(root, scenario)),
  };
}

/** A file that cannot be read is a problem of its own and does not hide the others. */
export function loadFeatures(
  root: string,
  files: string[] = featureFiles(root),
): { features: Feature[]; problems: string[] } {
  const features: Feature[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      features.push(loadFeature(root, file));
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { features, problems };
}
