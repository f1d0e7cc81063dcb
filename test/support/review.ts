// The real review server, and its page in real Chromium.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect as see } from '@playwright/test';
import { openPage } from './browser.ts';
import { until } from './process.ts';

export const MARKUP = '<img src=x onerror=alert(1)> & </script>';
export const DEFER = { DEFER_HUMAN: 1, SKIP_FRESH_PASSES: 1 };
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
export const shows = see.configure({ timeout: 30_000 });

export async function review(p, ...args) {
  const server = p.startBin('review', ['--no-open', ...args]);
  const url = await until(
    () => /http:\S+/.exec(server.output)?.[0],
    () => server.output,
  );
  return { server, url };
}

export async function openReview(url) {
  const page = await openPage('about:blank');
  const trouble = [];
  page.on('dialog', (dialog) => trouble.push(dialog.message())).on('pageerror', (error) => trouble.push(error));
  page.on(
    'request',
    (sent) => sent.url().startsWith(url) || /^(blob|data):/.test(sent.url()) || trouble.push(sent.url()),
  );
  await page.goto(url);
  const at = async (checkId) => {
    await shows(page.locator('#about h2 b')).toHaveText(checkId);
    await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  };
  let lastLetter = Promise.resolve();
  /** At a person's pace, as letters that follow each other at once are text. */
  const press = async (key) => {
    if (key.length === 1) await lastLetter;
    await page.keyboard.press(key);
    if (key.length === 1) lastLetter = sleep(450);
  };
  const says = (selector, text) => shows(page.locator(selector)).toContainText(text);
  /** For a check that came by itself, on which the page ignores keys for a moment. */
  const arrives = async (checkId) => {
    await at(checkId);
    await page.waitForTimeout(450);
  };
  return { page, trouble, at, arrives, press, says, type: (text) => page.keyboard.type(text) };
}

export async function violations(page) {
  const found = [];
  for (const [colorScheme, width] of [
    ['dark', 380],
    ['light', 380],
    ['dark', 1280],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await page.evaluate(AXE);
    const { violations: rules } = await page.evaluate(() => axe.run());
    found.push(...rules.map(({ id, nodes }) => `${colorScheme} ${width} ${id} ${nodes[0].html}`));
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
      found.push(`overflow at ${width}`);
  }
  return found;
}

export async function reviewing(p) {
  const { url, server } = await review(p);
  return { url, server, ...(await openReview(url)) };
}

/** The rows that a person gave, in all runs. */
export function given(p) {
  const rows = p.runIds().flatMap((runId) => p.rows(runId));
  return rows.filter(({ source, notes }) => source === 'human' && !/^(DEFERRED|SKIP_FRESH)/.test(notes ?? ''));
}
