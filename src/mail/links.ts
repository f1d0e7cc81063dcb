// The links of a message. One that signs in or resets a password is a secret, and differs each time.
import { withoutAddressSecrets } from '../secrets/addresses.js';
import { HIDDEN, type Secret } from '../secrets/registry.js';

/** Punctuation at its end belongs to the sentence. */
export const LINK = /https?:\/\/[^\s<>"]*[^\s<>"'.,;:!?)\]]/gi;
/** A segment of the path, or a value of the query or fragment. A key is followed by its value. */
const PART = /(?<=[/?#&=])[^/?#&=]+(?:=+(?=$|[/&#])|(?=$|[/?#&]))/g;
const WORDS = /^(?:(?:\p{Lu}?\p{Ll}{2,20}|\p{Ll}|v\d)(?:[-_.+]|$))+$/u;
const SHORTEST_SECRET = 6;

function split(link: string): [origin: string, rest: string] {
  const [origin = ''] = /^https?:\/\/[^/?#]*/i.exec(link) ?? [];
  return [origin, link.slice(origin.length)];
}

/** By its shape, or by the name that the link gives it. */
function isToken(part: string, link: string): boolean {
  return !withoutAddressSecrets(link).includes(part);
}

function isWords(part: string): boolean {
  // "Mg" is the 2 of a user's number, in base64.
  return WORDS.test(part) && !/^\p{Lu}\p{Ll}{0,2}$/u.test(part);
}

/** What a person is shown of an address: its words, and dots for the rest. */
export function shownLink(link: string): string {
  const [origin, rest] = split(link);
  const dotted = rest.replace(PART, (part) => (isWords(part) && !isToken(part, link) ? part : HIDDEN));
  return origin.replace(/\/\/.*@/, '//') + dotted;
}

/** What is no token by its shape or name may be an order's number, so a picture may show it. */
export function secretsInLink(link: string): Secret[] {
  return (split(link)[1].match(PART) ?? []).flatMap((value) => {
    if (value.length < SHORTEST_SECRET) return [];
    if (isToken(value, link)) return { value };
    return isWords(value) || /[@%.]/.test(value) ? [] : { value, isTextOnly: true };
  });
}
