// Signs in where the project has no handler: through an ordinary form, or HTTP basic auth.
import { setTimeout as sleep } from 'node:timers/promises';
import type { APIResponse, Frame, Request, Response } from '../browser/playwright.js';
import { type Locator, type Page, within } from '../browser/playwright.js';
import { firstLine, messageOf, VerifyError } from '../core/errors.js';
import { Framed } from '../driver/frames.js';
import { waitForCalm } from '../driver/wait-for-rest.js';
import { addressOf } from '../settings/address.js';
import { type Credentials, credentialPrefix } from '../settings/credentials.js';

const PASSWORD = 'input[type=password]:visible';
const TEXT = 'input:is([type=email], [type=text], [type=tel], :not([type])):visible';
const NAMED = `${TEXT}:is([type=email], [autocomplete~=username], [autocomplete~=email], [name*=user i], [name*=mail i], [name*=login i])`;
const USUAL_PATHS = ['/', '/login', '/signin', '/sign-in'];
const ANSWER_MS = 15_000;
/** How long a form may be on show before its script is there. */
const WAKING_MS = 4000;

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

/** The form may be in a frame. One that cannot be asked just now counts as having it, if `inDoubt` says so. */
async function frameWith(page: Page, selector: string, inDoubt = false): Promise<Frame | undefined> {
  const frames = page.frames();
  const counts = await Promise.all(
    frames.map((frame) => within(1000, frame.locator(selector).count(), Number(inDoubt && !frame.parentFrame()))),
  );
  return frames[counts.findIndex((count) => count > 0)];
}

export async function showsSignInForm(page: Page): Promise<boolean> {
  await waitForCalm(page, 3000);
  return (await frameWith(page, PASSWORD)) !== undefined;
}

/** Opens the app's first page, and says whether that wants a sign-in. */
export async function asksForSignIn(page: Page, baseUrl: string, signInPath: string | undefined): Promise<boolean> {
  try {
    if ((await page.goto(addressOf(baseUrl, '/')))?.status() === 401) return true;
  } catch (error) {
    // Chromium shows no page for a challenge that nobody answers.
    if (messageOf(error).includes('ERR_INVALID_AUTH_CREDENTIALS')) return true;
    throw error;
  }
  if (await showsSignInForm(page)) return true;
  const isAtSignIn = signInPath && page.url().split('?')[0] === addressOf(baseUrl, signInPath);
  return Boolean(isAtSignIn && (await frameWith(page, NAMED)));
}

async function nameField(frame: Frame): Promise<Locator | null> {
  const form = frame.locator('form', { has: frame.locator(PASSWORD) });
  const scope = (await form.count()) > 0 ? form.first() : frame;
  for (const selector of [NAMED, TEXT])
    if ((await scope.locator(selector).count()) > 0) return scope.locator(selector).first();
  return null;
}

async function submit(frame: Frame, field: Locator): Promise<void> {
  const button = frame
    .getByRole('button', { name: /^\s*(sign.?in|log.?in|log.?on|continue|next|submit)\s*$/i })
    .first();
  const inForm = await field.evaluate((input) =>
    Boolean((input as HTMLInputElement).form?.querySelector('button:not([type=button]), [type=submit]')),
  );
  await (!inForm && (await button.isVisible()) ? button.click() : field.press('Enter'));
}

/** Null when the password field is gone for good. Says how it stands when the page has gone calm with it still there. */
async function awaitAnswer(frame: Frame, request: SignInRequest, status: () => number): Promise<string | null> {
  const page = frame.page();
  const deadline = performance.now() + ANSWER_MS;
  for (let calmRounds = 0; ; ) {
    await within(1100, frame.locator(PASSWORD).first().waitFor({ state: 'hidden', timeout: 1000 }), null);
    const { calm } = await waitForCalm(page, 3000, ANSWER_MS);
    if (status() >= 400) throw refused(request, `the server answered ${status()}`);
    if (/[?&](error|err|fail\w*)(=(?!0|false|&|$)|&|$)/i.test(page.url()))
      throw refused(request, `it led to ${page.url()}`);
    if (!(await frameWith(page, PASSWORD, true))) return null;
    if ((calm && ++calmRounds >= 2) || performance.now() > deadline) break;
  }
  const alert = await within(1000, frame.locator(':is([role=alert], .error):visible').allInnerTexts(), []);
  return `the form is still shown at ${page.url().replace(/\?.*/, '')}${alert[0] ? `, saying "${firstLine(alert[0])}"` : ''}`;
}

/** `wasSent` is false if nothing reached the server but perhaps a plain reload. */
async function sendForm(frame: Frame, request: SignInRequest): Promise<{ problem: string | null; wasSent: boolean }> {
  const page = frame.page();
  const password = frame.locator(PASSWORD).first();
  const name = await nameField(frame);
  await name?.fill(request.email);
  if (name && !(await password.isVisible())) await submit(frame, name);
  await password.fill(request.password, { timeout: ANSWER_MS }).catch(() => {
    throw refused(request, `no password field appeared at ${page.url()}`);
  });
  let [status, wasSent] = [0, false];
  const onRequest = (sent: Request): void => {
    wasSent ||= sent.method() !== 'GET' || ['xhr', 'fetch'].includes(sent.resourceType());
  };
  const onResponse = (response: Response): void => {
    const isOwn = response.request().isNavigationRequest() && [frame, page.mainFrame()].includes(response.frame());
    if (isOwn) status = response.status();
  };
  page.on('request', onRequest).on('response', onResponse);
  try {
    await submit(frame, password);
    const problem = await awaitAnswer(frame, request, () => (status === 404 ? 0 : status));
    return { problem, wasSent };
  } finally {
    page.off('request', onRequest).off('response', onResponse);
  }
}

/** A form may be drawn before it works. What the server has refused is not sent again, as that may lock the account. */
async function fillForm(page: Page, selector: string, request: SignInRequest): Promise<void> {
  const form = async (): Promise<Frame> =>
    (await frameWith(page, PASSWORD)) ?? (await frameWith(page, selector)) ?? page.mainFrame();
  await waitForCalm(page, WAKING_MS, ANSWER_MS);
  await sleep(await new Framed(await form(), ANSWER_MS).ask('timersDueIn').catch(() => 0));
  let { problem, wasSent } = await sendForm(await form(), request);
  if (problem !== null && !wasSent) {
    await sleep(WAKING_MS);
    ({ problem } = await sendForm(await form(), request));
  }
  if (problem !== null) throw refused(request, problem);
}

async function appears(page: Page, selector: string): Promise<boolean> {
  for (const deadline = performance.now() + 5000; performance.now() < deadline; await sleep(50))
    if (await frameWith(page, selector)) return true;
  return false;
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
    const selector = signInPath ? `${PASSWORD}, ${NAMED}` : PASSWORD;
    if (await (signInPath ? appears(page, selector) : showsSignInForm(page))) return fillForm(page, selector, request);
  }
  throw new VerifyError(
    `No sign-in form was found at ${urls.join(', ')}. Set CABINET_VERIFY_SIGN_IN_PATH, or register a handler with setSignInHandler. A form behind a button can also be filled in by everyday steps, such as: I fill "Password" with "\${APP_PASSWORD}"`,
  );
}
