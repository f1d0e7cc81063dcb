// Finds the parts of a sign-in form by what they are.
import { idOf } from './dom.js';
import { shownText } from './notice-text.js';
import { roleOf } from './roles.js';
import { boxesIn, piecesIn } from './text.js';
import { type Box, boxes, chain, forgetSurvey } from './tree.js';
import { isInSight } from './visibility.js';

const TEXT = 'input:is([type=email], [type=text], [type=tel], :not([type]))';
const NAME = `${TEXT}:is([type=email], [autocomplete~=username], [autocomplete~=email], [name*=user i], [name*=mail i], [name*=login i])`;

export interface SignInForm {
  password: number | null;
  name: number | null;
  /** The markup says that `name` takes a user's name. */
  isNameSure: boolean;
  /** The button that sends a form which Enter would not. */
  button: number | null;
  complaint: string;
}

export function signInForm(): SignInForm {
  forgetSurvey();
  const first = (all: Box[], selector: string): Box | undefined =>
    all.find((box) => box.element.matches(selector) && isInSight(box));
  const password = first(boxes(), 'input[type=password]');
  const form = chain(password ?? null, 'parent').find(({ element }) => element.localName === 'form');
  const all = form ? boxesIn([form]) : boxes();
  const name = first(all, NAME) ?? first(all, TEXT);
  const last = password ?? name;
  const isSentByEnter = (last?.element as HTMLInputElement | undefined)?.form?.querySelector(
    'button:not([type=button]), [type=submit]',
  );
  const after = last && !isSentByEnter ? all.slice(all.indexOf(last)) : [];
  // The button that shows the password lies on the field's own line.
  const button = after.find(
    (box) =>
      roleOf(box.element) === 'button' &&
      piecesIn(box).length > 0 &&
      !box.element.matches('[aria-pressed], [aria-controls]') &&
      isInSight(box),
  );
  const id = (box: Box | undefined): number | null => (box ? idOf(box.element) : null);
  const alert = first(boxes(), '[role=alert]:not(:empty)');
  return {
    password: id(password),
    name: id(name),
    isNameSure: Boolean(name?.element.matches(NAME)),
    button: id(button),
    complaint: alert ? shownText(alert.element) : '',
  };
}
