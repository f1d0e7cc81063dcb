// What a page that works without a server gives back: one person's answers, as text that survives an e-mail.
import type { HumanVerdictChar } from './verdict.js';

/** A capture as a page showed it. */
export interface ShownScreen {
  run: string;
  id: string;
  code: string;
  picture: string | null;
  /** The verdicts, decisions and damage that were known when the page was written. An answer overrules no others. */
  knew: string[];
}

export interface Answer {
  id: string;
  screens: ShownScreen[];
  verdict: HumanVerdictChar;
  notes: string;
  both?: boolean;
  /** For a decision on changes, their keys. */
  causes?: string[];
}

export interface TitleAnswer {
  id: string;
  screen: ShownScreen;
  causes: string[];
  text: string;
}

/** A release as its sign-off page showed it. */
export interface ShownRelease {
  code: string;
  commit: string | null;
  /** Short digests of its scenarios and screens. */
  covers: string[];
}

export interface AnswerFile {
  v: 1;
  /** One page in one browser. Each file from it has all of its answers, and a higher `serial` than the last. */
  sheet: string;
  serial: number;
  name: string;
  at: string;
  /** One of the runs that the page showed. */
  run: string;
  /** In the order in which they were given. */
  answers: Answer[];
  titles: TitleAnswer[];
  accepts?: ShownRelease;
}

/** What the script of a sign-off page needs. */
export interface SignOffForm {
  /** The product and its version. */
  subject: string;
  run: string;
  release: ShownRelease;
  screens: { name: string; screen: ShownScreen }[];
}

export const LONGEST_NAME = 100;
export const LONGEST_TITLE = 200;

/** A name or a title. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
}

/** Names that differ only in capitals or spaces are one person's. */
export function personOf(name: string): string {
  return name.normalize().toLowerCase().replace(/\s/g, '');
}

/** Between the two lines stands the file as JSON, gzipped for its checksum, in Base64. */
export function markerOf(edge: 'BEGIN' | 'END'): string {
  return `${edge} CABINET-VERIFY ANSWER`;
}
