// One person's answers on a page that has no server, and the text in which they travel.
import { gzipSync, strToU8 } from 'fflate';
import { type AnswerFile, markerOf, type ShownRelease } from '../../core/answer-file.js';
import { keep, recall } from './kept.js';

const LINE = /.{1,60}/g;

export interface Sheet extends Omit<AnswerFile, 'v' | 'run' | 'accepts'> {
  /** What the last file held. */
  saved: string;
}

export function randomId(): string {
  return [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** It is read afresh each time, as another tab may have added to it. */
export function readSheet(): Sheet {
  const blank = { sheet: randomId(), serial: 0, name: '', at: '', answers: [], titles: [], saved: '' };
  return recall<Sheet>('localStorage', 'answers', blank);
}

export function changeSheet(changes: Partial<Sheet>): void {
  keep('localStorage', 'answers', { ...readSheet(), ...changes });
}

function contentOf({ name, answers, titles }: Sheet, accepts?: ShownRelease): string {
  return [name.trim(), Boolean(accepts), ...[...answers, ...titles].map(({ id }) => id)].join();
}

export function isSaved(accepts?: ShownRelease): boolean {
  const sheet = readSheet();
  return sheet.saved === contentOf(sheet, accepts);
}

/** The same file again, for as long as nothing has changed. */
export function fileOf(run: string, accepts?: ShownRelease): AnswerFile {
  const before = readSheet();
  if (!isSaved(accepts))
    changeSheet({ serial: before.serial + 1, at: new Date().toISOString(), saved: contentOf(before, accepts) });
  const { sheet, serial, name, at, answers, titles } = readSheet();
  return { v: 1, sheet, serial, name: name.trim(), at, run, answers, titles, accepts };
}

/** `words` are for whoever gets it, and are not read back. */
export function answerText(file: AnswerFile, words: string[]): string {
  const bytes = gzipSync(strToU8(JSON.stringify(file)), { mtime: 0 });
  const base64 = btoa([...bytes].map((byte) => String.fromCharCode(byte)).join('')).replaceAll('=', '');
  // What a person has typed must not be taken for the start of the answer.
  const plain = words.map((line) => line.replaceAll('ANSWER', 'answer'));
  const how = 'For the team: cabinet-verify-review --import FILE';
  return [...plain, '', how, '', markerOf('BEGIN'), ...(base64.match(LINE) ?? []), markerOf('END'), ''].join('\r\n');
}
