// Where actions are filed: pib-db, or a command of the project's own.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { VerifyError } from '../core/errors.js';
import { placeOf, scenarioLabel } from '../core/scenario.js';
import { storedPath } from '../files/paths.js';
import { actionJson } from '../reports/formats/run-json.js';
import type { Finding } from '../reports/run-report.js';
import type { Env } from '../settings/env-file.js';
import { text } from '../settings/values.js';
import { inert, inertLine } from '../terminal/style.js';

const PIB_DB = 'scripts/pib-db.mjs';
const TIMEOUT_MS = 120_000;

export interface Tracker {
  name: string;
  /** Returns the tracker's receipt, or throws its complaint. */
  file(finding: Finding): Promise<string>;
}

/** Starts with a word of ours, as pib-db would read a leading `--` as a flag. */
export function titleOf({ checkId, label, scenario, notes, text: checked }: Finding): string {
  const title = inertLine(
    `Verify ${checkId} ${label} in ${scenarioLabel(scenario)}: ${(notes || checked).split('\n', 1)[0]}`,
  );
  return title.length > 160 ? `${[...title].slice(0, 159).join('')}…` : title;
}

function bodyOf({ row, scenario, text: checked, notes }: Finding, e2e: string): string {
  const quoted = (words: string): string => `> ${inert(words).replaceAll('\n', '\n> ')}`;
  const inProject = (path: string): string => inertLine([e2e, path].filter(Boolean).join('/'));
  return [
    inertLine(`Verdict ${row.verdict} in ${row.runId} at commit ${row.gitSha}.`),
    inertLine(`Scenario: ${scenarioLabel(scenario)} (${placeOf(scenario)}), as ${row.role}.`),
    ...(row.acItemId ? [`Item: ${inertLine(row.acItemId)}`] : []),
    ...(row.screenshotPath
      ? [
          `Picture: ${row.screenshotPath.startsWith('screenshots/') ? inProject(row.screenshotPath) : inertLine(row.screenshotPath)}`,
        ]
      : []),
    `\nChecked:\n${quoted(checked.slice(0, 4000))}`,
    ...(notes ? [`\nNotes:\n${quoted(notes)}`] : []),
    `\n## Surface Area\n- files: ${inProject(scenario.file) || '.'}`,
  ].join('\n');
}

async function receipt(child: ChildProcessWithoutNullStreams, input: string): Promise<string> {
  // A command that does not read its input is judged by its exit code alone.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    textOf(child.stdout),
    textOf(child.stderr),
    once(child, 'close'),
  ]);
  if (status === 0) return stdout.trim();
  throw new VerifyError(stderr.trim() || (signal ? `ended by ${signal}` : `exit code ${status}`));
}

function projectWithPibDb(root: string): string | null {
  for (let folder = root; ; folder = dirname(folder)) {
    if (existsSync(join(folder, PIB_DB))) return folder;
    if (folder === dirname(folder) || (folder !== root && existsSync(join(folder, '.git')))) return null;
  }
}

export function findTracker(root: string, env: Env): Tracker | null {
  const project = projectWithPibDb(root);
  const projectFid = text(env, 'CABINET_VERIFY_PIB_PROJECT');
  const command = text(env, 'CABINET_VERIFY_FILE_COMMAND');
  if (project) {
    const args = (finding: Finding): string[] => [
      PIB_DB,
      'create-action',
      titleOf(finding),
      '--notes',
      bodyOf(finding, storedPath(project, root)),
    ];
    const inProject = projectFid ? ['--projectFid', projectFid] : [];
    return {
      name: 'pib-db',
      file: (finding) =>
        receipt(spawn(process.execPath, [...args(finding), ...inProject], { cwd: project, timeout: TIMEOUT_MS }), ''),
    };
  }
  if (!command) return null;
  const input = (finding: Finding): string =>
    `${JSON.stringify({ ...actionJson(finding), title: titleOf(finding), body: bodyOf(finding, '') })}\n`;
  return {
    name: 'CABINET_VERIFY_FILE_COMMAND',
    file: (finding) => receipt(spawn(command, { cwd: root, shell: true, timeout: TIMEOUT_MS }), input(finding)),
  };
}
