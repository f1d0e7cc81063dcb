// One change, as it is found in one place of a view.
import type { Cause } from '../core/question.js';
import type { Rect } from '../core/rect.js';
import type { Item } from './views.js';

export interface Finding {
  kind: Cause['kind'];
  /** Equal wherever the same cause shows. It has nothing of what the change covers, pushes or stands on. */
  key: unknown[];
  /** In words. With a subject, it goes on from that, as in `moved 12 px right`. */
  says: string;
  subject?: Item;
  /** The words for the cause, where `says` holds only in this place. */
  text?: string;
  /** Where it is, or would be, in each of the two views. */
  now: Rect;
  was: Rect;
  /** Equal for places that show a reviewer nothing new. Without it, the pixels decide. */
  look?: unknown[];
  /** It cannot be told from another change, so its screen is judged alone. */
  isDoubt?: true;
}
