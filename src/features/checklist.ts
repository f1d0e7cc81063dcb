// Reads a manual checklist: Markdown with one `## id — title` heading per item.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { prefixHashes } from '../core/path-hash.js';
import { readText } from '../files/text-file.js';

export interface ManualChecklistItem {
  id: string;
  title: string;
  doLine: string | null;
  expectLine: string | null;
  /** The item's other lines, or null if it has none. */
  extra: string | null;
}

export interface ChecklistQuestion {
  id: string;
  question: string;
  pathHash: string;
}

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const LABEL = /^(?:(?:[-*+]|\d+\.)\s+)?[*_]{0,2}(do|expect(?:ed)?)[*_]{0,2}\s*[:：](?:[*_]{1,2}(?=\s|$)|\*\*)?/i;

function parseHeading(heading: string): ManualChecklistItem {
  const text = heading
    .replace(/\s#+$/, '')
    .trim()
    .replace(/^[\s—–:：]+(?=[^\s—–:：])/, '');
  const end = text.slice(1).search(/[\s—–]|[:：](?!\d)/) + 1;
  const id = end > 0 ? text.slice(0, end) : text;
  const title =
    end > 0
      ? text
          .slice(end)
          .replace(/^\s*(?:[—–:：]|-{1,2}(?=\s))?/, '')
          .trim()
      : '';
  return { id: id.replace(/^[*_`]{1,2}|[*_`]{1,2}$/g, '') || id, title, doLine: null, expectLine: null, extra: null };
}

/** Gives the line as it is shown. */
function addLine(item: ManualChecklistItem, raw: string): string {
  const line = raw.trim();
  const label = LABEL.exec(line);
  const [field, name] =
    label?.[1]?.toLowerCase() === 'do' ? (['doLine', 'Do'] as const) : (['expectLine', 'Expect'] as const);
  if (!label || item[field] !== null) {
    addExtra(item, line);
    return raw.trimEnd().replaceAll('\t', '    ');
  }
  item[field] = line.slice(label[0].length).trim();
  return `${name}: ${item[field]}`.trimEnd();
}

function addExtra(item: ManualChecklistItem, line: string): void {
  item.extra = item.extra === null ? line : `${item.extra}\n${line}`;
}

/** Each item, with its lines in the order that they were written. */
function parseItems(markdown: string): { item: ManualChecklistItem; lines: string[] }[] {
  const items: ReturnType<typeof parseItems> = [];
  let fence: string | null = null;
  for (const raw of markdown.split(/\r\n|\r|\n/)) {
    const line = raw.trim();
    const marker = FENCE.exec(line)?.[0];
    const last = items.at(-1);
    // Fences and empty lines are shown, but are in no field of the item: stored hashes depend on that.
    if (fence || marker || !line) last?.lines.push(raw.trimEnd());
    if (fence) {
      if (marker === line && marker.startsWith(fence)) fence = null;
    } else if (marker) fence = marker;
    else if (/^##\s*[^\s#]/.test(line)) items.push({ item: parseHeading(line.slice(2)), lines: [] });
    else if (last && line) last.lines.push(addLine(last.item, raw));
  }
  if (fence)
    throw new VerifyError(
      `A code fence (${fence}) in the checklist is never closed, which would hide the items after it. Close it.`,
    );
  return items;
}

export function parseManualChecklist(markdown: string): ManualChecklistItem[] {
  return parseItems(markdown).map(({ item }) => item);
}

/** Stored hashes depend on this order. */
function hashedText({ title, doLine, expectLine, extra }: ManualChecklistItem): string {
  return [title, doLine && `Do: ${doLine}`, expectLine && `Expect: ${expectLine}`, extra].filter(Boolean).join('\n');
}

/** `path` is relative to the e2e folder, or else to the feature file that names it. */
export function loadChecklist(root: string, path: string, featureFile: string): ChecklistQuestion[] {
  const found = [resolve(root, path), resolve(root, dirname(featureFile), path)].find(existsSync);
  if (!found)
    throw new VerifyError(
      `The checklist ${path} does not exist. Give its path from the e2e folder, such as features/phone.md.`,
    );
  const items = parseItems(readText(found, LIMITS.sourceBytes));
  if (items.length === 0)
    throw new VerifyError(
      `The checklist ${path} has no items. Start each with a heading such as "## 3.01 — Open the app".`,
    );
  const hashes = prefixHashes(items.map(({ item }) => `${item.id} ${hashedText(item)}`));
  return items.map(({ item, lines }, index) => ({
    id: item.id,
    question: `${item.title}\n${lines.join('\n').replace(/^\n+/, '')}`.trim(),
    pathHash: hashes[index] ?? '',
  }));
}
