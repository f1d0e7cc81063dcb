// Functions that run in the page, and give the places of those elements that a name can mean. Each has to stand by itself.

export type Sieve = (elements: Element[], pattern: string) => number[];

type Noting = typeof globalThis & { __cabinetVerifyShown?: WeakSet<Element> };

/** Of elements that hold one another, a person means the innermost. */
export const innermost: Sieve = (elements) =>
  elements.flatMap((element, at) => (elements.some((other) => other !== element && element.contains(other)) ? [] : at));

export function noteWhatIsShown(): void {
  const allIn = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((each) => [each, ...(each.shadowRoot ? allIn(each.shadowRoot) : [])]);
  const isShown = (each: Element): boolean => each.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  (globalThis as Noting).__cabinetVerifyShown = new WeakSet(allIn(document).filter(isShown));
}

/** The list may be open already. */
export function forgetOwnOptions(chooser: Element): void {
  const root = chooser.getRootNode() as Document;
  const ids = ['aria-controls', 'aria-owns'].flatMap((name) => chooser.getAttribute(name)?.split(/\s+/) ?? []);
  const named = ids.flatMap((id) => root.getElementById(id) ?? []);
  const lists = named.length === 0 && chooser.ariaExpanded === 'true' ? [root] : [chooser, ...named];
  for (const option of lists.flatMap((list) => [...list.querySelectorAll('[role=option]')]))
    (globalThis as Noting).__cabinetVerifyShown?.delete(option);
}

/** Those that `noteWhatIsShown` did not see. */
export const newlyShown: Sieve = (elements) => {
  const fresh = elements.filter((element) => !(globalThis as Noting).__cabinetVerifyShown?.has(element));
  return fresh.flatMap((element) =>
    fresh.some((other) => other !== element && element.contains(other)) ? [] : elements.indexOf(element),
  );
};

/** The hidden fields for which the page draws something else. One in a closed panel is not among them. */
export const stoodInFor: Sieve = (fields) =>
  fields.flatMap((field, at) =>
    [field.parentElement, ...((field as HTMLInputElement).labels ?? [])].some((each) => each?.checkVisibility())
      ? at
      : [],
  );

/** The fields that have no label, and stand right beside the name. */
export const besideName: Sieve = (fields, pattern) => {
  const [name, FIELD] = [new RegExp(pattern, 'iu'), 'input:not([type=hidden]), textarea, select'];
  const isField = (node: Node | undefined): boolean => node instanceof Element;
  const fieldsAndTexts = (node: Node): Node[] => {
    if (node instanceof Text)
      return /[\p{L}\p{N}]/u.test(node.data) && node.parentElement?.checkVisibility() ? [node] : [];
    if (!(node instanceof Element) || node.matches('button')) return [];
    return node.matches(FIELD) || fields.includes(node) ? [node] : [...node.childNodes].flatMap(fieldsAndTexts);
  };
  const isName = (node: Node | undefined): boolean => {
    const label = node?.parentElement?.closest('label');
    const isTaken = label?.control?.checkVisibility() && !fields.includes(label.control);
    // A script may have written the name in several pieces.
    const pieces = label && !label.control ? [label] : [node, node?.parentElement?.closest(`:not(:has(${FIELD}))`)];
    return node instanceof Text && !isTaken && pieces.some((each) => name.test(each?.textContent ?? ''));
  };
  const neighboursOf = (field: Element): (Node | undefined)[] => {
    const isBox = field.matches('[type=checkbox], [type=radio], [role=checkbox], [role=switch], [role=radio]');
    let after: Node | undefined;
    for (
      let [area, levels] = [field.parentElement, 0];
      area && levels < 3;
      [area, levels] = [area.parentElement, levels + 1]
    ) {
      const all = fieldsAndTexts(area);
      const [before, next] = [all[all.indexOf(field) - 1], all[all.indexOf(field) + 1]];
      const isAlone = all.filter(isField).length === 1;
      if (isBox && all.length > 1) return isAlone ? [before, next] : [isField(all[0]) ? next : before];
      if (before && !isField(before)) return [before, after];
      if (!isAlone) break;
      after ??= next;
    }
    return [after];
  };
  const hasLabel = (field: Element): boolean =>
    field.matches('[aria-label], [aria-labelledby]') ||
    [...((field as HTMLInputElement).labels ?? [])].some((label) => !fieldsAndTexts(label).every(isField));
  return fields.flatMap((field, at) => (!hasLabel(field) && neighboursOf(field).some(isName) ? at : []));
};

/**
 * A copied `for` or id gives one field two labels, and leaves the field beside the second with none. A user goes by what
 * stands where. Nothing is found unless that is so for a label of this name.
 */
export const besideCopiedLabel: Sieve = (fields, pattern) => {
  const root = fields[0]?.getRootNode() as Document | undefined;
  const name = new RegExp(pattern, 'iu');
  const labels = [...(root?.querySelectorAll('label') ?? [])].filter(
    (label) => name.test(label.textContent ?? '') && label.checkVisibility(),
  );
  const labelsOf = (field: Element | null): number => (field as HTMLInputElement | null)?.labels?.length ?? 0;
  if (!labels.some(({ control }) => labelsOf(control) > 1)) return [];
  const inOrder = [...(root?.querySelectorAll('label, input:not([type=hidden]), textarea, select') ?? [])];
  const meantBy = (label: HTMLLabelElement): Element | null => {
    const { control } = label;
    const isBox = control?.matches('[type=checkbox], [type=radio]');
    const inner = inOrder.find((each) => each !== label && label.contains(each));
    const isBoxFirst =
      isBox && control && inOrder[inOrder.indexOf(control) + 1] === (control as HTMLInputElement).labels?.[0];
    const near = inner ?? inOrder[inOrder.indexOf(label) + (isBoxFirst ? -1 : 1)];
    const isBare = near && labelsOf(near) === 0 && !near.matches('label, [aria-label], [aria-labelledby]');
    return labelsOf(control) > 1 && isBare ? near : control;
  };
  const meant = labels.map(meantBy);
  if (meant.every((field, at) => field === labels[at]?.control)) return [];
  return fields.flatMap((field, at) => (meant.includes(field) ? at : []));
};

/** The rows with the name as a text that stands beside elements, as in `<li>Mug <button>`. */
export const withOwnText: Sieve = (rows, pattern) => {
  const name = new RegExp(pattern, 'iu');
  const says = (element: Element): boolean =>
    element.checkVisibility() &&
    !element.matches('mark, [class*=highlight], :has(> mark, > [class*=highlight], > b, > strong, > em)') &&
    [...element.childNodes].some((node) => node instanceof Text && name.test(node.data));
  const anySays = (element: Element): boolean =>
    says(element) || [...element.children].some((child) => !rows.includes(child) && anySays(child));
  return rows.flatMap((row, at) => (anySays(row) ? at : []));
};

/** The controls that say the name, beside an icon that is drawn from a word, or a badge. */
export const besideBadge: Sieve = (controls, pattern) => {
  const DECORATION = '[class*=icon i], [class*=symbols], [class*=badge i], [class*=count i], [hidden]';
  const wordsOf = (node: Node): string =>
    node instanceof Element
      ? [...node.childNodes]
          .map((child) => (child instanceof Element && child.matches(DECORATION) ? ' ' : wordsOf(child)))
          .join('')
      : node instanceof Text
        ? node.data
        : '';
  return controls.flatMap((control, at) => (new RegExp(pattern, 'iu').test(wordsOf(control)) ? at : []));
};
