// Cuts a run's two files down to some of its records, and the rows that go with those.
import type { AnyRecord } from '../core/records.js';
import { rowDigest } from '../core/row.js';
import { History } from '../history/history.js';
import { isByPerson, withNeeds } from '../history/prune.js';
import { parseLedgerLine } from './parse-row.js';
import { parseRecord } from './schemas.js';

export interface RunLines {
  records: string[];
  ledger: string[];
}

/** `pick` chooses among the run's records. A line that cannot be read stays, and so does a row that has no record. */
export function thinRun(id: string, lines: RunLines, pick: (records: AnyRecord[]) => AnyRecord[]): RunLines {
  const parsed = lines.records.map((line) => parseRecord(line, id));
  const all = parsed.filter((record) => record !== null);
  const picked = pick(all).filter(({ type }) => type !== 'code' && type !== 'inventory');
  const kept = [...withNeeds(new History(all), picked)];
  const ids = new Set(kept.map((record) => record.id));
  const dropped = new Set(all.flatMap((record) => (!ids.has(record.id) && 'row' in record && record.row) || []));
  const scenarios = new Set(
    kept.flatMap((record) => (record.type === 'attempt' ? `${record.scenario.file}\0${record.scenario.title}` : [])),
  );
  const stays = (line: string): boolean => {
    const row = parseLedgerLine(line);
    if (row === 'header' || 'problem' in row) return true;
    return row.verdict === 'auto:pass'
      ? scenarios.has(`${row.scenarioFile}\0${row.scenarioTitle}`)
      : !dropped.has(rowDigest(row));
  };
  return {
    records: lines.records.filter((_line, at) => !parsed[at] || ids.has(parsed[at].id)),
    ledger: lines.ledger.filter(stays),
  };
}

/** All that is ever added to a run which has been pruned. */
export function peoplesLines(id: string, lines: RunLines): RunLines {
  return thinRun(id, lines, (records) => records.filter(isByPerson));
}

export function textOfLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** The pictures and outlines that a text of lines names, whether or not its lines can be read. */
export function filesNamedIn(text: string): string[] {
  return text.match(/screenshots\/[0-9a-f]{32}\.png|reports\/outlines\/[0-9a-f]{32}\.json/g) ?? [];
}
