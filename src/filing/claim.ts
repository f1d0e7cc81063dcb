// Keeps two clones from filing one action at once. A claim travels with a sync, and pushes happen one after another.

import { messageOf, VerifyError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { RecordRef } from '../git/record-ref.js';
import { Marks } from '../git/remotes.js';
import { addToReceipts, readClaims } from '../ledger/receipts.js';
import { recordRefOf } from '../ledger/sync/remote-record.js';
import { sync } from '../ledger/sync/sync.js';
import type { Redact } from '../secrets/registry.js';
import { binCommand, fromHere } from '../terminal/commands.js';

/** After that, its maker is taken to have been killed. */
const CLAIM_LASTS_MS = 15 * 60_000;

export class Team {
  readonly #root: string;
  readonly #redact: Redact;
  readonly #warn: (text: string) => void;
  /** None unless somebody has chosen to sync this clone. */
  #remotes: string[];

  constructor(root: string, redact: Redact, warn: (text: string) => void) {
    this.#root = root;
    this.#redact = redact;
    this.#warn = warn;
    this.#remotes = new Marks(root).remotes;
  }

  /** Filing from outside the team's record would file again what is in it, and syncing unasked would publish pictures. */
  async #refuseOutsider(): Promise<void> {
    const hasRecord = await new RecordRef(this.#root, 'origin', recordRefOf(this.#root)).tip().catch(() => null);
    if (hasRecord)
      throw new VerifyError(
        `The team's record on origin may have tickets for these already. Run ${fromHere(binCommand('sync'))}, then file again.`,
      );
  }

  /** A remote that fails is not tried again. */
  async #sync(): Promise<void> {
    for (const remote of this.#remotes) {
      const options = { remote, dryRun: false, redact: this.#redact };
      const problem = await sync(this.#root, options).then(({ refusal }) => refusal, messageOf);
      if (problem === null) continue;
      this.#remotes = this.#remotes.filter((other) => other !== remote);
      this.#warn(
        `receipts could not be shared through ${remote}, so a colleague may file the same again. Run ${fromHere(binCommand('sync'))} when that is mended. Git says: ${problem}`,
      );
    }
  }

  /** `work` is given the keys that another clone has claimed first. */
  async claiming<T>(keys: string[], work: (taken: Set<string>) => Promise<T>): Promise<T> {
    if (this.#remotes.length === 0) return this.#refuseOutsider().then(() => work(new Set()));
    const claim = newId();
    addToReceipts(this.#root, { claim, keys, at: new Date().toISOString() });
    try {
      await this.#sync();
      const others = readClaims(this.#root).filter(
        (other) => other.claim !== claim && Math.abs(Date.now() - Date.parse(other.at)) < CLAIM_LASTS_MS,
      );
      return await work(new Set(others.flatMap((other) => other.keys)));
    } finally {
      addToReceipts(this.#root, { released: claim });
      await this.#sync();
    }
  }
}
