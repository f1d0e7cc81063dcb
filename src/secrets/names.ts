// The one list of names that say "this is a secret", for variables, fields and the keys of an address.

/** These are never part of another word, so they count in `PGPASSWORD` too. */
const ANYWHERE =
  'pass ?(?:word|wd|code|phrase)|secret(?: ?key)?|token|(?:api|access|private) ?key|credential|one time code|card ?number|cc (?:number|csc)';
const WHOLE_WORDS = 'pass|pwd?|private|jwt|(?:pin|t?otp|cv[cv])(?: code)?';
const NAME = `(?:${ANYWHERE}|\\b(?:${WHOLE_WORDS}))s?`;
const HOLDS_NAME = new RegExp(`${NAME}\\b|pass(?:word|wd)`);
const ENDS_IN_NAME = new RegExp(`${NAME}$`);

/** `resetToken2` and `RESET_TOKEN` both read `reset token`. */
function wordsOf(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/\p{L}+/gu) ?? [];
  return words.join(' ').toLowerCase();
}

/** `SHOP_TOKEN` does, and so does `TOKEN_TTL`. */
export function mentionsSecret(name: string): boolean {
  return HOLDS_NAME.test(wordsOf(name));
}

/** `SHOP_TOKEN` does. `TOKEN_TTL` and "Password hint" name something else. */
export function namesSecret(name: string): boolean {
  return ENDS_IN_NAME.test(wordsOf(name));
}

/** By the name of a downloaded file. */
export function mayHoldSecrets(path: string): boolean {
  return /(^|\.)env(\.|$)|^trace.*\.zip$/i.test(path.split(/[\\/]/).at(-1) ?? '');
}
