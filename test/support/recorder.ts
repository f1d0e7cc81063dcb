// Records what a mouse and keyboard do on a small page in the shared browser, with no tarball and no Cucumber.

import { wordsOfCheck } from '../../src/core/check-id.ts';
import { usePageScript } from '../../src/driver/page-script.ts';
import { loadFeature } from '../../src/features/load.ts';
import { CheckNames } from '../../src/recorder/check-names.ts';
import { LivePage } from '../../src/recorder/live-page.ts';
import { Recording } from '../../src/recorder/recording.ts';
import { ScenarioFile } from '../../src/recorder/scenario-file.ts';
import { CHECKS } from '../../src/steps/checks.ts';
import { openPage } from './steps.ts';

usePageScript('recorder-script');

/** Gives the steps that `use` has left in the file. */
export async function record(path, use, options) {
  const live = new LivePage();
  const { world, session, root } = await openPage(path, { ...options, watch: (context) => live.watch(context) });
  const name = `features/r${Math.random().toString(36).slice(2)}.feature`;
  const file = new ScenarioFile(root, name);
  file.begin('Recorded', []);
  file.write([]);
  const terminal = new Proxy(
    {
      async *lines() {
        await world.page.locator('cabinet-verify-bar').waitFor({ state: 'attached' });
        await use(world.page, (label) => pressOnBar(world.page, label));
      },
    },
    { get: (own, key) => own[key] ?? (() => {}) },
  );
  const play = async (body) => {
    const words = wordsOfCheck(body);
    await CHECKS.find(({ phrase }) => phrase.fits(words)).run(world, words, session);
  };
  try {
    const names = new CheckNames([], name, 1);
    await new Recording({
      session,
      world,
      file,
      names,
      live,
      terminal,
      opening: [],
      play,
      isDefined: () => true,
    }).run();
    return loadFeature(root, name).scenarios[0].steps.map(({ body, docString }) =>
      [body, docString ?? []].flat().join('\n'),
    );
  } finally {
    await world.context.close();
  }
}

/** By its place, as a modal dialog makes it inert. */
async function pressOnBar(page, label) {
  const button = page.locator('cabinet-verify-bar button', { hasText: label });
  await button.waitFor();
  const { x, y } = await button.boundingBox();
  await page.mouse.click(x + 8, y + 8);
  if (label === 'Check') await page.locator('cabinet-verify-bar [aria-pressed=true]').waitFor();
}
