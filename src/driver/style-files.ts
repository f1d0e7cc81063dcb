// The content of a page's style sheets, and of the images that they draw. The outline knows of neither.
import { type BrowserContext, type Response, within } from '../browser/playwright.js';
import { newId, sha256 } from '../core/ids.js';
import { ensure } from '../core/text.js';

const READING_MS = 3000;
const ADDRESS = /(?:url\(|image-set\(|@import(?=\s*["']))\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))/g;

interface StyleFile {
  digest: string;
  /** The addresses that it names. */
  names: string[];
}

/** The latest answer for each address. */
const answers = new WeakMap<BrowserContext, Map<string, Response>>();
const read = new WeakMap<Response, Promise<StyleFile>>();
/** By address and version, so that each scenario need not read a file again. */
const versions = new Map<string, Promise<StyleFile>>();

export function noteResponse(context: BrowserContext, response: Response): void {
  let request = response.request();
  if (!['stylesheet', 'image', 'other'].includes(request.resourceType())) return;
  for (let from = request.redirectedFrom(); from; from = from.redirectedFrom()) request = from;
  ensure(answers, context, () => new Map()).set(request.url(), response);
}

function resolved(address: string, base: string): string[] {
  return !address.startsWith('data:') && URL.canParse(address, base)
    ? [new URL(address, base).href.replace(/#.*/, '')]
    : [];
}

function addressesIn(css: string, base: string): string[] {
  return [...css.matchAll(ADDRESS)].flatMap(([, double, single, bare]) =>
    resolved(double ?? single ?? bare ?? '', base),
  );
}

/** One that cannot be read equals nothing. A checkout may have changed the ends of its lines. */
async function readFile(response: Response): Promise<StyleFile> {
  if (response.status() >= 400) return { digest: 'missing', names: [] };
  const bytes = await within(READING_MS, response.body(), null);
  if (!bytes || response.request().resourceType() !== 'stylesheet')
    return { digest: bytes ? sha256(bytes, 16) : newId(), names: [] };
  const css = bytes.toString().replaceAll('\r', '');
  return { digest: sha256(css, 16), names: addressesIn(css, response.url()) };
}

function fileOf(response: Response): Promise<StyleFile> {
  const { etag } = response.headers();
  const once = (): Promise<StyleFile> => ensure(read, response, () => readFile(response));
  return etag && response.ok() ? ensure(versions, `${response.url()} ${etag}`, once) : once();
}

/** For the files at `addresses`, those that `css` names, and whatever they name in turn. Only what was loaded counts. */
export async function digestsOfFiles(
  context: BrowserContext,
  addresses: string[],
  css: string,
  base: string,
): Promise<string[]> {
  const loaded = answers.get(context);
  if (!loaded) return [];
  const wanted = new Set([...addresses.flatMap((address) => resolved(address, base)), ...addressesIn(css, base)]);
  const digests: string[] = [];
  for (const address of wanted) {
    const response = loaded.get(address);
    if (!response) continue;
    const { digest, names } = await fileOf(response);
    digests.push(digest);
    for (const name of names) wanted.add(name);
  }
  return digests;
}
