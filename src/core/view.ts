// A view is how the app is looked at: a device or viewport, a colour scheme, a locale and an engine.
// Its id spells out those parts, so a view keeps its history when it is renamed, and has one when it has no name.
import { VerifyError } from './errors.js';

export const ENGINES = ['chromium', 'firefox', 'webkit'] as const;
export type Engine = (typeof ENGINES)[number];
export const COLOR_SCHEMES = ['light', 'dark'] as const;
export const DEFAULT_VIEWPORT: Size = [1280, 720];

export type Size = [width: number, height: number];

export interface ViewParts {
  /** A name from Playwright's device list. */
  device?: string;
  viewport?: Size;
  colorScheme?: (typeof COLOR_SCHEMES)[number];
  locale?: string;
  browser?: Engine;
}

export interface View extends ViewParts {
  /** Absent for a view that the config file does not list. */
  name?: string;
  /** A tag expression that selects the scenarios to walk in it. */
  tags?: string;
}

export function parseSize(text: string): Size | undefined {
  const [, width, height] = /^([1-9]\d{0,4})\s*[,x×]\s*([1-9]\d{0,4})$/i.exec(text.trim()) ?? [];
  return width && height ? [Number(width), Number(height)] : undefined;
}

/** The usual spelling of a language tag such as `de-DE`. */
export function parseLocale(text: string): string | undefined {
  const tag = text.trim().replaceAll('_', '-');
  try {
    return /^[a-z]{2,3}(-|$)/i.test(tag) ? Intl.getCanonicalLocales(tag)[0] : undefined;
  } catch {
    return undefined;
  }
}

/** Such as `iPhone 13, dark, de-DE`. Defaults are left out, so the default view has no id. */
export function viewId({ device, viewport, colorScheme, locale, browser }: ViewParts): string | undefined {
  const size = viewport?.join('x');
  const parts = [
    device,
    (device || size !== DEFAULT_VIEWPORT.join('x')) && size,
    colorScheme !== 'light' && colorScheme,
    locale,
    browser !== 'chromium' && browser,
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}

/** What a view is called where it has no name. `parseView` reads it back. */
export function viewText(id: string | undefined): string {
  return id ?? DEFAULT_VIEWPORT.join('x');
}

/** Such as `phone (iPhone 13, dark)`. */
export function viewWords({ view, viewName }: { view?: string; viewName?: string }): string {
  return viewName === undefined || viewName === viewText(view) ? viewText(view) : `${viewName} (${viewText(view)})`;
}

function partOf(text: string): ViewParts | undefined {
  const [viewport, locale, word] = [parseSize(text), parseLocale(text), text.toLowerCase()];
  const colorScheme = COLOR_SCHEMES.find((each) => each === word);
  const browser = ENGINES.find((each) => each === word);
  if (viewport) return { viewport };
  if (colorScheme) return { colorScheme };
  if (browser) return { browser };
  if (locale) return { locale };
  // Each of Playwright's devices has a name of several words.
  return text.includes(' ') ? { device: text } : undefined;
}

/** The view of that name, or the one that the text spells out. */
export function parseView(text: string, named: readonly View[]): View | undefined {
  const byName = named.find(({ name }) => name?.toLowerCase() === text.trim().toLowerCase());
  if (byName) return byName;
  const parts = text.split(/,(?!\s*\d+\s*(?:,|$))/).map((part) => partOf(part.trim()));
  if (parts.includes(undefined)) return undefined;
  const view: View = Object.assign({}, ...parts);
  return Object.keys(view).length === parts.length ? view : undefined;
}

/** A default counts as a part, so `dark` has the size 1280x720. */
export function hasParts(id: string | undefined, parts: ViewParts): boolean {
  return viewId({ ...(id && parseView(id, [])), ...parts }) === id;
}

export function engineOf(id: string | undefined): Engine {
  return parseView(viewText(id), [])?.browser ?? 'chromium';
}

export function unknownView(where: string, text: string, named: readonly View[]): VerifyError {
  const names = named.map(({ name }) => name).join(', ');
  const known = names ? `one of ${names}, or` : 'a name from "views" in cabinet-verify.json, which has none, or';
  return new VerifyError(`${where} is "${text}", but must be ${known} a view spelt out, such as "375x667, dark"`);
}
