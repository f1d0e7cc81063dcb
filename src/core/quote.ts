// Writes a text into a step, so that the step's grammar reads it back as it was.

export const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/** What looks like a variable stands for itself once its `$` is doubled. */
export const withoutVariables = (text: string): string => text.replace(/\$(?=\{[A-Za-z_]\w*\})/g, '$$$$');

export function quote(text: string): string {
  const plain = withoutVariables(text);
  // A backslash before a straight quote would escape it.
  if (/\\(?:["']|$)/.test(plain) && !/[“”]/.test(plain)) return `“${plain.replace(/\\(?=["'])/g, '\\\\')}”`;
  return plain.includes('"') && !plain.includes("'") ? `'${plain}'` : `"${plain.replaceAll('"', '\\"')}"`;
}

export function unquoted(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(["'])/g, '$1');
}

/** A name that says outright that it is a selector. */
export const isSelector = (name: string): boolean => /^(css|xpath|id|data-testid)=/.test(name);

/** From 1. */
export function ordinal(place: number): string {
  const ending = (Math.floor(place / 10) % 10 !== 1 && ['st', 'nd', 'rd'][(place % 10) - 1]) || 'th';
  return ORDINALS[place - 1] ?? `${place}${ending}`;
}
