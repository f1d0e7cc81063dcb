// What history allows for a check that is about to be asked. Pixels can then only veto it.

import { bareId } from '../core/check-id.js';
import {
  type EarlierVerdict,
  isStoredPicture,
  type PictureFacts,
  type Rect,
  type WhyReason,
} from '../core/question.js';
import type { VerdictRow } from '../core/row.js';
import type { Scenario } from '../core/scenario.js';
import { kindOf, verdictLabel } from '../core/verdict.js';
import { attribute, openIssue } from './attribution.js';
import { damageOver, type LateHash } from './check-status.js';
import { type Book, bookKey, type History, latestOf, type Mark } from './history.js';

export interface CheckKey {
  slot: string;
  pathHash: string;
  role: string;
}

/** A picture that a person passed. */
export interface Look {
  path: string;
  row: VerdictRow;
  facts?: PictureFacts;
}

export interface Recall {
  /** The pass that the hash allows to be reused, or null. */
  pass: VerdictRow | null;
  /** Why there is none. */
  blocked: WhyReason | null;
  /** Newest first. */
  looks: Look[];
  earlier?: EarlierVerdict;
  /** The picture that the earlier verdict was given on. */
  earlierLook?: Look;
  /** Where the screen had changed when this check was last captured. */
  lastRegions: Rect[];
}

export function earlierVerdict({ row, detail }: Pick<Mark, 'row' | 'detail'>): EarlierVerdict {
  return {
    verdict: row.verdict,
    label: verdictLabel(row),
    notes: row.notes,
    date: detail?.at ?? row.runStartedAt,
    gitSha: row.gitSha,
  };
}

function lookOf(mark: Mark | undefined): Look[] {
  const path = mark?.row.screenshotPath ?? null;
  return mark && isStoredPicture(path) ? [{ path, row: mark.row, facts: mark.detail?.asked?.picture }] : [];
}

function latestAt(book: Book | undefined, pathHash: string, lateHash: LateHash): Mark | undefined {
  const hashless = book?.latest.get('');
  const hashed = book?.latest.get(pathHash);
  if (!hashless || latestOf([hashed, hashless]) === hashed) return hashed;
  return kindOf(hashless.row) !== 'pass' || lateHash(hashless.row) === pathHash ? hashless : hashed;
}

/** `siblings` are all scenarios of the file, `scenario` among them. */
export function recall(
  history: History,
  lateHash: LateHash,
  scenario: Scenario,
  siblings: Scenario[],
  key: CheckKey,
): Recall {
  const { file, title } = scenario.ref;
  const past = attribute(history, siblings).get(scenario) ?? { own: [], shared: [], inherited: [] };
  const tracks = past.own.map(({ track }) => track).filter(({ slot }) => slot === key.slot);
  const book = history.files.get(file)?.books.get(bookKey(bareId(key.slot), key.role));
  const issue = openIssue(past, key.slot, key.role);
  const latest = latestAt(book, key.pathHash, lateHash);
  const earlier = issue ?? latest ?? latestOf(tracks.map(({ real }) => real));
  const passed = (book?.looks ?? []).filter(
    (mark) => mark.row.pathHash === key.pathHash && !damageOver(history, mark, title),
  );
  const lastWhy = latestOf(tracks.map(({ last }) => last))?.detail?.asked?.why;

  let blocked: WhyReason | null = null;
  if (issue) blocked = 'open-issue';
  else if (!latest)
    blocked = !earlier ? 'new' : [key.pathHash, ''].includes(earlier.row.pathHash) ? 'not-passed' : 'steps-edited';
  else if (kindOf(latest.row) !== 'pass') blocked = 'not-passed';
  else if (damageOver(history, latest, title)) blocked = 'damaged';
  else if (passed.length === 0 && isStoredPicture(latest.row.screenshotPath)) blocked = 'not-passed';
  return {
    pass: blocked ? null : (latest?.row ?? null),
    blocked,
    looks: passed.flatMap(lookOf).reverse(),
    earlier: earlier && earlierVerdict(earlier),
    earlierLook: lookOf(earlier)[0],
    lastRegions:
      lastWhy?.reason === 'screen-changed' || lastWhy?.reason === 'unsettled' ? (lastWhy.change?.regions ?? []) : [],
  };
}

/** The hash-only answer, for callers that name no scenario or role: an open issue on any of them refuses it. */
export function freshPass(
  history: History,
  lateHash: LateHash,
  file: string,
  checkId: string,
  pathHash: string,
): VerdictRow | null {
  const id = bareId(checkId);
  const known = history.files.get(file);
  if (!known || !pathHash) return null;
  const books = [...known.books].filter(([key]) => key.startsWith(bookKey(id, '')));
  const latest = latestOf(books.map(([, book]) => latestAt(book, pathHash, lateHash)));
  if (!latest || kindOf(latest.row) !== 'pass' || damageOver(history, latest, latest.row.scenarioTitle)) return null;
  const subjects = [...known.subjects.values()];
  const isOpen = subjects.some((subject) => {
    const { title, role } = subject.ref;
    const kin = subjects.filter(
      (other) => other === subject || (subject.loose && other.ref.title === title && other.ref.role === role),
    );
    const own = kin.flatMap((other) => [...other.tracks.values()].map((track) => ({ subject: other, track })));
    return openIssue({ own, shared: [], inherited: [] }, id, role) !== undefined;
  });
  return isOpen ? null : { ...latest.row, pathHash };
}
