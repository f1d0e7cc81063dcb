// Downloading a file. The run keeps it by itself, and shows it with the next question.
import { type BrowserDownload, type Page, within } from '../browser/playwright.js';
import type { Attempt } from '../checks/attempt.js';
import { VerifyError } from '../core/errors.js';
import type { Thing } from '../driver/find.js';
import type { StepContext } from './step-context.js';

const latest = new WeakMap<Attempt, BrowserDownload>();

export function lastDownload({ session }: StepContext): BrowserDownload {
  const download = latest.get(session.current());
  if (!download) throw new VerifyError('Nothing has been downloaded. First write a step such as: I download "Export"');
  return download;
}

export async function download(context: StepContext, thing: Thing, limitMs: number): Promise<void> {
  const { page } = context;
  const nextOf = (each: Page): Promise<BrowserDownload> => each.waitForEvent('download', { timeout: limitMs });
  // A link may open a tab that only serves the file.
  const begun = within(
    limitMs,
    Promise.any([nextOf(page), page.waitForEvent('popup', { timeout: limitMs }).then(nextOf)]),
    null,
  );
  await context.act(thing, 'click', (link) => context.point(link));
  const file = await begun;
  if (!file) throw new VerifyError(`${thing.words} was clicked, but nothing was downloaded.`);
  const failure = await file.failure();
  if (failure) throw new VerifyError(`The download of "${file.suggestedFilename()}" failed: ${failure}.`);
  latest.set(context.session.current(), file);
}
