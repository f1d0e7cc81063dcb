// Tells the runtime which pages this one links to. It follows no link.
import { findAll, later, onMutation } from './dom.js';
import { isHidden } from './hidden-elements.js';
import type { Links } from './protocol.js';
import { tell } from './tell.js';

const [SOON_MS, MOST_LINKS] = [50, 5000];

export function watchLinks(): void {
  if (parent !== window) return;
  let told = { address: '', links: new Set<string>(), isUsed: false };
  let isDue = false;
  const look = (isUsed: boolean): void => {
    const isNew = told.address !== location.href;
    if (isNew) told = { address: location.href, links: new Set(), isUsed: false };
    const all = findAll<HTMLAnchorElement>('a[href]:not([download]), area[href]').slice(0, MOST_LINKS);
    const fresh = all.filter(
      (link) => !told.links.has(link.href) && link.origin === location.origin && !isHidden(link),
    );
    const message: Links = { address: told.address, links: [...new Set(fresh.map(({ href }) => href))], isUsed };
    if (!location.protocol.startsWith('http') || !(isNew || fresh.length > 0 || (isUsed && !told.isUsed))) return;
    for (const link of message.links) told.links.add(link);
    told.isUsed ||= isUsed;
    tell({ links: message });
  };
  onMutation((records) => {
    const matters = records.some(({ addedNodes, attributeName }) => addedNodes.length > 0 || attributeName === 'href');
    if (isDue || !matters || document.readyState === 'loading') return;
    isDue = true;
    later(() => {
      isDue = false;
      look(false);
    }, SOON_MS);
  });
  addEventListener('DOMContentLoaded', () => look(false));
  for (const type of ['pointerdown', 'input'])
    addEventListener(type, () => (isDue || !told.isUsed || told.address !== location.href) && look(true), true);
}
