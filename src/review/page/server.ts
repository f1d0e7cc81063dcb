// The page's talk with the review server.
import type { ReviewItem } from '../wire.js';
import { WithoutServer } from './without-server.js';

export const NO_ANSWER =
  'The review server has stopped. Start cabinet-verify-review again and open the address that it prints. Your verdicts are saved, and so are the notes that you typed while it ran.';

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const data = globalThis.document?.getElementById('review')?.textContent;
/** Null where the page has a server. */
export const exported: WithoutServer | null = data ? new WithoutServer(JSON.parse(data)) : null;

/** Where a picture or a download can be loaded from. */
export function addressOf(path: string): string {
  return exported?.addressOf(path) ?? path;
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = exported?.fetch(path, init) ?? (await fetch(path, init).catch(() => null));
  // A server that was started again on this port has another token.
  if (!response || response.status === 403) throw new Refusal(0, NO_ANSWER);
  if (!response.ok && response.status !== 304) throw new Refusal(response.status, await response.text());
  return response;
}

export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

export async function post<T>(path: string, body: unknown): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  return (await request(path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

export function pathOf(what: 'item' | 'rule' | 'parts', { runId, id }: Pick<ReviewItem, 'id' | 'runId'>): string {
  return `api/${what}/${encodeURIComponent(runId)}/${encodeURIComponent(id)}`;
}
