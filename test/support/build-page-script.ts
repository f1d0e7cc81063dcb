// Builds the page's script alone, which is all that the tests of steps need.
import { buildSync } from 'esbuild';
import { CLOCK_SCRIPT, PAGE_SCRIPT, RECORDER_SCRIPT } from '../../scripts/lib/page-script.mjs';
import { repo } from '../../scripts/lib/project.mjs';

export default function setup() {
  buildSync({ ...PAGE_SCRIPT, absWorkingDir: repo, entryPoints: ['src/page/api.ts'] });
  buildSync({ ...RECORDER_SCRIPT, absWorkingDir: repo, entryPoints: ['src/page/recorder/index.ts'] });
  buildSync({ ...CLOCK_SCRIPT, absWorkingDir: repo, entryPoints: ['src/page/clock.ts'] });
}
