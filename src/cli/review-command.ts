// cabinet-verify-review: serves the page on which waiting checks are judged.
import { once } from 'node:events';
import { UsageError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { loadProject, runNamed } from '../ledger/project.js';
import { settle } from '../ledger/settle.js';
import { ReviewQueue } from '../review/queue.js';
import { serveReview } from '../review/server.js';
import { openExternally } from '../terminal/open.js';
import { type Command, wholeNumber } from './command.js';

const options = { port: { type: 'string' }, 'no-open': { type: 'boolean' } } as const;

export const reviewCommand: Command<typeof options> = {
  name: 'cabinet-verify-review',
  options,
  takesArguments: true,
  help: `Usage: cabinet-verify-review [runId] [options]

Opens a local page on which to judge waiting checks, answer a run in progress
and amend verdicts. With a run id it shows that run only.

  --port N   Listen on this port of 127.0.0.1 (default: a free one)
  --no-open  Print the address without opening a browser`,

  async run({ root, flags, positionals, c, redact, print, warn }): Promise<number> {
    if (positionals.length > 1) throw new UsageError('Name one run at most.');
    const port = wholeNumber(flags.port, '--port', 65_535) ?? 0;
    const queue = new ReviewQueue(
      root,
      positionals[0] === undefined
        ? null
        : (loadProject(root, { run: runNamed(root, positionals[0]) }).run?.id ?? null),
      redact,
    );
    await settle(root);
    const waiting = queue.state().items.filter((item) => item.waiting).length;
    const server = await serveReview(root, queue, port);
    print(`${plural(waiting, 'check')} waiting. Review at ${c.bold(server.url)}`);
    print(c.dim('Each verdict is saved as you give it. Press Ctrl-C to stop.'));
    if (!flags['no-open']) openExternally(server.url, warn);
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    server.close();
    return 0;
  },
};
