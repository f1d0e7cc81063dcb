// The pages of the app that a scenario has met, and which addresses are one page.
import { percentDecoded } from './text.js';

export interface PageVisit {
  route: string;
  /** The number of the first step that ended there. Absent for an address that only led on to another. */
  step?: number;
  /** A check was made there, or a person asked. */
  isJudged?: boolean;
  /** The routes that it links to. */
  links: string[];
}

export const ID = ':id';
/** Any other ending is that of a file. */
const PAGE_ENDINGS = /\.(?:[sx]?html?|php|aspx?|jsp|cgi|do)$/i;

/** `17`, `A-17`, `17-blue-mug` and a hash are ids. `v2` and `oauth2` are words. */
function isId(segment: string): boolean {
  return /(?:^|[^\p{L}\d])\d+(?:$|[^\p{L}\d])|\d{3}|\d\p{L}+\d.*\d|^[\da-f]{8,}$/iu.test(segment) && /\d/.test(segment);
}

/**
 * A route less its query, with `:id` for what names a record. A fragment counts where the app routes by it.
 * `isMadeUp` tells of further such parts. Null for a file.
 */
export function pageOf(route: string, isMadeUp: (segment: string) => boolean = () => false): string | null {
  const [, path = '', fragment = ''] = /^([^?#]*)[^#]*(#!?\/[^?]*)?/.exec(route) ?? [];
  const last = path.slice(path.lastIndexOf('/'));
  if (/\.[a-z][a-z\d]{1,3}$/i.test(last) && !percentDecoded(last).includes('@') && !PAGE_ENDINGS.test(last))
    return null;
  return (path.replace(/;[^/]*/g, '') + fragment.replace(/^#!?\/$/, '')).replace(/[^/#]+/g, (segment) => {
    const ending = PAGE_ENDINGS.exec(segment)?.[0] ?? '';
    const own = percentDecoded(segment.slice(0, segment.length - ending.length));
    return isId(own) || own.includes('@') || isMadeUp(own) ? ID + ending : segment;
  });
}

/** Routes with one key are one page. */
export function pageKey(route: string): string {
  return route.replace(/\/(?:index\.html?)?(?=#|$)/g, '');
}
