// Works out from the command line what is to be played first, and where the recorded steps go.
import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { builtInStep } from '../core/check-id.js';
import { UsageError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { argumentText, type Scenario } from '../core/scenario.js';
import { loadFeature } from '../features/load.js';
import { storedPath } from '../files/paths.js';
import { credentialPrefix, credentialsFor } from '../settings/credentials.js';
import { ScenarioFile } from './scenario-file.js';
import type { Entry } from './step-list.js';

export interface Wishes {
  file?: string;
  name?: string;
  role?: string;
  start?: string;
  after?: string;
}

export interface Plan {
  file: ScenarioFile;
  /** The steps that the recorder has put there. */
  opening: Entry[];
  /** How many steps are played first. */
  count: number;
  /** Whether it goes on within a scenario that was there. */
  isInPlace: boolean;
}

/** A path is taken from where the command was typed. A bare name that is no file there means one in features/. */
function featurePath(root: string, given: string): string {
  if (given.endsWith('.md')) throw new UsageError('The recorder writes plain .feature files, and no Markdown ones.');
  const named = given.endsWith('.feature') ? given : `${given}.feature`;
  const places = [
    resolve(process.env.INIT_CWD ?? '', named),
    resolve(named),
    resolve(root, named),
    resolve(root, 'features', named),
  ];
  const isInFeatures = (path: string): boolean =>
    /^(?!\.\.)/.test(relative(resolve(root, 'features'), path)) && !isAbsolute(relative(root, path));
  const path = places.find((each) => existsSync(each)) ?? places.find(isInFeatures);
  if (!path || !isInFeatures(path))
    throw new UsageError(
      `${given} is not under features/, where a run looks for it. Name a file such as features/shop.feature`,
    );
  return storedPath(root, path);
}

/** The scenario that has its title or a step at `FILE:LINE`, and how many of its steps lie up to there. */
export function scenarioAt(root: string, place: string, flag: string): { scenario: Scenario; count: number } {
  const [, given, digits] = /^(.+):(\d+)$/.exec(place.trim()) ?? [];
  if (!given) throw new UsageError(`${flag} needs a file and a line, such as features/shop.feature:12`);
  const [file, line] = [featurePath(root, given), Number(digits)];
  if (!existsSync(resolve(root, file))) throw new UsageError(`There is no file ${file}.`);
  const { scenarios } = loadFeature(root, file);
  const scenario = scenarios.find(
    ({ ref, steps }) => ref.line === line || steps.some((step) => step.line === line && !step.background),
  );
  if (!scenario) {
    const lines = [
      ...new Set(scenarios.flatMap(({ steps }) => steps.flatMap((step) => (step.background ? [] : step.line)))),
    ];
    const [nearest] = lines.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
    throw new UsageError(
      `${file}:${line} is neither a scenario's title nor one of its own steps.${nearest ? ` The nearest step is at line ${nearest}.` : ''}`,
    );
  }
  return { scenario, count: scenario.steps.findIndex((step) => step.line === line) + 1 || scenario.steps.length };
}

function titleFor(file: ScenarioFile, name: string | undefined): string {
  const title = name?.replace(/\s+/g, ' ').trim();
  if (title === '') throw new UsageError('--name needs a title for the scenario.');
  if (title && file.titles.includes(title))
    throw new UsageError(
      `${file.file} has a scenario "${title}" already. Give another --name, or go on in that one with --after.`,
    );
  for (let count = 1; !title; count++) if (!file.titles.includes(`Walkthrough ${count}`)) return `Walkthrough ${count}`;
  return title;
}

export function planFor(root: string, { file: given, name, role, start, after }: Wishes): Plan {
  if (after !== undefined && (role ?? start) !== undefined)
    throw new UsageError('--after goes on from where that scenario is, so it takes no --role or --start.');
  const from = after === undefined ? null : scenarioAt(root, after, '--after');
  const path = given === undefined ? from?.scenario.ref.file : featurePath(root, given);
  if (!path) throw new UsageError('Name the file to record into, such as features/shop.feature');
  const file = new ScenarioFile(root, path);
  const isSameFile = from?.scenario.ref.file === path;
  const played = from?.scenario.steps.slice(0, from.count) ?? [];
  const last = played.at(-1);
  if (from && isSameFile && name === undefined && last && !last.background) {
    file.goOnAt(last.line, false);
    return { file, opening: [], count: from.count, isInPlace: true };
  }
  if (role !== undefined && !/^[^\s@#]+$/.test(role)) throw new UsageError('--role needs one word, such as admin.');
  if (role && !credentialsFor(role))
    throw new UsageError(
      `The role "${role}" has no account. Set ${credentialPrefix(role)}_EMAIL and ${credentialPrefix(role)}_PASSWORD in .env.local.`,
    );
  // The checks stay with the scenario that has them.
  const copied = played.filter(
    ({ body, background }) => !(background && isSameFile) && !builtInStep(body) && !/^I judge only /.test(body),
  );
  const tags = from?.scenario.tags ?? (role ? [`@as-${role}`] : []);
  file.begin(
    titleFor(file, name),
    tags,
    copied.map((step) => `${step.body}\n${argumentText(step)}`.trimEnd()),
  );
  const opening: Entry[] = role ? [{ bodies: [`I am signed in as the ${quote(role)} role`] }] : [];
  if (start !== undefined || (!role && copied.length === 0 && !file.hasBackground))
    opening.push({ bodies: [`I navigate to ${quote(start ?? '/')}`], isOpening: start === undefined });
  // Cucumber plays no Background for a scenario that has no step.
  else if (!role && copied.length === 0) opening.push({ bodies: ['the local dev stack is up'], isOpening: true });
  file.write(opening.flatMap(({ bodies }) => bodies));
  return { file, opening, count: Number.POSITIVE_INFINITY, isInPlace: false };
}
