// The shapes of what the page posts.
import * as v from 'valibot';
import { LONGEST_TITLE, oneLine } from '../core/answer-file.js';
import { notesProblem } from '../core/limits.js';
import { RequestError } from './reply.js';
import type { Draft, GroupRequest, PinsRequest, TitleRequest, VerdictRequest } from './wire.js';

const CHECK = { id: v.string(), runId: v.optional(v.string()) };
const SEEN = { ...CHECK, revision: v.string() };
const GIVEN = {
  verdict: v.picklist(['P', 'I', 'S', 'N']),
  notes: v.pipe(v.string(), v.trim()),
  both: v.optional(v.boolean()),
};
const DraftSchema = v.object({
  id: v.optional(v.string()),
  runId: v.string(),
  verdict: v.optional(v.picklist(['I', 'N'])),
  text: v.optional(v.string()),
  pins: v.optional(v.array(v.object({ x: v.number(), y: v.number(), text: v.string() }))),
  isApart: v.optional(v.boolean()),
});
export const DraftsSchema: v.GenericSchema<Record<string, Draft>> = v.record(v.string(), DraftSchema);

function parse<T>(schema: v.GenericSchema<unknown, T>, body: unknown, help: string): T {
  const parsed = v.safeParse(schema, body);
  if (!parsed.success) throw new RequestError(400, help);
  return parsed.output;
}

function withinLimit<T extends { notes: string }>(request: T): T {
  const problem = notesProblem(request.notes);
  if (problem) throw new RequestError(413, `Not recorded: ${problem}.`);
  return request;
}

export function verdictRequest(body: unknown): VerdictRequest {
  const schema = v.object({ ...SEEN, ...GIVEN, all: v.optional(v.boolean()) });
  return withinLimit(parse(schema, body, 'A verdict needs an id, a revision, notes, and one of P, I, S and N.'));
}

export function groupRequest(body: unknown): GroupRequest {
  const schema = v.object({
    checks: v.pipe(v.array(v.object(SEEN)), v.nonEmpty()),
    causes: v.optional(v.array(v.string())),
    ...GIVEN,
  });
  return withinLimit(parse(schema, body, 'A group needs checks with an id and a revision, notes, and a verdict.'));
}

export function undoRequest(body: unknown): { id: string; runId?: string; verdictId: string } {
  return parse(v.object({ ...CHECK, verdictId: v.string() }), body, 'An undo needs an id and a verdictId.');
}

export function titleRequest(body: unknown): TitleRequest {
  const text = v.pipe(v.string(), v.maxLength(LONGEST_TITLE), v.transform(oneLine));
  const schema = v.object({ ...CHECK, causes: v.array(v.string()), text });
  return parse(schema, body, `A title needs an id, causes, and a text of up to ${LONGEST_TITLE} characters.`);
}

export function ruleRequest(body: unknown): { id: string; runId?: string } {
  return parse(v.object(CHECK), body, 'A rule needs the id of the check that suggests it.');
}

export function pinsRequest(body: unknown): PinsRequest {
  const pins = v.array(v.object({ x: v.number(), y: v.number() }));
  return parse(v.object({ from: v.object(CHECK), to: v.object(CHECK), pins }), body, 'Pins need two checks.');
}

export function draftRequest(body: unknown): { id: string; draft: Draft | null } {
  return parse(v.object({ id: v.string(), draft: v.nullable(DraftSchema) }), body, 'A draft needs an id.');
}
