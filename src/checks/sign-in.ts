// The sign-in step: the project's handler or the default one, then funding, and sessions kept for reuse.
import type { BrowserContext, Page } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { type Credentials, configuredRoles, credentialPrefix, credentialsFor } from '../settings/credentials.js';
import { registry } from './registry.js';
import { asksForSignIn, showsSignInForm, signInByDefault } from './sign-in-form.js';

interface SigningIn {
  page: Page;
  context: BrowserContext;
  baseUrl: string;
  role: string;
}

interface Kept {
  state: Awaited<ReturnType<BrowserContext['storageState']>>;
  url: string;
}

export class SignIns {
  /** In memory only, and one set per worker. */
  readonly #kept = new Map<string, Kept>();
  readonly #signedIn = new WeakSet<BrowserContext>();

  /** False if the session has ended since, as it does when a scenario signs out. */
  async #resume({ page, context }: SigningIn, { state, url }: Kept): Promise<boolean> {
    await (state.origins.length > 0 ? context.setStorageState(state) : context.addCookies(state.cookies));
    const response = await page.goto(url).catch(() => null);
    if (response?.ok() && !(await showsSignInForm(page)) && page.url() === url) return true;
    await context.setStorageState({ cookies: [], origins: [] });
    return false;
  }

  async #signIn(world: SigningIn, role: string, credentials: Credentials): Promise<void> {
    const { reuseSignIn, signInPath } = registry.running.settings;
    const { context, baseUrl } = world;
    const key = `${role} ${baseUrl}`;
    const kept = this.#kept.get(key);
    if (this.#signedIn.has(context) && (kept || !registry.signIn)) {
      await world.page.evaluate('sessionStorage.clear()').catch(() => {});
      await context.setStorageState({ cookies: [], origins: [] });
    }
    const isFirst = !this.#signedIn.has(context);
    this.#signedIn.add(context);
    if (kept && (await this.#resume(world, kept))) return;
    await (registry.signIn
      ? registry.signIn(world as never, role)
      : signInByDefault(world.page, { ...credentials, role, baseUrl, signInPath }));
    if (!reuseSignIn || role === 'fresh' || !isFirst) return;
    // A handler may return while its form is still being sent.
    if (!(await showsSignInForm(world.page)))
      this.#kept.set(key, { state: await context.storageState({ indexedDB: true }), url: world.page.url() });
  }

  async as(world: SigningIn, role: string): Promise<void> {
    const session = registry.running;
    const credentials = credentialsFor(role);
    world.role = role;
    if (!credentials) {
      const prefix = credentialPrefix(role);
      const lack = `the role "${role}" has no ${prefix}_EMAIL and ${prefix}_PASSWORD`;
      if (await asksForSignIn(world.page, world.baseUrl, session.settings.signInPath))
        throw new VerifyError(
          `The app asks for a sign-in, but ${lack}. Set both in .env.local, or among the secrets of your CI. For a visitor who is not signed in, write: I navigate to "/"`,
        );
      // A project with no credentials at all has no sign-in; in any other, this may be a slip.
      if (configuredRoles(process.env).length > 0)
        await session.link.say(session.current().id, 'warning', `${lack}, so nobody is signed in`);
      return;
    }
    await session.current().privately(() => this.#signIn(world, role, credentials));
    if (!session.settings.autofund) return;
    if (!registry.autofund)
      throw new VerifyError(
        'CABINET_VERIFY_AUTOFUND is on, but no handler is registered. Call setAutofundHandler in support/, or unset it.',
      );
    await registry.autofund(world as never, role);
  }
}
