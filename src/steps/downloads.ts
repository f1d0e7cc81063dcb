// Downloading a file. The run keeps it by itself, and shows it with the next question.

import { buffer } from 'node:stream/consumers';
import { type BrowserDownload, type Page, within } from '../browser/playwright.js';
import type { Attempt } from '../checks/attempt.js';
import { VerifyError } from '../core/errors.js';
import type { Thing } from '../driver/find.js';
import { MessageTab } from '../driver/message-tab.js';
import { writeWhole } from '../files/write.js';
import type { MailFile } from '../mail/message.js';
import type { StepContext } from './step-context.js';

interface File {
  name: string;
  read(): Promise<Buffer>;
}

const latest = new WeakMap<Attempt, File[]>();
const attached = new WeakMap<Page, File[]>();

/** The last file that was downloaded, or the attachments of the last message. */
export function lastDownloads({ session }: StepContext): File[] {
  const download = latest.get(session.current());
  if (!download) throw new VerifyError('Nothing has been downloaded. First write a step such as: I download "Export"');
  return download;
}

export function keepAttachments({ session, page }: StepContext, attachments: MailFile[]): void {
  const files = attachments.map(({ name, content }) => ({ name, read: async (): Promise<Buffer> => content }));
  for (const { name, content } of attachments) session.watcher.save(name, async (path) => writeWhole(path, content));
  latest.set(session.current(), files);
  attached.set(page, files);
}

export async function download(context: StepContext, thing: Thing, limitMs: number): Promise<void> {
  const { page } = context;
  const attachment = MessageTab.of(page)?.isShown && attached.get(page)?.find(({ name }) => name === thing.name);
  if (attachment) return void latest.set(context.session.current(), [attachment]);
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
  keepDownload(context.session.current(), file);
}

export function keepDownload(attempt: Attempt, file: BrowserDownload): void {
  const read = async (): Promise<Buffer> => buffer(await file.createReadStream());
  latest.set(attempt, [{ name: file.suggestedFilename(), read }]);
}
