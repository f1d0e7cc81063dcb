// The recorder's terminal: it reads typed or piped lines, and prints each step above the line that is being typed.
import { createInterface, type Interface } from 'node:readline';
import { secrets } from '../secrets/registry.js';
import { type Colors, indent, inert } from '../terminal/style.js';

const PROMPT = '> ';
const HELP = [
  ['I click "Save"', 'any step, which is kept if it works'],
  ['the page shows "Saved"', 'any check'],
  ['ask Is the price clear?', 'has a person judge this screen'],
  ['?', 'lists what can be named on this page'],
  ['undo', 'takes back the last step'],
  ['done', 'ends the recording, as Ctrl-C does'],
] as const;

export class RecorderTerminal {
  readonly isInteractive = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  /** The recording is to end. */
  isClosed = false;
  readonly #c: Colors;
  #reader: Interface | null = null;
  #isWaiting = false;

  constructor(c: Colors) {
    this.#c = c;
  }

  print(text: string): void {
    process.stdout.write(`${this.#reader && this.isInteractive ? '\r\x1b[K' : ''}${text}\n`);
    if (this.#isWaiting) this.#reader?.prompt(true);
  }

  #safe(text: string): string {
    return inert(secrets.cover(text));
  }

  kept(texts: string[]): void {
    for (const text of texts) this.print(`  ${this.#c.green('+')} ${this.#safe(text).replaceAll('\n', '\n      ')}`);
  }

  removed(texts: string[]): void {
    for (const text of texts) this.print(this.#c.dim(`  - ${this.#safe(text)}`));
  }

  /** At a terminal the line is there already. What it would have put into a field may be a secret. */
  refused(line: string): void {
    if (!this.isInteractive)
      this.print(
        `  ${this.#c.red('✗')} ${this.#safe(line.replace(/(?<=I (?:fill .* with|type|answer .* with)) (?!"\$\{\w+\}").+/, ' "…"'))}`,
      );
  }

  failed(reason: string): void {
    this.print(this.#c.red(indent(inert(reason), 4)));
  }

  note(text: string): void {
    this.print(this.#c.yellow(indent(this.#safe(text), 4)));
  }

  list(lines: string[]): void {
    for (const line of lines)
      this.print(`  ${inert(secrets.redact(line)).replace(/^[^:]+:/, (title) => this.#c.bold(title))}`);
  }

  help(): void {
    for (const [line, does] of HELP) this.print(`  ${line.padEnd(26)}${this.#c.dim(does)}`);
  }

  /** Blank lines and comments are left out. It ends with the input, or at `close`. */
  async *lines(): AsyncGenerator<string> {
    if (this.isClosed) return;
    const reader = createInterface({
      input: process.stdin,
      output: process.stdout,
      terminal: this.isInteractive,
      prompt: this.isInteractive ? PROMPT : '',
    });
    this.#reader = reader.on('SIGINT', () => this.close());
    let isOpen = true;
    const wait = (isWaiting: boolean): void => {
      this.#isWaiting = isWaiting && isOpen && this.isInteractive;
      if (this.#isWaiting) reader.prompt(true);
    };
    reader.on('close', () => {
      isOpen = this.#isWaiting = false;
    });
    try {
      wait(true);
      for await (const line of reader) {
        wait(false);
        if (this.isClosed) break;
        if (!/^\s*(#|$)/.test(line)) yield line.trim();
        wait(true);
      }
    } finally {
      reader.close();
      if (this.isInteractive) process.stdout.write('\r\x1b[K');
      this.#reader = null;
    }
  }

  close(): void {
    this.isClosed = true;
    this.#reader?.close();
  }
}
