// Signs in where the project has no handler: through an ordinary form, or HTTP basic auth.
import type { APIResponse, Response } from '../browser/playwright.js';
import { type Locator, type Page, within } from '../browser/playwright.js';
import { waitForCalm } from '../capture/wait-for-calm.js';
import { firstLine, VerifyError } from '../core/errors.js';
import { addressOf } from '../settings/address.js';
import { type Credentials, credentialPrefix } from '../settings/credentials.js';

const PASSWORD = 'input[type=password]:visible';
const TEXT = 'input:is([type=email], [type=text], [type=tel], :not([type])):visible';
const NAMED = `${TEXT}:is([type=email], [autocomplete~=username], [autocomplete~=email], [name*=user i], [name*=mail i], [name*=login i])`;
const USUAL_PATHS = ['/', '/login', '/signin', '/sign-in'];
const ANSWER_MS = 15_000;

export interface SignInRequest extends Credentials {
  role: string;
  baseUrl: string;
  signInPath: string | undefined;
}

function refused({ role }: SignInRequest, how: string): VerifyError {
  const prefix = credentialPrefix(role);
  return new VerifyError(`Sign-in as "${role}" was refused: ${how}. Check ${prefix}_EMAIL and ${prefix}_PASSWORD.`);
}

async function answerBasicAuth(page: Page, url: string, request: SignInRequest): Promise<boolean> {
  const context = page.context();
  const ask = (): Promise<APIResponse | null> =>
    context.request.get(url, { headers: { accept: 'text/html' } }).catch(() => null);
  const challenge = await ask();
  if (challenge?.status() !== 401 || !/\bbasic\b/i.test(challenge.headers()['www-authenticate'] ?? '')) return false;
  await context.setHTTPCredentials({
    username: request.email,
    password: request.password,
    origin: new URL(url).origin,
  });
  const status = (await ask())?.status() ?? 0;
  if (status === 0 || status >= 400)
    throw refused(request, `${url} answered ${status || 'nothing'} to HTTP basic auth`);
  await page.goto(url);
  return true;
}

export async function showsSignInForm(page: Page): Promise<boolean> {
  await waitForCalm(page, 3000);
  return (await page.locator(PASSWORD).count()) > 0;
}

async function nameField(page: Page): Promise<Locator | null> {
  const form = page.locator('form', { has: page.locator(PASSWORD) });
  const scope = (await form.count()) > 0 ? form.first() : page;
  for (const selector of [NAMED, TEXT])
    if ((await scope.locator(selector).count()) > 0) return scope.locator(selector).first();
  return null;
}

async function submit(page: Page, field: Locator): Promise<void> {
  const button = page.getByRole('button', { name: /^\s*(sign.?in|log.?in|log.?on|continue|next|submit)\s*$/i }).first();
  const inForm = await field.evaluate((input) =>
    Boolean((input as HTMLInputElement).form?.querySelector('button:not([type=button]), [type=submit]')),
  );
  await (!inForm && (await button.isVisible()) ? button.click() : field.press('Enter'));
}

/** Done when the password field is gone for good; refused when the page has gone calm with it still there. */
async function awaitAnswer(page: Page, request: SignInRequest, status: () => number): Promise<void> {
  const deadline = performance.now() + ANSWER_MS;
  for (let calmRounds = 0; ; ) {
    await within(1100, page.locator(PASSWORD).first().waitFor({ state: 'hidden', timeout: 1000 }), null);
    const { calm } = await waitForCalm(page, 3000, ANSWER_MS);
    if (status() >= 400) throw refused(request, `the server answered ${status()}`);
    if (/[?&](error|err|fail\w*)(=(?!0|false|&|$)|&|$)/i.test(page.url()))
      throw refused(request, `it led to ${page.url()}`);
    if ((await within(1000, page.locator(PASSWORD).count(), 1)) === 0) return;
    if ((calm && ++calmRounds >= 2) || performance.now() > deadline) break;
  }
  const alert = await within(1000, page.locator(':is([role=alert], .error):visible').allInnerTexts(), []);
  throw refused(
    request,
    `the form is still shown at ${page.url()}${alert[0] ? `, saying "${firstLine(alert[0])}"` : ''}`,
  );
}

async function fillForm(page: Page, request: SignInRequest): Promise<void> {
  const password = page.locator(PASSWORD).first();
  const name = await nameField(page);
  await name?.fill(request.email);
  if (name && !(await password.isVisible())) await submit(page, name);
  await password.fill(request.password, { timeout: ANSWER_MS }).catch(() => {
    throw refused(request, `no password field appeared at ${page.url()}`);
  });
  let status = 0;
  const onResponse = (response: Response): void => {
    if (response.request().isNavigationRequest() && response.request().frame() === page.mainFrame())
      status = response.status();
  };
  page.on('response', onResponse);
  try {
    await submit(page, password);
    await awaitAnswer(page, request, () => (status === 404 ? 0 : status));
  } finally {
    page.off('response', onResponse);
  }
}

export async function signInByDefault(page: Page, request: SignInRequest): Promise<void> {
  const { baseUrl, signInPath } = request;
  const urls = (signInPath ? [signInPath] : USUAL_PATHS).map((path) => addressOf(baseUrl, path));
  for (const url of urls) {
    if (await answerBasicAuth(page, url, request)) return;
    await page
      .goto(url)
      .catch((error: Error) => (error.message.includes('HTTP_RESPONSE_CODE') ? null : Promise.reject(error)));
    // Only at a path that was named is an email field alone taken for the first page of a sign-in.
    const field = page.locator(signInPath ? `${PASSWORD}, ${NAMED}` : PASSWORD).first();
    const found = signInPath
      ? await field.waitFor({ timeout: 5000 }).then(
          () => true,
          () => false,
        )
      : await showsSignInForm(page);
    if (found) return fillForm(page, request);
  }
  throw new VerifyError(
    `No sign-in form was found at ${urls.join(', ')}. Set CABINET_VERIFY_SIGN_IN_PATH, or register a handler with setSignInHandler.`,
  );
}
