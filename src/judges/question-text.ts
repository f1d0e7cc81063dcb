// A question as the terminal shows it.

import { resolve } from 'node:path';
import { bareId } from '../core/check-id.js';
import { type EarlierVerdict, reasonBeside, whenText } from '../core/question.js';
import type { Capture } from '../core/records.js';
import type { Offers } from '../core/reply.js';
import { type Colors, fileLink, indent, inert, inertLine } from '../terminal/style.js';

export function presentQuestion(
  c: Colors,
  root: string,
  {
    checkId,
    question,
    picture,
    why,
    downloads = [],
  }: Pick<Capture, 'checkId' | 'question' | 'picture' | 'why' | 'downloads'>,
  accepted: number[] = [],
): string {
  const [title = '', ...more] = inert(question).split('\n');
  const lines = [
    `  ${c.cyan.bold('?')} ${c.bold(`${inertLine(bareId(checkId))} ${title}`)}`,
    ...more.map((line) => indent(line, 4)),
  ];
  const field = (name: string, value: string): number =>
    lines.push(`    ${c.dim(name.padEnd(9))}${indent(value, 13).trimStart()}`);
  const link = (path: string, label: string = path): string => fileLink(c, resolve(root, path), label);
  const verdictText = (given: EarlierVerdict): string =>
    inert(`${given.label} ${whenText(given)}${given.notes ? `: ${given.notes}` : ''}`);
  const issue = why?.reason === 'open-issue' ? why.earlier : undefined;
  if (issue) field('Open', verdictText(issue));
  if (issue?.where) field('Raised', inertLine(`at ${issue.where}`));
  if (why) field('Why', inert(reasonBeside(why.text, why.changes)));
  const changes = (areAccepted: boolean): string[] =>
    (why?.changes ?? []).filter((_text, line) => accepted.includes(line) === areAccepted).map(inertLine);
  if (changes(false).length > 0) field('Changed', changes(false).join('\n'));
  if (accepted.length > 0)
    field(
      'Accepted',
      changes(true)
        .map((line) => c.dim(line))
        .join('\n'),
    );
  if (why?.earlier && !issue) field('Earlier', verdictText(why.earlier));
  if (picture) field('Picture', link(picture));
  const before = why?.before ? `\n${c.dim(inertLine(`${why.before.label} ${whenText(why.before)}`))}` : '';
  if (why?.earlierPicture) field('Before', link(why.earlierPicture) + before);
  if (why?.diffPath) field('Diff', link(why.diffPath));
  for (const { name, path } of downloads) field('Download', link(path, name));
  return lines.join('\n');
}

export function choices(c: Colors, offers: Offers): string {
  const plain = `    ${c.green('[P]ass')}  ${c.red('[I]ssues')}  ${c.yellow('[S]kip')}  ${c.cyan('[N]ote')}  ${c.dim('then any notes, as in: i logo is clipped')}`;
  const all = `    ${c.green('[A]ll')}   ${c.dim('pass, and accept these changes on every other screen')}`;
  const both = `    ${c.green('[B]oth')}  ${c.dim(`both are right: the page has these two looks${offers.all ? ', here and wherever the same changes show' : ''}`)}`;
  return [plain, ...(offers.all ? [all] : []), ...(offers.both ? [both] : [])].join('\n');
}
