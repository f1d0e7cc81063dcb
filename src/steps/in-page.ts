// Functions that run in the page, on what a search has found. Each has to stand by itself.
// biome-ignore-all lint/performance/useDomNodeTextContent: only the text that is drawn is wanted

/** What a person would call each, and with `isPlaced` where it is. A field's value may be a secret, and is not told. */
export function describeAll(elements: Element[], isPlaced: boolean): string[] {
  const words = (text: string | null | undefined): string =>
    (text ?? '')
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/(?<=^.{60}).+/, '…');
  return elements.slice(0, 300).flatMap((element) => {
    const { labels, type, value, innerText } = element as HTMLInputElement;
    const label = [...(labels?.[0]?.childNodes ?? [])]
      .filter((node) => !node.contains(element))
      .map((node) => node.textContent);
    const own = element.matches('select, textarea, [contenteditable]')
      ? ''
      : /^(submit|button|reset)$/.test(type) && !innerText
        ? value
        : (innerText ?? element.textContent);
    const attributes = ['placeholder', 'title', 'alt'].map((name) => element.getAttribute(name));
    const names = [
      element.getAttribute('aria-label'),
      label.join(''),
      own,
      ...attributes,
      element.querySelector('img')?.alt,
    ];
    const name = names.map(words).find(Boolean);
    const selector = element.id ? `#${element.id}` : element.matches('input[type]') && `input[type=${type}]`;
    if (!isPlaced) return name || selector ? `"${name || selector}"` : [];
    const row = element.parentElement?.closest<HTMLElement>('tr, [role=row], li, article');
    const area = element.parentElement?.closest('nav, header, footer, aside, dialog, section, fieldset, form');
    const heading = words(area?.querySelector('h1, h2, h3, h4, h5, h6, legend')?.textContent);
    const frame = element.parentElement?.closest('[id]:not([id=""])');
    const place = row
      ? `the row "${words(row.innerText)}"`
      : heading
        ? `the section "${heading}"`
        : area
          ? `the ${area.localName.replace(/^nav$/, 'navigation').replace('aside', 'sidebar')}`
          : frame && `"#${CSS.escape(frame.id)}"`;
    const kind = element.getAttribute('role') ?? (element.localName === 'a' ? 'link' : element.localName);
    return `${kind} "${name ?? ''}"${place ? ` in ${place}` : ''}`;
  });
}

export function isControl(element: Element): boolean {
  const CONTROL = 'a, button, input, select, textarea, summary, label, [onclick], [contenteditable], [tabindex="0"]';
  return (
    Boolean(element.closest(CONTROL)) ||
    element.matches('[role]:not([role=heading], [role=status], [role=alert])') ||
    getComputedStyle(element).cursor === 'pointer'
  );
}

/** How many of the rows after it belong to a row: those that one of its cells spans, or one wide cell of details. */
export function furtherLines(row: Element): number {
  if (!(row instanceof HTMLTableRowElement)) return 0;
  const hasDetails = row.nextElementSibling?.matches(':has(> td[colspan]:only-child)') ? 1 : 0;
  return Math.max(hasDetails, ...[...row.cells].map(({ rowSpan }) => rowSpan - 1));
}

export function isButtonOfInnerRow(element: Element, outer: Element): boolean {
  const inner = element.closest('tr, li, [role=row], [role=listitem], [role=treeitem]');
  if (!inner || inner === outer || !outer.contains(inner) || !element.matches('button, input, [role=button]'))
    return false;
  const sizeOf = (each: Element): number => each.textContent?.replace(/[^\p{L}\p{N}]/gu, '').length ?? 0;
  return (
    sizeOf(inner) > [...inner.querySelectorAll('button, [role=button]')].reduce((sum, each) => sum + sizeOf(each), 0)
  );
}

/** A diagram lets clicks go through a caption to the shape beside it. A control that takes no clicks is no such caption. */
export function isCaptionOfWhatIsBelow(element: Element): boolean {
  if (
    getComputedStyle(element).pointerEvents !== 'none' ||
    element.closest('a, button, [role=button], [aria-disabled=true]')
  )
    return false;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const below = (element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
  return below !== null && !below.contains(element) && Boolean(element.parentElement?.parentElement?.contains(below));
}

/** A link cannot be disabled, so pages make it look and act so. */
export function looksDisabled(element: Element): boolean {
  const isDeaf = (each: Element): boolean => getComputedStyle(each).pointerEvents === 'none';
  const isControl = element.matches('a, button, [role]') && !isDeaf(element.ownerDocument.body);
  return (
    Boolean(element.closest('[inert]')) || element.matches('.disabled, .disabled > a') || (isControl && isDeaf(element))
  );
}
