// A human check: capture the page, reuse a pass if the screen is the same, and otherwise ask.

import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Page } from '../browser/playwright.js';
import { Camera } from '../capture/camera.js';
import { Matcher } from '../capture/match.js';
import { bareId, builtInStep, sameCheck } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { clipMessage } from '../core/limits.js';
import type { Download } from '../core/question.js';
import { newId } from '../core/text.js';
import type { HumanVerdictResult } from '../core/verdict.js';
import { loadChecklist } from '../features/checklist.js';
import { storedPath } from '../files/paths.js';
import type { Recall } from '../history/reuse.js';
import { downloadsDir } from '../ledger/paths.js';
import { storePicture } from '../ledger/pictures.js';
import type { CheckResult, HumanCheck } from '../run/link.js';
import { parseTolerance } from '../settings/settings.js';
import type { Attempt, HumanCheckOptions } from './attempt.js';
import { registry } from './registry.js';
import type { Session } from './session.js';
import { currentStep } from './step-timer.js';
import { explain } from './why-asked.js';

interface Request {
  checkId: string;
  question: string;
  pathHash: string;
  role: string;
  page: Page | null;
  options: HumanCheckOptions;
}

/** A file that a step names is copied into the run's folder, as its original may be temporary. */
async function downloadsFor({ root, info }: Session, attempt: Attempt, named: Download[]): Promise<Download[]> {
  const kept = named.map(({ name, path }) => {
    if (!existsSync(resolve(root, path))) return { name, path };
    const copy = join(downloadsDir(root, info.runId, newId()), basename(path));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(resolve(root, path), copy);
    return { name, path: copy };
  });
  const own = (await attempt.downloads()).filter(({ name }) => !named.some((other) => other.name === name));
  return [...kept, ...own].map(({ name, path }) => ({ name, path: storedPath(root, path) }));
}

function cameraFor(
  { settings }: Session,
  attempt: Attempt,
  page: Page,
  { mask = [], within }: HumanCheckOptions,
  debug: (text: string) => void,
): Camera {
  if (page.isClosed()) throw new VerifyError('The page to judge is closed. Point the check at a page that is open.');
  return new Camera(page, {
    settleMs: settings.settleMs,
    maskSelector: settings.mask,
    masks: [...attempt.masks, ...mask],
    within,
    debug,
  });
}

type Seen = Pick<HumanCheck, 'picture' | 'facts' | 'why' | 'matches' | 'differs' | 'lookAlikes'>;

const NOTHING_SEEN: Seen = { picture: null, differs: false, lookAlikes: [] };

async function decide(
  session: Session,
  attempt: Attempt,
  check: Omit<HumanCheck, keyof Seen>,
  recall: Recall,
  { page, options }: Request,
): Promise<CheckResult> {
  const { root, settings, link, info } = session;
  const debug = (text: string): void => session.debug(attempt, `${check.slot}: ${text}`);
  const pass = settings.skipFreshPasses ? recall.pass : null;
  const ask = (seen: Seen): Promise<CheckResult> => {
    debug(`not reused (${seen.why?.reason}). ${seen.why?.text}`);
    return link.ask({ ...check, ...seen });
  };
  const blindness = !page
    ? 'the check has no picture'
    : settings.freshBy === 'path'
      ? 'FRESH_BY is path'
      : recall.passed.length === 0
        ? 'that pass has no picture'
        : null;
  if (pass && blindness) {
    debug(`reused the pass from ${pass.run} by its steps alone, as ${blindness}`);
    return link.reuse({ ...check, ...NOTHING_SEEN, matches: pass }, null);
  }
  if (!page) return ask({ ...NOTHING_SEEN, why: await explain(root, info.runId, recall, null) });

  const camera = cameraFor(session, attempt, page, options, debug);
  const tolerance =
    options.tolerance === undefined ? settings.tolerance : parseTolerance(options.tolerance, 'tolerance');
  const matcher = new Matcher(root, recall.passed, tolerance, debug);
  const { shot, match } = await matcher.capture(camera, pass !== null);
  session.current();
  attempt.attach(shot.png, 'image/png');
  const seen: Seen = {
    picture: storePicture(root, shot.png),
    facts: shot.facts,
    matches: match?.passed.pass,
    differs: !match && recall.passed.length > 0,
    lookAlikes: recall.unjudged.filter((other) => matcher.looksLike(shot, other)).map(({ capture }) => capture),
  };
  if (!pass || !match)
    return ask({ ...seen, why: await explain(root, info.runId, recall, { camera, shot, matches: match !== null }) });
  debug(`reused the pass from ${match.passed.pass.run}: ${match.comparison}`);
  return link.reuse({ ...check, ...seen, matches: match.passed.pass }, match.comparison);
}

async function humanCheck(session: Session, attempt: Attempt, request: Request): Promise<HumanVerdictResult> {
  const { checkId, pathHash, role, options } = request;
  if (!bareId(checkId))
    throw new VerifyError('A human check needs an id, as in: ask the human "1.04 slug: does it look right?"');
  const { step, stepCount } = attempt;
  const { kind, argument = '' } = builtInStep(step?.body ?? '') ?? {};
  const question = {
    checkId,
    pathHash,
    role,
    question: clipMessage(session.redact(request.question)),
    planned: (kind === 'human' && sameCheck(argument, checkId)) || kind === 'checklist',
  };
  const extras = attempt.takeExtras(options);
  const work = async (): Promise<CheckResult> => {
    const reached = await session.link.reach(attempt.ref, question);
    const downloads = await downloadsFor(session, attempt, options.downloads ?? []);
    const check = {
      ...question,
      ...extras,
      attempt: reached.attempt,
      slot: reached.slot,
      planned: reached.planned,
      stepText: session.redact(step?.text ?? `${checkId} ${question.question}`),
      stepCount,
      downloads: downloads.length > 0 ? downloads : undefined,
    };
    return decide(session, attempt, check, reached, request);
  };
  let recorded = false;
  try {
    const { verdict, notes, label, ...result } = await (currentStep()?.untimed(work) ?? work());
    recorded = result.recorded;
    attempt.attach(`${bareId(checkId)} ${label}${notes && verdict !== 'S' ? `: ${notes}` : ''}`, 'text/plain');
    return { verdict, notes };
  } finally {
    if (!recorded) attempt.addCost(extras.costUsd);
  }
}

/** Asks a person about the page. The step's timeout does not run meanwhile. */
export async function askHumanVerdict(
  page: Page | null,
  checkId: string,
  description: string,
  given: HumanCheckOptions = {},
): Promise<HumanVerdictResult> {
  const session = registry.running;
  const attempt = session.current();
  const options = { ...attempt.next, ...given };
  attempt.next = {};
  const pathHash = session.hashFor(attempt, checkId, description);
  const judged = options.page ?? options.within?.page() ?? page;
  return humanCheck(session, attempt, {
    checkId,
    question: description,
    pathHash,
    role: attempt.actor.role,
    page: judged,
    options,
  });
}

/** Asks for one verdict on each item of a Markdown checklist. */
export async function walkManualChecklist(markdownPath: string, role: string | null = null): Promise<void> {
  const session = registry.running;
  for (const { id, question, pathHash } of loadChecklist(
    session.root,
    markdownPath,
    session.current().scenario.ref.file,
  )) {
    const attempt = session.current();
    await humanCheck(session, attempt, {
      checkId: id,
      question,
      pathHash,
      role: role ?? attempt.actor.role,
      page: null,
      options: {},
    });
  }
}
