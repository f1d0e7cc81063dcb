// Counts what a sync moves in one direction.
import { isRecord, parseJson, plural } from '../../core/text.js';
import type { Shared } from './shared-paths.js';

export class Moved {
  readonly newRuns = new Set<string>();
  /** Those too of which the other side had a part. */
  readonly runs = new Set<string>();
  readonly #grown = new Set<string>();
  readonly #counts = { verdict: 0, decision: 0, answer: 0, picture: 0, outline: 0, download: 0, ticket: 0 };

  addLines(run: string, lines: string[], isNew: boolean): void {
    const verdicts = lines.filter((line) => /^\{"v":2,"type":"(verdict|undo|dismissal)"/.test(line)).length;
    this.#counts.verdict += verdicts;
    this.#counts.decision += lines.filter((line) => line.startsWith('{"v":2,"type":"decision"')).length;
    this.#counts.answer += lines.filter((line) => line.startsWith('{"v":2,"type":"answer"')).length;
    this.runs.add(run);
    if (isNew) this.newRuns.add(run);
    else if (lines.some((line) => /^\{"v":2,"type":"(?!verdict|decision|answer|title|undo|dismissal)/.test(line)))
      this.#grown.add(run);
  }

  addFile({ kind }: Shared): void {
    if (kind === 'picture' || kind === 'outline' || kind === 'download') this.#counts[kind]++;
  }

  /** The other lines of that file are claims and their releases. */
  addReceipts(lines: string[]): void {
    this.#counts.ticket += lines.map(parseJson).filter((line) => isRecord(line) && 'receipt' in line).length;
  }

  /** Null if nothing moved. */
  get words(): string | null {
    const { verdict, decision, answer, picture, outline, download, ticket } = this.#counts;
    const grown = verdict + decision + answer > 0 ? this.#grown.size : this.runs.size - this.newRuns.size;
    const counted = (count: number, noun: string, before = ''): string[] =>
      count > 0 ? [before + plural(count, noun)] : [];
    const parts = [
      ...counted(this.newRuns.size, 'run'),
      ...counted(grown, 'run', 'more of '),
      ...counted(answer, 'imported answer'),
      ...counted(decision, 'decision'),
      ...counted(verdict, 'verdict'),
      ...counted(picture, 'picture'),
      ...counted(picture > 0 ? 0 : outline, 'outline'),
      ...counted(download, 'download'),
      ...counted(ticket, 'ticket'),
    ];
    return [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ') || null;
  }
}
