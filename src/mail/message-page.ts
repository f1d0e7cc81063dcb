// Makes a page of a message, as a mail program would show it: nothing in it runs, and its links can be clicked.
import { createRequire } from 'node:module';
import type * as Parse5 from 'parse5';
import { plural } from '../core/text.js';
import { LINK, shownLink } from './links.js';
import type { Message } from './message.js';

type Element = Parse5.DefaultTreeAdapterTypes.Element;
type Parent = Parse5.DefaultTreeAdapterTypes.ParentNode;

export interface MessagePage {
  html: string;
  /** Every address that it leads to or names. */
  links: string[];
}

/** What acts by itself, or could carry markup past this list. */
const REMOVED =
  /^(script|noscript|template|iframe|frame|frameset|object|embed|meta|link|base|title|svg|math|video|audio)$/;
const REMOVED_ATTRIBUTES = /^(on.*|target|ping|download|srcset|action|formaction|autofocus)$/;
const FOLLOWED = /^\s*(https?:|mailto:|tel:|#)/i;
const HEAD_STYLE = `:host { all: initial !important; display: block !important; }
dl { margin: 0 0 16px; padding: 12px 16px; background: #f1f3f5; color: #1c2024; font: 14px/1.5 sans-serif; direction: ltr;
  display: grid; grid-template-columns: max-content 1fr; gap: 0 12px; }
dt { color: #565e66; }
dd { margin: 0; overflow-wrap: anywhere; unicode-bidi: plaintext; text-align: left; }
dd:first-of-type { font-weight: bold; }`;
const PLAIN_STYLE = 'margin: 16px; font: 15px/1.5 sans-serif; white-space: pre-wrap; overflow-wrap: anywhere';

const escaped = (text: string): string => text.replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);

function htmlOfText(text: string): string {
  const linked = text
    .split(new RegExp(`(${LINK.source})`, 'i'))
    .map((piece, at) => (at % 2 ? `<a href="${escaped(piece)}">${escaped(piece)}</a>` : escaped(piece)));
  return `<!doctype html><body style="margin: 0"><div dir="auto" style="${PLAIN_STYLE}">${linked.join('')}</div>`;
}

/** In a shadow root, out of the reach of the message's styles. It has no date, which would differ each time. */
function headOf({ subject, people, attachments }: Message, blockedImages: number): string {
  const rows = [
    ['Subject', subject || '(none)'],
    ...people,
    ...attachments.map(({ name }) => ['Attachment', name]),
    ...(blockedImages > 0 ? [['Not loaded', `${plural(blockedImages, 'image')} from outside the app`]] : []),
  ].map(([label, text = '']) => `<dt>${label}</dt><dd>${escaped(text)}</dd>`);
  const inside = `<style>${HEAD_STYLE}</style><dl>${rows.join('')}</dl>`;
  return `<header><template shadowrootmode="open">${inside}</template></header>`;
}

/** `isOwn` says whether an image is the app's. */
export function pageOf(message: Message, isOwn: (address: string) => boolean): MessagePage {
  const { parse, parseFragment, serialize } = createRequire(import.meta.url)('parse5') as typeof Parse5;
  const source = (message.html ?? htmlOfText(message.text)).replace(/cid:[^\s"'<>)]+/g, (address) => {
    const file = message.embedded.get(address);
    return file ? `data:${encodeURI(file.type)};base64,${file.content.toString('base64')}` : address;
  });
  const links: string[] = [];
  const parts: Partial<Record<string, Element>> = {};
  let blockedImages = 0;

  const isKept = ({ name, value }: Element['attrs'][number]): boolean => {
    if (name === 'href') links.push(value.trim());
    const isBlocked = (name === 'src' || name === 'background') && !value.startsWith('data:') && !isOwn(value);
    if (isBlocked) blockedImages++;
    return !isBlocked && !REMOVED_ATTRIBUTES.test(name) && (name !== 'href' || FOLLOWED.test(value));
  };
  const clean = (parent: Parent): void => {
    parent.childNodes = parent.childNodes.filter(({ nodeName }) => !REMOVED.test(nodeName) && nodeName !== '#comment');
    for (const node of parent.childNodes) {
      if ('value' in node && parent.nodeName !== 'style') {
        links.push(...(node.value.match(LINK) ?? []));
        node.value = node.value.replace(LINK, shownLink);
      }
      if (!('tagName' in node)) continue;
      parts[node.tagName] ??= node;
      node.attrs = node.attrs.filter(isKept);
      clean(node);
    }
  };
  const document = parse(source, { scriptingEnabled: false });
  clean(document);
  const title = `<title>${escaped(message.subject)}</title><meta name="viewport" content="width=device-width">`;
  parts.head?.childNodes.unshift(...parseFragment(title).childNodes);
  parts.body?.childNodes.unshift(...parseFragment(headOf(message, blockedImages)).childNodes);
  // parse5 writes every doctype as today's, so that only its absence still means quirks.
  return { html: serialize(document), links: links.filter((link) => /^https?:/i.test(link)) };
}
