// A question as the terminal shows it.

import { resolve } from 'node:path';
import { bareId } from '../core/check-id.js';
import { reasonBeside } from '../core/question.js';
import type { Capture } from '../core/records.js';
import { shortSha } from '../core/text.js';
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
): string {
  const [title = '', ...more] = inert(question).split('\n');
  const lines = [
    `  ${c.cyan.bold('?')} ${c.bold(`${inertLine(bareId(checkId))} ${title}`)}`,
    ...more.map((line) => indent(line, 4)),
  ];
  const field = (name: string, value: string): number =>
    lines.push(`    ${c.dim(name.padEnd(9))}${indent(value, 13).trimStart()}`);
  const link = (path: string, label: string = path): string => fileLink(c, resolve(root, path), label);
  if (why) field('Why', inert(reasonBeside(why.text, why.changes)));
  if (why?.changes) field('Changed', why.changes.map(inertLine).join('\n'));
  if (why?.earlier) {
    const { label, date, gitSha, notes, by, where } = why.earlier;
    field(
      'Earlier',
      inert(
        `${label}${by ? ` by ${by}` : ''} on ${date.slice(0, 10)} at ${shortSha(gitSha)}${notes ? `: ${notes}` : ''}`,
      ),
    );
    if (where && why.reason === 'open-issue') field('Raised', inertLine(`at ${where}`));
  }
  if (picture) field('Picture', link(picture));
  if (why?.earlierPicture) field('Before', link(why.earlierPicture));
  if (why?.diffPath) field('Diff', link(why.diffPath));
  for (const { name, path } of downloads) field('Download', link(path, name));
  return lines.join('\n');
}

export function choices(c: Colors, isShared: boolean): string {
  const plain = `    ${c.green('[P]ass')}  ${c.red('[I]ssues')}  ${c.yellow('[S]kip')}  ${c.cyan('[N]ote')}  ${c.dim('then any notes, as in: i logo is clipped')}`;
  const all = `    ${c.green('[A]ll')}   ${c.dim('pass, also wherever this run shows just the same changes')}`;
  return isShared ? `${plain}\n${all}` : plain;
}
