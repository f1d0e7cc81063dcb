// The exports of a clone, made as the commands make them.
import { text } from 'node:stream/consumers';
import { tagFilter } from '../../src/features/tags.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { signOffHtml } from '../../src/reports/formats/sign-off-html.ts';
import { signOffMarkdown } from '../../src/reports/formats/sign-off-markdown.ts';
import { statusJson } from '../../src/reports/formats/status-json.ts';
import { statusJunit } from '../../src/reports/formats/status-junit.ts';
import { signOffOf } from '../../src/reports/sign-off/sign-off.ts';
import { findRelease } from '../../src/reports/since/release.ts';
import { sinceRelease } from '../../src/reports/since/since.ts';
import { statusReport } from '../../src/reports/status-report.ts';

export async function exportsOf({ root }, { tags, since: ref, notes } = {}) {
  const selects = tags ? tagFilter(tags) : () => true;
  const report = statusReport(loadProject(root), selects);
  const since = ref ? await sinceRelease(report, findRelease(report, ref), selects) : null;
  const signOff = signOffOf(report, { since, selects, notes });
  return {
    json: statusJson(report, String, since),
    signOff,
    // The page's script exists only in a build.
    html: (await text(signOffHtml(root, { ...signOff, form: null }))).replace(/<style>.*<\/style>/s, ''),
    markdown: signOffMarkdown(signOff),
    junit: statusJunit(report, signOff, String),
  };
}
