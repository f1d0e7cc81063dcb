// A human check: capture the page, reuse a pass if the screen is the same, and otherwise ask.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Page } from '../browser/playwright.js';
import { Camera } from '../capture/camera.js';
import { Matcher } from '../capture/match.js';
import { bareId } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { clipMessage } from '../core/limits.js';
import { type Download, isRepeatable } from '../core/question.js';
import type { HumanVerdictResult } from '../core/verdict.js';
import { loadChecklist } from '../features/checklist.js';
import { storedPath } from '../files/paths.js';
import { storePicture } from '../ledger/pictures.js';
import { newId } from '../ledger/write-run.js';
import type { Decision, HumanCheck } from '../run/link.js';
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
    const copy = join(root, 'reports', info.runId, 'downloads', newId(), basename(path));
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
): Camera {
  if (page.isClosed()) throw new VerifyError('The page to judge is closed. Point the check at a page that is open.');
  return new Camera(page, {
    settleMs: settings.settleMs,
    maskSelector: settings.mask,
    masks: [...attempt.masks, ...mask],
    within,
  });
}

async function decide(
  session: Session,
  attempt: Attempt,
  check: HumanCheck,
  { page, options }: Request,
): Promise<Decision> {
  const { root, settings, link, info } = session;
  const { slot, pathHash, role, asked } = check;
  const recall =
    settings.autoSkipHuman && !settings.skipFreshPasses
      ? null
      : await link.recall(check.scenario, { slot, pathHash, role });
  const pass = settings.skipFreshPasses ? recall?.pass : null;
  const downloads = await downloadsFor(session, attempt, options.downloads ?? []);
  if (downloads.length > 0) asked.downloads = downloads;
  if (pass && (!page || settings.freshBy === 'path' || !recall?.looks.length)) return link.reuse(check, pass, null);
  if (!page)
    return link.ask(
      { ...check, asked: { ...asked, why: recall ? await explain(root, info.runId, recall, null) : undefined } },
      false,
    );

  const camera = cameraFor(session, attempt, page, options);
  const tolerance =
    options.tolerance === undefined ? settings.tolerance : parseTolerance(options.tolerance, 'tolerance');
  const { shot, match } = await new Matcher(root, recall?.looks ?? [], tolerance).capture(camera, Boolean(pass));
  session.current();
  attempt.attach(shot.png, 'image/png');
  if (pass && match) {
    return link.reuse(
      { ...check, screenshotPath: match.look.path, asked: { ...asked, picture: match.look.facts } },
      match.look.row,
      match.comparison,
    );
  }
  const screenshotPath = storePicture(root, shot.png);
  const why = recall ? await explain(root, info.runId, recall, { camera, shot, matches: match !== null }) : undefined;
  return link.ask(
    { ...check, screenshotPath, asked: { ...asked, why, picture: shot.facts } },
    settings.skipFreshPasses && isRepeatable(shot.facts),
  );
}

async function humanCheck(session: Session, attempt: Attempt, request: Request): Promise<HumanVerdictResult> {
  const { checkId, pathHash, role, options } = request;
  if (!bareId(checkId))
    throw new VerifyError('A human check needs an id, as in: ask the human "1.04 slug: does it look right?"');
  const question = clipMessage(session.redact(request.question));
  const check: HumanCheck = {
    ...attempt.takeExtras(options),
    attempt: attempt.id,
    scenario: attempt.scenario.ref,
    checkId,
    slot: attempt.id ? attempt.slotFor(bareId(checkId)) : bareId(checkId),
    pathHash,
    role,
    stepText: session.redact(attempt.step?.text ?? `${checkId} ${question}`),
    screenshotPath: null,
    asked: { question, stepCount: attempt.stepCount },
  };
  const work = (): Promise<Decision> => decide(session, attempt, check, request);
  let recorded = false;
  try {
    const decision = await (currentStep()?.untimed(work) ?? work());
    recorded = decision.recorded;
    attempt.attach(
      `${bareId(checkId)} ${decision.label}${decision.notes && decision.verdict !== 'S' ? `: ${decision.notes}` : ''}`,
      'text/plain',
    );
    return { verdict: decision.verdict, notes: decision.notes };
  } finally {
    if (!recorded) attempt.addCost(check.costUsd);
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
