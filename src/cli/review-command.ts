// cabinet-verify-review: serves the page on which waiting checks are judged, writes it as a file, or takes in its answers.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ReviewExport } from '../answers/export-review.js';
import { Import } from '../answers/import-answers.js';
import { contentLines } from '../answers/import-words.js';
import { readAnswers } from '../answers/read-answers.js';
import { UsageError, VerifyError } from '../core/errors.js';
import { decisionQueue } from '../core/queue.js';
import { plural } from '../core/text.js';
import { Marks } from '../git/remotes.js';
import { loadProject, runNamed } from '../ledger/project.js';
import { settle } from '../ledger/settle.js';
import { PAGE_BYTES } from '../reports/formats/figures.js';
import { ReviewQueue } from '../review/queue.js';
import { serveReview } from '../review/server.js';
import { binCommand, fromHere } from '../terminal/commands.js';
import { openExternally } from '../terminal/open.js';
import { inertLine } from '../terminal/style.js';
import { type Command, type Context, wholeNumber } from './command.js';
import { checkExportNames, exportFile, warnIfCode } from './export-file.js';

const options = {
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
  export: { type: 'string' },
  import: { type: 'string' },
  'dry-run': { type: 'boolean' },
} as const;

type ReviewContext = Context<typeof options>;

async function serve({ root, flags, c, print, warn }: ReviewContext, queue: ReviewQueue): Promise<void> {
  const port = wholeNumber(flags.port, '--port', 65_535) ?? 0;
  const waiting = queue.state().items.filter((item) => item.waiting).length;
  const server = await serveReview(root, queue, port);
  print(`${plural(waiting, 'check')} waiting. Review at ${c.bold(server.url)}`);
  print(c.dim('Each verdict is saved as you give it. Press Ctrl-C to stop.'));
  if (!flags['no-open']) openExternally(server.url, warn);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  server.close();
}

async function exportReview({ root, print, warn }: ReviewContext, queue: ReviewQueue, file: string): Promise<void> {
  const review = new ReviewExport(root, queue);
  for (const warning of review.warnings) warn(warning);
  if (review.items.length === 0)
    throw new VerifyError(
      'Nothing is waiting, so no file was written. To queue checks, run with CABINET_VERIFY_DEFER_HUMAN=1. For a client to accept the release: npm run report:status -- --html reports/release.html',
    );
  await exportFile(file, review.page());
  warnIfCode(queue.current().project, [file], warn);
  if (statSync(file).size > PAGE_BYTES)
    warn('mail services commonly refuse more than 25 MB, so share the file another way');
  const decisions = decisionQueue(review.items.flatMap(({ toDecide }) => toDecide ?? [])).length;
  print(`It has ${plural(review.items.length, 'waiting check')}, in ${plural(decisions, 'decision')}.`);
  print(`To take in the answer: ${fromHere(`${binCommand('review')} --import FILE`)}`);
}

async function importAnswers({ root, flags, redact, print, warn }: ReviewContext, path: string): Promise<void> {
  for (const file of await readAnswers(resolve(path))) {
    const taken = new Import(root, file);
    for (const line of contentLines(taken)) print(inertLine(redact(line)));
    if (!taken.isNew) {
      const which = taken.latest?.serial === file.serial ? 'It' : 'A later answer from the same page';
      print(`${which} has been imported already, so nothing has changed.`);
    } else if (flags['dry-run']) print('Nothing was imported.');
    else {
      await taken.write();
      print(`Imported.${new Marks(root).remotes.length > 0 ? ` To share it: ${fromHere(binCommand('sync'))}` : ''}`);
    }
    warnIfCode(taken.project, [path], warn);
  }
}

export const reviewCommand: Command<typeof options> = {
  name: 'cabinet-verify-review',
  options,
  takesArguments: true,
  help: `Usage: cabinet-verify-review [runId] [options]

Opens a local page on which to judge waiting checks, answer a run in progress
and amend verdicts. With a run id it shows that run only.

  --port N       Listen on this port of 127.0.0.1 (default: a free one)
  --no-open      Print the address without opening a browser
  --export FILE  Write what waits as one HTML file, for somebody with no checkout
  --import FILE  Take in the answer to such a file, or to a sign-off page
  --dry-run      With --import: only say what the file holds`,

  async run(context): Promise<number> {
    const { root, flags, positionals, redact } = context;
    if (positionals.length > 1) throw new UsageError('Name one run at most.');
    if (flags.import !== undefined && (flags.export !== undefined || positionals.length > 0 || flags.import === ''))
      throw new UsageError('--import takes one file, and goes with no run and no --export.');
    if (flags['dry-run'] && flags.import === undefined) throw new UsageError('--dry-run goes with --import.');
    checkExportNames({ export: flags.export });
    if (flags.import !== undefined) {
      await importAnswers(context, flags.import);
      return 0;
    }
    const [named] = positionals;
    const runId = named === undefined ? null : (loadProject(root, { run: runNamed(root, named) }).run?.id ?? null);
    const queue = new ReviewQueue(root, runId, redact);
    await settle(root);
    await (flags.export === undefined ? serve(context, queue) : exportReview(context, queue, flags.export));
    return 0;
  },
};
