// A human check, from the step that reaches it to its verdict.

import type { Page } from '../browser/playwright.js';
import { bareId, builtInStep, sameCheck } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { clipMessage } from '../core/limits.js';
import type { HumanVerdictResult } from '../core/verdict.js';
import { loadChecklist } from '../features/checklist.js';
import type { CheckResult } from '../run/link.js';
import type { Attempt, HumanCheckOptions } from './attempt.js';
import { registry } from './registry.js';
import { reuseOrAsk } from './reuse-or-ask.js';
import type { Session } from './session.js';
import { currentStep } from './step-timer.js';

interface Request {
  checkId: string;
  question: string;
  pathHash: string;
  role: string;
  page: Page | null;
  options: HumanCheckOptions;
}

async function humanCheck(session: Session, attempt: Attempt, request: Request): Promise<HumanVerdictResult> {
  const { checkId, pathHash, role, options } = request;
  if (!bareId(checkId))
    throw new VerifyError('A human check needs an id, as in: ask the human "1.04 slug: does it look right?"');
  if (session.scratch) return { verdict: 'S', notes: '' };
  const { step, stepCount } = attempt;
  const { kind, argument = '' } = builtInStep(step?.body ?? '') ?? {};
  const question = {
    checkId,
    pathHash,
    role,
    question: clipMessage(request.question),
    planned: (kind === 'human' && sameCheck(argument, checkId)) || kind === 'checklist',
  };
  const extras = attempt.takeExtras(options);
  const work = async (): Promise<CheckResult> => {
    const reached = await session.link.reach(attempt.ref, question);
    const check = {
      ...question,
      ...extras,
      attempt: reached.attempt,
      slot: reached.slot,
      planned: reached.planned,
      question: reached.question,
      stepText: step?.text ?? `${checkId} ${question.question}`,
      stepCount,
      page: session.seen(attempt, request.page),
    };
    return reuseOrAsk(session, attempt, check, reached, request);
  };
  let recorded = false;
  try {
    const { verdict, notes, label, ...result } = await (currentStep()?.untimed(work) ?? work());
    recorded = result.recorded;
    session.watcher.pages.stayOn(request.page, true);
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
