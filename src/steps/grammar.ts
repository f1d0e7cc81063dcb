// The grammar of the everyday steps and checks: texts in quotes, the names of things, and where they are.

import { ORDINALS, unquoted } from '../core/quote.js';
import type { Named, Thing } from '../driver/find.js';
import { CONTROLS, type Kind, PARTS } from '../page/protocol.js';

/** Puts the values of variables into a text. */
export type FillIn = (text: string) => string;

const QUOTED = String.raw`(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“„][^“”]*[”“])`;
const KIND = `(?:${[...Object.keys(CONTROLS), ...Object.keys(PARTS)].sort((a, b) => b.length - a.length).join('|')})`;
const PLACE = String.raw`(?:${ORDINALS.join('|')}|last|[1-9]\d*(?:st|nd|rd|th))`;
const NAMED = `(?:(?:the )?(?:${PLACE} )?(?:${QUOTED}(?: ${KIND})?|${KIND} ${QUOTED})|the (?:${PLACE} )?${KIND})`;
const WITHIN = `(?: (?:in|of) ${NAMED})*`;
const SLOTS = {
  text: QUOTED,
  thing: NAMED + WITHIN,
  things: `(?:(?:${QUOTED} )?${KIND}(?:e?s)?|${QUOTED})`,
  number: String.raw`\d+|no|one`,
};

type Slot = keyof typeof SLOTS;
interface Values {
  text: string;
  thing: Thing;
  things: Thing;
  number: number;
}

/** The values of a template's slots, in their order. */
export type ValuesOf<Template extends string> = Template extends `${string}{${infer Name extends Slot}}${infer Rest}`
  ? [Values[Name], ...ValuesOf<Rest>]
  : [];

function namedIn(words: string, fillIn: FillIn): Named {
  const quoted = new RegExp(QUOTED).exec(words)?.[0];
  const rest = quoted ? words.replace(quoted, '') : words;
  const place = new RegExp(PLACE).exec(rest)?.[0];
  return {
    words,
    name: quoted ? fillIn(unquoted(quoted)) : null,
    kind: (new RegExp(KIND).exec(rest)?.[0] ?? null) as Kind | null,
    place: place === 'last' ? -1 : place ? ORDINALS.indexOf(place) + 1 || Number.parseInt(place, 10) : null,
  };
}

function allNamedIn(words: string, fillIn: FillIn): Named[] {
  return (words.match(new RegExp(NAMED, 'g')) ?? []).map((each) => namedIn(each, fillIn));
}

export class Phrase {
  readonly #slots: Slot[] = [];
  readonly #pattern: RegExp;

  /** A template is a regular expression with slots. With `{in}` at its end, it may be followed by where it applies. */
  constructor(template: string) {
    const source = template.replace(/\{(\w+)\}/g, (_slot, name: Slot | 'in') => {
      if (name !== 'in') this.#slots.push(name);
      return `(${name === 'in' ? WITHIN : SLOTS[name]})`;
    });
    this.#pattern = new RegExp(`^${source.replaceAll(' ', String.raw`\s+`)}$`);
  }

  /** With no group that captures, so that Cucumber passes no values. */
  get pattern(): RegExp {
    return new RegExp(this.#pattern.source.replace(/(?<!\\)\((?!\?)/g, '(?:'));
  }

  fits(words: string): boolean {
    return this.#pattern.test(words);
  }

  /** `within` is also added to each thing. */
  read(words: string, fillIn: FillIn): { values: unknown[]; within: Named[] } | null {
    const groups = this.#pattern.exec(words)?.slice(1);
    if (!groups) return null;
    const tidy = (text = ''): string =>
      text.replace(new RegExp(`(${QUOTED})|\\s+`, 'g'), (_all, quoted) => quoted ?? ' ');
    const within = allNamedIn(tidy(groups[this.#slots.length]), fillIn);
    const values = this.#slots.map((slot, at) => {
      const written = tidy(groups[at]);
      if (slot === 'text') return fillIn(unquoted(written));
      if (slot === 'number') return { no: 0, one: 1 }[written] ?? Number(written);
      const [own, ...outer] = slot === 'thing' ? allNamedIn(written, fillIn) : [namedIn(written, fillIn)];
      return { ...own, within: [...outer, ...within] };
    });
    return { values, within };
  }
}
