// The `out` object of 0.2.3: lines for a project's own steps, written to stderr.
import type { Download } from '../core/question.js';
import { REPLY_HELP } from '../core/reply.js';
import { shortSha } from '../core/text.js';
import { type HumanVerdictChar, VERDICT_WORDS } from '../core/verdict.js';
import { choices, presentQuestion } from '../judges/question-text.js';
import { redactorFor } from '../settings/credentials.js';
import { type Colors, colors, fileLink, indent, inert, inertLine, wantsColor } from '../terminal/style.js';

interface Totals {
  runId: string;
  total: number;
  passed: number;
  failed: number;
  humanVerdicts: number;
  summaryPath: string;
}

const c: Colors = colors(wantsColor(process.stderr.isTTY));

function write(text: string): void {
  process.stderr.write(redactorFor(process.env)(text));
}

function writeln(text: string = ''): void {
  write(`${text}\n`);
}

function noted(notes: string | null | undefined): string {
  return notes ? ` — ${inert(notes)}` : '';
}

export const out = {
  c,
  write,
  writeln,
  link: (absPath: string, label?: string): string => fileLink(c, absPath, label),
  preflightLine: (ok: boolean, text: string): void => writeln(`${ok ? c.green('✓') : c.red('✗')} ${inert(text)}`),
  rewriteCompleted: (seconds: number): void => writeln(c.dim(`  Rewrite completed in ${seconds} s`)),
  runStart: (runId: string, sha: string, path: string): void =>
    writeln(`${c.bold(inertLine(runId))} at ${shortSha(sha)}, ${fileLink(c, path)}`),
  runSummary: ({ runId, total, passed, failed, humanVerdicts, summaryPath }: Totals): void =>
    writeln(
      `${c.bold(inertLine(runId))}: ${total} checks, ${passed} passed, ${failed} failed, ${humanVerdicts} human verdicts\n  ${fileLink(c, summaryPath)}`,
    ),
  scenarioStart: (name: string, file: string): void =>
    writeln(`\n${c.bold(inertLine(name))}  ${c.dim(inertLine(file))}`),
  stepStart: (id: string, text: string): void => writeln(`  ${inertLine(`${id} ${text}`)}`),
  stepPass: (ms: number, notes?: string | null): void =>
    writeln(`    ${c.green('✓')} ${c.dim(`${ms} ms`)}${noted(notes)}`),
  stepFail: (ms: number, message: string): void =>
    writeln(`    ${c.red('✗')} ${c.dim(`${ms} ms`)}\n${indent(inert(message), 6)}`),
  stepAutoSkip: (id: string, text: string): void =>
    writeln(`  ${c.yellow('○')} ${inertLine(`${id} ${text}`)}  ${c.dim('skipped')}`),
  humanPrompt: (id: string, text: string, screenshotPath: string | null, downloads?: Download[]): void =>
    writeln(
      `${presentQuestion(c, process.cwd(), { checkId: id, question: text, picture: screenshotPath, downloads })}\n${choices(c, false)}`,
    ),
  humanInvalidVerdict: (input: string): void =>
    writeln(c.yellow(`    "${inertLine(input)}" is not a verdict: ${REPLY_HELP}.`)),
  humanRecorded: (char: HumanVerdictChar, notes: string | null, source: string = 'human'): void =>
    writeln(
      `    Recorded: ${VERDICT_WORDS[char]}${source === 'human' ? '' : ` (from ${inertLine(source)})`}${noted(notes)}`,
    ),
};
