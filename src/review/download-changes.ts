// A text download beside the one that came with the earlier verdict.
import type { Download } from '../core/question.js';
import type { Capture } from '../core/records.js';
import { rulesWithin } from '../core/volatile-text.js';
import { changedLines, excerpt, type Line, type LineChanges } from '../downloads/changed-lines.js';
import { fileWithin } from '../files/paths.js';
import type { History } from '../history/history.js';
import type { Redact } from '../secrets/registry.js';
import { readConfig } from '../settings/config-file.js';
import type { Queued } from './items.js';
import type { Found } from './queue.js';

const LONGEST_LINE = 2000;

/** The capture that the question compares with. After a skip, that is still the last pass. */
function comparedWith(history: History, { capture: { why, rank }, captures }: Queued): Capture | undefined {
  const named = why?.before ?? why?.earlier;
  return captures.findLast((other) =>
    history
      .under(other.id, 'verdict')
      .some(({ at, verdict }) =>
        named?.verdict.endsWith('S') ? 'PN'.includes(verdict) && other.rank < rank : at === named?.date,
      ),
  );
}

/** For each download that differs, the one that it has taken the place of. */
export function earlierDownloads(history: History, queued: Queued): Map<Download, Download> {
  const now = queued.capture.downloads ?? [];
  const was = (now.length > 0 && comparedWith(history, queued)?.downloads) || [];
  const lacking = (these: Download[], those: Download[]): Download[] =>
    these.filter(({ digest }) => !those.some((other) => other.digest === digest));
  const gone = lacking(was, now);
  return new Map(
    lacking(now, was).flatMap((download, at) => {
      const earlier = gone.find(({ name }) => name === download.name) ?? gone[at];
      return earlier ? [[download, earlier] as const] : [];
    }),
  );
}

/** Null where the two cannot be compared line by line. */
export function downloadChanges({ project, queued }: Found, at: number, redact: Redact): LineChanges | null {
  const { root, history } = project;
  const download = queued.capture.downloads?.[at];
  const earlier = download && earlierDownloads(history, queued).get(download);
  const [file, before] = [download, earlier].map((each) => each && fileWithin(root, 'reports', each.path));
  if (!download || !file || !before) return null;
  const changes = changedLines(download.name, file, before, rulesWithin(readConfig(root).volatileText));
  const shown = (line: Line | undefined, other: Line | undefined): Line | undefined =>
    line && { ...line, text: excerpt(redact(line.text), redact(other?.text ?? ''), LONGEST_LINE) };
  return (
    changes && {
      ...changes,
      head: changes.head && excerpt(redact(changes.head), '', LONGEST_LINE),
      lines: changes.lines.map(({ was, now }) => ({ was: shown(was, now), now: shown(now, was) })),
    }
  );
}
