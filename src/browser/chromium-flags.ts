import { playwrightsDisabledFeatures } from '../internals/playwright-disabled-features.js';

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

/**
 * Chromium lays a page out in the display's own pixels, whatever scale it emulates, so a Retina display moves text by
 * fractions of a pixel. The page still sees the emulated scale. Of several such flags, the last one counts.
 */
export const PLAIN_DISPLAY = '--force-device-scale-factor=1';

/**
 * On Linux, Chromium places a font's baseline by the scale of whatever it laid out last, and an SVG image has a scale of 1.
 * So from a scale of 1.5, text is a pixel higher or lower from one load to the next. This changes the pixels of all text.
 */
export const STEADY_TEXT = { flag: '--disable-font-subpixel-positioning', fromScale: 1.5 };

let flags: string[] | undefined;

/** Where Playwright's list cannot be read, the idle renderers stay: slower, but otherwise the same. */
export function chromiumFlags(): string[] {
  if (flags) return flags;
  // Chromium heeds only the last `--disable-features`, so ours must repeat Playwright's.
  const theirs = playwrightsDisabledFeatures();
  flags = [
    ...REPEATABLE_RENDERING,
    ...(theirs.length > 0 ? [`--disable-features=${[...theirs, ...IDLE_RENDERERS]}`] : []),
  ];
  return flags;
}
