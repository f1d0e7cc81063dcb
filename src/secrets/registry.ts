// Every secret that this process knows, and text without them.
import { ensure } from '../core/text.js';
import { secretsInAddress, withoutAddressSecrets, withoutTokens } from './addresses.js';
import { mentionsSecret, namesSecret } from './names.js';
import { escapeRegExp, finderOf, HIDDEN, isCommon, joined, replaced, type Span, sourceOf } from './spellings.js';

export { HIDDEN };

export type Redact = (text: string) => string;

export interface Secret {
  value: string;
  /** The variable that holds it. */
  name?: string;
  /** It is kept out of text, but a picture may show it. */
  isTextOnly?: boolean;
  /** This scenario has typed it, so the page is likely to mean it, however common it is. */
  isTyped?: boolean;
}

/** `label` stands in for the secret on a page. */
export type Found = Span & { label: string };

type Env = Record<string, string | undefined>;
type Known = Secret & { find(text: string): Span[] };

const SHORTEST = 3;
/** A regular expression has a limit to its size, so a longer value is known piece by piece. */
const PIECES = /.{1,400}(?:.{1,50}$)?/gsu;
const LABEL = /\$\{(\w+)\}/g;
const SWITCHES = /^(?:true|false|yes|off|none|null)$/i;
/** The shell's own. */
const DIRECTORIES = ['PWD', 'OLDPWD'];

/** A variable's name tells two secrets apart, so that a page which shows the wrong one does not compare equal. */
function labelOf({ name }: Secret): string {
  return name ? `\${${name}}` : HIDDEN;
}

function isCovered({ value, isTextOnly, isTyped }: Secret): boolean {
  return !isTextOnly && (!isCommon(value) || (/\d/.test(value) && value.length >= (isTyped ? 4 : 6)));
}

function secretsInVariable(name: string, value: string): Secret[] {
  if (/^CABINET_VERIFY_.*PASSWORD$/.test(name)) return [{ name, value }];
  const address = name === 'CABINET_VERIFY_DEV_URL' && !value.includes('://') ? `http://${value}` : value;
  const inAddress = secretsInAddress(address).map((each) => ({ value: each }));
  if (!mentionsSecret(name) || DIRECTORIES.includes(name) || SWITCHES.test(value)) return inAddress;
  // TOKEN_TTL=3600 and TOKEN_URL=https://… only say something about a secret.
  const isOrdinary = isCommon(value) || (/^(?:https?:\/)?\//.test(value) && withoutAddressSecrets(value) === value);
  return namesSecret(name) || !isOrdinary ? [{ name, value }, ...inAddress] : inAddress;
}

export class Secrets {
  /** Is told of each secret that the environment does not give away. */
  onLearn: (secret: Secret) => void = () => {};
  readonly #known = new Map<string, Known>();
  /** Those that are forgotten with their scenario. */
  readonly #passing = new Set<string>();
  /** The environment is read again for each text that is stored. */
  readonly #inVariables = new Map<string, Secret[]>();
  #steps = '';
  #typing = '';
  #env: Env = {};

  add(secret: Secret): void {
    for (const value of secret.value.trim().match(PIECES) ?? []) {
      const known = this.#known.get(value);
      if (!/[^\s*•]/.test(value)) continue;
      this.#known.set(value, {
        value,
        name: known?.name ?? secret.name,
        isTextOnly: secret.isTextOnly && (known?.isTextOnly || !known),
        isTyped: secret.isTyped || known?.isTyped,
        find: known?.find ?? (value.length < SHORTEST ? () => [] : finderOf(value)),
      });
    }
  }

  /** Takes in the configured passwords, the variables with a secret's name, and the passwords in addresses. */
  readEnv(env: Env): this {
    this.#env = env;
    for (const name of Object.keys(env).sort()) {
      const value = env[name] ?? '';
      for (const secret of ensure(this.#inVariables, `${name}=${value}`, () => secretsInVariable(name, value)))
        this.add(secret);
    }
    return this;
  }

  /** `steps` is its text. What is written there is in the repository, and no secret. */
  beginScenario(steps: string): void {
    for (const known of this.#all()) known.isTyped = false;
    for (const value of this.#passing) this.#known.delete(value);
    this.#passing.clear();
    this.#steps = steps;
  }

  /** For one that a scenario has met. */
  learn(secret: Secret): void {
    const value = secret.value.trim();
    if (!this.#known.has(value) && (isCommon(value) || (secret.isTextOnly && !secret.name))) this.#passing.add(value);
    this.add(secret);
    this.onLearn(secret);
  }

  /** A step has used the variable. Whatever its name, the value is not for the record. */
  addVariable(name: string, value: string): void {
    const isSecret = mentionsSecret(name);
    if (isSecret || value.length > SHORTEST) this.learn({ name, value, isTyped: isSecret, isTextOnly: !isSecret });
  }

  /** What a secret field holds. With `isTextOnly` the page has put it there, for its user to read. */
  addFieldValue(value: string, isTextOnly = false): void {
    const isWritten = this.#steps.includes(value);
    if (isWritten && isCommon(value)) return;
    this.learn({ value, isTyped: !isTextOnly && !isWritten, isTextOnly: isTextOnly || isWritten });
  }

  /** The text of an element that the project hides. */
  addHidden(value: string): void {
    if (!this.#steps.includes(value)) this.learn({ value, isTextOnly: true });
  }

  /** A part of a link in a message. */
  addFromLink(secret: Secret): void {
    if (!this.#steps.includes(secret.value)) this.learn(secret);
  }

  /** The page may print its own address, as an error page does. */
  addAddress(address: string): void {
    for (const value of secretsInAddress(address)) if (!isCommon(value)) this.learn({ value });
  }

  /** A secret field holds this now. The first keys of a value are no secrets of their own. */
  addTyping(value: string): void {
    if (!value.startsWith(this.#typing)) this.#endTyping();
    this.#typing = value;
  }

  #endTyping(): void {
    const value = this.#typing;
    this.#typing = '';
    if (value) this.addFieldValue(value);
  }

  #all(): Known[] {
    this.#endTyping();
    return [...this.#known.values()];
  }

  #find(text: string, isWanted: (secret: Secret) => boolean = () => true): Found[] {
    const found = this.#all().flatMap((secret) =>
      isWanted(secret) ? secret.find(text).map((span) => ({ ...span, label: labelOf(secret) })) : [],
    );
    const labels = found.length > 0 ? [...text.matchAll(LABEL)] : [];
    const isInLabel = ({ start, end }: Span): boolean =>
      labels.some(({ index, 0: { length } }) => start > index && end < index + length);
    return joined(found.filter((span) => !isInLabel(span)));
  }

  isIn(text: string): boolean {
    return this.#find(text).length > 0;
  }

  /** Where a picture must not show the text. A plain word stays, as to cover it everywhere would give it away. */
  toCover(text: string): Found[] {
    return this.#find(text, isCovered);
  }

  /** Whether a field with this value has to show dots. */
  isInField(value: string): boolean {
    const whole = this.#all().find((known) => known.value === value.trim());
    const isWhole = whole && !whole.isTextOnly && (whole.isTyped || /^\d{4,}$/.test(whole.value));
    return isWhole || this.toCover(value).length > 0;
  }

  /** Text without the known secrets, and with all else as it was. */
  readonly withoutKnown: Redact = (text) => replaced(text, this.#find(text), () => HIDDEN);

  /** For a message, a note or an address. */
  readonly redact: Redact = (text) => withoutAddressSecrets(this.withoutKnown(text));

  /** For what a page shows or says, which is compared with other captures. */
  readonly redactShown: Redact = (text) => withoutTokens(replaced(text, this.#find(text), ({ label }) => label));

  /** For a file that has to stay usable: what a picture would cover is replaced, and nothing else. */
  readonly cover: Redact = (text) => replaced(text, this.toCover(text), ({ label }) => label);

  /** Whether `stored` is this very text with some secrets left out, as by an earlier release or on another machine. */
  mayRead(stored: string, text: string): boolean {
    const filled = stored.replace(LABEL, (label, name: string) => this.#env[name] ?? label);
    if (!filled.includes(HIDDEN)) return filled === text || stored === text;
    const any = `(?:${[...this.#all().map(({ value }) => sourceOf(value)), HIDDEN].join('|')})`;
    return new RegExp(`^${filled.split(HIDDEN).map(escapeRegExp).join(any)}$`, 'u').test(text);
  }
}

export const secrets: Secrets = new Secrets();
