// Writes a run's output to stderr, and keeps it out of the way of a prompt and of Cucumber's own output.
import { type Colors, colors, wantsColor } from './style.js';

export class Printer {
  readonly c: Colors = colors(wantsColor(process.stderr.isTTY));
  #held: string[] | null = null;
  #stdoutSeen = 0;

  line(text: string): void {
    if (this.#held) this.#held.push(text);
    else this.now(text);
  }

  /** Writes even while output is held. */
  now(text: string): void {
    // Cucumber's default formatter leaves its dots at the start of our line.
    const dots = process.stdout.isTTY && process.stderr.isTTY && process.stdout.bytesWritten !== this.#stdoutSeen;
    this.#stdoutSeen = process.stdout.bytesWritten;
    process.stderr.write(`${dots ? '\r\x1b[K' : ''}${text}\n`);
  }

  /** Holds back other output while a person types. */
  hold(): void {
    if (this.#held) return;
    this.#held = [];
    process.stdout.cork();
  }

  release(): void {
    const held = this.#held;
    if (!held) return;
    this.#held = null;
    process.stdout.uncork();
    for (const text of held) this.now(text);
  }
}
