/** @module-tag slow */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usePageScript } from '../../src/driver/page-script.ts';
import { Phrase } from '../../src/steps/grammar.ts';
import { StepContext } from '../../src/steps/step-context.ts';
import { holdsAsync } from '../support/property.ts';
import { openPage } from '../support/steps.ts';

usePageScript('recorder-script');

// Few names, so that most pages have twins.
const name = fc.constantFrom(
  'Edit',
  'edit',
  'Mug',
  'Name:',
  'Save all',
  '12',
  'Say "hi"',
  "l'été",
  '保存',
  '.NET',
  'css=a',
  'a\\',
  '×',
  '',
);
const thing = fc
  .tuple(name, name, fc.nat(11))
  .map(
    ([own, other, kind]) =>
      [
        `<button data-for=click>${own}&nbsp;</button>`,
        `<a data-for=click href="/${kind}">${own} <b>${other}</b> ›</a>`,
        `<button data-for=click aria-label="${own.replaceAll('"', '&quot;')}" style="width:20px;height:20px"></button>`,
        `<span data-for=click style="cursor:pointer">${own}·</span>`,
        `<label>${own} <input data-for=fill></label>`,
        `${own} <input data-for=fill>`,
        `<textarea data-for=fill placeholder="${own.replaceAll('"', '&quot;')}"></textarea>`,
        `<label><input type=checkbox data-for=tick> ${own}</label>`,
        '<input type=checkbox data-for=tick>',
        `<label>${own} <select data-for=choose><option>${other}</select></label>`,
        `<div><template shadowrootmode=open><button data-for=click>${own}!</button></template></div>`,
        `<p>${own}</p>`,
      ][kind],
  );
const things = fc.array(thing, { minLength: 1, maxLength: 3 });
const part = fc.oneof(
  things.map((all) => all.join(' ')),
  fc.tuple(name, things).map(([title, all]) => `<section><h2>${title}</h2>${all.join(' ')}</section>`),
  fc
    .tuple(fc.constantFrom('nav', 'footer', 'form', 'aside'), things)
    .map(([tag, all]) => `<${tag}>${all.join(' ')}</${tag}>`),
  fc
    .tuple(
      fc.array(name, { minLength: 2, maxLength: 3 }),
      things,
      fc.constantFrom(['table', 'tr', 'td'], ['ul', 'li', 'span'], ['div', 'div', 'span']),
    )
    .map(
      ([names, all, [outer, line, cell]]) =>
        `<${outer}>${names.map((own) => `<${line} class=line>${[own, ...all].map((each) => `<${cell}>${each}</${cell}>`).join(' ')}</${line}>`).join('')}</${outer}>`,
    ),
);

test(
  'for any element of a page, its wording finds that element, or a text within it',
  async () => {
    const { world, session } = await openPage('/none');
    const phrase = new Phrase('I click {thing}');
    await holdsAsync(25, fc.array(part, { minLength: 1, maxLength: 4 }), async (parts) => {
      await world.page.goto('about:blank');
      await world.page.setContent(`<!doctype html>${parts.join('<hr>')}`);
      for (const element of await world.page.locator('[data-for]').all()) {
        const { purpose, words } = await element.evaluate((own) => {
          const [best] = globalThis.__cabinetVerifyRecorder.wordingsFor(
            globalThis.__cabinetVerify.idOf(own),
            own.dataset.for,
          );
          return { purpose: own.dataset.for, words: best.words };
        });
        const context = new StepContext(world, session);
        const [thing] = phrase.read(`I click ${words}`, context.fillIn).values;
        const { id } = await context
          .find(thing, purpose)
          .catch(async (error) => Promise.reject(new Error(`${words}: ${await error.words?.()}`)));
        expect(
          await element.evaluate((own, found) => own.contains(globalThis.__cabinetVerify.nodeOf(found)), id),
          words,
        ).toBe(true);
      }
    });
    await world.context.close();
  },
  Number(process.env.FUZZ_RUNS) ? 0 : 120_000,
);
