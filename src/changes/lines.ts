// Puts a screen's findings into few lines, the most important first.
import { CAUSE_KINDS } from '../core/question.js';
import { groupBy, plural } from '../core/text.js';
import type { Finding } from './finding.js';
import { holds, type Item } from './views.js';
import { subjectsText } from './words.js';

const MOST_AREAS = 3;

export interface Line<Found extends Finding> {
  text: string;
  findings: Found[];
  /** What it tells of, where its findings have subjects. */
  things?: Item[];
}

const timesOf = (findings: Finding[]): number => new Set(findings.map(({ now }) => JSON.stringify(now))).size;

/** A button and its label are one thing. */
function thingsOf(findings: Finding[], boxes: Item[]): Item[] {
  const outerOf = (item: Item): Item =>
    (item.kind !== 'box' &&
      boxes.findLast(
        (box) => box.at < item.at && item.at - box.at <= 2 && box.role === item.role && holds(box.box, item.box),
      )) ||
    item;
  return [
    ...new Map(
      findings.flatMap(({ subject }) => (subject ? [[outerOf(subject).at, outerOf(subject)] as const] : [])),
    ).values(),
  ];
}

/** What has happened to the very same things shares a line. */
function aboutThings<Found extends Finding>(findings: Found[]): Line<Found>[] {
  const boxes = [
    ...new Set(
      findings.flatMap(({ subject }) =>
        subject?.kind === 'box' && /button|link|tab/.test(subject.role) ? subject : [],
      ),
    ),
  ].slice(0, 200);
  const said = [...groupBy(findings, ({ says }) => says).values()];
  return [
    ...groupBy(said, (same) =>
      thingsOf(same, boxes)
        .map(({ at }) => at)
        .join(),
    ).values(),
  ].map((all) => {
    const [first] = all.flat();
    const isVerb = all.length === 1 && first?.key[0] === 'moved';
    const says = all.map(([finding]) => finding?.says).join(', ');
    const things = thingsOf(all.flat(), boxes);
    return { text: `${subjectsText(things)}${isVerb ? '' : ':'} ${says}`, findings: all.flat(), things };
  });
}

function summaryOf(kind: Finding['kind'] | undefined, findings: Finding[]): string | undefined {
  const count = timesOf(findings);
  if (kind === 'icon' && count > 1) return `${count} icons were redrawn`;
  if (kind === 'nudge' && new Set(findings.map(({ says }) => says)).size > 1)
    return `${plural(count, 'thing')} moved or changed size by up to 2 px`;
  return kind === 'pixels' && count > MOST_AREAS && findings.every(({ key }) => key[0] === 'pixels')
    ? `${count} areas look different`
    : undefined;
}

export function linesOf<Found extends Finding>(found: Found[]): Line<Found>[] {
  const lines: Line<Found>[] = [];
  const rest = [...groupBy(found, ({ kind, key }) => (kind === 'pixels' ? key[0] : kind)).values()].flatMap(
    (findings) => {
      const text = summaryOf(findings[0]?.kind, findings);
      if (text) lines.push({ text, findings });
      return text ? [] : findings;
    },
  );
  lines.push(...aboutThings(rest.filter(({ subject }) => subject)));
  for (const findings of groupBy(
    rest.filter(({ subject }) => !subject),
    ({ kind, says, text }) => (kind === 'harm' ? text : says),
  ).values()) {
    const [{ says, kind }, count] = [findings[0] as Found, timesOf(findings)];
    lines.push({
      text: count === 1 ? says : `${says} (${kind === 'harm' ? `and ${count - 1} more like it` : `${count} times`})`,
      findings,
    });
  }
  const rankOf = ({ findings }: Line<Found>): number =>
    Math.min(
      ...new Set(
        findings.map(
          ({ kind, text = '' }) =>
            CAUSE_KINDS.indexOf(kind) - Number(kind === 'words' && /\d/.test(text.replace(/ in ".*/, ''))),
        ),
      ),
    );
  return lines.sort((a, b) => rankOf(a) - rankOf(b) || (a.findings[0]?.now.y ?? 0) - (b.findings[0]?.now.y ?? 0));
}
