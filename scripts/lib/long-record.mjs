// Writes a long history from one real run in which every screen was reused: 20 runs a day, each on a commit of its own.
// Each day's first run passes five changed screens, and each week has a tag.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { newId, sha256 } from '../../dist/src/core/ids.js';
import { rowDigest } from '../../dist/src/core/row.js';
import { openRepository } from '../../dist/src/ledger/project.js';
import { readRun } from '../../dist/src/ledger/read-run.js';
import { recordLine } from '../../dist/src/ledger/schemas.js';
import { git, must, writeFiles } from './project.mjs';

const [RUNS_A_DAY, CHANGED_A_DAY, PICTURE_BYTES] = [20, 5, 100_000];
const PNG_HEAD = Buffer.from('89504e470d0a1a0a0000000d4948445200000500000002d0', 'hex');

export class LongRecord {
  #root;
  #template;
  #total;
  #made = 0;
  #rank = 0;
  /** By slot: the picture and the verdict of the latest pass. */
  #passes = new Map();

  /** `total` runs will end today. */
  constructor(from, runId, root, total) {
    [this.#template, this.#root, this.#total] = [readRun(from, runId), root, total];
    for (const folder of ['reports', 'screenshots']) rmSync(join(root, folder), { recursive: true, force: true });
  }

  #timeOf = (number) => Date.now() - ((this.#total - number) * 86_400_000) / RUNS_A_DAY;

  #commits(numbers) {
    const branch = git(this.#root, 'symbolic-ref', 'HEAD');
    const input = numbers.map((number, at) => {
      const head = `commit ${branch}\nmark :${at + 1}\ncommitter b <b@example.test> ${Math.floor(this.#timeOf(number) / 1000)} +0000\ndata 0\n`;
      const tag = number % (7 * RUNS_A_DAY) === 0 ? `reset refs/tags/v${number}\nfrom :${at + 1}\n` : '';
      return `${head}${at === 0 ? `from ${branch}^0\n` : ''}M 100644 inline version.txt\ndata <<END\n${number}\nEND\n\n${tag}`;
    });
    must('git', ['fast-import', '--quiet'], { cwd: this.#root, input: input.join('') });
    git(this.#root, 'reset', '-q', '--hard');
    return git(this.#root, 'log', `-${numbers.length}`, '--reverse', '--format=%H %T').split('\n');
  }

  #run(number, [commit, tree], code) {
    const order = Math.floor(this.#timeOf(number));
    const at = new Date(order).toISOString();
    const run = `run-${at.replace(/[:.]/g, '-')}`;
    const ids = new Map(this.#template.records.map(({ id }) => [id, newId()]));
    const [files, records, rows] = [{}, [], []];
    let screen = 0;
    const slots = this.#template.rows.size;
    for (const old of this.#template.records) {
      const record = { ...old, id: ids.get(old.id) };
      for (const key of ['part', 'attempt']) if (key in old) record[key] = ids.get(old[key]);
      if ('code' in old) record.code = code;
      if ('rank' in old) record.rank = ++this.#rank;
      if (old.type === 'start')
        Object.assign(record, { at, order, gitSha: commit, origin: { ...old.origin, commit, tree } });
      if (old.type === 'code') Object.assign(record, { id: code, commit });
      if (old.type === 'inventory') record.id = old.id;
      if (old.type === 'end' || old.type === 'result') record.id = `${record.part ?? record.attempt}.end`;
      if (old.type === 'result') Object.assign(record, { asked: old.asked.map((id) => ids.get(id)), pages: undefined });
      records.push(record);
      if (old.type !== 'capture') continue;
      const turn = (screen++ - (number / RUNS_A_DAY) * CHANGED_A_DAY) % slots;
      const isChanged = number === 0 || (number % RUNS_A_DAY === 0 && (turn + slots) % slots < CHANGED_A_DAY);
      if (isChanged) {
        const png = Buffer.concat([PNG_HEAD, randomBytes(PICTURE_BYTES)]);
        this.#passes.set(old.slot, {
          picture: `screenshots/${sha256(png, 32)}.png`,
          matches: { run, verdict: newId() },
        });
        files[this.#passes.get(old.slot).picture] = png;
      }
      const { picture, matches } = this.#passes.get(old.slot);
      const given = isChanged && { verdict: 'human:P', notes: null };
      const row = {
        ...this.#template.rows.get(old.row),
        runId: run,
        runStartedAt: at,
        gitSha: commit,
        screenshotPath: picture,
        ...given,
      };
      rows.push(JSON.stringify(row));
      Object.assign(record, {
        picture,
        matches,
        row: rowDigest(row),
        facts: { ...old.facts, outline: undefined, windows: picture.slice(12, 44) },
      });
      if (!isChanged) continue;
      const links = { replaces: [], closes: [], closesHere: [], overrules: [] };
      const verdict = {
        type: 'verdict',
        id: matches.verdict,
        capture: record.id,
        rank: ++this.#rank,
        at,
        row: record.row,
      };
      records.push({ ...verdict, verdict: 'P', source: 'human', notes: null, by: 'A reviewer', via: 'page', ...links });
      Object.assign(record, {
        handling: 'asked',
        differs: number > 0,
        matches: undefined,
        row: undefined,
        notes: undefined,
      });
    }
    files[`reports/${run}/records.v2.ndjson`] = `${records.map(recordLine).join('\n')}\n`;
    writeFiles(this.#root, { ...files, [`reports/${run}.jsonl`]: `${rows.join('\n')}\n` });
  }

  add(count) {
    const numbers = Array.from({ length: count }, () => this.#made++);
    const commits = this.#commits(numbers);
    const today = openRepository(this.#root).read().id;
    for (const [at, number] of numbers.entries())
      this.#run(number, commits[at].split(' '), at === count - 1 ? today : sha256(`${number}`, 20));
  }
}
