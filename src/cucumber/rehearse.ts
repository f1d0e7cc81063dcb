// Plays one scenario, or its first steps, in the project's own Cucumber set-up, and then lets further steps be run in it.
import { PassThrough } from 'node:stream';
import { type IRunConfiguration, loadConfiguration, loadSupport, runCucumber } from '@cucumber/cucumber/api';
import { type Rehearsal, registry } from '../checks/registry.js';
import { VerifyError } from '../core/errors.js';
import type { Step } from '../core/scenario.js';
import { transformPickles } from '../internals/cucumber-pickles.js';
import { definitionsOf, runDefinition } from '../internals/cucumber-support-code.js';
import { beforeEverydayStep } from './everyday-steps.js';
import type { CabinetVerifyWorld } from './world.js';

/** How long a typed step looks for its thing. */
const HURRY_MS = 1500;

export interface Played {
  /** Its `step` is null if it was a hook that failed. */
  failure: { step: Step | null; message: string } | null;
}

export const isDefined = (body: string): boolean => definitionsOf(body).length > 0;

/** For a step that comes after the scenario's own. */
export async function playStep(world: CabinetVerifyWorld, body: string): Promise<void> {
  const session = registry.running;
  const attempt = session.current();
  const [definition, other] = definitionsOf(body);
  if (!definition)
    throw new VerifyError(
      `No step or check has these words. Is a word misspelt, or a quote missing? Steps read like: I click "Save", I fill "Name" with "Ada", the page shows "Saved". All are in node_modules/cabinet-verify/docs/steps.md`,
    );
  if (other)
    throw new VerifyError(
      `Two definitions match this step: ${definition.uri}:${definition.line} and ${other.uri}:${other.line}.`,
    );
  const step = { text: body, body, line: 0, pathHash: '', background: false };
  attempt.scenario.steps.splice(attempt.stepCount, Number.POSITIVE_INFINITY, step);
  Object.assign(attempt, { step, stepCount: attempt.stepCount + 1, failure: null });
  session.hurryMs = Math.min(HURRY_MS, session.settings.waitMs);
  try {
    await beforeEverydayStep(world);
    await runDefinition(definition, world, body);
    if (attempt.failure) throw new VerifyError(attempt.failure);
  } finally {
    Object.assign(attempt, { step: undefined, failure: null });
    session.hurryMs = undefined;
  }
}

export class Stage {
  readonly #configuration: IRunConfiguration;
  readonly #support: Awaited<ReturnType<typeof loadSupport>>;

  private constructor(configuration: IRunConfiguration, support: Awaited<ReturnType<typeof loadSupport>>) {
    this.#configuration = configuration;
    this.#support = support;
  }

  static async load(rehearsal: Rehearsal): Promise<Stage> {
    registry.rehearsal = rehearsal;
    const { runConfiguration } = await loadConfiguration();
    const { support } = runConfiguration;
    const isNamed = (support.importPaths?.length ?? 0) + (support.requirePaths?.length ?? 0) > 0;
    const importPaths = isNamed ? support.importPaths : ['{support,steps,features}/**/*.{ts,js,mjs}'];
    const library = await loadSupport({ ...runConfiguration, support: { ...support, importPaths } });
    if (!registry.everyday)
      throw new VerifyError(
        `The recorder writes everyday steps. Turn them on with this line in support/: import 'cabinet-verify/steps';`,
      );
    return new Stage(runConfiguration, library);
  }

  /** Plays the scenario at that line, or its first `count` steps. `then` runs before any of the project's After hooks. */
  async play(
    file: string,
    line: number,
    count: number,
    then: (world: CabinetVerifyWorld, played: Played) => Promise<void> = async () => {},
  ): Promise<Played> {
    let [played, problem, thrown]: [Played | null, string, unknown] = [null, '', undefined];
    transformPickles((pickles) =>
      pickles.slice(0, 1).map((pickle) => ({ ...pickle, steps: pickle.steps.slice(0, count) })),
    );
    (registry.rehearsal as Rehearsal).afterSteps = async (world, status, message): Promise<void> => {
      const { attempt } = registry.session ?? {};
      const isUnmatched = status === 'UNDEFINED' || status === 'AMBIGUOUS';
      const steps = attempt?.scenario.steps.slice(0, count) ?? [];
      const step = isUnmatched
        ? steps.find(({ body }) => definitionsOf(body).length !== 1)
        : steps[(attempt?.stepCount ?? 0) - 1];
      const why = isUnmatched
        ? `${status === 'UNDEFINED' ? 'No' : 'More than one'} step definition matches it.`
        : (attempt?.failure ?? message ?? status);
      played = { failure: status === 'PASSED' && !attempt?.failure ? null : { step: step ?? null, message: why } };
      await then(world as CabinetVerifyWorld, played).catch((error: unknown) => {
        thrown = error;
      });
    };
    const { sources, runtime } = this.#configuration;
    const quiet = new PassThrough().resume();
    await runCucumber(
      {
        sources: { ...sources, paths: [`${file}:${line}`], names: [], tagExpression: '', shard: undefined },
        support: this.#support,
        runtime: { ...runtime, parallel: 0, retry: 0, dryRun: false },
        formats: { stdout: 'summary', files: {}, publish: false, options: {} },
      },
      { stdout: quiet },
      ({ testRunHookFinished }) => {
        problem ||= testRunHookFinished?.result.message ?? '';
      },
    );
    if (thrown) throw thrown;
    return played ?? { failure: { step: null, message: problem || `Cucumber found no scenario at ${file}:${line}.` } };
  }
}
