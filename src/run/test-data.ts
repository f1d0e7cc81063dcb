// What a run's scenarios share: the app's data, which the project's commands put back, and the mailbox.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { acquireLock } from '../files/lock.js';
import type { Envelope, Mailbox } from '../mail/mailbox.js';
import { openMailbox } from '../mail/open-mailbox.js';
import { clockEnv } from '../settings/clock.js';
import { type Config, readConfig } from '../settings/config-file.js';
import type { Settings } from '../settings/settings.js';
import { Printer } from '../terminal/printer.js';
import { runCommand } from './shell-command.js';
import { Turns } from './turns.js';

/** `own` is for a scenario whose addresses no other one uses. */
export type MailUse = 'none' | 'own' | 'shared';

export interface Turn {
  /** Runs `beforeScenario`. */
  prepare(): Promise<void>;
  /** What has come since then, oldest first. */
  mail(): Promise<Envelope[]>;
  end(): void;
}

export class TestData {
  /** Why `beforeRun` has failed. No scenario starts after that. */
  failure: string | null = null;
  readonly #root: string;
  readonly #settings: Settings;
  readonly #config: Config;
  readonly #isParallel: boolean;
  readonly #turns = new Turns();
  readonly #said = new Set<string>();
  #mailbox: Mailbox | undefined;
  /** The view of the last scenario that has asked for its turn. */
  #last: { view: string | undefined } | null = null;

  constructor(root: string, settings: Settings, isParallel: boolean) {
    this.#root = root;
    this.#settings = settings;
    this.#config = readConfig(root);
    this.#isParallel = isParallel;
  }

  #sayOnce(text: string): void {
    if (!this.#said.has(text)) new Printer().line(text);
    this.#said.add(text);
  }

  async #run(name: 'beforeRun' | 'beforeScenario'): Promise<void> {
    const [root, config, settings] = [this.#root, this.#config, this.#settings];
    const [line, env] = [config[name], { ...process.env, ...clockEnv(config) }];
    if (line) await runCommand({ name, line, cwd: root, env, limitMs: settings.commandTimeoutMs });
  }

  async beforeRun(): Promise<void> {
    await this.#run('beforeRun').catch((error: unknown) => {
      this.failure = messageOf(error);
    });
  }

  /** Runs that put back the data of one app take turns, as shards on one machine may. The lock goes with the process. */
  async open(): Promise<void> {
    const [settings, config] = [this.#settings, this.#config];
    if (config.beforeRun || config.beforeScenario)
      await acquireLock(join(tmpdir(), `cabinet-verify-data-${sha256(settings.baseUrl, 16)}`), () =>
        this.#sayOnce(
          'Another run on this machine is using the data of the same app. This one waits until that has ended.',
        ),
      );
    this.#mailbox = await openMailbox(settings);
    await this.beforeRun();
  }

  /** Each view starts from the data that `beforeRun` makes, as it would if it were walked by itself. */
  async turnFor(view: string | undefined, mail: MailUse): Promise<Turn> {
    const [config, isParallel] = [this.#config, this.#isParallel];
    const isNewView = this.#last !== null && this.#last.view !== view && config.beforeRun !== undefined;
    this.#last = { view };
    if (isParallel && config.beforeScenario)
      this.#sayOnce('Scenarios run one at a time, as "beforeScenario" would put the data back under another one.');
    else if (isParallel && mail === 'shared')
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is what a user writes
      this.#sayOnce('A scenario that reads e-mail runs alone, unless each of its addresses holds ${UNIQUE}.');
    if (isNewView) void this.#turns.take(true).then((end) => (this.failure ? end() : this.beforeRun().finally(end)));
    const end = await this.#turns.take(config.beforeScenario !== undefined || mail === 'shared');
    let newMail: Turn['mail'] = async () => [];
    const prepare = async (): Promise<void> => {
      if (mail !== 'none' && this.#mailbox) newMail = await this.#mailbox.watch();
      await this.#run('beforeScenario');
    };
    return { prepare, mail: () => newMail(), end };
  }

  /** In base64. */
  async readMail(id: string): Promise<string> {
    return (await this.#mailbox?.read(id))?.toString('base64') ?? '';
  }
}
