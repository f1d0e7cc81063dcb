// Notes the addresses that a scenario goes to, and those that they link to.
import type { BrowserContext, Page } from '../browser/playwright.js';
import { type PageVisit, pageKey, pageOf } from '../core/pages.js';
import { ensure } from '../core/text.js';
import { isUniqueWordIn } from '../core/values.js';
import type { Links } from '../page/protocol.js';
import { secrets } from '../secrets/registry.js';
import { isCommon } from '../secrets/spellings.js';
import { routeOf } from '../settings/address.js';

const MOST_ROUTES = 2000;

export class PageLog {
  /** The number of the step that is running. */
  step = 0;
  #addresses = new Map<string, { step?: number; isJudged?: boolean; links: Set<string> }>();

  #at(address: string): { step?: number; isJudged?: boolean; links: Set<string> } {
    return ensure(this.#addresses, address, () => ({ links: new Set<string>() }));
  }

  watch(context: BrowserContext): void {
    context.on('page', (page) => page.on('framenavigated', (frame) => frame.parentFrame() ?? this.#at(frame.url())));
    // A redirect or a download leads to no page of its own, but its link has been followed.
    context.on('request', (request) => request.isNavigationRequest() && this.#at(request.url()));
  }

  add({ address, links, isUsed }: Links): void {
    const entry = this.#at(`${address}`);
    for (const link of [links].flat()) entry.links.add(`${link}`);
    if (isUsed) entry.step ??= Math.max(1, this.step - 1);
  }

  /** A step has ended on this page, or a check has been made on it. */
  stayOn(page: Page | null | undefined, isJudged = false): void {
    if (typeof page?.url !== 'function') return;
    const entry = this.#at(page.url());
    entry.step ??= this.step;
    entry.isJudged ||= isJudged;
  }

  /** Those within the app since the last call. `values` are texts that the next run will have others of. */
  take(baseUrl: string, values: string[]): PageVisit[] {
    // A password such as "admin" says nothing in a path, and would make one page of many.
    const isSecret = (segment: string): boolean =>
      secrets.redact(`/a/${segment}`) !== `/a/${segment}` &&
      !(isCommon(segment) && Object.values(process.env).includes(segment));
    const isMadeUp = (segment: string): boolean =>
      isUniqueWordIn(segment) || values.includes(segment) || isSecret(segment);
    const known = new Map<string, string | null>();
    const pageAt = (address: string): string | null =>
      ensure(known, address.replace(/\?[^#]*/, ''), () => {
        const route = routeOf(baseUrl, address.replace(/\?[^#]*/, ''));
        return route.startsWith('/') ? pageOf(route.slice(0, 1000), isMadeUp) : null;
      });
    const visits = new Map<string, PageVisit>();
    for (const [address, { step, isJudged, links }] of this.#addresses) {
      const route = pageAt(address);
      if (route === null || visits.size >= MOST_ROUTES) continue;
      const visit = ensure(visits, pageKey(route), (): PageVisit => ({ route, links: [] }));
      const others = [...links]
        .flatMap((link) => pageAt(link) ?? [])
        .filter((link) => pageKey(link) !== pageKey(route));
      Object.assign(visit, {
        ...(visit.step === undefined && step !== undefined && { route, step }),
        ...(isJudged && { isJudged }),
        links: [...new Set([...visit.links, ...others])].sort().slice(0, MOST_ROUTES),
      });
    }
    this.#addresses = new Map();
    return [...visits.values()].sort((a, b) => (a.route < b.route ? -1 : 1));
  }
}
