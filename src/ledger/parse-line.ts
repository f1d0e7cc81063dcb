// Reads one line of a ledger or of a sidecar.
import { bareId } from '../core/check-id.js';
import { makeRow, rowProblem, type VerdictRow } from '../core/row.js';
import { type Damage, type RunEvent, SIDECAR_VERSION } from '../core/run.js';
import { isRecord, parseJson } from '../core/text.js';
import { plainPass } from './plain-pass.js';

/** A field's value, if the line holds it whole and once. Two rows run together tell nothing. */
function survivor(text: string, field: string): string | undefined {
  const starts = text.split(`"${field}"`).slice(1);
  const quoted =
    starts.length === 1 ? /^\s*:\s*("(?:[^"\\]|\\.){0,2000}")\s*(?:[,}]|$)/.exec(starts[0] ?? '')?.[1] : undefined;
  const value = quoted === undefined ? undefined : parseJson(quoted);
  return typeof value === 'string' ? value : undefined;
}

export function damageOf(text: string, line: number, problem: string): Damage {
  if (text.split('"runId"').length > 2) return { line, problem };
  const checkId = survivor(text, 'checkId');
  const file = survivor(text, 'scenarioFile')?.replaceAll('\\', '/');
  return {
    line,
    problem,
    file,
    title: survivor(text, 'scenarioTitle'),
    checkId: checkId === undefined ? undefined : bareId(checkId),
  };
}

/** A row, 0.2.3's header line, or the reason that it is neither. */
export function parseLedgerLine(text: string): VerdictRow | 'header' | { problem: string } {
  const pass = plainPass(text);
  if (pass) return pass;
  const value = parseJson(text);
  if (value === undefined) return { problem: 'not valid JSON' };
  if (isRecord(value) && value.kind === 'run-start' && value.verdict === undefined) return 'header';
  const problem = rowProblem(value);
  if (problem) return { problem };
  const row = makeRow(value as VerdictRow, value as VerdictRow);
  if (row.scenarioFile.includes('\\')) row.scenarioFile = row.scenarioFile.replaceAll('\\', '/');
  return row;
}

type Shape = string | Shape[] | { [key: string]: Shape };

type Test = (value: unknown) => boolean;

/** A shape names a type; `?` allows absent or null, and `[shape]` is a list. A key that ends in `?` may be absent. */
function testFor(shape: Shape): Test {
  if (typeof shape === 'string') {
    const [type, optional] = [shape.replace('?', ''), shape.endsWith('?')];
    return (value) => typeof value === type || (optional && value == null);
  }
  if (Array.isArray(shape)) {
    const item = testFor(shape[0] ?? '');
    return (value) => Array.isArray(value) && value.every(item);
  }
  const fields = Object.entries(shape).map(([key, inner]) => ({
    name: key.replace('?', ''),
    optional: key.endsWith('?'),
    test: testFor(inner),
  }));
  return (value) =>
    isRecord(value) &&
    fields.every(({ name, optional, test }) => (optional && value[name] === undefined) || test(value[name]));
}

const RECTS: Shape = [{ x: 'number', y: 'number', width: 'number', height: 'number' }];
const ASKED: Shape = {
  question: 'string',
  stepCount: 'number',
  'why?': {
    reason: 'string',
    text: 'string',
    earlierPicture: 'string?',
    diffPath: 'string?',
    'change?': { regions: RECTS },
  },
  'picture?': {
    width: 'number',
    height: 'number',
    masks: RECTS,
    settled: 'boolean',
    cut: 'boolean',
    environment: 'string',
  },
  'downloads?': [{ name: 'string', path: 'string' }],
};
const EVENT_SHAPES: [string, Shape][] = [
  ['start', { part: 'string', gitSha: 'string', tree: 'string', shard: 'string?' }],
  ['end', { part: 'string', planned: 'number?', stopped: 'string?', failure: 'string?' }],
  [
    'attempt',
    {
      part: 'string',
      id: 'string',
      scenario: { file: 'string', line: 'number', title: 'string', example: 'string?', role: 'string', twin: 'number' },
      steps: ['string'],
      stepsHash: 'string',
    },
  ],
  [
    'attempt-end',
    {
      id: 'string',
      result: 'string',
      passed: ['string'],
      asked: [{ slot: 'string', pathHash: 'string', text: 'string' }],
    },
  ],
  ['row', { part: 'string', id: 'string', digest: 'string', attempt: 'string?', slot: 'string?', 'asked?': ASKED }],
];
const EVENTS = new Map<unknown, Test>(EVENT_SHAPES.map(([type, shape]) => [type, testFor(shape)]));

export function parseEvent(text: string): RunEvent | null {
  const value = parseJson(text);
  if (!isRecord(value) || value.v !== SIDECAR_VERSION || typeof value.at !== 'string') return null;
  return EVENTS.get(value.type)?.(value) ? (value as unknown as RunEvent) : null;
}
