// Stands in for a run's host while a scenario is recorded or replayed. It prepares the data, and stores nothing.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VerifyError } from '../core/errors.js';
import type { Settings } from '../settings/settings.js';
import { linkThrough, type RunLink } from './link.js';
import { TestData, type Turn } from './test-data.js';

export async function rehearsalLink(root: string, settings: Settings, say: (text: string) => void): Promise<RunLink> {
  const data = new TestData(root, settings, false);
  const scratch = mkdtempSync(join(tmpdir(), 'cabinet-verify-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  await data.open();
  let turn: Turn | undefined;
  const own: Partial<RunLink> = {
    start: async () => ({ runId: 'rehearsal', runStartedAt: '', gitSha: '', total: 1, hasUniqueWords: false, scratch }),
    async beginAttempt() {
      if (turn) await data.beforeRun();
      turn = await data.turnFor(undefined, 'own');
      if (data.failure) throw new VerifyError(data.failure);
      return 'rehearsal';
    },
    prepare: async () => turn?.prepare(),
    endTurn: async () => turn?.end(),
    endAttempt: async () => turn?.end(),
    mail: async () => turn?.mail() ?? [],
    readMail: (id) => data.readMail(id),
    say: async (_attempt, kind, text) => (kind === 'info' || kind === 'warning' ? say(text) : undefined),
  };
  return linkThrough(async (method, args) => Reflect.apply(own[method] ?? (() => {}), own, args));
}
