// A release as Markdown, for a pull request or release notes. It has the page's words and no pictures.
import { firstLine } from '../../core/errors.js';
import type { Card } from '../sign-off/cards.js';
import { STATUS_WORDS, type Tone } from '../sign-off/plain-words.js';
import type { SignOff, Walkthrough } from '../sign-off/sign-off.js';
import type { SinceWords } from '../sign-off/since-words.js';
import { escapeMarkdown as md } from './escape.js';
import { AUTOMATIC_WORDS, HEADINGS, LEADS } from './sign-off-headings.js';

const SIGNS: Record<Tone, string> = { good: '✅', bad: '❌', warn: '⚠️' };

function badge(label: string, tone: Tone): string {
  return `${SIGNS[tone]} **${label}**`;
}

/** Blocks with no lines are left out, with their heading. */
function section(heading: string, ...blocks: string[][]): string[][] {
  const filled = blocks.filter((lines) => lines.length > 0);
  return filled.length > 0 ? [[heading], ...filled] : [];
}

function cardLines({ tone, label, checkId, text, within, notes, facts, changes = [], detail }: Card): string[] {
  return [
    `- ${badge(label, tone)} ${within ? `in ${md(within)}: ` : ''}${md(text)}${checkId ? ` (${md(checkId)})` : ''}`,
    ...(notes ? [`  - Notes: ${md(notes)}`] : []),
    ...changes.map((change) => `  - Changed: ${md(change)}`),
    ...(detail ? [`  - Error: ${md(firstLine(detail))}`] : []),
    ...(facts.length > 0 ? [`  - ${md(facts.join(' '))}`] : []),
  ];
}

function statusLine({ title, status }: Pick<Walkthrough, 'title' | 'status'>): string {
  return `${badge(...STATUS_WORDS[status])} ${md(title)}`;
}

function listBlocks(lists: SinceWords['lists']): string[][] {
  return lists.flatMap(({ title, items }) =>
    section(
      `### ${title}`,
      items.map((item) => `- ${md(item)}`),
    ),
  );
}

function newBlocks({ title, summary, changes }: SinceWords): string[][] {
  const changed = changes.flatMap(({ heading, details, screens }) => [
    `- **${md(heading)}**${details.length > 0 ? ` (${md(details.join('; '))})` : ''}`,
    ...screens.map(({ name, label, tone }) => `  - ${badge(label, tone)} ${md(name)}`),
  ]);
  return section(`## ${HEADINGS.changed}`, [md(`${title}: ${summary}`)], changed);
}

function walkthroughBlocks(walkthrough: Walkthrough): string[][] {
  const { facts, automatic, checks } = walkthrough;
  const lines = automatic.map(({ text, state }) => `- ${badge(...AUTOMATIC_WORDS[state])} ${md(text)} (automatic)`);
  return [[`### ${statusLine(walkthrough)}`], [md(facts.join(' · '))], [...lines, ...checks.flatMap(cardLines)]];
}

export function signOffMarkdown(signOff: SignOff): string {
  const { name, open, headline, summary, about, notes, faults, closed, setAside, leftOut, since, walkthroughs } =
    signOff;
  const gaps = walkthroughs.flatMap((each) =>
    each.gaps.length > 0 ? [`- ${statusLine(each)}`, ...each.gaps.map((gap) => `  - ${md(gap)}`)] : [],
  );
  const blocks = [
    [`# ${name ? `${md(name)}: ${HEADINGS.report.toLowerCase()}` : HEADINGS.report}`],
    [badge(headline, open ? 'good' : 'bad')],
    [md([...summary, ...signOff.accepted].join(' '))],
    about.map(([term, value]) => `- ${term}: ${md(value)}`),
    [notes?.trim() ?? ''],
    ...(since ? newBlocks(since) : []),
    ...section(`## ${HEADINGS.fixed}`, closed.flatMap(cardLines)),
    ...section(`## ${HEADINGS.faults}`, faults.flatMap(cardLines)),
    ...section(`## ${HEADINGS.gaps}`, gaps),
    ...(setAside.length > 0 ? section(`## ${HEADINGS.setAside}`, [LEADS.setAside], setAside.flatMap(cardLines)) : []),
    ...section(
      `## ${HEADINGS.uncovered}`,
      signOff.coverage.map(md),
      ...section(
        `### ${HEADINGS.leftOut}`,
        leftOut.map((each) => `- ${statusLine(each)}`),
      ),
      ...listBlocks(signOff.uncovered),
    ),
    ...section(`## ${HEADINGS.checksChanged}`, ...listBlocks(since?.lists ?? [])),
    ...section(`## ${HEADINGS.overview}`, ...walkthroughs.flatMap(walkthroughBlocks)),
    ...(open ? section('## Sign-off', [`Signed off by: ${'\\_'.repeat(24)} Date: ${'\\_'.repeat(12)}`]) : []),
  ];
  return `${blocks
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n')}\n`;
}
