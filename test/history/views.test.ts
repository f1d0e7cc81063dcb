// What happens in one view decides nothing in another.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dismiss } from '../../src/ledger/dismiss.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { Clone } from '../support/clone.ts';
import { exportsOf } from '../support/exports.ts';

const FEATURE = 'Feature: F\n Scenario: One\n  Then check "1.00"\n  And ask the human "1.01 fine?"\n';
const PHONE = { viewport: '375x667' };
const SMALL = { env: { CABINET_VERIFY_WINDOW_SIZE: '375,667' } };
const config = (views) => ({ 'cabinet-verify.json': JSON.stringify({ views }) });
const standing = (clone) => clone.status().scenarios.map(({ view, status }) => `${view} ${status}`);

describe.each([
  ['a failure', 'fail', 'has-issues'],
  ['an issue', 'pass I@B', 'has-issues'],
  ['a waiting screen', 'pass deferred@B', 'unverdicted'],
])('%s at a window size that was typed once', (_name, script, status) => {
  async function found() {
    const clone = new Clone(FEATURE);
    await clone.run({ One: script }, SMALL);
    await clone.run({ One: 'pass P' });
    return clone;
  }

  test('outlasts runs at the usual size, also on later code', async () => {
    const clone = await found();
    expect(standing(clone)).toEqual([`375x667 ${status}`, 'null clean']);
    clone.checkout('later');
    await clone.run({ One: 'pass P' });
    expect(clone.status()).toMatchObject({
      open: false,
      rerun: 'CABINET_VERIFY_VIEW=375x667 npm run verify:scenario -- features/a.feature:2',
    });
  });

  test('ends with a pass at that size, which is then not asked for again', async () => {
    const clone = await found();
    clone.checkout('fixed');
    await clone.run({ 'One [375x667]': 'pass P@C' }, { env: { CABINET_VERIFY_VIEW: '375x667' } });
    clone.checkout('later');
    await clone.run({ One: 'pass P' });
    expect(standing(clone)).toEqual(['null clean']);
  });

  test('can be dismissed', async () => {
    const clone = await found();
    expect(clone.status().scenarios[0].next.at(-1)).toContain('--dismiss 375x667');
    dismiss(loadProject(clone.root), '375x667', 'We do not support phones');
    expect(standing(clone)).toEqual(['null clean']);
    expect(() => dismiss(loadProject(clone.root), '375x667', 'again')).toThrow('Nothing is left');
  });

  test('belongs to the view that is then given that size, where it cannot be dismissed', async () => {
    const clone = await found();
    clone.write(config({ desktop: {}, phone: PHONE }));
    expect(standing(clone)).toEqual(['desktop clean', `phone ${status}`]);
    expect(() => dismiss(loadProject(clone.root), 'phone', 'no')).toThrow('only a run that passes there');
  });
});

test('a project with no views is clean at whatever size it is run', async () => {
  const clone = new Clone(FEATURE);
  await clone.run({ One: 'pass P' }, SMALL);
  expect(clone.status().open).toBe(true);
});

test('the usual view cannot be dismissed from another', async () => {
  const clone = new Clone(FEATURE);
  await clone.run({ One: 'fail' });
  vi.stubEnv('CABINET_VERIFY_WINDOW_SIZE', '375,667');
  onTestFinished(vi.unstubAllEnvs);
  expect(() => dismiss(loadProject(clone.root), '1280x720', 'no')).toThrow('only a run that passes there');
  expect(clone.status().rerun).toMatch(/^CABINET_VERIFY_VIEW=1280x720 /);
});

describe('one window size that was typed over several listed views', () => {
  const LISTED = { desktop: {}, dark: { colorScheme: 'dark' }, german: { viewport: '800x600', locale: 'de' } };
  const OTHER = ' @other\n Scenario: Two\n  Then check "2.00"\n';

  async function dismissed(script) {
    const clone = new Clone(FEATURE + OTHER, config(LISTED));
    const scripts = { 'One [800x600]': script, 'One [800x600, dark]': script, 'One [german]': script };
    await clone.run(scripts, { env: { CABINET_VERIFY_WINDOW_SIZE: '800,600' } });
    return { clone, words: dismiss(loadProject(clone.root), '800x600', 'A slip') };
  }

  test('is dismissed at once, but for the view that is listed with that size', async () => {
    const { clone, words } = await dismissed('pass I');
    expect(words).toBe('what was found in the views "800x600", "800x600, dark", in 1 scenario');
    expect(standing(clone).filter((each) => !each.endsWith('unverdicted'))).toEqual(['german has-issues']);
    expect(() => dismiss(loadProject(clone.root), '800x600', 'again')).toThrow('Nothing is left');
  });

  test.each([
    ['pass deferred', undefined],
    ['pass I', '2 issues were dismissed'],
    ['fail', '2 issues were dismissed'],
  ])('after "%s", the sign-off says %s, and nothing where its tags leave the scenario out', async (script, said) => {
    const { clone } = await dismissed(script);
    for (const code of ['later', 'latest']) {
      clone.checkout(code);
      await clone.run({ 'One [800x600]': 'pass P@B' }, { env: { CABINET_VERIFY_VIEW: '800x600' } });
      expect(/\d.{0,20}dismissed/.exec((await exportsOf(clone)).markdown)?.[0]).toBe(said);
      expect((await exportsOf(clone, { tags: '@other' })).markdown).not.toMatch(/dismissed/i);
    }
  });
});

describe('named views', () => {
  const named = () => new Clone(FEATURE, config({ desktop: {}, phone: PHONE }));

  test('are all wanted, and none borrows the pass of another', async () => {
    const clone = named();
    expect(clone.status().rerun).toBe('npm run verify:scenario -- features/a.feature:2');
    await clone.run({ 'One [desktop]': 'pass P' });
    expect(standing(clone)).toEqual(['desktop clean', 'phone unverdicted']);
    expect(clone.status().rerun).toBe('CABINET_VERIFY_VIEW=phone npm run verify:scenario -- features/a.feature:2');
    expect((await clone.run({ 'One [phone]': 'pass P' }, { reuse: true })).reasons).toEqual(['new']);
    expect(clone.status().open).toBe(true);
  });

  test('keep their history when they are renamed', async () => {
    const clone = named();
    await clone.run({ 'One [desktop]': 'pass P', 'One [phone]': 'pass I' });
    clone.write(config({ wide: {}, narrow: PHONE }));
    expect(standing(clone)).toEqual(['wide clean', 'narrow has-issues']);
  });

  test('keep their issue when they are taken out, until it is dismissed', async () => {
    const clone = named();
    await clone.run({ 'One [desktop]': 'pass P', 'One [phone]': 'pass I' });
    clone.write(config({ desktop: {} }));
    expect(standing(clone)).toEqual(['375x667 has-issues', 'desktop clean']);
    dismiss(loadProject(clone.root), '375x667', 'No phones');
    expect(clone.status().open).toBe(true);
  });

  test('keep their issue when the scenario is renamed', async () => {
    const clone = named();
    await clone.run({ 'One [desktop]': 'pass P', 'One [phone]': 'pass I' });
    clone.edit(FEATURE.replace('One', 'Two'));
    await clone.run({ 'Two [desktop]': 'pass P' });
    expect(standing(clone)).toEqual(['desktop clean', 'phone has-issues']);
  });

  test('take the scenarios that their tags select, and leave the rest to the default view', () => {
    const clone = new Clone(
      `${FEATURE} @mobile\n Scenario: Two\n  Then check "2.00"\n`,
      config({ phone: { ...PHONE, tags: '@mobile' } }),
    );
    expect(clone.status().scenarios.map(({ title, view }) => `${title} ${view}`)).toEqual([
      'One 1280x720',
      'Two phone',
    ]);
  });
});
