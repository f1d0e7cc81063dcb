// Where actions are filed: pib-db, or a command of the project's own.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { VerifyError } from '../core/errors.js';
import { storedPath } from '../files/paths.js';
import { actionJson } from '../reports/formats/run-json.js';
import type { Env } from '../settings/env-file.js';
import { text } from '../settings/values.js';
import type { Ticket } from './ticket.js';

const PIB_DB = 'scripts/pib-db.mjs';
const TIMEOUT_MS = 120_000;

export interface Tracker {
  name: string;
  /** Returns the tracker's receipt, or throws its complaint. */
  file(ticket: Ticket): Promise<string>;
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

function commandTracker(root: string, command: string): Tracker {
  const input = ({ finding, title, picture, body }: Ticket): string =>
    `${JSON.stringify({ ...actionJson(finding), screenshotPath: picture, title, body: body('') })}\n`;
  return {
    name: 'CABINET_VERIFY_FILE_COMMAND',
    file: (ticket) => receipt(spawn(command, { cwd: root, shell: true, timeout: TIMEOUT_MS }), input(ticket)),
  };
}

function pibTracker(root: string, project: string, projectFid: string | undefined): Tracker {
  const inProject = projectFid ? ['--projectFid', projectFid] : [];
  const args = ({ title, body }: Ticket): string[] => [
    PIB_DB,
    'create-action',
    title,
    '--notes',
    body(storedPath(project, root)),
    ...inProject,
  ];
  return {
    name: 'pib-db',
    file: (ticket) => receipt(spawn(process.execPath, args(ticket), { cwd: project, timeout: TIMEOUT_MS }), ''),
  };
}

/** A command that somebody has set wins over a pib-db that merely is there. */
export function findTracker(root: string, env: Env): Tracker | null {
  const command = text(env, 'CABINET_VERIFY_FILE_COMMAND');
  if (command) return commandTracker(root, command);
  const project = projectWithPibDb(root);
  return project ? pibTracker(root, project, text(env, 'CABINET_VERIFY_PIB_PROJECT')) : null;
}
