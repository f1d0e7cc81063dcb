// The pathHash: a digest of the steps that lead to a check.
import { createHash } from 'node:crypto';

/** The hash of each prefix of `texts`, joined by newlines. */
export function prefixHashes(texts: readonly string[]): string[] {
  const running = createHash('sha256');
  return texts.map((text, index) => {
    running.update(index === 0 ? text : `\n${text}`, 'utf8');
    return running.copy().digest('hex').slice(0, 16);
  });
}

export function pathHashOf(texts: readonly string[]): string {
  return prefixHashes(texts).at(-1) ?? '';
}

export interface StepArgument {
  docString?: string;
  table?: string[][];
}

/** A step as it is hashed: its line, then its DocString or table. */
export function hashedText(line: string, { docString, table }: StepArgument): string {
  const block = docString !== undefined ? [docString] : (table ?? []).map((row) => row.join('|'));
  return [line, ...block].join('\n');
}
