// How a run ended, where only its rows and perhaps its summary file are there to tell.
import { existsSync } from 'node:fs';
import { bareId } from '../../core/check-id.js';
import { summaryPath } from '../paths.js';
import type { Project } from '../project.js';
import type { StoredRun } from '../read-run.js';

/** 0.2.3 wrote a summary even after Ctrl-C, so the last scenario's rows are held against its feature. */
function unreachedCheck({ scenariosIn }: Project, { lines }: StoredRun): string | undefined {
  const { scenarioFile = '', scenarioTitle } = lines.at(-1)?.row ?? {};
  const seen = lines.filter(({ row }) => row.scenarioTitle === scenarioTitle).map(({ row }) => bareId(row.checkId));
  return scenariosIn(scenarioFile)
    .find(({ ref }) => ref.title === scenarioTitle)
    ?.checks.find(({ id }) => !seen.includes(id))?.id;
}

/** Null if nothing suggests that the run was cut short. */
export function unfinishedLegacyRun(
  project: Project,
  run: StoredRun,
  looksPassed: boolean,
): { remark: string; isSure: boolean } | null {
  if (!existsSync(summaryPath(project.root, run.id))) {
    return run.hasHeader || run.lines.length === 0
      ? { remark: 'The run is unfinished: it was killed, or is still going.', isSure: true }
      : { remark: 'Only its ledger is here, which does not say whether the run reached its end.', isSure: false };
  }
  const unreached = run.hasHeader && looksPassed ? unreachedCheck(project, run) : undefined;
  return unreached ? { remark: `The run is unfinished: it has no row for check ${unreached}.`, isSure: true } : null;
}
