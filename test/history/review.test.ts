// What a verdict on the review page does to the other verdicts and captures of its check.
import { expect, test } from 'vitest';
import { fileActions } from '../../src/filing/file-actions.ts';
import { answer } from '../../src/review/answer.ts';
import { ReviewQueue } from '../../src/review/queue.ts';
import { Clone } from '../support/clone.ts';

const FEATURE = 'Feature: F\n Scenario: One\n  Then ask the human "1.01 fine?"\n';

function give(clone, { id, runId }, verdict, notes = '') {
  const queue = new ReviewQueue(clone.root, null, String);
  const [{ revision }] = queue.itemsFor([{ id, runId }]);
  return answer(clone.root, queue, { id, runId, revision, verdict, notes });
}

/** Gives the capture of a first deferred run, after a second one has taken `picture` on `code`. */
async function overtaken(picture, code, before) {
  const clone = new Clone(FEATURE);
  if (before) await clone.run({ One: before });
  await clone.run({ One: 'deferred@A' });
  const [seen] = clone.items();
  clone.checkout(code);
  await clone.run({ One: `deferred@${picture}` });
  return { clone, seen, waits: () => clone.items().some(({ waiting }) => waiting) };
}

test.each(['here', 'later'])(
  'a pass settles the same picture of a newer run (%s), until it is undone',
  async (code) => {
    const { clone, seen, waits } = await overtaken('A', code);
    const passed = await give(clone, seen, 'P');
    expect([waits(), clone.statuses()]).toEqual([false, ['clean']]);
    await clone.undo(passed);
    expect([waits(), clone.statuses()]).toEqual([true, ['unverdicted']]);
  },
);

test.each([
  ['another picture', 'B', 'here', undefined],
  ['the same picture of other code with an open issue', 'A', 'later', 'I@A'],
])('a pass leaves %s waiting', async (_what, picture, code, before) => {
  const { clone, seen, waits } = await overtaken(picture, code, before);
  await give(clone, seen, 'P');
  expect(waits()).toBe(true);
});

test('a second issue leaves the first one open and in the ticket, and one pass closes both', async () => {
  const clone = new Clone(FEATURE);
  const run = await clone.run({ One: 'I' });
  const [seen] = clone.items();
  const second = await give(clone, seen, 'I', 'no logo');
  expect(second).toMatchObject({ notes: 'no logo', earlier: [{ notes: 'clipped', isOpen: true }] });
  const tickets = [];
  const tracker = { name: 'ours', file: async (ticket) => `SHOP-${tickets.push(ticket)}` };
  await fileActions(clone.root, run.id, { tracker, redact: String, warn() {} });
  expect(tickets.map(({ body }) => body('e2e'))).toEqual([expect.stringMatching(/clipped.*no logo/s)]);

  await clone.undo(second);
  expect(clone.report(run.id).rows.at(-1)).toMatchObject({ verdict: 'human:I', notes: 'clipped' });
  await give(clone, seen, 'I', 'no logo');
  await give(clone, seen, 'P');
  expect(clone.statuses()).toEqual(['clean']);
});
