// Signs in where the project has no handler: through an ordinary form, or HTTP basic auth.
import { setTimeout as sleep } from 'node:timers/promises';
import { type APIResponse, type Page, type Request, type Response, within } from '../browser/playwright.js';
import { firstLine, messageOf, VerifyError } from '../core/errors.js';
import { handleOf } from '../driver/find.js';
import { Framed } from '../driver/frames.js';
import { waitForRest } from '../driver/wait-for-rest.js';
import type { SignInForm } from '../page/sign-in.js';
import { addressOf } from '../settings/address.js';
import { type Credentials, credentialPrefix } from '../settings/credentials.js';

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

type Form = SignInForm & { framed: Framed };

/** The form may be in a frame. With `byName`, a field for the user's name will do. Null if the page cannot be asked just now. */
async function formOn(page: Page, byName = false): Promise<Form | undefined | null> {
  const forms = await Promise.all(
    new Framed(page.mainFrame(), ANSWER_MS).everyFrame.map((framed) =>
      within(
        1000,
        framed.ask('signInForm').then((form) => ({ ...form, framed })),
        null,
      ),
    ),
  );
  return (
    forms.find((form) => form && form.password !== null) ??
    forms.find((form) => byName && form?.isNameSure) ??
    (forms[0] ? undefined : null)
  );
}

async function appears(page: Page, byName: boolean, limitMs: number): Promise<Form | undefined> {
  for (const deadline = performance.now() + limitMs; performance.now() < deadline; await sleep(50)) {
    const form = await formOn(page, byName);
    if (form) return form;
  }
  return undefined;
}

export async function showsSignInForm(page: Page): Promise<boolean> {
  await waitForRest(page, 3000);
  return Boolean(await formOn(page));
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
  return Boolean(isAtSignIn && (await formOn(page, true)));
}

async function fillIn({ framed }: Form, id: number | null, value: string): Promise<void> {
  if (id !== null) await (await handleOf({ framed, id })).fill(value, { timeout: ANSWER_MS });
}

/** The page may have drawn the form anew, and enabled its button, since it was filled in. */
async function submit(page: Page): Promise<void> {
  const form = await formOn(page, true);
  await (form && form.button !== null
    ? (await handleOf({ ...form, id: form.button })).click()
    : page.keyboard.press('Enter'));
}

/** Null when the password field is gone for good. Says how it stands when the page has gone calm with it still there. */
async function awaitAnswer(page: Page, request: SignInRequest, status: () => number): Promise<string | null> {
  const deadline = performance.now() + ANSWER_MS;
  for (let calmRounds = 0; ; ) {
    for (const until = performance.now() + 1000; performance.now() < until && (await formOn(page)) !== undefined; )
      await sleep(20);
    const { calm } = await waitForRest(page, 3000, ANSWER_MS);
    if (status() >= 400) throw refused(request, `the server answered ${status()}`);
    if (/[?&](error|err|fail\w*)(=(?!0|false|&|$)|&|$)/i.test(page.url()))
      throw refused(request, `it led to ${page.url()}`);
    if ((await formOn(page)) === undefined) return null;
    if ((calm && ++calmRounds >= 2) || performance.now() > deadline) break;
  }
  const complaint = (await formOn(page))?.complaint;
  return `the form is still shown at ${page.url().replace(/\?.*/, '')}${complaint ? `, saying "${firstLine(complaint)}"` : ''}`;
}

/** `wasSent` is false if nothing reached the server but perhaps a plain reload. */
async function sendForm(page: Page, request: SignInRequest): Promise<{ problem: string | null; wasSent: boolean }> {
  const first = await formOn(page, true);
  if (first) await fillIn(first, first.name, request.email);
  if (first?.password === null) await submit(page);
  const form = await appears(page, false, ANSWER_MS);
  if (!form) throw refused(request, `no password field appeared at ${page.url()}`);
  await fillIn(form, form.password, request.password);
  let [status, wasSent] = [0, false];
  const onRequest = (sent: Request): void => {
    wasSent ||= sent.method() !== 'GET' || ['xhr', 'fetch'].includes(sent.resourceType());
  };
  const onResponse = (response: Response): void => {
    const isOwn =
      response.request().isNavigationRequest() && [form.framed.frame, page.mainFrame()].includes(response.frame());
    if (isOwn) status = response.status();
  };
  page.on('request', onRequest).on('response', onResponse);
  try {
    await submit(page);
    const problem = await awaitAnswer(page, request, () => (status === 404 ? 0 : status));
    return { problem, wasSent };
  } finally {
    page.off('request', onRequest).off('response', onResponse);
  }
}

/** A form may be drawn before it works. What the server has refused is not sent again, as that may lock the account. */
async function fillForm(page: Page, request: SignInRequest): Promise<void> {
  await waitForRest(page, WAKING_MS, ANSWER_MS);
  await sleep((await (await formOn(page, true))?.framed.ask('timersDueIn').catch(() => 0)) ?? 0);
  let { problem, wasSent } = await sendForm(page, request);
  if (problem !== null && !wasSent) {
    await sleep(WAKING_MS);
    ({ problem } = await sendForm(page, request));
  }
  if (problem !== null) throw refused(request, problem);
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
    if (await (signInPath ? appears(page, true, 5000) : showsSignInForm(page))) return fillForm(page, request);
  }
  throw new VerifyError(
    `No sign-in form was found at ${urls.join(', ')}. Set CABINET_VERIFY_SIGN_IN_PATH, or register a handler with setSignInHandler. A form behind a button can also be filled in by everyday steps, such as: I fill "Password" with "\${APP_PASSWORD}"`,
  );
}
