// Works out which of today's scenarios a bare row belongs to: it names only a file, a title and a role.
import { bareId } from '../../core/check-id.js';
import type { VerdictRow } from '../../core/row.js';
import { bareRef, type Scenario, type ScenarioRef } from '../../core/scenario.js';
import { ensure, groupBy } from '../../core/text.js';
import type { DetailedLine } from './events-v1.js';
import { meaningOf } from './row-meaning.js';

export interface Attributed {
  line: DetailedLine;
  ref: ScenarioRef;
  /** Absent if the scenario is gone, or cannot be told from its look-alikes. */
  scenario?: Scenario;
}

function narrow<T>(candidates: T[], test: (candidate: T) => boolean): T[] {
  const fitting = candidates.length > 1 ? candidates.filter(test) : [];
  return fitting.length > 0 ? fitting : candidates;
}

export function ownersOf(
  { checkId, pathHash, role }: Pick<VerdictRow, 'checkId' | 'pathHash' | 'role'>,
  sameTitle: Scenario[],
): Scenario[] {
  const id = bareId(checkId);
  const byId = narrow(sameTitle, ({ checks }) => checks.some((check) => check.id === id));
  const byHash = narrow(byId, ({ steps, checks }) => [...steps, ...checks].some((step) => step.pathHash === pathHash));
  return narrow(byHash, ({ ref, checks }) => (checks.find((check) => check.id === id)?.role ?? ref.role) === role);
}

function isWaiting({ row }: DetailedLine): boolean {
  const meaning = row.source === 'auto' ? null : meaningOf(row);
  return meaning !== null && 'standIn' in meaning && (meaning.standIn === 'deferred' || meaning.standIn === 'timeout');
}

/** Look-alike rows are dealt out in order, but only if there are as many as there are scenarios to take them. */
function dealOut(alike: DetailedLine[], owners: Scenario[]): Attributed[] {
  const isOneReviewed = alike.filter(isWaiting).length === 1 && alike.slice(0, 1).every(isWaiting);
  const isOneCheck = isOneReviewed || alike.slice(1).every(({ detail }) => detail?.slot);
  const isOneEach = owners.length === alike.length && !isOneCheck && new Set(alike.map(isWaiting)).size === 1;
  return alike.flatMap((line, index) => {
    const { row } = line;
    // A failure that may be any look-alike's counts for them all.
    const takers = isOneEach
      ? owners.slice(index, index + 1)
      : owners.length === 1 || row.verdict === 'auto:fail'
        ? owners
        : [];
    const nth = isOneCheck || row.source === 'auto' ? 0 : index;
    const ref = { ...bareRef(row.scenarioFile, row.scenarioTitle, row.role), twin: owners.length > 0 ? -1 - nth : nth };
    return takers.length > 0 ? takers.map((scenario) => ({ line, ref: scenario.ref, scenario })) : { line, ref };
  });
}

export class RowAttributor {
  readonly #scenariosIn: (file: string) => Scenario[];
  readonly #byTitle = new Map<string, Map<string, Scenario[]>>();

  constructor(scenariosIn: (file: string) => Scenario[]) {
    this.#scenariosIn = scenariosIn;
  }

  /** `lines` are the bare rows of one run. */
  attribute(lines: DetailedLine[]): Attributed[] {
    const keyOf = ({ row }: DetailedLine): string =>
      [row.scenarioFile, row.scenarioTitle, bareId(row.checkId), row.pathHash, row.role].join('\0');
    const attributed = [...groupBy(lines, keyOf).values()].flatMap((alike) => {
      const { row } = alike[0] as DetailedLine;
      const titles = ensure(this.#byTitle, row.scenarioFile, () =>
        groupBy(this.#scenariosIn(row.scenarioFile), ({ ref }) => ref.title),
      );
      return dealOut(alike, ownersOf(row, titles.get(row.scenarioTitle) ?? []));
    });
    return attributed.sort((a, b) => a.line.line - b.line.line);
  }
}
