// Opening the e-mail that a scenario has caused, and making sure that there is none.
import { setTimeout as sleep } from 'node:timers/promises';
import { domainToASCII } from 'node:url';
import type { Attempt } from '../checks/attempt.js';
import { VerifyError } from '../core/errors.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import type { Step } from '../core/scenario.js';
import { ensure, someOf } from '../core/text.js';
import { fold, isPhrase, occurrencesIn } from '../core/text-match.js';
import { UNIQUE } from '../core/values.js';
import { isAtOrigin, MessageTab } from '../driver/message-tab.js';
import { NotYet, retry } from '../driver/retry.js';
import { secretsInLink } from '../mail/links.js';
import type { Envelope } from '../mail/mailbox.js';
import { type Message, parseMessage } from '../mail/message.js';
import { pageOf } from '../mail/message-page.js';
import type { MailUse } from '../run/test-data.js';
import { secrets } from '../secrets/registry.js';
import { keepAttachments } from './downloads.js';
import { check, type Everyday, everyday, LONG_WAIT, type StepContext } from './step-context.js';
import { switchTo } from './tabs.js';
import { wanted } from './text-checks.js';

/** Two messages that one click sends come close together. */
const QUIET_MS = 400;

interface Received extends Envelope {
  /** Null if it is too large. */
  message: Promise<Message | null>;
  isOpened: boolean;
}

const received = new WeakMap<Attempt, Map<string, Received>>();

const plain = (address: string): string =>
  address
    .trim()
    .toLowerCase()
    .replace(/[^@]*$/, (host) => domainToASCII(host) || host);
const subjectsOf = async (all: Received[]): Promise<string[]> =>
  Promise.all(all.map(async ({ message }) => `"${(await message)?.subject ?? '(too large)'}"`));

function checkUse({ session: { settings } }: StepContext, address: string): void {
  if (!settings.smtpPort && !settings.mailpitUrl)
    throw new VerifyError(
      "Nothing receives the app's e-mail. In .env.local, set CABINET_VERIFY_SMTP_PORT=2525 and have the app send to 127.0.0.1:2525, or set CABINET_VERIFY_MAILPIT_URL to a Mailpit that gets it.",
    );
  if (!/^[^\s<>@,;]+@[^\s<>@,;]+$/.test(address.trim()))
    throw new VerifyError(`"${address}" is not an e-mail address. Write a single one, such as "ada@example.test".`);
}

/** During this scenario, oldest first. */
async function mailTo({ session }: StepContext, address: string): Promise<{ own: Received[]; others: string[] }> {
  const attempt = session.current();
  const known = ensure(received, attempt, () => new Map<string, Received>());
  const all = await session.link.mail(attempt.id ?? '');
  const read = async ({ id, isTooLarge }: Envelope): Promise<Message | null> =>
    isTooLarge ? null : parseMessage(Buffer.from(await session.link.readMail(id), 'base64'));
  const own = all
    .filter(({ to }) => to.some((each) => plain(each) === plain(address)))
    .map((envelope) => ensure(known, envelope.id, () => ({ ...envelope, message: read(envelope), isOpened: false })));
  await Promise.all(own.map(({ message }) => message));
  return { own, others: [...new Set(all.flatMap(({ to }) => to))] };
}

/** The whole subject, or else as `shows` would find it. */
async function withSubject(all: Received[], subject: string | null): Promise<Received[]> {
  if (subject === null) return all;
  const subjects = await Promise.all(all.map(async ({ message }) => fold((await message)?.subject ?? '').trim()));
  const having = (fits: (own: string) => boolean): Received[] => all.filter((_each, at) => fits(subjects[at] ?? ''));
  const whole = having((own) => own === fold(subject).trim());
  const says = (own: string): boolean =>
    occurrencesIn(own, subject).some((each) => !each.partOf && isPhrase(own, each));
  return whole.length > 0 ? whole : having(says);
}

async function whyNone(context: StepContext, address: string, subject: string | null): Promise<string> {
  const [{ own, others }, { smtpPort }] = [await mailTo(context, address), context.session.settings];
  const start = `No e-mail to ${address}${subject === null ? '' : ` with the subject "${subject}"`} has come`;
  if ((await withSubject(own, subject)).length > 0)
    return `${start} since the one that was opened already. To return to that one, write: I go back`;
  if (own.length > 0) return `${start}. It got ${someOf(await subjectsOf(own), 6)}. Quote a subject from its start.`;
  if (others.length > 0) return `${start}. During this scenario there was e-mail to ${someOf(others, 6)}.`;
  const where = smtpPort ? `127.0.0.1:${smtpPort}, with no TLS` : 'that Mailpit';
  return `${start}, nor any other during this scenario. Check that the app sends its e-mail to ${where}.`;
}

async function show(context: StepContext, message: Message): Promise<void> {
  const { baseUrl } = context.world;
  const { html, links } = pageOf(message, (image) => isAtOrigin(image, baseUrl));
  for (const secret of links.flatMap(secretsInLink)) secrets.addFromLink(secret);
  await context.session.current().privately(async () => {
    await switchTo(context, (await MessageTab.open(context.page, html, baseUrl)).page);
  });
  if (message.attachments.length > 0) keepAttachments(context, message.attachments);
}

async function open(context: StepContext, address: string, subject: string | null): Promise<void> {
  checkUse(context, address);
  const which = /^I\s+open\s+the\s+(first|last|newest)\s/.exec(context.words)?.[1];
  const waiting = async (): Promise<Received[]> =>
    withSubject(
      (await mailTo(context, address)).own.filter(({ isOpened }) => !isOpened),
      subject && wanted(subject),
    );
  await context.settle();
  await retry(LONG_WAIT * context.answerMs, async () => {
    if ((await waiting()).length === 0) throw new NotYet(() => whyNone(context, address, subject));
  });
  await sleep(QUIET_MS);
  const all = await waiting();
  if (all.length > 1 && !which)
    throw new VerifyError(
      `${all.length} e-mails to ${address} have come: ${someOf(await subjectsOf(all), 6)}. Say which, as in: with the subject "…", or: I open the last e-mail to "${address}"`,
    );
  const chosen = all.at(which === 'first' ? 0 : -1);
  const message = await chosen?.message;
  if (!chosen || !message)
    throw new VerifyError(
      `The e-mail to ${address} is over the limit of ${sizeLabel(LIMITS.mailBytes)}. Have the app send a smaller one in tests.`,
    );
  chosen.isOpened = true;
  await show(context, message);
}

/** An app may send its e-mail from a queue, some time after it has answered. */
async function noneSent(context: StepContext, address: string, subject: string | null): Promise<void> {
  checkUse(context, address);
  await context.settleForGood();
  for (const deadline = performance.now() + context.waitMs / 2; ; await sleep(200)) {
    const isLast = performance.now() >= deadline;
    const { own } = await mailTo(context, address);
    const subjects = await subjectsOf(own);
    const sent = subjects.filter((each) => subject === null || occurrencesIn(fold(each), wanted(subject)).length > 0);
    if (sent.length > 0) throw new VerifyError(`E-mail was sent to ${address}: ${someOf(sent, 6)}.`);
    if (isLast) return;
  }
}

export const MAIL_STEPS: Everyday[] = [
  everyday('I open the (?:first |last |newest )?e-?mail (?:sent )?to {text}', (context, to) => open(context, to, null)),
  everyday('I open the (?:first |last |newest )?e-?mail (?:sent )?to {text} with (?:the )?subject {text}', open),
];

export const MAIL_CHECKS: Everyday[] = [
  check('no e-?mail was sent to {text}', (context, to) => noneSent(context, to, null)),
  check('no e-?mail was sent to {text} with (?:the )?subject {text}', noneSent),
];

export function mailUseOf(steps: Step[]): MailUse {
  const addresses = steps.flatMap(({ body }) => {
    const words = body.replace(/^check\s+("[^"]*"|'[^']*')\s+/, '');
    const step = [...MAIL_STEPS, ...MAIL_CHECKS].find(({ phrase }) => phrase.fits(words));
    return step ? `${step.phrase.read(words, (text) => text)?.values[0]}` : [];
  });
  return addresses.length === 0 ? 'none' : addresses.every((each) => each.includes(`\${${UNIQUE}}`)) ? 'own' : 'shared';
}
