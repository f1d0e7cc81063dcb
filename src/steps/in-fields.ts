// Functions that run in the page, on a field or a box. Each has to stand by itself.
// biome-ignore-all lint/performance/useDomNodeTextContent: only the text that is drawn is wanted

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (!('value' in element)) return (element as HTMLElement).innerText;
  if (!(element instanceof HTMLInputElement) || element.value !== '') return String(element.value);
  if (element.validity.badInput) return 'something that is not valid';
  const CHIP = /(^|[\s_-])(chip|tag|token)( |$)|Chip-root|selection-item( |$)|multi-?value( |$)/i;
  const isOnlyField = (each: Element): boolean => each.querySelectorAll('input:not([type=hidden]), label').length === 1;
  for (
    let [at, levels] = [element.parentElement, 0];
    at && levels < 5 && isOnlyField(at);
    [at, levels] = [at.parentElement, levels + 1]
  ) {
    const chips = [...at.querySelectorAll<HTMLElement>('[class]')].filter(
      (each) => CHIP.test(each.getAttribute('class') ?? '') && each.innerText?.trim() && each.checkVisibility(),
    );
    if (element.role === 'combobox' && chips.length > 0) return chips.map((each) => each.innerText.trim()).join(', ');
  }
  // A list or a field for tags draws its choice beside a bare input, and one frame around both.
  const isFramed = (each: Element): boolean => !/(^| )0px/.test(getComputedStyle(each).borderWidth);
  const wordsIn = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    const isAside = node.matches('label, legend, button, kbd, [aria-live], [class*=placeholder i], [class*=icon i]');
    return isAside || !node.checkVisibility() ? '' : [...node.childNodes].map(wordsIn).join(' ');
  };
  let frame: Element = element;
  for (let levels = 0; levels < 3 && !isFramed(frame); levels++) frame = frame.parentElement ?? frame;
  const isOwn = isFramed(frame) && frame.clientHeight <= 4 * element.offsetHeight && !frame.matches(':has(label)');
  const beside = isOwn ? wordsIn(frame).trim() : '';
  return /[\p{L}\p{N}]/u.test(beside) ? beside : '';
}

export function holdsSecret(field: Element): boolean {
  return (
    field.matches('[type=password]') || getComputedStyle(field).getPropertyValue('-webkit-text-security') === 'disc'
  );
}

/** Null if the field takes any number of signs. */
export function mostSigns(field: Element): number | null {
  const { maxLength = -1, type } = field as HTMLInputElement;
  return maxLength < 0 || type === 'number' ? null : maxLength;
}

export function isHalfTicked(box: Element): boolean {
  return box.matches(
    '[type=checkbox]:indeterminate, [aria-checked=mixed], [data-indeterminate=true], [class*=-indeterminate] > *',
  );
}

/** Puts the cursor in the field. Says why a user could not, as keys would then go to another one. */
export function whyNotFocused(field: HTMLElement | SVGElement): string | null {
  field.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const root = field.getRootNode() as Document;
  const { x, y, width, height } = field.getBoundingClientRect();
  const stack = root.elementsFromPoint(x + width / 2, y + height / 2);
  const isOverlay = (each: Element): boolean =>
    getComputedStyle(each).position === 'fixed' &&
    each.clientWidth * each.clientHeight >= 0.9 * innerWidth * innerHeight;
  const above = stack.slice(
    0,
    Math.max(
      0,
      stack.findIndex((each) => each.contains(field)),
    ),
  );
  if (above.some(isOverlay)) return 'a dialog or another layer lies over it';
  field.focus();
  const taken = root.activeElement;
  return taken &&
    taken !== field &&
    taken.closest('dialog, [role$=dialog], [aria-modal=true]')?.contains(field) === false
    ? 'a dialog keeps the cursor'
    : null;
}

/** A list often lays its choice over its field, or moves that away. A user clicks the frame around both. */
export function levelsToFrame(field: Element): number {
  let levels = 0;
  for (let at: Element | null = field; at && levels <= 3; [at, levels] = [at.parentElement, levels + 1]) {
    at.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = at.getBoundingClientRect();
    if (height > 100) break;
    if (at.contains((at.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2))) return levels;
  }
  return 0;
}

/** The fields then show dots, so that no picture has what is typed. */
export function showDots(fields: (HTMLElement | SVGElement)[]): void {
  for (const { style } of fields) style.setProperty('-webkit-text-security', 'disc');
}

/** Where fields share an id, the browser gives all their labels to the first. Null if each stands by its own label. */
export function idWithForeignLabels([field]: Element[]): string | null {
  if (!field?.id || ((field as HTMLInputElement).labels?.length ?? 0) < 2) return null;
  const selector = `#${CSS.escape(field.id)}`;
  const all = [
    ...(field.getRootNode() as Document).querySelectorAll(`${selector}, label[for="${CSS.escape(field.id)}"]`),
  ];
  const takeTurns = all.every((each, at) => each.matches('label') !== all[at + 1]?.matches('label'));
  return !takeTurns && all.filter((each) => each.matches(selector)).length > 1 ? selector : null;
}
