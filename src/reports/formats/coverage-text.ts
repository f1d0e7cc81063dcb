// The coverage of the app's pages as text.
import { groupBy, plural, someOf } from '../../core/text.js';
import { type Colors, inertLine } from '../../terminal/style.js';
import { type Coverage, type CoveredPage, coverageSentence } from '../coverage.js';

/** More pages than this under one path are likely to be records that have a word for their id. */
const MOST_ALIKE = 12;

function section(c: Colors, title: string, pages: CoveredPage[]): string[] {
  const parentOf = ({ route }: CoveredPage): string => route.replace(/[^/]+\/?$/, '');
  const families = groupBy(pages, parentOf);
  const lines = pages.flatMap((page) => {
    const family = families.get(parentOf(page)) ?? [];
    const at = family.indexOf(page);
    if (at === MOST_ALIKE && family.length > MOST_ALIKE + 1)
      return c.dim(`  and ${family.length - at} more under ${inertLine(parentOf(page))}, which --json lists`);
    if (at > MOST_ALIKE) return [];
    const from =
      page.linkedFrom.length > 0
        ? `linked from ${someOf(page.linkedFrom, 2)}`
        : `visited by ${someOf(page.scenarios, 2)}`;
    return [
      `  ${inertLine(page.route)}${page.isNew ? c.yellow(' (new)') : ''}  ${c.dim(inertLine(from))}`,
      c.cyan(`    → ${inertLine(page.command ?? '')}`),
    ];
  });
  return pages.length > 0 ? [c.bold(`${title} (${pages.length})`), ...lines, ''] : [];
}

export function coverageLines(c: Colors, coverage: Coverage): string[] {
  const { visited, unvisited, unjudged, unknown } = coverage;
  return [
    ...section(c, 'Linked, but never visited', unvisited),
    ...section(c, 'Visited, but never checked or judged', unjudged),
    ...(visited.length > 0
      ? [
          coverageSentence(coverage) ??
            `The walkthroughs go through ${plural(visited.length, 'page')}, and meet no link to another.`,
        ]
      : []),
    ...(unknown.length > 0
      ? [
          c.yellow(
            `No run has noted the pages of ${plural(unknown.length, 'scenario')} yet: ${inertLine(someOf(unknown, 3))}`,
          ),
        ]
      : []),
    '',
  ];
}
