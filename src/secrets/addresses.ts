// Secrets that nobody has named: the user part of an address, and values that are named or shaped like a token.
import { percentDecoded } from '../core/text.js';
import { mentionsSecret, namesSecret } from './names.js';
import { HIDDEN } from './spellings.js';

const USER_PART = /(?<=:\/\/)[^\s/?#"<>]*@/g;
/** A whole address, or a path or query that stands by itself. */
const ADDRESS = /(?:\b(?:https?|wss?):\/\/|(?<![\w/.:~)\]-])\/(?!\/)|\?(?=[\w%.[\]-]+=))[^\s"'<>`]*[^\s"'<>`.,;:)]/g;
const PAIR = /(?<=[?&#;])([^=?&#;/]+)=([^&#;]+)/g;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const LONG_HEX = /\b([\da-f]{7})[\da-f]{25,}\b/gi;
const WORD_OF_A_TOKEN = /[\w+/=.-]{20,}/g;
/** A file that is named by its content is no token. */
const FILE_NAME = /^[^.]*(?:\.[^.]{1,20}){0,2}\.[a-z][a-z\d]{1,4}(?::\d+)*$/;

function runsIn(text: string): string[] {
  return text.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g) ?? [];
}

/** Letters and digits that take turns as in no word, name or date. */
function looksRandom(text: string): boolean {
  return (text.match(/[a-z\d]{16,}/gi) ?? []).some(
    (run) => runsIn(run).length >= 6 && /\d/.test(run) && /[g-z]/i.test(run),
  );
}

function isSyllables(run: string): boolean {
  return /^[A-Z]?[a-z]+$/.test(run) && run.length > 1 && /[aeiouy]/i.test(run) && !/[^aeiouy]{4}/i.test(run);
}

/** Many hex digits, or a long jumble of capitals, small letters and digits in which some letters make no word. */
function isShapedLikeToken(value: string): boolean {
  const jumbles = (value.match(/[a-z\d]+/gi) ?? []).filter((chunk) => runsIn(chunk).length > 1);
  const stray = jumbles.flatMap(runsIn).filter((run) => !/\d/.test(run) && !isSyllables(run));
  const isOdd = stray.join('').length >= 3 || jumbles.some((chunk) => /(?:\d+\D+){3}/.test(chunk));
  const isJumble = value.length >= 16 && jumbles.join('').length >= 14 && isOdd;
  return isJumble || /(?=\d*[a-f])[\da-f]{20}/i.test(value);
}

/** A UUID may as well name a record, so enough of it stays to find that. */
function withoutShape(value: string): string {
  if (UUID.test(value)) return `${value.slice(0, 8)}-${HIDDEN}`;
  const plain = percentDecoded(value);
  if (!/^(?:https?:\/)?\/[^+]*[^=]$/.test(plain))
    return isShapedLikeToken(plain) && !FILE_NAME.test(plain) ? HIDDEN : value;
  const kept = withoutShaped(plain);
  return kept === plain ? value : kept;
}

function withoutNamed(address: string): string {
  return address
    .replace(PAIR, (pair, key: string, value: string) => {
      if (mentionsSecret(percentDecoded(key))) return `${key}=${HIDDEN}`;
      // The address to return to, as in `?next=`.
      const inner = percentDecoded(value);
      const kept = /[/?]/.test(inner) ? withoutNamed(inner) : inner;
      return kept === inner ? pair : `${key}=${kept}`;
    })
    .replace(/(?<=(?<!\/)\/([^/?#]+)\/)[^/?#&]{6,}/g, (value, before: string) =>
      namesSecret(before) && /\d/.test(value) && !FILE_NAME.test(value) ? HIDDEN : value,
    );
}

function withoutShaped(address: string): string {
  const [, origin = '', rest = ''] = /^(\w+:\/\/[^/?#]*)?(.*)$/s.exec(address) ?? [];
  // It may be the path of a file on this machine.
  if (!origin && /^\/[^?#]*\.[a-z][a-z\d]{1,4}(?::\d+)*$/.test(rest)) return address;
  return origin + rest.replace(/[^/?#&=;]+/g, withoutShape);
}

/** For a message, a note or an address by itself. */
export function withoutAddressSecrets(text: string): string {
  return text.replace(USER_PART, '').replace(ADDRESS, (address) => withoutShaped(withoutNamed(address)));
}

/** For what a page shows. That is compared, so the id of a record stays, also in an address. */
export function withoutTokens(text: string): string {
  return text
    .replace(USER_PART, '')
    .replace(ADDRESS, withoutNamed)
    .replace(LONG_HEX, '$1…')
    .replace(WORD_OF_A_TOKEN, (word) => (looksRandom(word) ? HIDDEN : word));
}

/** The password of an address, and the values whose keys name a secret. */
export function secretsInAddress(address: string): string[] {
  const password = /^(?:[\w+]+:\/\/)[^\s/:@]*:([^\s/]+)@/.exec(address)?.[1];
  const pairs = address.includes('://') ? [...address.matchAll(PAIR)] : [];
  const named = pairs.flatMap(([, key = '', value = '']) => (namesSecret(percentDecoded(key)) ? value : []));
  return [...(password ? [password] : []), ...named].map(percentDecoded);
}
