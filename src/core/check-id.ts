// Finds check ids in steps, and recognises the built-in steps that make checks.

// A single quote opens an argument only at the start of a word, so an apostrophe does not.
const QUOTED = /"((?:[^"\\]|\\.)*)"|(?<!\S)'((?:[^'\\]|\\.)*)'(?![\p{L}\p{N}])/u;
const BUILT_IN = /^(check|ask the human|walk the manual checklist) (?=["'])/;
const KINDS = { check: 'auto', 'ask the human': 'human', 'walk the manual checklist': 'checklist' } as const;
/** An id stands near the start of its step; looking no further keeps hostile lines quick. */
const SEARCHED = 20_000;

function leadingToken(text: string): string | null {
  return /\S+/.exec(text)?.[0] ?? null;
}

export function firstQuoted(text: string): string | null {
  const match = QUOTED.exec(text.slice(0, SEARCHED));
  return match ? (match[1] ?? match[2] ?? '').replace(/\\(["'])/g, '$1') : null;
}

/** The leading token of the first quoted argument, or else of the text itself. */
export function extractCheckIdFromStep(text: string): string | null {
  return leadingToken(firstQuoted(text) ?? '') ?? leadingToken(text);
}

/** `1.05`, `1.05:` and `1.05 slug` all give `1.05`. */
export function bareId(checkId: string): string {
  if (!/[\s:]/.test(checkId)) return checkId;
  const token = leadingToken(checkId) ?? '';
  let end = token.length;
  while (end > 1 && token[end - 1] === ':') end--;
  return token.slice(0, end);
}

export function sameCheck(a: string, b: string): boolean {
  return bareId(a) === bareId(b);
}

/** What follows the id in `1.04 slug: question`. */
export function afterId(text: string): string {
  return text.trim().replace(/^\S+\s*(?::\s*)?/, '');
}

export interface BuiltInStep {
  kind: 'auto' | 'human' | 'checklist';
  argument: string;
}

/** `body` is a step without its keyword. */
export function builtInStep(body: string): BuiltInStep | null {
  const name = BUILT_IN.exec(body)?.[1] as keyof typeof KINDS | undefined;
  if (!name) return null;
  const rest = body.slice(name.length + 1);
  const quote = rest.charAt(0);
  const whole = name !== 'check' && rest.endsWith(quote) && rest.length > SEARCHED;
  const argument = whole ? rest.slice(1, -1) : firstQuoted(rest);
  return argument === null ? null : { kind: KINDS[name], argument };
}

/** What follows the quoted name in a `check` step. */
export function wordsOfCheck(body: string): string {
  return body.replace(/^check (["'])(?:\\.|(?!\1).)*\1/, '').trim();
}

/** How surely a step is the one that `id` names: 3 for a built-in check, 2 for a bare token, 1 for a quoted one, 0 for no. */
export function claimOn(body: string, id: string): number {
  const builtIn = builtInStep(body);
  if (builtIn) return builtIn.kind !== 'checklist' && bareId(builtIn.argument) === id ? 3 : 0;
  if (bareId(body) === id) return 2;
  return bareId(firstQuoted(body) ?? '') === id ? 1 : 0;
}

/** Names checks within one scenario: a second use of an id becomes `id #2`, so its verdict cannot cover the first. */
export function slotNamer(): (id: string) => string {
  const uses = new Map<string, number>();
  return (id) => {
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    return use === 1 ? id : `${id} #${use}`;
  };
}
