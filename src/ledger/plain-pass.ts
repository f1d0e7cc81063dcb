// Most of a history is `auto:pass` rows in exactly the form that we write. Matching that form is much quicker than parsing it.
import type { VerdictRow } from '../core/row.js';

const CHARS = String.raw`[^"\\\x00-\x1f]*`;
const TEXT = `"(${CHARS})"`;
const PLAIN_PASS = new RegExp(
  String.raw`^\{"runId":${TEXT},"runStartedAt":${TEXT},"gitSha":${TEXT},"scenarioFile":${TEXT},"scenarioTitle":${TEXT},` +
    String.raw`"stepText":"(${CHARS}(?:\\"${CHARS}){0,8})","checkId":${TEXT},"pathHash":${TEXT},"acItemId":null,` +
    `"verdict":"auto:pass","source":"auto","screenshotPath":null,"notes":null,` +
    String.raw`"durationMs":(0|[1-9]\d{0,9}),"role":${TEXT},"costUsd":null\}$`,
);

type Fields = [string, string, string, string, string, string, string, string, string, string, string];

/** The row that JSON would give, or null for any other line. */
export function plainPass(line: string): VerdictRow | null {
  const match = PLAIN_PASS.exec(line) as Fields | null;
  return (
    match && {
      runId: match[1],
      runStartedAt: match[2],
      gitSha: match[3],
      scenarioFile: match[4],
      scenarioTitle: match[5],
      stepText: match[6].replaceAll('\\"', '"'),
      checkId: match[7],
      pathHash: match[8],
      acItemId: null,
      verdict: 'auto:pass',
      source: 'auto',
      screenshotPath: null,
      notes: null,
      durationMs: Number(match[9]),
      role: match[10],
      costUsd: null,
    }
  );
}
