// The words around the picture, and the finished state.
import type { ReviewItem } from '../wire.js';
import { button, byId, type Child, fill, h, toneOf } from './dom.js';
import { FILTERS, type Store } from './store.js';

function block(title: string, ...children: Child[]): HTMLElement {
  return h('div', '', h('h3', '', title), ...children);
}

function earlierLine({ verdict, label, notes, date, gitSha, by, where }: ReviewItem['earlier'][number]): HTMLElement {
  const tone = verdict.endsWith('I') ? 'bad' : /^human:[PN]/.test(verdict) ? 'good' : 'warn';
  return h(
    'li',
    '',
    h('span', `badge ${tone}`, label),
    h(
      'span',
      'quiet',
      ` ${[by, date.slice(0, 10), gitSha.slice(0, 8), tone === 'bad' && where].filter(Boolean).join(' · ')}`,
    ),
    notes && h('p', 'note', notes),
  );
}

export function drawDetail(item: ReviewItem): void {
  const { checkId, question, scenario, place, role, why, label, notes, steps, earlier, downloads, picture } = item;
  const [title, ...more] = question.split('\n');
  fill(
    byId('about'),
    h(
      'p',
      'crumbs quiet',
      h('span', `badge ${toneOf(item).tone}`, label),
      item.by && h('span', '', `by ${item.by}`),
      h('span', '', scenario),
      role !== 'unknown' && h('span', '', `as ${role}`),
      h('code', '', place),
    ),
    h('h2', '', h('b', '', checkId), ' ', title),
    picture && more.length > 0 && h('p', 'note', more.join('\n')),
    notes && h('p', 'note', notes),
  );
  fill(
    byId('context'),
    why && block('Why it is asked', h('p', '', why)),
    earlier.length > 0 && block('Earlier verdicts', h('ul', '', ...earlier.map(earlierLine))),
    downloads.length > 0 &&
      block('Downloads', h('ul', '', ...downloads.map((path) => h('li', '', h('code', '', path))))),
    steps.length > 0 && block('Steps that led here', h('ol', '', ...steps.map((step) => h('li', '', step)))),
    block('Run', h('code', '', item.runId)),
  );
  byId('context').tabIndex = 0;
}

export function drawDone(store: Store): void {
  const { items, toJudge, saving } = store;
  const issues = items.filter(FILTERS.issues);
  const count = (...kinds: string[]): number => items.filter(({ kind }) => kinds.includes(kind)).length;
  const heading = saving.size > 0 ? 'Saving…' : toJudge.size > 0 ? 'All checks are judged' : 'Nothing is waiting';
  const showIssues = (): void => store.change({ filter: 'issues', currentId: issues[0]?.id ?? null });
  fill(
    byId('done'),
    Object.assign(h('span', `sign ${issues.length > 0 ? 'bad' : 'good'}`, issues.length > 0 ? '!' : '✓'), {
      ariaHidden: 'true',
    }),
    h('h2', '', heading),
    items.length > 0
      ? h('p', '', `${count('pass', 'reused')} passed, ${issues.length} with issues, ${count('skip')} skipped.`)
      : h('p', '', 'Run with ', h('code', '', 'CABINET_VERIFY_DEFER_HUMAN=1'), ' to queue checks here.'),
    h(
      'p',
      'quiet',
      'New questions appear here by themselves. For the release gate, run ',
      h('code', '', 'npm run report:status -- --check'),
    ),
    issues.length > 0 && button('bad', showIssues, 'Show the issues'),
  );
}
