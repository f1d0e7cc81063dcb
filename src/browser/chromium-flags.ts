// The flags that Chromium is launched with, beyond Playwright's own.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Without these, Chromium draws one page in several slightly different ways. */
const REPEATABLE_RENDERING = [
  '--disable-partial-raster',
  '--disable-lcd-text',
  '--font-render-hinting=none',
  '--disable-skia-runtime-opts',
  '--disable-gpu',
  '--force-color-profile=srgb',
  '--hide-scrollbars',
];

/** For each new context, Chromium starts renderers for its address bar and a spare one. No scenario uses them. */
const IDLE_RENDERERS = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'SpareRendererForSitePerProcess'];

/** Chromium heeds only the last `--disable-features`, so ours must repeat Playwright's, which it does not export. */
function playwrightsDisabledFeatures(): string[] {
  try {
    const core = createRequire(createRequire(import.meta.url).resolve('playwright')).resolve(
      'playwright-core/lib/coreBundle',
    );
    const list = /\bdisabledFeatures = \[(.*?)\n\s*\]/s.exec(readFileSync(core, 'latin1'))?.[1] ?? '';
    const lines = list
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('//'));
    return lines.every((line) => /^"\w+",?$/.test(line)) ? lines.map((line) => line.replace(/\W/g, '')) : [];
  } catch {
    return [];
  }
}

let flags: string[] | undefined;

/** Where Playwright's list cannot be read, the idle renderers stay: slower, but otherwise the same. */
export function chromiumFlags(): string[] {
  if (flags) return flags;
  const theirs = playwrightsDisabledFeatures();
  flags = [
    ...REPEATABLE_RENDERING,
    ...(theirs.length > 0 ? [`--disable-features=${[...theirs, ...IDLE_RENDERERS]}`] : []),
  ];
  return flags;
}
