// Gives a row with no pathHash one, from the feature file as it was when the row was written.

import type { Scenario } from '../../core/scenario.js';
import { ensure } from '../../core/text.js';
import { hashForRow, scenariosIn } from '../../features/find-step.js';
import { readFeatureText } from '../../features/load.js';
import { fileWithin } from '../../files/paths.js';
import { fileAtCommit } from '../../git/code.js';
import type { LateHash } from '../../history/check-status.js';

export function lateHasher(root: string): LateHash {
  const versions = new Map<string, Scenario[]>();
  const load = (gitSha: string, file: string): Scenario[] => {
    try {
      const isOurs = !file.split('/').includes('..') && fileWithin(root, '.', file);
      return isOurs ? scenariosIn(fileAtCommit(root, gitSha, file) ?? readFeatureText(root, file), file) : [];
    } catch {
      return [];
    }
  };
  return (row) =>
    hashForRow(
      ensure(versions, `${row.gitSha} ${row.scenarioFile}`, () => load(row.gitSha, row.scenarioFile)),
      row,
    );
}
