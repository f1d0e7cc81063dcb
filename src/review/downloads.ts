// Serves the files that a check downloaded. They are the app's, so none of them may ever run as a page.
import { extname } from 'node:path';
import type { Download } from '../core/question.js';
import type { Capture } from '../core/records.js';
import { fileWithin } from '../files/paths.js';
import { readBytes } from '../files/text-file.js';
import { startOf } from '../ledger/read-run.js';
import { type Reply, RequestError } from './reply.js';
import type { ReviewFile } from './wire.js';

const MOST_BYTES = { shown: 256 * 1024, saved: 512 * 1024 * 1024 };
const IMAGES: Partial<Record<string, string>> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.svg': 'image/svg+xml',
};
const TEXTS = /^\.(txt|text|log|md|json|jsonl|ndjson|xml|html?|ya?ml|ics|vcf|eml|sql|js|css|ini|toml|diff|patch)$/;
const INERT = { 'content-security-policy': "sandbox; default-src 'none'", 'content-disposition': 'attachment' };

function shownAs(name: string): ReviewFile['shownAs'] {
  const ending = extname(name).toLowerCase();
  if (IMAGES[ending]) return 'image';
  if (/^\.[ct]sv$/.test(ending)) return 'table';
  return TEXTS.test(ending) ? 'text' : 'file';
}

export function filesOf({ id, run, downloads = [] }: Capture, changed: Download[]): ReviewFile[] {
  return downloads.map(({ name, path }, at) => ({
    name,
    url: `api/download/${encodeURIComponent(run)}/${encodeURIComponent(id)}/${at}`,
    shownAs: shownAs(name),
    isChanged: ['text', 'table'].includes(shownAs(name)) && changed.some((each) => each.path === path),
  }));
}

/** `asText` gives the start of the file, decoded. */
export function downloadReply(
  root: string,
  capture: Capture,
  at: number,
  asText: boolean,
  most = MOST_BYTES.saved,
): Reply {
  const { name = '', path = '' } = capture.downloads?.[at] ?? {};
  const file = path && fileWithin(root, 'reports', path);
  if (!file) throw new RequestError(404, 'The file is not in reports/ any more.');
  if (!asText) {
    const type = IMAGES[extname(name).toLowerCase()] ?? 'application/octet-stream';
    return { headers: { ...INERT, 'content-type': type }, body: readBytes(file, most) };
  }
  const body = startOf(file, MOST_BYTES.shown);
  const isCut = startOf(file, MOST_BYTES.shown + 8).length > body.length;
  return { headers: { ...INERT, 'content-type': 'text/plain; charset=utf-8', 'x-is-cut': String(isCut) }, body };
}
