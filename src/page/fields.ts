// What a field holds, as a user sees it, and how a user gets at it.
import { areaOf, type Point } from '../core/rect.js';
import { hasWords } from '../core/text-match.js';
import { focused, idOf, matches, oneLine } from './dom.js';
import { controlAround, isPointedAt } from './find/controls.js';
import { drawnFor, frameOf, labelsOf } from './find/fields.js';
import { isNewlyShown } from './find/index.js';
import { contentOf, declaredNames, labelledBy } from './names.js';
import type { FieldState } from './protocol.js';
import { isBox, isControl, isField, roleOf } from './roles.js';
import { hidesItsText } from './secret-fields.js';
import { allSegments, boxesIn, type Piece, segmentsIn, sourceOf } from './text.js';
import { type Box, boxes, boxOf, centreOf, chain, forgetSurvey, isInside, rectOf } from './tree.js';
import { boundsOf, isBlocked } from './visibility.js';

const isTicked = (box: Element): boolean => (box as HTMLInputElement).checked ?? box.ariaChecked === 'true';

/** The words in a field's frame, less its label, its buttons, its open list and its placeholder. */
function drawnValue(element: Element, box: Box): string {
  const own = frameOf(box);
  const isBare = own === box && element.matches('input[role=combobox]') && box.parent?.texts.length === 0;
  const frame =
    isBare &&
    box.parent &&
    labelsOf(element).length + declaredNames(element).length > 0 &&
    boundsOf(box.parent).height < 3 * boundsOf(box).height
      ? box.parent
      : own;
  const labels: Element[] = [
    ...labelsOf(element),
    ...labelledBy(element).filter((each) => !frame.element.contains(each) || each.matches('label')),
  ];
  const isAside = ({ element: each }: Box): boolean =>
    labels.includes(each) ||
    (each !== element &&
      (each.matches('label, legend, kbd, [aria-hidden=true], [aria-live], [role=listbox], [role=menu]') ||
        (isControl(each) && !each.querySelector('svg, button')))) ||
    [...each.attributes].some(({ name, value }) =>
      /placeholder/i.test(/^(class|id)$/.test(name) ? value : name.replace(/^(aria-)?placeholder$/, '')),
    );
  const isValue = ({ box: inner, kind }: Piece): boolean =>
    kind === 'text' && !inner.unseen && !chain(inner, 'parent').some((each) => isInside(each, frame) && isAside(each));
  return segmentsIn([frame])
    .map(({ pieces }) => sourceOf(pieces.filter(isValue)))
    .filter(hasWords)
    .join(', ');
}

function valueIn(element: Element, box: Box): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is drawn is wanted
  if ((element as HTMLElement).isContentEditable) return (element as HTMLElement).innerText;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element.validity.badInput) return 'something that is not valid';
    return element.value || (element.localName === 'input' ? drawnValue(element, box) : '');
  }
  const told = element.ariaValueText ?? element.ariaValueNow;
  if (told !== null) return told;
  const choices = [...element.querySelectorAll('*')].filter(
    (each) => isBox(each) || (element.role === 'listbox' && each.role === 'option'),
  );
  const chosen = choices.filter((each) => isTicked(each) || each.ariaSelected === 'true');
  return choices.length > 0 && element.role !== 'combobox'
    ? chosen.map((each) => oneLine(contentOf(labelsOf(each)[0] ?? each))).join(', ')
    : drawnValue(element, box);
}

export function stateOf(element: Element): FieldState | null {
  forgetSurvey();
  const box = drawnFor(element);
  if (!box) return null;
  const { maxLength = -1, type } = element as HTMLInputElement;
  const control =
    isField(element) || isBox(element) ? box : (controlAround(box) ?? chain(box, 'parent').find(isPointedAt));
  // A link cannot be disabled, so pages make it look and act so.
  const isDeaf =
    control &&
    (control.style.cursor === 'not-allowed' ||
      (control.style.pointerEvents === 'none' &&
        isControl(control.element) &&
        !isBox(element) &&
        getComputedStyle(document.body).pointerEvents !== 'none'));
  return {
    role: roleOf(element),
    value: valueIn(element, box),
    isSecret: type === 'password' || hidesItsText(box),
    isTyped: element.matches(':read-write') || type === 'range',
    isProxy: box.element !== element || box.transparent || areaOf(boundsOf(box)) < 50,
    maxLength: maxLength < 0 || type === 'number' ? null : maxLength,
    options:
      element instanceof HTMLSelectElement
        ? [...element.options].map((each) => ({
            label: each.label,
            isDisabled: each.matches(':disabled'),
            isKept: element.multiple && each.selected,
          }))
        : null,
    isOpen:
      element.matches(':not([aria-haspopup], [aria-expanded])') &&
      boxesIn([box]).some(
        (each) =>
          each !== box &&
          (each.element.role === 'option' ||
            each.element.matches(
              'label:has(input), label[for], [role=radio], [role=checkbox], [type=radio], [type=checkbox]',
            )),
      ),
    ticked: matches(element, '[type=checkbox]:indeterminate, [aria-checked=mixed], [data-indeterminate=true]')
      ? 'half'
      : isTicked(element),
    isDisabled:
      control || element.matches('[tabindex="0"], label')
        ? Boolean(isDeaf) || element.closest(':disabled:not(fieldset), [aria-disabled=true], [inert]') !== null
        : null,
  };
}

/** Where its middle is covered, as a backdrop's is by its dialog, a user clicks near its edge. */
function freeSpotOf(element: Element): Point | undefined {
  const { x, y, width, height } = rectOf(element);
  const spots = [0.1, 0.5, 0.9].flatMap((down) =>
    [0.02, 0.98].map((across) => ({ x: across * width, y: down * height })),
  );
  return spots.find((spot) => (element.getRootNode() as Document).elementFromPoint(x + spot.x, y + spot.y) === element);
}

/** What a user clicks to get at it: itself, a hidden box's label, or the frame around a list's input. */
export function clickTarget(element: Element): { id: number; force: boolean; position?: Point } {
  const box = drawnFor(element);
  for (const each of [box?.element, element])
    each?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y } = centreOf(rectOf(element));
  const hit = (element.getRootNode() as Document).elementFromPoint(x, y);
  // A click on the page's ground is not meant for what happens to lie in its middle.
  const isGround = hit !== element && rectOf(element).height > innerHeight / 2 && !(box && controlAround(box));
  if (!box || (hit && element.contains(hit)))
    return { id: idOf(element), force: false, position: isGround ? freeSpotOf(element) : undefined };
  const label = isBox(element) ? labelsOf(element).find((each) => drawnFor(each)) : undefined;
  // The middle of a label may be a link.
  if (label) return { id: idOf(label), force: false, position: { x: 4, y: Math.min(10, rectOf(label).height / 2) } };
  if (isField(element) || isBox(element))
    return {
      id: idOf((box.element === element && isBox(element) ? (box.parent ?? box) : frameOf(box)).element),
      force: false,
    };
  // A diagram lets clicks go through a caption to the shape below it.
  const isCaption =
    box.style.pointerEvents === 'none' &&
    !controlAround(box) &&
    Boolean(hit && !hit.contains(element) && box.parent?.parent?.element.contains(hit));
  return {
    id: idOf(element),
    force: isCaption,
    position: isCaption || controlAround(box) ? undefined : freeSpotOf(element),
  };
}

/** Puts the cursor in the field. Says why a user could not, as keys would then go to another one. */
export function focus(field: Element): string | null {
  field.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  forgetSurvey();
  const box = boxOf(field);
  if (
    box &&
    isBlocked(
      box,
      boxes().findLast(({ element }) => matches(element, ':modal')),
    )
  )
    return 'a dialog or another layer lies over it';
  (field as HTMLElement).focus();
  return focused() !== field && focused()?.closest('dialog, [role$=dialog]')?.contains(field) === false
    ? 'a dialog keeps the cursor'
    : null;
}

/** The fields then show dots, so that no picture has what is typed. */
export function showDotsInFocus(): void {
  if (focused()?.matches(':read-write')) (focused() as HTMLElement).style.setProperty('-webkit-text-security', 'disc');
}

/** The texts that have come since a list was opened, and the element of the one in their middle. */
export function openedTexts(): { texts: string[]; id: number | null } {
  forgetSurvey();
  const fresh = allSegments().filter(({ box }) => isNewlyShown(box));
  const middle = fresh[Math.floor(fresh.length / 2)];
  return { texts: fresh.map(({ pieces }) => sourceOf(pieces)), id: middle ? idOf(middle.box.element) : null };
}

export function hasNewFocus(): boolean {
  const box = boxOf(focused() ?? undefined);
  return Boolean(box?.element.matches(':read-write') && isNewlyShown(box));
}
