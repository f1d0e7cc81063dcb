// Works out which of today's scenarios a bare row belongs to: it names only a file, a title and a role.

import { bareId } from '../../core/check-id.js';
import type { VerdictRow } from '../../core/row.js';
import { bareRef, type Scenario, type ScenarioRef, sameScenario } from '../../core/scenario.js';
import { isStoredPicture } from '../../core/screen.js';
import { ensure, groupBy } from '../../core/text.js';
import type { DetailedLine } from './events-v1.js';
import type { FeaturesThen } from './features-then.js';
import { handlingOf, meaningOf } from './row-meaning.js';

export interface Attributed {
  line: DetailedLine;
  ref: ScenarioRef;
  /** Absent if the scenario is gone, or cannot be told from its look-alikes. */
  scenario?: Scenario;
  /** The row is given to each of several look-alikes, and is about only one. */
  isShared?: boolean;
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

function isVerdict({ row }: DetailedLine): boolean {
  return row.source !== 'auto' && 'verdict' in meaningOf(row);
}

function isUnjudged(line: DetailedLine): boolean {
  return (
    isStoredPicture(line.row.screenshotPath) &&
    (isWaiting(line) || (line.row.source !== 'auto' && handlingOf(line.row) === 'smoke'))
  );
}

/** Look-alike rows are dealt out in order, but only if there are as many as there are scenarios to take them. */
function dealOut(alike: DetailedLine[], owners: Scenario[]): Attributed[] {
  const isOneReviewed = alike.slice(0, 1).every(isWaiting) && alike.slice(1).every(isVerdict);
  const isOneCheck = isOneReviewed || alike.slice(1).every(({ detail }) => detail?.slot);
  const isOneEach = owners.length === alike.length && !isOneCheck && !(alike.some(isWaiting) && alike.some(isVerdict));
  return alike.flatMap((line, index) => {
    const { row } = line;
    // A failure or an unjudged screen that may be any look-alike's counts for them all.
    const isShared =
      !isOneEach && owners.length > 1 && (row.verdict === 'auto:fail' || (isUnjudged(line) && !alike.some(isVerdict)));
    const takers = isOneEach ? owners.slice(index, index + 1) : owners.length === 1 || isShared ? owners : [];
    const nth = isOneCheck || row.source === 'auto' ? 0 : index;
    const ref = { ...bareRef(row.scenarioFile, row.scenarioTitle, row.role), twin: owners.length > 0 ? -1 - nth : nth };
    return takers.length > 0
      ? takers.map((scenario) => ({ line, ref: scenario.ref, scenario, isShared }))
      : { line, ref };
  });
}

export class RowAttributor {
  readonly #scenariosIn: (file: string) => Scenario[];
  readonly #then: FeaturesThen;
  readonly #byTitle = new Map<string, Map<string, Scenario[]>>();

  constructor(scenariosIn: (file: string) => Scenario[], then: FeaturesThen) {
    this.#scenariosIn = scenariosIn;
    this.#then = then;
  }

  #withTitleOf({ scenarioFile: file, scenarioTitle }: VerdictRow): Scenario[] {
    return (
      ensure(this.#byTitle, file, () => groupBy(this.#scenariosIn(file), ({ ref }) => ref.title)).get(scenarioTitle) ??
      []
    );
  }

  /** `lines` are the bare rows of one run. */
  attribute(all: DetailedLine[]): Attributed[] {
    const [plain, lines]: [Attributed[], DetailedLine[]] = [[], []];
    const troubled = new Set(all.filter(({ row }) => row.verdict.endsWith('I')).map(({ row }) => row.scenarioTitle));
    for (const line of all) {
      const [scenario, other] = this.#withTitleOf(line.row);
      if (scenario && !other && !troubled.has(line.row.scenarioTitle))
        plain.push({ line, ref: scenario.ref, scenario });
      else lines.push(line);
    }
    const keyOf = ({ row }: DetailedLine): string =>
      [row.scenarioFile, row.scenarioTitle, bareId(row.checkId), row.pathHash, row.role].join('\0');
    const attributed = [...groupBy(lines, keyOf).values()].flatMap((alike) => {
      const { row } = alike[0] as DetailedLine;
      const owners = ownersOf(row, this.#withTitleOf(row));
      // Example rows may have moved since. For an issue, it is worth asking git how they stood.
      const isDelicate = alike.length > 1 && alike.some((line) => line.row.verdict.endsWith('I'));
      const then = isDelicate
        ? ownersOf(
            row,
            this.#then.scenariosOf(row).filter(({ ref }) => ref.title === row.scenarioTitle),
          )
        : [];
      const asToday = (old: Scenario): Scenario => owners.find(({ ref }) => sameScenario(ref, old.ref)) ?? old;
      return dealOut(alike, then.length === alike.length ? then.map(asToday) : owners);
    });
    return plain.concat(attributed).sort((a, b) => a.line.line - b.line.line);
  }
}
