// Follows the user from tab to tab, and adds the steps that get a run there.
import type { BrowserContext, Page } from '../browser/playwright.js';
import type { Session } from '../checks/session.js';
import { VerifyError } from '../core/errors.js';
import { type EverydayWorld, StepContext } from '../steps/step-context.js';
import { switchTo } from '../steps/tabs.js';

export type RecordedWorld = EverydayWorld & { context: BrowserContext };

export class Tabs {
  /** The tab that the user has in front of them, which the steps may not have switched to yet. */
  front: Page;
  readonly #world: RecordedWorld;
  readonly #session: Session;
  readonly #addStep: (body: string) => void;
  readonly #visited: WeakSet<Page>;

  constructor(world: RecordedWorld, session: Session, addStep: (body: string) => void) {
    this.front = world.page;
    this.#world = world;
    this.#session = session;
    this.#addStep = addStep;
    this.#visited = new WeakSet(world.context.pages());
  }

  async goTo(tab: Page): Promise<void> {
    if (tab === this.#world.page) return;
    const isNew = !this.#visited.has(tab);
    if (!isNew && tab !== this.#world.context.pages()[0])
      throw new VerifyError('No step goes back to a tab other than the first, so nothing is recorded in this one.');
    this.#addStep(isNew ? 'I switch to the new tab' : 'I switch to the first tab');
    await switchTo(new StepContext(this.#world, this.#session), tab).catch(() => {});
    this.stayOn(tab);
  }

  goToFront(): Promise<void> {
    const { page, context } = this.#world;
    return this.goTo([this.front, page, ...context.pages()].find((each) => !each.isClosed()) ?? page);
  }

  /** For a tab that needs no step. */
  stayOn(tab: Page): void {
    this.#visited.add(tab);
    this.front = this.#world.page = tab;
  }

  /** A run has no tab that the user has opened, and goes to its address in the one that it is on. */
  async navigateIn(tab: Page): Promise<void> {
    if (this.#visited.has(tab)) await this.goTo(tab);
    this.stayOn(tab);
  }
}
