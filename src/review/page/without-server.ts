// Stands in for the review server on an exported page. It only shows what the answers will do: the import decides.
import type { Answer } from '../../core/answer-file.js';
import { kindOfVerdict, VERDICT_WORDS } from '../../core/verdict.js';
import type { ExportedReview, GroupRequest, ReviewItem, TitleRequest, VerdictRequest } from '../wire.js';
import { changeSheet, randomId, readSheet, type Sheet } from './answer-sheet.js';

const isAcceptance = (verdict: string | undefined): boolean => verdict === 'P' || verdict === 'N';

/** The worst, once any is an `I` or all are decided. */
function decidingAnswer({ causes }: ReviewItem): NonNullable<ReviewItem['causes'][number]['decided']> | undefined {
  const decided = causes.flatMap((cause) => cause.decided ?? []);
  const [worst] = decided.toSorted((a, b) => 'ISNP'.indexOf(a.verdict) - 'ISNP'.indexOf(b.verdict));
  return worst?.verdict === 'I' || decided.length === causes.length ? worst : undefined;
}

export function answered(item: ReviewItem, { answers, titles, name }: Sheet): ReviewItem {
  const own = answers.filter(({ screens }) => screens.some(({ id }) => id === item.id));
  const causes = item.causes.map((cause) => {
    const given = own.findLast((answer) => answer.causes?.includes(cause.key));
    const title = titles.findLast((each) => each.causes.includes(cause.key))?.text ?? cause.title;
    const decided = given && { id: given.id, verdict: given.verdict, notes: given.notes || null, by: name || null };
    return { ...cause, title, decided: decided ?? cause.decided };
  });
  if (own.length === 0) return { ...item, causes };
  const whole = own.findLast((answer) => !answer.causes);
  const given = whole ?? decidingAnswer({ ...item, causes });
  const open = causes.flatMap(({ key, kind, decided }) => (decided ? [] : { key, kind }));
  const isAccepted = (line: number): boolean =>
    causes.every(({ change, decided }) => change !== line || isAcceptance(decided?.verdict));
  const kind = given && kindOfVerdict({ verdict: given.verdict, source: 'human' });
  const hasIssue = item.openIssue || own.some(({ verdict }) => verdict === 'I');
  return {
    ...item,
    causes,
    revision: [item.revision, ...own.map(({ id }) => id)].join(),
    accepted: [...new Set(causes.map(({ change }) => change))].filter(isAccepted),
    toDecide:
      item.toDecide && !whole && open.length > 0
        ? { ...item.toDecide, causes: open, isRejected: kind === 'issue' }
        : null,
    ...(given &&
      kind && {
        kind,
        waiting: false,
        changeSet: null,
        verdictId: given.id,
        label: VERDICT_WORDS[given.verdict],
        notes: given.notes || null,
        openIssue: hasIssue && kind !== 'pass',
      }),
  };
}

export class WithoutServer {
  readonly review: ExportedReview;
  readonly #addresses = new Map<string, string>();

  constructor(review: ExportedReview) {
    this.review = review;
  }

  /** The files stand in the page as Base64. Only a picture of ours becomes a blob, which could be opened as a page. */
  addressOf(path: string): string {
    const known = this.#addresses.get(path);
    const file = known ? null : document.querySelector<HTMLElement>(`script[data-path="${CSS.escape(path)}"]`);
    if (!file) return known ?? 'data:,';
    const { type = '' } = file.dataset;
    if (!path.startsWith('screenshots/')) return `data:${type};base64,${file.textContent}`;
    const text = atob(file.textContent);
    const bytes = new Uint8Array(text.length).map((_zero, at) => text.charCodeAt(at));
    const address = URL.createObjectURL(new Blob([bytes], { type }));
    this.#addresses.set(path, address);
    return address;
  }

  #items(ids?: string[]): ReviewItem[] {
    const [sheet, { items }] = [readSheet(), this.review.state];
    const named = ids?.flatMap((id) => items.find((item) => item.id === id) ?? []) ?? items;
    return named.map((item) => answered(item, sheet));
  }

  #add(ids: string[], { verdict, notes, both, causes }: Omit<GroupRequest, 'checks'>): ReviewItem[] {
    const screens = ids.flatMap((id) => this.review.screens[id] ?? []);
    const answer: Answer = { id: randomId(), screens, verdict, notes: notes.trim(), both, causes };
    changeSheet({ answers: [...readSheet().answers, answer] });
    return this.#items(ids);
  }

  #write(path: string, body: VerdictRequest & GroupRequest & TitleRequest & { verdictId: string }): unknown {
    const { answers, titles } = readSheet();
    if (path === 'api/verdict') return this.#add([body.id], body)[0];
    if (path === 'api/group')
      return this.#add(
        body.checks.map(({ id }) => id),
        body,
      );
    if (path === 'api/undo') {
      const screens = answers.find(({ id }) => id === body.verdictId)?.screens ?? [];
      changeSheet({ answers: answers.filter(({ id }) => id !== body.verdictId) });
      return this.#items([...new Set([body.id, ...screens.map(({ id }) => id)])]);
    }
    const screen = path === 'api/title' && this.review.screens[body.id];
    if (screen) changeSheet({ titles: [...titles, { id: randomId(), screen, causes: body.causes, text: body.text }] });
    // Drafts are refused, and so stay in the browser.
    return screen ? null : undefined;
  }

  fetch(path: string, { body, headers }: RequestInit = {}): Response {
    const { answers, titles } = readSheet();
    const etag = `"${[...answers, ...titles].map(({ id }) => id)}"`;
    if (path === 'api/state')
      return new Headers(headers).get('if-none-match') === etag
        ? new Response(null, { status: 304 })
        : new Response(JSON.stringify({ ...this.review.state, items: this.#items() }), { headers: { etag } });
    const stored = this.review.replies[path];
    if (stored) return new Response(stored.body, stored);
    const id = /^api\/item\/.*\/(.*)$/.exec(path)?.[1];
    const reply = body ? this.#write(path, JSON.parse(String(body))) : id && this.#items([decodeURIComponent(id)])[0];
    return reply === undefined
      ? new Response('This file does not have it.', { status: 404 })
      : new Response(JSON.stringify(reply));
  }
}
