// Puts placeholders in for volatile text while a picture is taken for the comparison.
import {
  inLanguages,
  rulesWithin,
  type Span,
  sameButVolatile,
  steadied,
  type TextRules,
  volatileSpans,
  withPlaceholders,
} from '../../core/volatile-text.js';
import { ancestry, childrenOf, findAll, matches, nodeOf, oneLine, onMutation, type Undo, unnoticed } from '../dom.js';
import type { SweepOptions } from '../protocol.js';
import { isSecretField } from '../secret-fields.js';
import { type Box, boxes, boxOf, forgetSurvey } from '../tree.js';

type Field = HTMLInputElement | HTMLTextAreaElement;
type Edit = Pick<Span, 'start' | 'end' | 'placeholder'>;

/** A list of translations may name a hundred. */
const MOST_LANGUAGES = 6;
/** Fields of these types take nothing but a valid value. */
const FIXED_VALUES: Partial<Record<string, string>> = {
  date: '2000-01-01',
  time: '00:00',
  'datetime-local': '2000-01-01T00:00',
};

const written = new Map<Text | Field, { real: string; ours: string }>();
let keepWriting: (() => void) | null = null;

const read = (node: Text | Field): string => (node instanceof Text ? node.data : node.value);
export const realOf = (node: Text | Field): string =>
  written.get(node)?.ours === read(node) ? (written.get(node)?.real ?? '') : read(node);

function write(node: Text | Field, text: string): void {
  // The prototype's setter, as React has one of its own on each field.
  if (node instanceof Text) node.data = text;
  else Reflect.set(Object.getPrototypeOf(node), 'value', text, node);
}

/** A page may format by its own language or by the browser's. */
function rulesFor(node: Node, rules: TextRules): TextRules {
  const around = ancestry(node);
  const own = around.find((outer) => outer.hasAttribute('lang'))?.getAttribute('lang') ?? navigator.language;
  const applying = rulesWithin(rules, (selector) => around.some((outer) => matches(outer, selector)));
  return inLanguages(applying, [...new Set([own, navigator.language])]);
}

export function languages(): string[] {
  const tags = findAll('[lang]').map((element) => element.getAttribute('lang') ?? '');
  return [...new Set([navigator.language, ...tags])].filter(Boolean).slice(0, MOST_LANGUAGES);
}

/** A match may run through several nodes, as in `<b>5</b> minutes ago`. The first of them gets the placeholder. */
function claim(nodes: Text[], rules: TextRules, edits: Map<Text, Edit[]>): void {
  const texts = nodes.map(realOf);
  for (const span of volatileSpans(texts.join(''), rules).filter(({ sure }) => sure)) {
    let offset = 0;
    const pieces = nodes.flatMap((node, at) => {
      const { length } = texts[at] ?? '';
      const [start, end] = [Math.max(0, span.start - offset), Math.min(length, span.end - offset)];
      offset += length;
      return start < end ? { node, start, end } : [];
    });
    if (pieces.some(({ node, start, end }) => edits.get(node)?.some((edit) => edit.start < end && start < edit.end)))
      continue;
    for (const [at, { node, start, end }] of pieces.entries())
      edits.set(node, [...(edits.get(node) ?? []), { start, end, placeholder: at === 0 ? span.placeholder : '' }]);
  }
}

/** Returns the text nodes that run on into the line around the box. */
function claimIn(box: Box, rules: TextRules, edits: Map<Text, Edit[]>): Text[] {
  let [line, adjacent]: [Text[], Text[]] = [[], []];
  const end = (nodes: Text[]): Text[] => {
    if (nodes.some(({ data }) => data.trim())) claim(nodes, rulesFor(box.element, rules), edits);
    return [];
  };
  for (const child of box.element.localName === 'textarea' ? [] : childrenOf(box.element)) {
    const inner = boxOf(child);
    if (child instanceof Text) for (const nodes of [line, adjacent]) nodes.push(child);
    if (!inner || inner.masked) continue;
    adjacent = end(adjacent);
    const runsOn = claimIn(inner, rules, edits);
    if (/^(inline|contents)$/.test(inner.style.display) && inner.element.localName !== 'br') line.push(...runsOn);
    else line = end(line);
  }
  end(adjacent);
  if (line.length > adjacent.length) end(line);
  return line;
}

function fieldsIn(all: Box[]): Field[] {
  const hasText = (box: Box): boolean =>
    box.element.matches('textarea, input:not([type=checkbox], [type=radio], [type=file], [type=number], [type=range])');
  return all.filter((box) => !box.masked && hasText(box) && !isSecretField(box)).map(({ element }) => element as Field);
}

/** The text that each node would get. */
export function placeholders(rules: TextRules): Map<Text | Field, string> {
  const [all, edits, texts] = [
    rules.length > 0 ? boxes() : [],
    new Map<Text, Edit[]>(),
    new Map<Text | Field, string>(),
  ];
  if (all[0]) claimIn(all[0], rules, edits);
  for (const [node, spans] of edits)
    texts.set(
      node,
      withPlaceholders(
        realOf(node),
        spans.sort((a, b) => a.start - b.start),
      ),
    );
  for (const field of fieldsIn(all)) {
    const text = steadied(realOf(field), rulesFor(field, rules));
    if (text !== realOf(field)) texts.set(field, FIXED_VALUES[field.type] ?? text);
  }
  return texts;
}

function earlierTextsFor({ earlierTexts = [], volatileText }: SweepOptions): Map<Text | Field, string> {
  const texts = new Map<Text | Field, string>();
  for (const [id, earlier] of earlierTexts) {
    const node = nodeOf(id) as Text | Field | undefined;
    const real = node && (node instanceof Text || 'value' in node) ? realOf(node) : '';
    if (node && sameButVolatile(oneLine(real), earlier, rulesFor(node, volatileText)))
      texts.set(
        node,
        real.replace(/\S(?:.*\S)?/s, () => earlier),
      );
  }
  return texts;
}

/** Writing to a node moves the caret and the selection in it. */
function keepSelection(undo: Undo): void {
  const field = fieldsIn(boxes()).find((each) => each.matches(':focus') && each.selectionStart !== null);
  const { selectionStart = null, selectionEnd = null } = field ?? {};
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
  undo.push(() => {
    if (field && written.has(field)) field.setSelectionRange(selectionStart, selectionEnd);
    else if (anchorNode && focusNode && [anchorNode, focusNode].some((node) => written.has(node as Text)))
      getSelection()?.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    written.clear();
  });
}

export function holdsPlaceholder(element: Element): boolean {
  return [...written.keys()].some((node) => ancestry(node).includes(element));
}

export function watchVolatileText(): void {
  // After the page's own observers have had their records, and before the next frame is drawn.
  onMutation(() => keepWriting && queueMicrotask(() => keepWriting?.()));
}

export function steadyText(options: SweepOptions, undo: Undo): void {
  keepSelection(undo);
  keepWriting = (): void => {
    const texts = options.earlierTexts ? earlierTextsFor(options) : placeholders(options.volatileText);
    unnoticed(() => {
      for (const [node, ours] of texts) {
        if (read(node) === ours) continue;
        written.set(node, { real: realOf(node), ours });
        write(node, ours);
      }
    });
    forgetSurvey();
  };
  keepWriting();
  undo.push(() => {
    keepWriting = null;
    unnoticed(() => {
      for (const [node, { real, ours }] of written) if (read(node) === ours) write(node, real);
    });
  });
}
