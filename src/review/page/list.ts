// The list of checks by scenario, its filters and the progress bar.
import type { ReviewItem } from '../wire.js';
import { button, byId, fill, h, segments, toneOf } from './dom.js';
import { FILTERS, type Filter, type Store } from './store.js';

const NAMES: [Filter, string][] = [
  ['all', 'All'],
  ['waiting', 'Waiting'],
  ['changed', 'Changed'],
  ['issues', 'Issues'],
];

export class List {
  readonly #store: Store;
  /** Rows are kept and updated in place, so that hundreds of them cost little. */
  readonly #rows = new Map<string, { element: HTMLButtonElement; shown: string }>();
  #order = '';
  #scrolledTo: string | null = null;

  constructor(store: Store) {
    this.#store = store;
  }

  #row(item: ReviewItem): HTMLButtonElement {
    const { id, checkId, question, label } = item;
    const isCurrent = id === this.#store.currentId;
    const row = this.#rows.get(id) ?? { element: button('row', () => this.#open(id)), shown: '' };
    const shown = `${label} ${isCurrent}`;
    if (row.shown !== shown) {
      const { tone, sign } = toneOf(item);
      const mark = Object.assign(h('span', `sign ${tone}`, sign), { role: 'img', ariaLabel: label });
      fill(row.element, mark, h('b', '', checkId), h('span', '', question.split('\n', 1)[0]));
      row.element.setAttribute('aria-current', String(isCurrent));
      row.element.tabIndex = isCurrent || this.#rows.size === 0 ? 0 : -1;
      this.#rows.set(id, { element: row.element, shown });
    }
    return row.element;
  }

  #open(id: string): void {
    showList(false);
    this.#store.change({ currentId: id });
  }

  #drawProgress(): void {
    const { items, toJudge } = this.#store;
    const left = items.filter(({ waiting }) => waiting).length;
    const total = items.filter(({ id }) => toJudge.has(id)).length;
    Object.assign(byId<HTMLProgressElement>('progress'), { max: total || 1, value: total ? total - left : 1 });
    byId('count').textContent = total ? `${total - left} of ${total} judged` : 'Nothing waiting';
    document.title = `${left ? `(${left}) ` : ''}Review · cabinet-verify`;
  }

  draw(): void {
    const store = this.#store;
    const { visible, items, currentId } = store;
    const labels = NAMES.map(([filter, name]): [Filter, string] => [
      filter,
      `${name}\n${items.filter(FILTERS[filter]).length}`,
    ]);
    fill(byId('filters'), ...segments(labels, store.filter, (filter) => store.change({ filter })));
    const rows = visible.map((item) => this.#row(item));
    const order = `${visible.map(({ id }) => id).join()}.`;
    if (order !== this.#order) {
      const grouped = visible.flatMap((item, at) => [
        item.group !== visible[at - 1]?.group && h('h2', '', item.scenario),
        rows[at],
      ]);
      fill(byId('list'), ...grouped, visible.length === 0 && h('p', 'quiet', 'No checks to show.'));
      this.#order = order;
    }
    if (currentId !== this.#scrolledTo) this.#rows.get(currentId ?? '')?.element.scrollIntoView({ block: 'nearest' });
    this.#scrolledTo = currentId;
    this.#drawProgress();
  }
}

/** In a narrow window, the list takes the place of the check. */
export function showList(shown: boolean): void {
  document.body.classList.toggle('listing', shown);
  byId('toggle-list').setAttribute('aria-expanded', String(shown));
}
