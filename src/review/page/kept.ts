// What the page keeps in the browser. All files share one storage there, so an exported page has a name of its own.
import { parseJson } from '../../core/text.js';

type Area = 'localStorage' | 'sessionStorage';

const page = globalThis.document?.documentElement.dataset.page ?? '';
/** What the browser has refused to store. */
const unstored = new Map<string, unknown>();

export function recall<T>(area: Area, name: string, otherwise: T): T {
  if (unstored.has(name)) return unstored.get(name) as T;
  try {
    return (parseJson(window[area].getItem(page + name) ?? '') as T | undefined) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function keep(area: Area, name: string, value: unknown): void {
  try {
    window[area].setItem(page + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

export function isForgetful(): boolean {
  return unstored.size > 0;
}
