// Runs scenarios in one of Cucumber's workers, or in its main process when the run is serial.

import type { ITestCaseHookParameter } from '@cucumber/cucumber';
import { hasUnsteadyText, resolveOptions, withSteadyText } from '../browser/options.js';
import { BrowserPool } from '../browser/pool.js';
import { Attempt } from '../checks/attempt.js';
import { lastAssertionsEnded, noteAssertion, watchRejections } from '../checks/forgotten-await.js';
import { registry } from '../checks/registry.js';
import { Session } from '../checks/session.js';
import { VerifyError } from '../core/errors.js';
import { clipTexts } from '../core/limits.js';
import { argumentText, inView, type Scenario } from '../core/scenario.js';
import { ensure } from '../core/text.js';
import { compileScenarios, pickleKey } from '../features/gherkin.js';
import { storedPath } from '../files/paths.js';
import { turnOf } from '../internals/cucumber-pickles.js';
import { watchAssertions } from '../internals/playwright-assertions.js';
import type { RunLink } from '../run/link.js';
import { timeZoneOf } from '../settings/clock.js';
import { checkSettings } from '../settings/settings.js';
import { readViews, type Views } from '../settings/views.js';
import { ScenarioRun } from './scenario-run.js';
import type { CabinetVerifyWorld } from './world.js';

export class Worker {
  current: ScenarioRun | null = null;
  readonly #root: string;
  readonly #compiled = new Map<string, Map<string, Scenario>>();
  #pool: BrowserPool | null = null;
  #readViews: Views | undefined;
  /** At most so many scenarios are still to come, unless some are retried. */
  #left = 0;

  constructor(root: string) {
    this.#root = root;
  }

  get #views(): Views {
    this.#readViews ??= readViews(this.#root, checkSettings(process.env).settings);
    return this.#readViews;
  }

  async start(link: RunLink): Promise<void> {
    let session: Session | undefined;
    const { settings, problems } = checkSettings(process.env);
    const pool = new BrowserPool(settings, (context) =>
      Promise.all([registry.rehearsal?.watch(context), session?.watch(context)]),
    );
    this.#pool = pool;
    this.#compiled.clear();
    // Whatever is wrong with the settings, the run's host says so.
    if (problems.length === 0)
      await pool.warmUp(() => resolveOptions(settings, registry.browserRules, [], this.#views.walked()[0]?.asked));
    const { total, hasUniqueWords, scratch, ...info } = await link.start();
    session = new Session(this.#root, settings, link, info);
    Object.assign(session, { hasUniqueWords, scratch });
    pool.timeZone = timeZoneOf(session.config);
    this.#left = total ?? Number.POSITIVE_INFINITY;
    registry.session = session;
    registry.demo.active = settings.demo.demo;
    watchRejections();
    await watchAssertions(noteAssertion);
  }

  #scenarioOf({ gherkinDocument, pickle }: ITestCaseHookParameter): Scenario {
    const file = storedPath(this.#root, pickle.uri);
    const scenario = ensure(this.#compiled, file, () => compileScenarios(gherkinDocument, file)).get(pickleKey(pickle));
    if (!scenario)
      throw new VerifyError(`The scenario "${pickle.name}" is not in ${file}. Does a plugin make up scenarios?`);
    return scenario;
  }

  async before(world: CabinetVerifyWorld, parameter: ITestCaseHookParameter): Promise<'skipped' | undefined> {
    const session = registry.running;
    const { settings, link } = session;
    // Cucumber skips the After hooks of a scenario with no steps whose Before hook failed. That failure has its row already.
    await this.after({}).catch(() => {});
    const compiled = this.#scenarioOf(parameter);
    const walked = this.#views.walkedFor(compiled.tags)[turnOf(parameter.pickle)];
    if (!walked) return 'skipped';
    const scenario = inView(compiled, walked);
    const written = scenario.steps.map(argumentText);
    const id = await link.beginAttempt(
      {
        scenario: scenario.ref,
        steps: scenario.steps.map(({ text }) => text),
        stepArguments: written.some(Boolean) ? clipTexts(written) : undefined,
        stepsHash: scenario.stepsHash,
      },
      registry.everyday?.mailUseOf(scenario.steps) ?? 'none',
    );
    if (id === null || !this.#pool) return 'skipped';
    world.role = scenario.ref.role;
    if (walked.viewName) world.view = walked.viewName;
    world.baseUrl ??= settings.baseUrl;
    world.tracing = settings.demo.trace;
    const attempt = new Attempt(id, scenario, world);
    attempt.attach = (data, mediaType) => {
      try {
        if (!attempt.closed) world.attach?.(data as Buffer, mediaType);
      } catch {
        // Cucumber takes attachments only while a step or hook runs.
      }
    };
    // Cucumber's own reports know nothing else of the view.
    if (walked.viewName) attempt.attach(`View: ${walked.viewName}`, 'text/plain');
    session.attempt = attempt;
    this.current = new ScenarioRun(session, attempt);
    let doing = 'Preparing the data';
    try {
      await link.prepare(id);
      doing = 'Opening the browser';
      const plain = resolveOptions(settings, registry.browserRules, scenario.tags, walked.asked);
      // A scenario keeps the text that its stored passes show.
      const options =
        hasUnsteadyText(plain) && !(await link.hasOldPictures(scenario.ref)) ? withSteadyText(plain) : plain;
      attempt.device = options.device;
      const tab = await this.#pool.open(options);
      Object.assign(world, tab);
      await this.current.adopt(tab);
      await session.startClock(tab.context);
      this.#pool.prepare(options, --this.#left);
    } catch (error) {
      await session.fail(attempt, { checkId: 'hook', stepText: doing }, error);
      await link.endTurn(id);
      throw error;
    }
    return undefined;
  }

  async after(parameter: Pick<ITestCaseHookParameter, 'result'>): Promise<void> {
    const { current } = this;
    if (!current) return;
    try {
      await current.finish(parameter);
    } finally {
      this.current = null;
      registry.running.clock.unset();
      registry.running.attempt = null;
    }
  }

  /** Ends the worker's share of a run that went on to its end. */
  async finish(): Promise<void> {
    await this.after({}).catch(() => {});
    await this.stop();
    await lastAssertionsEnded();
    // The host answers in order, so it has every failure by then.
    await registry.session?.link.start();
  }

  async stop(): Promise<void> {
    await this.current?.close();
    await this.#pool?.close();
  }
}
