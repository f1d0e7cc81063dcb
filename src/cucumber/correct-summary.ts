// Cucumber's summary knows nothing of a person's issue, or of a failure that came after its scenario had ended.
import { fstatSync } from 'node:fs';
import type { Outcome } from '../history/run-outcome.js';

/** For a run that Cucumber has passed. Where stdout and stderr are one, the banner has the last word already. */
export function correctSummary(outcome: Outcome): void {
  if (outcome !== 'FAILED' && outcome !== 'ISSUES') return;
  const [out, err] = [fstatSync(1), fstatSync(2)];
  if (out.ino !== 0 && out.ino === err.ino && out.dev === err.dev) return;
  const what = outcome === 'FAILED' ? 'a failure' : 'an issue';
  process.stdout.write(`\nNot passed: the run has ${what} that Cucumber does not count. See npm run report:last\n`);
}
