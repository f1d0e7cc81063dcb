// The first report after an upgrade, on 1,000 runs of 200 rows as 0.2.3 wrote them. A person has judged a fifth of the rows.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../dist/src/core/ids.js';
import { loadProject } from '../../dist/src/ledger/project.js';
import { git, sibling, writeFiles } from '../lib/project.mjs';
import { featureText } from './history.mjs';
import { compare, timeNode } from './measure.mjs';

const RUNS = 1000;

export function writeOldRuns(cwd) {
  const { scenarios } = loadProject(cwd);
  for (let number = 1; number <= RUNS; number++) {
    const runStartedAt = new Date(Date.now() - (RUNS + 1 - number) * 3_600_000).toISOString();
    const runId = `run-${runStartedAt.replace(/[:.]/g, '-')}`;
    const run = {
      runId,
      runStartedAt,
      gitSha: number === RUNS ? git(cwd, 'rev-parse', 'HEAD') : sha256(`${number}`, 40),
    };
    const rows = scenarios.flatMap(({ ref, checks }) =>
      checks.map(({ id, kind, text, pathHash }) => ({
        ...run,
        scenarioFile: ref.file,
        scenarioTitle: ref.title,
        stepText: kind === 'auto' ? 'item-shows' : `human-verdict: ${text}`,
        checkId: id,
        pathHash: kind === 'auto' ? '' : pathHash,
        acItemId: null,
        verdict: kind === 'auto' ? 'auto:pass' : 'human:P',
        source: kind,
        screenshotPath: kind === 'auto' ? null : `/app/e2e/screenshots/${id}.png`,
        notes: null,
        durationMs: number,
        role: ref.role,
        costUsd: null,
      })),
    );
    const lines = [{ kind: 'run-start', ...run }, ...rows].map((row) => `${JSON.stringify(row)}\n`);
    writeFiles(cwd, { [`reports/${runId}.jsonl`]: lines.join(''), [`reports/${runId}.summary.json`]: '{}' });
  }
}

export async function upgrade(e2e) {
  const cwd = sibling(e2e, 'upgrade', { 'features/history.feature': featureText() });
  writeOldRuns(cwd);
  const status = () => timeNode(['node_modules/.bin/cabinet-verify-report-status', '--check'], cwd);
  const bare = () => timeNode(['-e', '0'], cwd);
  const first = () => {
    rmSync(join(cwd, 'reports/.index'), { force: true });
    return status();
  };
  await compare("200,000 of 0.2.3's rows: the first report-status", first, bare, 9);
  await compare("200,000 of 0.2.3's rows: a repeat call", status, bare, 15);
}
