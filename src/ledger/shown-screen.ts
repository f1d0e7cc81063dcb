// Ties an answer that is given outside the project to one capture, and to what was known of it.
import type { ShownScreen } from '../core/answer-file.js';
import type { Capture } from '../core/records.js';
import type { Issue } from '../history/issues.js';
import { verdictLinks } from '../history/knowledge.js';
import type { Today } from '../history/today.js';

/** `issues` are the open ones that the page shows with it. */
export function shownScreen(today: Today, capture: Capture, issues: Issue[]): ShownScreen {
  const { run, id, code, picture } = capture;
  const named = (['P', 'I'] as const).flatMap((verdict) =>
    Object.values(verdictLinks(today, capture, { verdict, source: 'human' }, issues)).flat(),
  );
  return { run, id, code, picture, knew: [...new Set(named)].sort() };
}
