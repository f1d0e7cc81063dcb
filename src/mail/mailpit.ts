// Reads the e-mail that a Mailpit has received, and changes nothing in it. https://mailpit.axllent.org/docs/api-v1/
import * as v from 'valibot';
import { messageOf, VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { parseJson } from '../core/text.js';
import type { Envelope, Mailbox } from './mailbox.js';

const PAGE = 100;
const ANSWER_MS = 10_000;
const Addresses = v.nullish(v.array(v.object({ Address: v.string() })), []);
const Summary = v.object({
  ID: v.string(),
  Created: v.pipe(v.string(), v.transform(Date.parse)),
  Size: v.number(),
  To: Addresses,
  Cc: Addresses,
  Bcc: Addresses,
});
const Listing = v.object({ messages: v.array(Summary) });
type Summary = v.InferOutput<typeof Summary>;

function envelopeOf({ ID, Size, To, Cc, Bcc }: Summary): Envelope {
  return { id: ID, to: [...To, ...Cc, ...Bcc].map(({ Address }) => Address), isTooLarge: Size > LIMITS.mailBytes };
}

/** The address may have a user and a password, and the path under which Mailpit is served. */
export function mailpitAt(address: string): Mailbox {
  const { origin, pathname, username, password } = new URL(address);
  const base = origin + pathname.replace(/\/*$/, '/');
  const account = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const problem = (what: string): VerifyError => new VerifyError(`CABINET_VERIFY_MAILPIT_URL is ${base}, but ${what}.`);
  const fix = "Give the address of Mailpit's web page, such as http://localhost:8025";

  const get = async (path: string): Promise<Buffer> => {
    const headers = new Headers(username ? { authorization: `Basic ${account}` } : {});
    const response = await fetch(`${base}api/v1/${path}`, { headers, signal: AbortSignal.timeout(ANSWER_MS) }).catch(
      (error: Error) =>
        Promise.reject(problem(`no web server answers there (${messageOf(error.cause ?? error)}). ${fix}`)),
    );
    if (response.status === 401)
      throw problem('it wants a sign-in. Put that into the address, as in http://user:password@localhost:8025');
    if (!response.ok) throw problem(`it answered HTTP ${response.status}. ${fix}`);
    return Buffer.from(await response.arrayBuffer());
  };
  /** Newest first. */
  const list = async (start: number): Promise<Summary[]> => {
    const listing = v.safeParse(Listing, parseJson(`${await get(`messages?start=${start}&limit=${PAGE}`)}`));
    if (!listing.success) throw problem(`what answers there is no Mailpit. ${fix}`);
    return listing.output.messages;
  };

  return {
    /** Only Mailpit's own clock is compared, as that of this machine may differ. */
    async watch(): Promise<() => Promise<Envelope[]>> {
      const before = await list(0);
      const isNew = ({ ID, Created }: Summary): boolean =>
        Created >= (before[0]?.Created ?? 0) && !before.some((old) => old.ID === ID);
      return async () => {
        const found = new Map<string, Envelope>();
        for (let start = 0; ; start += PAGE) {
          const fresh = (await list(start)).filter(isNew);
          for (const summary of fresh) found.set(summary.ID, envelopeOf(summary));
          if (fresh.length < PAGE) return [...found.values()].reverse();
        }
      };
    },
    read: (id) => get(`message/${encodeURIComponent(id)}/raw`),
  };
}
