// Looks a row up in its feature file as it was when the row was written, or as it is today where git does not have that.
import { builtInStep } from '../../core/check-id.js';
import type { VerdictRow } from '../../core/row.js';
import type { Scenario } from '../../core/scenario.js';
import { ensure } from '../../core/text.js';
import { hashForRow, scenariosIn } from '../../features/find-step.js';
import { readFeatureText } from '../../features/load.js';
import { fileWithin } from '../../files/paths.js';
import { fileAtCommit } from '../../git/git.js';

export class FeaturesThen {
  readonly #root: string;
  readonly #versions = new Map<string, Scenario[]>();

  readonly #customSteps = new Map<string, boolean>();

  constructor(root: string) {
    this.#root = root;
  }

  scenariosOf({ gitSha, scenarioFile: file }: VerdictRow): Scenario[] {
    const root = this.#root;
    return ensure(this.#versions, `${gitSha} ${file}`, () => {
      try {
        const isOurs = !file.split('/').includes('..') && fileWithin(root, '.', file);
        return isOurs ? scenariosIn(fileAtCommit(root, gitSha, file) ?? readFeatureText(root, file), file) : [];
      } catch {
        return [];
      }
    });
  }

  /** For a row that was stored without a pathHash. Empty if none can be trusted. */
  hashOf(row: VerdictRow): string {
    return hashForRow(this.scenariosOf(row), row);
  }

  wasCustomStep(row: VerdictRow): boolean {
    return ensure(this.#customSteps, row.pathHash, () =>
      this.scenariosOf(row).some(({ steps }) =>
        steps.some(({ pathHash, body }) => pathHash === row.pathHash && builtInStep(body)?.kind !== 'human'),
      ),
    );
  }
}
