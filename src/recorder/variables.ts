// Keeps secrets and made-up values out of the recorded steps, by writing a variable in their place.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Attempt } from '../checks/attempt.js';
import { quote, unquoted, withoutVariables } from '../core/quote.js';
import { argumentText } from '../core/scenario.js';
import { tryGit } from '../git/git.js';
import type { Typed } from '../page/recorder/protocol.js';
import { mentionsSecret } from '../secrets/names.js';
import { secrets } from '../secrets/registry.js';
import { parseEnvFile } from '../settings/env-file.js';

const ENV_FILE = '.env.local';
const QUOTED = /"(?:[^"\\]|\\.)*"|(?<!\S)'(?:[^'\\]|\\.)*'|“[^”]*”/g;

export class Variables {
  readonly #root: string;
  readonly #attempt: Attempt;
  readonly #say: (text: string) => void;

  constructor(root: string, attempt: Attempt, say: (text: string) => void) {
    this.#root = root;
    this.#attempt = attempt;
    this.#say = say;
  }

  /** The variable that holds it, or else a new one that is named after its field. */
  nameOf({ typed, secret = '' }: Typed): string {
    const { env } = process;
    const known = Object.keys(env).filter((name) => env[name] === typed && mentionsSecret(name));
    const own =
      secret
        .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
        .toUpperCase()
        .match(/[A-Z]+/g)
        ?.filter((word) => word !== 'ID')
        .slice(-3)
        .join('_') ?? '';
    const base = mentionsSecret(own) && own !== 'PWD' ? own : 'PASSWORD';
    const roleFirst = known.find((name) => name.includes(`_${this.#attempt.actor.role.toUpperCase()}_`)) ?? known[0];
    for (let count = 1; !roleFirst; count++) {
      const name = count === 1 ? base : `${base}_${count}`;
      if (env[name] === undefined) return name;
    }
    return roleFirst;
  }

  /** For a secret that is typed to its end. It goes where passwords belong, if git leaves that file out. */
  keep(secret: Typed): void {
    const [name, path] = [this.nameOf(secret), join(this.#root, ENV_FILE)];
    if (process.env[name] !== undefined) return;
    process.env[name] = secret.typed;
    secrets.addVariable(name, secret.typed);
    const line = ['', "'", '"', '`']
      .map((mark) => `${name}=${mark}${secret.typed}${mark}\n`)
      .find((each) => !/^\w+=[^'"`].*#/.test(each) && parseEnvFile(each).values.get(name) === secret.typed);
    const before = existsSync(path) ? readFileSync(path, 'latin1') : '';
    const isKept =
      line && !before.includes('\0') && tryGit(this.#root, ['check-ignore', '-q', ENV_FILE]).problem === null;
    if (isKept) appendFileSync(path, /(^|\n)$/.test(before) ? line : `\n${line}`, { mode: 0o600 });
    this.#say(
      `The secret is written as \${${name}}. ${isKept ? `Its value is in ${ENV_FILE}, and your CI needs it too.` : `Set ${name} in ${ENV_FILE}, and have git ignore that file.`}`,
    );
  }

  quoted(text: Typed): string {
    return text.secret && text.typed !== '' ? `"\${${this.nameOf(text)}}"` : quote(text.typed);
  }

  /** A typed step with a variable for the text that it has put into a secret field. With no `typed`, that is its last text. */
  hide(body: string, { typed, secret }: Partial<Typed>): string {
    const last = [...body.matchAll(QUOTED)].findLast(([quoted]) => typed === undefined || unquoted(quoted) === typed);
    const own = { typed: unquoted(last?.[0] ?? ''), secret };
    if (!last || /^(\$\{\w+\})?$/.test(own.typed)) return body;
    this.keep(own);
    return body.slice(0, last.index) + this.quoted(own) + body.slice(last.index + last[0].length);
  }

  #cover(text: string): string {
    const values = [...this.#attempt.remembered].filter(([, { value, isVolatile }]) => isVolatile && value.length > 3);
    return values.reduce((rest, [name, { value }]) => rest.replaceAll(value, () => `\${${name}}`), secrets.cover(text));
  }

  /** A step with no known secret in it, nor any value that the next run will have another of. */
  within(body: string): string {
    return body.replace(QUOTED, (text) => this.#cover(text));
  }

  docString(text: string): string {
    return argumentText({ docString: this.#cover(withoutVariables(text.replaceAll('\r', ''))) });
  }
}
