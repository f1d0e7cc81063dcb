// A set of records, with the lookups that the rules need. The order in which records are added changes no answer.
import {
  type AnyRecord,
  type Attempt,
  type AttemptResult,
  type Capture,
  endId,
  type PartEnd,
  type PartStart,
  type RecordOf,
} from '../core/records.js';
import { type ScenarioRef, scenarioKey } from '../core/scenario.js';
import { ensure } from '../core/text.js';

type Type = AnyRecord['type'];

/** The record that this one belongs to. An attempt belongs to its scenario, and a part to its run. */
export function parentOf(record: AnyRecord): string | null {
  switch (record.type) {
    case 'start':
      return record.run;
    case 'end':
      return record.part;
    case 'attempt':
      return scenarioKey(record.scenario);
    case 'result':
    case 'failure':
    case 'capture':
      return record.attempt;
    case 'verdict':
    case 'undo':
    case 'timeout':
      return record.capture ?? null;
    default:
      return null;
  }
}

/** The ids of what this record closes, replaces, supersedes, rests on or was asked with, or the keys of its changes. */
function namedBy(record: AnyRecord): string[] {
  switch (record.type) {
    case 'start':
      return record.ended;
    case 'end':
      return record.settles;
    case 'attempt':
      return record.supersedes;
    case 'capture':
      return [...record.replaces, ...record.issues];
    case 'verdict':
      return [...record.replaces, ...record.closes, ...record.closesHere, ...(record.restsOn ?? [])];
    case 'decision':
      return record.causes.map(({ key }) => key);
    case 'title':
      return record.causes;
    case 'dismissal':
      return [record.target];
    case 'settled':
      return record.ids;
    default:
      return [];
  }
}

export function byRank(a: { rank: number; id: string }, b: { rank: number; id: string }): number {
  return a.rank - b.rank || (a.id < b.id ? -1 : 1);
}

/** Only `get` and `records` give a verdict or a decision that was undone. */
export class History {
  /** The highest rank of any record. */
  rank = 0;
  readonly #byId = new Map<string, AnyRecord>();
  readonly #byType = new Map<Type, AnyRecord[]>();
  readonly #children = new Map<string, AnyRecord[]>();
  readonly #naming = new Map<string, AnyRecord[]>();
  readonly #undone = new Set<string>();

  constructor(records: Iterable<AnyRecord> = []) {
    for (const record of records) this.add(record);
  }

  get size(): number {
    return this.#byId.size;
  }

  records(): Iterable<AnyRecord> {
    return this.#byId.values();
  }

  add(record: AnyRecord): void {
    if (this.#byId.has(record.id)) return;
    const parent = parentOf(record);
    this.#byId.set(record.id, record);
    ensure(this.#byType, record.type, () => []).push(record);
    if (parent !== null) ensure(this.#children, parent, () => []).push(record);
    for (const id of namedBy(record)) ensure(this.#naming, id, () => []).push(record);
    if (record.type === 'undo') this.#undone.add(record.verdict);
    if ('rank' in record && record.rank > this.rank) this.rank = record.rank;
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  get<T extends Type>(type: T, id: string | null | undefined): RecordOf<T> | undefined {
    const record = this.#byId.get(id ?? '');
    return record?.type === type ? (record as RecordOf<T>) : undefined;
  }

  /** A verdict is undone with any decision that it rests on, whether or not its writer knew of that. */
  isUndone(record: AnyRecord): boolean {
    const undone = this.#undone;
    return (
      undone.has(record.id) || (record.type === 'verdict' && Boolean(record.restsOn?.some((id) => undone.has(id))))
    );
  }

  #counting<T extends Type>(records: AnyRecord[] | undefined, type: T): RecordOf<T>[] {
    return (records?.filter((record) => record.type === type && !this.isUndone(record)) ?? []) as RecordOf<T>[];
  }

  all<T extends Type>(type: T): readonly RecordOf<T>[] {
    const records = this.#byType.get(type) ?? [];
    return type === 'verdict' || type === 'decision' ? this.#counting(records, type) : (records as RecordOf<T>[]);
  }

  /** The records of one type that belong to `parent`. */
  under<T extends Type>(parent: string, type: T): RecordOf<T>[] {
    return this.#counting(this.#children.get(parent), type);
  }

  /** The records of one type that close, replace, supersede, rest on, decide or were asked with `id`. */
  naming<T extends Type>(id: string, type: T): RecordOf<T>[] {
    return this.#counting(this.#naming.get(id), type);
  }

  /** Oldest first. */
  attemptsOf(scenario: ScenarioRef): Attempt[] {
    return this.under(scenarioKey(scenario), 'attempt').sort(byRank);
  }

  /** Oldest first. */
  capturesOf(scenario: ScenarioRef): Capture[] {
    return this.under(scenarioKey(scenario), 'attempt')
      .flatMap(({ id }) => this.under(id, 'capture'))
      .sort(byRank);
  }

  resultOf(attempt: string): AttemptResult | undefined {
    return this.get('result', endId(attempt));
  }

  endOf(part: string): PartEnd | undefined {
    return this.get('end', endId(part));
  }

  attemptOf(capture: Capture): Attempt | undefined {
    return this.get('attempt', capture.attempt);
  }

  partOf(capture: Capture): PartStart | undefined {
    return this.get('start', this.attemptOf(capture)?.part);
  }
}
