// The sizes past which input is refused. docs/reference.md lists them.

const KB = 1024;
const MB = KB * KB;

export const LIMITS = {
  sourceBytes: 10 * MB,
  featureSteps: 100_000,
  ledgerBytes: 128 * MB,
  lineBytes: MB,
  sharedFileBytes: 50 * MB,
  sharedDownloadBytes: 10 * MB,
  answerBytes: 10 * MB,
  exportedBytes: 200 * MB,
  mailBytes: 25 * MB,
  mailboxBytes: 500 * MB,
  notesBytes: 64 * KB,
  picturePixels: 50_000_000,
  pictureWidth: 16_384,
  pictureParts: 100,
  sweepMs: 60_000,
  picturesPerCheck: 50,
} as const;

export function sizeLabel(bytes: number): string {
  return bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} KB`;
}

/** Why these notes cannot be stored, or null if they can. */
export function notesProblem(notes: string): string | null {
  return Buffer.byteLength(notes) > LIMITS.notesBytes
    ? `the notes are over the limit of ${sizeLabel(LIMITS.notesBytes)}; shorten them`
    : null;
}

/** Shortens a machine's message so that it fits in a row's notes whatever its characters. */
export function clipMessage(text: string, most: number = LIMITS.notesBytes / 4): string {
  return text.length > most ? `${text.slice(0, most)}… (cut)` : text;
}

/** Together they are no longer than a few messages. */
export function clipTexts(texts: string[]): string[] {
  const each = Math.floor(LIMITS.notesBytes / texts.filter(Boolean).length);
  return texts.map((text) => clipMessage(text, each));
}
