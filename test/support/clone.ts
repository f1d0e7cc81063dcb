// A project folder whose runs go through the real host, files and review queue, with no browser and no Cucumber.

import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sha256 } from '../../src/core/ids.ts';
import { scenarioLabel } from '../../src/core/scenario.ts';
import { markEnded } from '../../src/ledger/live-runs.ts';
import { mergeRuns } from '../../src/ledger/merge.ts';
import { loadProject, runNamed } from '../../src/ledger/project.ts';
import { settle } from '../../src/ledger/settle.ts';
import { pruneFolder } from '../../src/prune/folder.ts';
import { statusJson } from '../../src/reports/formats/status-json.ts';
import { loadRunReport } from '../../src/reports/run-report.ts';
import { statusReport } from '../../src/reports/status-report.ts';
import { answer } from '../../src/review/answer.ts';
import { answerGroup } from '../../src/review/decide.ts';
import { readDrafts } from '../../src/review/drafts.ts';
import { entriesOf, isWaiting } from '../../src/review/page/entries.ts';
import { ReviewQueue } from '../../src/review/queue.ts';
import { undo } from '../../src/review/undo.ts';
import { RunHost } from '../../src/run/host.ts';
import { readSettings } from '../../src/settings/settings.ts';
import { writeFiles } from './folder.ts';
import { stage } from './stand-ins.ts';

export const FILE = 'features/a.feature';
const NOTES = { I: 'clipped', N: 'warmer' };
/** In memory where that is possible, as every verdict is flushed. */
export const TEMPORARY = existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

/** The head of a PNG of one pixel is all that anything but a comparison reads. */
const pngOf = (screen) =>
  Buffer.concat([Buffer.from('89504e470d0a1a0a0000000d494844520000000100000001', 'hex'), Buffer.from(screen)]);
export const pictureOf = (screen) => `screenshots/${sha256(pngOf(screen), 32)}.png`;

class Stopped extends Error {}

/** The picture `B+logo+font` differs from the passed one by two changes. With `harm` among them, it is judged alone. */
function changesIn(screen, reason) {
  const keys = reason === 'screen-changed' ? screen.split('+').slice(1) : [];
  const causes = keys.map((key, change) => ({ key, kind: key === 'harm' ? key : 'style', text: `new ${key}`, change }));
  const changeSet = keys.includes('harm') ? undefined : keys.join();
  return keys.length > 0 ? { causes, changes: causes.map(({ text }) => text), changeSet } : {};
}

export class Run {
  constructor(clone, { id, shard = null, reuse = false, env = {} } = {}) {
    const settings = readSettings({ CABINET_VERIFY_RUN_ID: id, ...env });
    this.clone = clone;
    this.settings = settings;
    this.reuse = reuse;
    this.host = new RunHost(clone.root, settings, { total: null, shard, parallel: false }, () =>
      Promise.reject(new Stopped()),
    );
    this.id = this.host.recorder.info.runId;
    /** Why each check was asked, or `reused`. */
    this.reasons = [];
    /** The questions that were put to a person. */
    this.asked = [];
  }

  /** `word` is an answer, then perhaps `@picture`: P, N, I, S, A, B, modelP, modelI, smoke, deferred, timeout, blind or stop. */
  async #humanCheck(attempt, check, stepText, word) {
    const [given, screen = 'A'] = word.split('@');
    const question = {
      checkId: check.id,
      pathHash: check.pathHash,
      role: check.role,
      question: check.text,
      planned: !check.custom,
    };
    const reached = await this.host.reach(attempt, question);
    const picture = pictureOf(screen);
    if (this.clone.keepsPictures) this.clone.write({ [picture]: pngOf(screen) });
    const match = reached.passed.find(({ path }) => path === picture);
    const shows = match ? [] : reached.dormant.filter(({ path }) => path === picture).map(({ issue }) => issue);
    const { retired } = reached.retired.find(({ path }) => !match && path === picture) ?? {};
    const reason = shows.length > 0 ? 'open-issue' : (reached.blocked ?? (match ? 'reuse-off' : 'screen-changed'));
    const seen = {
      ...question,
      attempt,
      slot: reached.slot,
      planned: reached.planned,
      stepText,
      stepCount: 1,
      acItemId: null,
      costUsd: null,
      picture,
      matches: match?.pass,
      differs: !match && reached.passed.length + reached.retired.length > 0,
      shows: shows.length > 0 ? shows : undefined,
      lookAlikes: [],
    };
    const isReused = given === 'blind' ? reached.pass : this.reuse && match && (reached.pass || match.isFix);
    this.reasons.push(isReused ? 'reused' : retired && reason !== 'open-issue' ? 'retired' : reason);
    if (isReused && given === 'blind') return this.host.reuse({ ...seen, picture: null, matches: reached.pass }, null);
    if (isReused) return this.host.reuse(seen, 'identical');
    Object.assign(this.settings, { autoSkipHuman: given === 'smoke', deferHuman: given === 'deferred' });
    const verdict = given.at(-1).replace(/[AB]/, 'P');
    stage.answer = async (asking) => {
      this.asked.push(asking);
      await this.whileAsked?.();
      if (given === 'timeout') return { timeout: 'IPC timeout: no reply' };
      return (
        given !== 'stop' && {
          verdict,
          all: given === 'A',
          both: given === 'B',
          notes: NOTES[verdict] ?? '',
          source: given.startsWith('model') ? 'claude' : 'human',
          via: 'terminal',
        }
      );
    };
    return this.host.ask({ ...seen, why: { reason, text: reason, retired, ...changesIn(screen, reason) } });
  }

  /**
   * Plays one attempt. `script` has a word for each planned check, `pass` or `fail` for an automatic one.
   * `custom` is what the scenario's last step then asks: `[id, question, word]`. Too few words, or `killed`, leave it unfinished.
   */
  async play(label, script, custom = []) {
    const scenario = this.host.recorder.project.scenarios.find(
      ({ ref }) => `${ref.rule} ${scenarioLabel(ref)}`.trim() === label,
    );
    const { ref, steps, stepsHash, checks } = scenario;
    const words = script.split(' ').filter(Boolean);
    const attempt = await this.host.beginAttempt({ scenario: ref, steps: steps.map(({ text }) => text), stepsHash });
    try {
      for (const [index, check] of checks.entries()) {
        const [word, stepText] = [words[index] ?? 'killed', steps.find(({ line }) => line === check.line).text];
        if (word === 'killed') return this;
        const row = {
          scenarioFile: ref.file,
          scenarioTitle: ref.title,
          role: check.role,
          checkId: check.id,
          pathHash: check.pathHash,
          stepText,
          durationMs: 1,
        };
        if (check.kind === 'human') await this.#humanCheck(attempt, check, stepText, word);
        else
          await this.host.record(
            attempt,
            { ...row, verdict: `auto:${word}`, source: 'auto', notes: word === 'fail' ? 'expected 3' : null },
            '',
          );
        if (word === 'fail') break;
      }
      const { text: stepText, pathHash } = steps.at(-1);
      for (const [id, text, word] of custom)
        await this.#humanCheck(attempt, { id, text, pathHash, role: ref.role, custom: true }, stepText, word);
    } catch (error) {
      if (error instanceof Stopped) return this;
      throw error;
    }
    if (words.includes('killed')) return this;
    await this.host.checkCode();
    await this.host.endAttempt(attempt, words.includes('fail') ? 'failed' : 'passed');
    return this;
  }

  /** A run with an unfinished attempt is killed instead. */
  end() {
    if (this.host.recorder.attempts.size > 0) markEnded(this.clone.root, this.host.recorder.part);
    else this.outcome = this.host.finish(0).outcome;
    return this;
  }
}

export class Clone {
  constructor(feature, files = {}, root = mkdtempSync(join(TEMPORARY, 'cv-'))) {
    this.root = root;
    onTestFinished(() => this.remove());
    this.write({ CODE: 'here', [FILE]: feature, ...files });
  }

  remove = () => rmSync(this.root, { recursive: true, force: true });
  path = (name) => join(this.root, name);
  read = (name) => readFileSync(this.path(name), 'utf8');
  write = (files) => writeFiles(this.root, files);
  checkout = (code) => this.write({ CODE: code });
  edit = (feature) => this.write({ [FILE]: feature });
  start = (options) => new Run(this, options);
  merge = (other) => existsSync(other.path('reports')) && mergeRuns(this.root, [other.root]);
  status = () => statusJson(statusReport(loadProject(this.root)), String);
  statuses = () => this.status().scenarios.map(({ status }) => status);

  /** Leaves the ledgers and nothing else. Their rows say that they were written on this code. */
  keepRowsAlone() {
    for (const name of existsSync(this.path('reports')) ? readdirSync(this.path('reports')) : []) {
      if (!name.endsWith('.jsonl')) rmSync(this.path(`reports/${name}`), { recursive: true });
    }
  }

  copy() {
    const copy = new Clone('');
    rmSync(copy.path(FILE));
    cpSync(this.root, copy.root, { recursive: true });
    return copy;
  }

  /** One whole run: `{ label: script }`, or `{ label: [script, custom] }`. */
  async run(scripts, options) {
    const run = this.start(options);
    for (const [label, script] of Object.entries(scripts)) await run.play(label, ...[script].flat());
    return run.end();
  }

  report(runId) {
    const project = loadProject(this.root, { run: runNamed(this.root, runId) });
    return loadRunReport(project, project.run, String);
  }

  items = (runId = null) => new ReviewQueue(this.root, runId, String).state().items;

  /** Gives a verdict on the review page. `pick` chooses among its items, or is a position. */
  async review(runId, verdict, pick = 0) {
    const queue = new ReviewQueue(this.root, runId, String);
    const { items } = queue.state();
    const { id, revision } = typeof pick === 'number' ? items[pick] : items.find(pick);
    return answer(this.root, queue, { id, revision, verdict, notes: NOTES[verdict] ?? '' });
  }

  /** What the review page asks, in its order. */
  queue = () => entriesOf(this.items(), readDrafts(this.root)).filter(isWaiting);

  /** Decides changes on the review page. Gives what `undo` takes. */
  async decide(verdict, causes, items = this.queue().find(({ keys }) => keys?.includes(causes[0])).items) {
    const request = { checks: items, causes, verdict, notes: NOTES[verdict] ?? '' };
    const [first] = await answerGroup(this.root, new ReviewQueue(this.root, null, String), request);
    return {
      id: first.id,
      runId: first.runId,
      verdictId: first.causes.find(({ key }) => causes.includes(key)).decided.id,
    };
  }

  /** Takes in another clone's runs as a sync does. */
  async takeIn(other) {
    this.merge(other);
    await settle(this.root);
  }

  prune = (options) => pruneFolder(this.root, { keepDays: 0, dryRun: false, ...options }, null);

  /** `item` is what `review` gave. */
  undo = (item) => undo(this.root, new ReviewQueue(this.root, null, String), item);
}
