// Makes steps of the gestures that the page has told of.
import { existsSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import type { Frame } from '../browser/playwright.js';
import { VerifyError } from '../core/errors.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { findAll, wholePage } from '../driver/find.js';
import { writeWhole } from '../files/write.js';
import type { Part, Typed, Upload, Wording } from '../page/recorder/protocol.js';
import { mayHoldSecrets } from '../secrets/names.js';
import type { Entry } from './step-list.js';
import type { Variables } from './variables.js';

/** A page knows only its own frame, and a step looks in all of them. */
async function chosen(frame: Frame, wordings: Wording[]): Promise<Wording | undefined> {
  if (frame.page().frames().length === 1) return wordings[0];
  for (const wording of wordings) {
    const { purpose, ...named } = wording.outermost;
    const search = findAll(wholePage(frame.page()), { ...named, words: '', place: null }, purpose, 'one');
    const { found } = await search.catch(() => ({ found: [] }));
    if (found.every(({ framed }) => framed.frame === frame)) return wording;
  }
  return wordings[0];
}

export class GestureSteps {
  readonly #root: string;
  readonly #variables: Variables;
  readonly #say: (text: string) => void;
  /** A gesture that goes on keeps the wording that it began with. */
  readonly #chosen = new Map<string, Wording | undefined>();

  constructor(root: string, variables: Variables, say: (text: string) => void) {
    this.#root = root;
    this.#variables = variables;
    this.#say = say;
  }

  /** The browser does not say where a file came from, so the project gets a copy. */
  #copy({ file, content }: Upload): string {
    const name = basename(file.replaceAll('\\', '/')).replace(/\p{C}/gu, '_') || 'file';
    if (content === null) return `files/${name}`;
    const bytes = Buffer.from(content, 'base64');
    if (mayHoldSecrets(name) || bytes.length > LIMITS.sharedDownloadBytes) {
      this.#say(
        `${name} was not copied, as it may hold secrets or is over ${sizeLabel(LIMITS.sharedDownloadBytes)}. Put it in files/ yourself.`,
      );
      return `files/${name}`;
    }
    for (let count = 1; ; count++) {
      const path = `files/${count === 1 ? name : `${basename(name, extname(name))}-${count}${extname(name)}`}`;
      const whole = join(this.#root, path);
      if (existsSync(whole) && !bytes.equals(readFileSync(whole))) continue;
      if (!existsSync(whole)) this.#say(`The file is copied to ${path}.`);
      writeWhole(whole, bytes);
      return path;
    }
  }

  async entryOf(frame: Frame, parts: Part[], id = ''): Promise<Entry> {
    const entry: Entry = { bodies: [] };
    const [words, more]: [string[], string[]] = [[], []];
    let docString: string | undefined;
    for (const part of parts) {
      if (typeof part === 'string') words.push(part);
      else if (Array.isArray(part)) {
        const key = JSON.stringify([id, part]);
        if (!id || !this.#chosen.has(key)) this.#chosen.set(key, await chosen(frame, part));
        words.push(this.#chosen.get(key)?.words ?? '');
        entry.selector ??= this.#chosen.get(key)?.selector;
      } else if ('file' in part) words.push(quote(this.#copy(part)));
      else if (parts[0] === 'I fill' && part.typed.includes('\n') && !part.secret) docString = part.typed;
      else {
        const [first, ...rest] = part.secret
          ? [part]
          : part.typed.split(/\r\n|[\r\n\u2028\u2029]/).map((typed): Typed => ({ typed }));
        words.push(this.#variables.quoted(first ?? part));
        more.push(...rest.flatMap(({ typed }) => ['I press "Enter"', ...(typed ? [`I type ${quote(typed)}`] : [])]));
        if (part.secret && part.typed) entry.secret = part;
      }
    }
    if (words.some((each) => /[\r\n]/.test(each))) throw new VerifyError('A step has to be one line.');
    if (docString !== undefined)
      return {
        ...entry,
        bodies: [`${this.#variables.within(words.join(' '))}:\n${this.#variables.docString(docString)}`],
      };
    const bodies = words.length > 0 ? [words.join(' '), ...more] : [];
    return { ...entry, bodies: bodies.map((body) => this.#variables.within(body)) };
  }
}
