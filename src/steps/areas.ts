// Runs in the page, and finds the section or card that a title stands for. It has to stand by itself.

/**
 * How many levels above its title an area begins: 0 for what is an area itself, and null if no element holds just that
 * area. Too large an area would show what it should not, and too small a one would lack it.
 */
export function areaUnder(title: Element, isCard: boolean): number | null {
  const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
  const WHOLE =
    'section, article, fieldset, form, dialog, aside, nav, li, details, main, body, [role$=dialog], [role=region], [role=tabpanel]';
  if (title.matches('legend, caption, summary, figcaption')) return 1;
  const isHeading = title.matches(HEADING);
  if (!isHeading && (!isCard || title.matches(`${WHOLE}, tr, [role], [aria-label], [aria-labelledby]`))) return 0;
  const levelOf = (each: Element): number =>
    Number(each.getAttribute('aria-level') ?? /^h(\d)$/.exec(each.localName)?.[1] ?? 2);
  const rivalsIn = (area: Element): Element[] =>
    [area, ...area.querySelectorAll(HEADING)].filter(
      (other) =>
        other !== title && other.matches(HEADING) && levelOf(other) <= levelOf(title) && other.checkVisibility(),
    );
  const hasTwin = (area: Element): boolean =>
    [area.previousElementSibling, area.nextElementSibling].some(
      (other) =>
        other?.className === area.className &&
        (/(card|panel|tile)( |$)/i.test(area.className) || (isDrawn(area) && isDrawn(other))),
    );
  const sizeOf = (each: Element): number => each.textContent?.replace(/\s/g, '').length ?? 0;
  const controlsIn = (area: Element): Element[] =>
    [...area.querySelectorAll('a, button')].filter((each) => !each.contains(title) && !title.contains(each));
  const isOnlyHeader = (area: Element): boolean =>
    sizeOf(area) <= controlsIn(area).reduce((sum, each) => sum + sizeOf(each), sizeOf(title)) &&
    !area.querySelector('input, textarea, select');
  const isDrawn = (area: Element): boolean => {
    const { borderWidth, boxShadow, backgroundColor } = getComputedStyle(
      area.shadowRoot?.querySelector(':not(style, link, slot)') ?? area,
    );
    const isFilled = isCard && !/, 0\)$/.test(backgroundColor) && sizeOf(area) > 0;
    const [own, next] = [area, area.nextElementSibling].map((each) => each?.getBoundingClientRect());
    const isAttached =
      own &&
      next &&
      Math.abs(own.bottom - next.top) <= 1 &&
      area.nextElementSibling?.className !== area.className &&
      isOnlyHeader(area);
    return (!/(^| )0px/.test(borderWidth) || boxShadow !== 'none' || isFilled) && !isAttached;
  };
  const isWhole = (area: Element): boolean =>
    area.matches(WHOLE) || (area !== title && isDrawn(area) && !isOnlyHeader(area));
  /** A card's body may have a heading as large as the one in its header. */
  const isOwnCard = (area: Element, outer: Element): boolean =>
    isOnlyHeader(area) &&
    isDrawn(outer) &&
    outer.querySelector(HEADING) === title &&
    rivalsIn(outer).every(({ parentElement }) => parentElement?.className !== title.parentElement?.className);
  /** Not every title is marked up as a heading. */
  const beginsWithTitle = (column: Element): boolean => {
    const texts = document.createTreeWalker(column, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !/\p{L}/u.test(texts.currentNode.textContent ?? ''));
    const first = texts.currentNode.parentElement;
    if (!first || !column.contains(first) || first.closest('label, th, button, a, dt')) return false;
    const [own, usual] = [first, column].map((each) => getComputedStyle(each));
    return (
      column.contains(first.closest('header, [class*=header i], [class*=heading i], [class*=title i]')) ||
      Number(own?.fontWeight) >= 600 ||
      Number.parseFloat(own?.fontSize ?? '') > Number.parseFloat(usual?.fontSize ?? '')
    );
  };
  const titlesIn = (outer: Element | null): Element[] => [
    ...(outer?.querySelectorAll(`${HEADING}, aside`) ?? []),
    ...[...(outer?.children ?? [])].filter(beginsWithTitle),
  ];
  /** A grid may have the titles of its columns in one row, and what is under them in the next. */
  const goesOnInNextRow = (area: Element): boolean => {
    const [own, row] = [area.getBoundingClientRect(), area.parentElement];
    if (!row || isWhole(area) || own.width > 0.75 * row.getBoundingClientRect().width) return false;
    const below = [...((row.closest('table') ?? row.parentElement)?.querySelectorAll('*') ?? [])].find((each) => {
      const { left, width, top } = each.getBoundingClientRect();
      return top >= own.bottom - 1 && Math.abs(left - own.left) <= 2 && Math.abs(width - own.width) <= 2;
    });
    return (
      below !== undefined && sizeOf(below) > 0 && rivalsIn(below).length === 0 && (isOnlyHeader(area) || !hasTwin(area))
    );
  };
  /** A smaller title begins a subsection only below this one. Beside it, it heads another column. */
  const hasHeadedNeighbour = (area: Element): boolean =>
    !isOnlyHeader(area) &&
    titlesIn(area.parentElement).some((other) => {
      const [own, its] = [area.getBoundingClientRect(), other.getBoundingClientRect()];
      const isBeside = its.left >= own.right - 1 || its.right <= own.left + 1;
      return isBeside && its.height > 0 && its.top < own.bottom && !isDrawn(area.parentElement ?? area);
    });
  let [area, levels] = [title, 0];
  for (; !isWhole(area) && area.parentElement; levels++) {
    if (area === title && area.parentElement.querySelector(`:scope > section[aria-label]:not(:has(${HEADING}))`)) break;
    const hasRival = rivalsIn(area.parentElement).some((rival) => !isCard || /\p{L}/u.test(rival.textContent ?? ''));
    if (isHeading && hasRival && !isOwnCard(area, area.parentElement)) break;
    // Two bare frames may as well be one card's header and body.
    if (area !== title && hasTwin(area)) return area.className === '' && isOnlyHeader(area) ? null : levels;
    if (isHeading && !isCard && hasHeadedNeighbour(area)) return levels;
    area = area.parentElement;
  }
  if (isCard && area.matches('main, body')) return null;
  const next = area.nextElementSibling;
  const goesOn =
    !isWhole(area) &&
    next &&
    sizeOf(next) > 0 &&
    (rivalsIn(next).length === 0
      ? sizeOf(area) === sizeOf(title.parentElement ?? title) && !area.querySelector('p, ul, ol, table, input')
      : isOnlyHeader(area) && next.className !== area.className);
  return levels === 0 || goesOn || goesOnInNextRow(area) ? null : levels;
}
