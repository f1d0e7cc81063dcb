// The shape of each record in a run's `records.v2.ndjson`.

import * as v from 'valibot';
import { CAUSE_KINDS, WHY_REASONS } from '../core/question.js';
import type { WrittenRecord } from '../core/records.js';
import { HAPPENINGS, isStoredPicture } from '../core/screen.js';
import { isRecord, parseJson } from '../core/text.js';

const VERSION = 2;

const text = v.string();
const texts = v.array(text);
const maybeText = v.nullable(text);
const count = v.pipe(v.number(), v.safeInteger());
/** Each new record counts on from the highest that it knows. */
const rank = v.pipe(count, v.maxValue(1e15));
const storedPicture = v.custom<string>((path) => typeof path === 'string' && isStoredPicture(path));
const RECT = { x: v.number(), y: v.number(), width: v.number(), height: v.number() };
const Rects = v.array(v.object(RECT));
const page = v.optional(v.object({ address: text, device: text }));
const PICTURE = {
  width: v.number(),
  height: v.number(),
  masks: v.array(v.object({ ...RECT, rule: v.optional(text) })),
  windows: v.optional(text),
  outline: v.optional(text),
};

export const ScenarioRefSchema = v.object({
  file: text,
  line: count,
  title: text,
  example: maybeText,
  role: text,
  twin: count,
  rule: v.optional(text),
  view: v.optional(text),
  viewName: v.optional(text),
});
export const FactsSchema = v.object({
  ...PICTURE,
  settled: v.boolean(),
  cut: v.boolean(),
  environment: text,
  parts: v.optional(v.array(v.object({ ...RECT, label: text, title: v.optional(text) }))),
  leftOut: v.optional(texts),
  restless: v.optional(texts),
  passedOver: v.optional(texts),
  maskRules: v.optional(texts),
  steadied: v.optional(v.object({ ...PICTURE, picture: text })),
  happenings: v.optional(
    v.array(
      v.object({
        kind: v.picklist(HAPPENINGS),
        text,
        digest: v.optional(text),
        path: v.optional(text),
        glob: v.optional(text),
      }),
    ),
  ),
  borrowed: v.optional(v.literal(true)),
  screen: v.optional(text),
  markup: v.optional(text),
  crowding: v.optional(text),
  languages: v.optional(texts),
  values: v.optional(v.record(text, text)),
});
export const OutlineSchema = v.array(
  v.object({
    kind: v.picklist(['text', 'field', 'media', 'box']),
    role: text,
    text,
    box: v.object(RECT),
    style: text,
    goesOn: v.optional(v.literal(true)),
    isCut: v.optional(v.literal(true)),
    layer: v.optional(v.picklist(['fixed', 'raised'])),
    part: v.optional(count),
    echoOf: v.optional(count),
  }),
);
export const DownloadsSchema = v.array(
  v.object({
    name: text,
    path: text,
    digest: v.optional(text),
    isVolatile: v.optional(v.literal(true)),
    holdsPassword: v.optional(v.literal(true)),
  }),
);
const WHEN = { date: text, gitSha: text };
const Earlier = v.object({ verdict: text, label: text, notes: maybeText, ...WHEN });
export const WhySchema = v.object({
  reason: v.picklist(WHY_REASONS),
  text,
  earlier: v.optional(Earlier),
  before: v.optional(Earlier),
  retired: v.optional(v.object({ lastRight: v.object(WHEN), replacedBy: Earlier })),
  earlierPicture: v.optional(text),
  diffPath: v.optional(text),
  change: v.optional(v.object({ pixels: v.number(), total: v.number(), regions: Rects })),
  changes: v.optional(texts),
  patches: v.optional(
    v.array(
      v.object({ change: count, cause: v.optional(count), now: v.object(RECT), was: v.object(RECT), look: text }),
    ),
  ),
  causes: v.optional(
    v.array(
      v.object({
        key: text,
        kind: v.picklist(CAUSE_KINDS),
        text,
        things: v.optional(text),
        noun: v.optional(text),
        change: count,
      }),
    ),
  ),
  changeSet: v.optional(text),
  wouldHide: v.optional(texts),
  suggestion: v.optional(
    v.object({
      volatileText: v.array(v.union([text, v.object({ text, within: text })])),
      mask: texts,
      clock: v.optional(v.object({ clock: text, timezone: text })),
    }),
  ),
  maskSuggestion: v.optional(text),
});

function record<Type extends string, Fields extends v.ObjectEntries>(type: Type, fields: Fields) {
  return v.object({ type: v.literal(type), id: text, run: text, ...fields });
}

const imported = v.optional(v.object({ by: maybeText, sheet: text, answer: text }));
const GIVEN = {
  rank,
  at: text,
  verdict: v.picklist(['P', 'I', 'S', 'N']),
  notes: maybeText,
  by: maybeText,
  via: v.nullable(v.picklist(['terminal', 'page', 'file', 'api', 'import'])),
  imported,
  overrules: texts,
  both: v.optional(v.literal(true)),
};

const SCHEMAS = {
  code: record('code', { commit: maybeText, edits: v.nullable(v.record(text, maybeText)), appVersion: maybeText }),
  inventory: record('inventory', { entries: texts }),
  start: record('start', {
    at: text,
    order: rank,
    gitSha: text,
    uncommitted: v.boolean(),
    code: text,
    inventory: text,
    shard: maybeText,
    selected: v.optional(texts),
    ended: texts,
    address: v.optional(text),
    engine: v.optional(text),
    viewport: v.optional(text),
    views: v.optional(texts),
    origin: v.optional(
      v.object({
        commit: maybeText,
        tree: maybeText,
        branch: maybeText,
        edits: v.nullable(v.record(text, v.tuple([maybeText, maybeText]))),
      }),
    ),
  }),
  end: record('end', {
    part: text,
    planned: v.nullable(count),
    attempts: count,
    stopped: maybeText,
    failure: maybeText,
    nothingSelected: v.optional(text),
    settles: texts,
  }),
  attempt: record('attempt', {
    part: text,
    rank,
    scenario: ScenarioRefSchema,
    steps: texts,
    stepArguments: v.optional(texts),
    stepsHash: text,
    code: text,
    unlisted: v.optional(v.boolean()),
    retry: v.boolean(),
    supersedes: texts,
  }),
  result: record('result', {
    attempt: text,
    result: v.picklist(['passed', 'failed', 'skipped']),
    passed: texts,
    asked: texts,
    changedFiles: v.optional(texts),
    pages: v.optional(text),
  }),
  failure: record('failure', {
    attempt: maybeText,
    checkId: text,
    stepText: text,
    notes: maybeText,
    page,
    hide: v.optional(texts),
    row: text,
  }),
  capture: record('capture', {
    attempt: text,
    rank,
    code: text,
    checkId: text,
    slot: text,
    pathHash: text,
    role: text,
    stepText: text,
    stepCount: count,
    planned: v.boolean(),
    question: text,
    acItemId: maybeText,
    page,
    picture: v.nullable(storedPicture),
    facts: v.optional(FactsSchema),
    hide: v.optional(texts),
    hidesMore: v.optional(v.literal(true)),
    why: v.optional(WhySchema),
    downloads: v.optional(DownloadsSchema),
    handling: v.picklist(['asked', 'deferred', 'smoke', 'reused', 'blind']),
    matches: v.optional(v.object({ run: text, verdict: text })),
    carried: v.optional(v.object({ from: text, isFirst: v.optional(v.boolean()) })),
    differs: v.boolean(),
    issues: texts,
    shows: v.optional(texts),
    looksRejected: v.optional(v.literal(true)),
    replaces: texts,
    row: v.optional(text),
    notes: v.optional(maybeText),
  }),
  verdict: record('verdict', {
    ...GIVEN,
    capture: text,
    source: v.picklist(['human', 'claude']),
    replaces: texts,
    closes: texts,
    closesHere: texts,
    decision: v.optional(text),
    restsOn: v.optional(texts),
    row: text,
  }),
  decision: record('decision', {
    ...GIVEN,
    code: text,
    causes: v.array(v.object({ key: text, text })),
    screens: texts,
    except: texts,
  }),
  title: record('title', { capture: text, rank, at: text, by: maybeText, imported, causes: texts, text }),
  answer: record('answer', {
    rank,
    sheet: text,
    serial: count,
    by: text,
    at: text,
    importedBy: maybeText,
    importedAt: text,
    accepts: v.optional(v.object({ code: text, commit: maybeText, appVersion: maybeText, covers: texts })),
    objectsTo: v.optional(texts),
  }),
  undo: record('undo', { capture: v.optional(text), verdict: text, at: text, by: maybeText, row: v.optional(text) }),
  timeout: record('timeout', { capture: text, row: text }),
  dismissal: record('dismissal', { target: text, at: text, by: maybeText, reason: text }),
} satisfies { [Type in WrittenRecord['type']]: v.GenericSchema<Extract<WrittenRecord, { type: Type }>> };

/** The run is left out, as the file's place says it. What the record belongs to comes early, so that a torn line shows it. */
export function recordLine(written: WrittenRecord): string {
  const {
    type,
    attempt,
    capture,
    run: _run,
    ...fields
  } = written as WrittenRecord & { attempt?: unknown; capture?: unknown };
  return JSON.stringify({ v: VERSION, type, attempt, capture, ...fields });
}

/** `isChecked` says that this very line has been held against its schema before. */
export function parseRecord(line: string, run: string, isChecked = false): WrittenRecord | null {
  const value = parseJson(line);
  if (!isRecord(value) || value.v !== VERSION || !Object.hasOwn(SCHEMAS, String(value.type))) return null;
  value.run = run;
  if (isChecked) return value as unknown as WrittenRecord;
  return v.is(SCHEMAS[value.type as WrittenRecord['type']], value) ? value : null;
}
