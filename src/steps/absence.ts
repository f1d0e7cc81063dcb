// For the checks that an empty page would pass too: they count only on a page that has loaded.
import { setTimeout as sleep } from 'node:timers/promises';
import { inFrames, scopeOf, wholePage } from '../driver/find.js';
import { type Trouble, wordsFor } from '../driver/network.js';
import { NotYet, retry } from '../driver/retry.js';
import { type StepContext, wayOut } from './step-context.js';

const QUIET_MS = 300;

/** What may never end is waited for during `leftMs` only. */
async function whyNotLoaded(
  { page, network, isAsItStands, answerMs: waitMs }: StepContext,
  leftMs: number,
): Promise<Trouble | undefined> {
  const { due, overdue } = network.owed(page, waitMs);
  const [request] = [...due, ...overdue];
  const open = request && { request, words: `it waits for ${wordsFor(request)}` };
  const all = await inFrames(wholePage(page), (each) => each.framed.ask('read', scopeOf(each), null, !isAsItStands));
  const isDue =
    all.some(({ timersDueIn }) => timersDueIn > 0 && timersDueIn < leftMs) ||
    (leftMs > 0 && network.waits(waitMs).length > 0);
  const busy = isDue ? { words: 'it keeps changing' } : undefined;
  if (isAsItStands) return leftMs > 0 ? (open ?? busy) : undefined;
  if (!/^(https?|file|data|blob):/.test(page.url())) return { words: 'no page is open' };
  const status = network.documentOf(page)?.status() ?? 0;
  if (status >= 400) return { words: `the server answered HTTP ${status}` };
  const words =
    all.find(({ loading }) => loading)?.loading ??
    (all.some(({ hasText }) => hasText) ? null : 'it shows no text at all');
  return open ?? network.failureOn(page) ?? (words ? { words } : busy);
}

/**
 * Passes once `look` has passed twice, a moment apart, each time on a page that had loaded before the look began.
 * So what arrives while the page is being read is always met by a further look.
 */
export function whenLoaded(context: StepContext, look: () => Promise<void>, limitMs = context.waitMs): Promise<void> {
  const halfTime = performance.now() + context.waitMs / 2;
  const once = async (): Promise<void> => {
    const leftMs = halfTime - performance.now();
    const trouble = await whyNotLoaded(context, leftMs);
    await look();
    if (trouble) throw new NotYet(() => `The page has not loaded: ${trouble.words}. ${wayOut(trouble)}`);
  };
  return retry(limitMs, async () => {
    await once();
    await sleep(Math.min(QUIET_MS, context.waitMs / 4));
    await once();
  });
}
