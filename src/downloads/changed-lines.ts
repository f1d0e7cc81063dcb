// The lines in which two text downloads differ.
import { diffArrays } from 'diff';
import { plural } from '../core/text.js';
import { steadied, type TextRules } from '../core/volatile-text.js';
import { contentOf } from './content.js';

/** Past this many added and removed lines, the two are not lined up. */
const MOST_EDITS = 1000;
const LONGEST_QUOTE = 80;

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

export interface LineChanges {
  /** `row` for a table in which each line is one. */
  unit: 'row' | 'line';
  /** The first row, if it is the same in both. */
  head: string | null;
  /** One side is missing for a line that only came, or only went. */
  lines: { was?: Line; now?: Line }[];
}

function linesOf(file: string): string[] | null {
  const [piece, ...others] = contentOf(file) ?? [];
  const isText = piece && 'text' in piece && piece.name.startsWith('\0') && others.length === 0;
  return isText ? piece.text.replace(/\r?\n$/, '').split(/\r?\n/) : null;
}

/** Null unless both are text, and some but not too many of their lines differ. Volatile text is no difference. */
export function changedLines(name: string, file: string, earlier: string, rules: TextRules): LineChanges | null {
  const [now, was] = [linesOf(file), linesOf(earlier)];
  if (!now || !was) return null;
  const steady = (lines: string[]): string[] => lines.map((line) => steadied(line, rules));
  const lines: LineChanges['lines'] = [];
  const at = { was: 0, now: 0 };
  let unpaired = 0;
  for (const { added, removed, count } of diffArrays(steady(was), steady(now), { maxEditLength: MOST_EDITS }) ?? []) {
    for (let n = 0; n < count; n++) {
      const line = {
        ...(!added && { was: { text: was[at.was] ?? '', number: ++at.was } }),
        ...(!removed && { now: { text: now[at.now] ?? '', number: ++at.now } }),
      };
      if (added && n < unpaired) Object.assign(lines.at(n - unpaired) ?? {}, line);
      else if (added || removed) lines.push(line);
    }
    unpaired = removed ? count : 0;
  }
  const hasWholeRows = [...now, ...was].every((line) => line.split('"').length % 2 === 1);
  const unit = /\.[ct]sv$/i.test(name) && hasWholeRows ? 'row' : 'line';
  return lines.length > 0 ? { unit, head: unit === 'row' && now[0] === was[0] ? (now[0] ?? null) : null, lines } : null;
}

/** Of a long line, the part where it begins to differ from `other`. */
export function excerpt(text: string, other: string, most: number): string {
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = Math.max(text.length, other.length) > most ? Math.max(0, same - most / 4) : 0;
  return `${start > 0 ? '…' : ''}${text.slice(start, start + most)}${start + most < text.length ? '…' : ''}`;
}

function quote(text: string, other = ''): string {
  return `"${excerpt(text, other, LONGEST_QUOTE)}"`;
}

function changeText({ was, now }: LineChanges['lines'][number], redact: (text: string) => string): string {
  const [before, after] = [redact(was?.text ?? ''), redact(now?.text ?? '')];
  if (!was) return `${quote(after)} was added`;
  if (!now) return `${quote(before)} is gone`;
  return before === after ? 'a secret in it differs' : `${quote(before, after)} became ${quote(after, before)}`;
}

/** Such as `row 42: "7,Ada,10" became "7,Ada,12", and 2 more rows differ`. A line is redacted before it is cut. */
export function linesText({ unit, lines }: LineChanges, redact: (text: string) => string): string {
  const [first = {}, ...others] = lines;
  const more = `, and ${plural(others.length, `more ${unit}`)} ${others.length === 1 ? 'differs' : 'differ'}`;
  return `${unit} ${(first.now ?? first.was)?.number}: ${changeText(first, redact)}${others.length > 0 ? more : ''}`;
}
