// Takes a message apart.
import { createRequire } from 'node:module';
import type PostalMime from 'postal-mime';
import type { Address, Attachment } from 'postal-mime';

export interface MailFile {
  name: string;
  type: string;
  content: Buffer;
}

export interface Message {
  subject: string;
  /** From, To and the like, as a mail program shows them. */
  people: [label: string, addresses: string][];
  html: string | undefined;
  text: string;
  /** The images that its HTML shows, by their `cid:` address. */
  embedded: Map<string, MailFile>;
  attachments: MailFile[];
}

function namesOf(addresses: (Address | undefined)[] = []): string {
  return addresses
    .flatMap((each) => each?.group ?? each ?? [])
    .map(({ name, address }) => (name ? `${name} <${address}>` : address))
    .join(', ');
}

function fileOf({ filename, mimeType, content }: Attachment): MailFile {
  const name = filename || `attachment.${mimeType.replace(/^.*\//, '')}`;
  return { name, type: mimeType, content: Buffer.from(content as ArrayBuffer) };
}

export async function parseMessage(raw: Buffer): Promise<Message> {
  const parser = createRequire(import.meta.url)('postal-mime') as typeof PostalMime;
  const { subject = '', from, to, cc, replyTo, html, text = '', attachments } = await parser.parse(raw);
  const addressOf = ({ contentId }: Attachment): string => `cid:${contentId?.replace(/^<|>$/g, '')}`;
  const embedded = attachments.filter((each) => each.contentId && html?.includes(addressOf(each)));
  const people = { From: namesOf([from]), To: namesOf(to), Cc: namesOf(cc), 'Reply-To': namesOf(replyTo) };
  return {
    subject,
    people: Object.entries(people).filter(([, addresses]) => addresses),
    html,
    text,
    embedded: new Map(embedded.map((each) => [addressOf(each), fileOf(each)])),
    attachments: attachments.filter((each) => !embedded.includes(each)).map(fileOf),
  };
}
