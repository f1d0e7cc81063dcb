// Waits until the network and every stabiliser in every frame that shows have nothing left to wait for.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Page, within } from '../browser/playwright.js';
import type { Wait } from '../page/protocol.js';
import { Framed, StuckPage } from './frames.js';
import { Network } from './network.js';

const [BRIEF_MS, BEFORE_A_STEP_MS] = [1050, 1500];
/** One answer may lead to another request. */
const MOST_ROUNDS = 3;

export interface Calm {
  calm: boolean;
  /** Why a picture taken now counts as never settled. */
  restless: string[];
  /** In words. */
  waitedFor: string[];
}

export interface Waiting {
  limitMs: number;
  /** How long one request is waited for. */
  patienceMs: number;
  /** Earlier requests do not count. */
  since?: number;
  /** Whether a picture follows, for which lazy images are started and toasts held. */
  isCheck: boolean;
  /** Runs before each look at the page. */
  prepare?: () => Promise<void>;
}

async function waitsIn(framed: Framed, isCheck: boolean): Promise<Wait[]> {
  try {
    const { waits, frames, sharedWorkers } = await framed.ask('probe', isCheck);
    Network.of(framed.frame.page().context()).forget(sharedWorkers);
    const children = await Promise.all(frames.map((id) => framed.child(id)));
    const inner = await Promise.all(children.map((child) => (child ? waitsIn(child, isCheck) : [])));
    return [...waits, ...inner.flat()];
  } catch (error) {
    if (error instanceof StuckPage) throw error;
    return [{ what: framed.host ? 'a frame to answer' : 'the page to answer' }];
  }
}

export async function restOf(
  top: Framed,
  { limitMs, patienceMs, since = 0, isCheck, prepare }: Waiting,
): Promise<Calm> {
  const [page, start, waitedFor] = [top.frame.page(), performance.now(), new Set<string>()];
  for (;;) {
    await prepare?.();
    const inPage = await waitsIn(top, isCheck);
    const waited = performance.now() - start;
    const waits = [
      ...inPage.filter(({ brief }) => !brief || waited <= BRIEF_MS).map(({ what }) => what),
      ...Network.of(page.context()).waits(patienceMs * 0.8, since),
    ];
    for (const wait of waits) waitedFor.add(wait);
    const restless = inPage.flatMap(({ neverSettled }) => neverSettled ?? []);
    if (waits.length === 0 || waited >= limitMs || page.isClosed())
      return { calm: waits.length === 0, restless, waitedFor: [...waitedFor] };
    // Most waits are for a short quiet, whose end is worth meeting closely.
    await sleep(waited < 120 ? 8 : 20);
  }
}

/** For a page of which no picture is taken. One that is stuck is not calm. */
export function waitForRest(page: Page, limitMs: number, patienceMs: number = limitMs): Promise<{ calm: boolean }> {
  const calm = restOf(new Framed(page.mainFrame(), limitMs * 10), { limitMs, patienceMs, isCheck: false });
  return within(limitMs + 1000, calm, { calm: false });
}

/** For a step. A page that never comes to rest is still given `patienceMs` for each answer that it is owed. */
export async function waitForAnswers(page: Page, patienceMs: number): Promise<void> {
  const isOwed = (): boolean => !page.isClosed() && Network.of(page.context()).owed(page, patienceMs).due.length > 0;
  for (const deadline = performance.now() + MOST_ROUNDS * patienceMs; performance.now() < deadline; ) {
    await waitForRest(page, Math.min(BEFORE_A_STEP_MS, patienceMs));
    if (!isOwed()) return;
    while (isOwed() && performance.now() < deadline) await sleep(20);
  }
}
