// The form in which lines of code are compared, so that white space decides nothing.

/** Only a space that parts two words is kept. */
export function folded(line: string): string {
  return line.replace(/\s+/g, ' ').replace(/(?<!\w) | (?!\w)/g, '');
}
