// Turns what people type for an address into the URL that they mean.
import { badValue } from './values.js';

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;

/** With no scheme, a local or numeric host, or one with a port, gets http and any other gets https. */
export function normalizeUrl(value: string, name: string): string {
  const typed = value.trim();
  const host = typed.split(/[/?#]/, 1)[0] ?? '';
  const local = /(^[^.]+|\.(localhost|local|test)|^[\d.]+|\]|:(?!443$)\d+)$/i.test(host);
  const full = SCHEME.test(typed) ? typed : `${local ? 'http' : 'https'}://${typed}`;
  if (!/^https?:/i.test(full) || !URL.canParse(full))
    throw badValue(name, typed, 'an address such as http://localhost:5173');
  const url = new URL(full);
  return url.search || url.hash ? url.href : url.href.replace(/\/+$/, '');
}

/** A route is taken to lie under the base's path. A full URL stands for itself. */
export function addressOf(baseUrl: string, route: string): string {
  if (SCHEME.test(route) || /^(about|data):/i.test(route)) return route;
  const base = new URL(baseUrl);
  const folder = base.pathname.replace(/\/+$/, '');
  if (/^[#?]|^\/?$/.test(route)) {
    if (!/\.\w+$/.test(folder)) base.pathname = `${folder}/`;
    return /^[#?]/.test(route) ? new URL(route, base).href : base.href;
  }
  base.pathname = `${folder.replace(/\/[^/]+\.html?$/, '')}/`;
  return new URL(`./${route.replace(/^\/+/, '')}`, base).href;
}

/** The route that stands for an address, or the address itself if it lies outside the app. */
export function routeOf(baseUrl: string, address: string): string {
  const top = addressOf(baseUrl, '/x').slice(0, -1);
  const route = `/${address.slice(top.length)}`;
  return address.startsWith(top) && addressOf(baseUrl, route) === address ? route : address;
}
