// Works out Playwright's launch and context options for a scenario.
import { VerifyError } from '../core/errors.js';
import type { Engine, ViewParts } from '../core/view.js';
import { type TagFilter, tagFilter } from '../features/tags.js';
import type { Settings } from '../settings/settings.js';
import { chromiumFlags, PLAIN_DISPLAY, STEADY_TEXT } from './chromium-flags.js';
import { windowMode } from './find.js';
import { type BrowserContextOptions, type BrowserLaunchOptions, playwright } from './playwright.js';

export interface BrowserConfig {
  /** A name from Playwright's device list, such as `iPhone 13`. */
  device?: string;
  launch?: BrowserLaunchOptions;
  context?: BrowserContextOptions;
}

export interface BrowserRule {
  applies: TagFilter | null;
  config: BrowserConfig;
}

export interface ResolvedOptions {
  engine: Engine;
  launch: BrowserLaunchOptions;
  context: BrowserContextOptions;
  device: string | undefined;
}

export function browserRule(tags: string | null, config: BrowserConfig): BrowserRule {
  const unknown = Object.keys(config ?? {}).find((key) => !['device', 'launch', 'context'].includes(key));
  if (unknown)
    throw new VerifyError(
      `configureBrowser has no option "${unknown}". Put Playwright's options under "context" or "launch".`,
    );
  return { applies: tags === null ? null : tagFilter(tags), config: config ?? {} };
}

function deviceOptions(name: string | undefined, engine: Engine): BrowserContextOptions {
  if (name === undefined) return {};
  const device = playwright().devices[name];
  if (!device)
    throw new VerifyError(
      `Playwright knows no device "${name}". Use a name from its list, such as "iPhone 13" or "Pixel 7".`,
    );
  const { defaultBrowserType: _engine, isMobile, ...options } = device;
  return engine === 'firefox' ? options : { ...options, isMobile };
}

export function checkDevices(views: { parts: ViewParts }[]): void {
  for (const { parts } of views) deviceOptions(parts.device, 'chromium');
}

function configOf({ device, viewport, colorScheme, locale }: ViewParts): BrowserConfig {
  const context = {
    ...(viewport && { viewport: { width: viewport[0], height: viewport[1] } }),
    ...(colorScheme && { colorScheme }),
    ...(locale && { locale }),
  };
  return { device, context };
}

/** Rules for all scenarios come first, then the view, then the rules for the scenario's tags; a later one wins. */
export function resolveOptions(
  settings: Settings,
  rules: BrowserRule[],
  tags: string[],
  view: ViewParts = {},
): ResolvedOptions {
  const configs = [
    ...rules.filter(({ applies }) => !applies).map(({ config }) => config),
    configOf(view),
    ...rules.filter(({ applies }) => applies?.(tags)).map(({ config }) => config),
  ];
  const engine = view.browser ?? settings.engine;
  const [width, height] = settings.viewport;
  const launch: BrowserLaunchOptions = { headless: windowMode(settings).headless, slowMo: settings.launch.slowMo };
  const context: BrowserContextOptions = {
    viewport: settings.demo.demo ? null : { width, height },
    baseURL: settings.baseUrl,
    ignoreHTTPSErrors: settings.ignoreHttpsErrors,
  };
  const args = engine === 'chromium' ? [...settings.launch.args, ...chromiumFlags()] : [];
  for (const config of configs) {
    Object.assign(launch, config.launch);
    Object.assign(context, deviceOptions(config.device, engine), config.context);
    args.push(...(config.launch?.args ?? []));
  }
  if (engine === 'chromium' && context.viewport) args.push(PLAIN_DISPLAY);
  return { engine, launch: { ...launch, args }, context, device: configs.findLast(({ device }) => device)?.device };
}

export function hasUnsteadyText({ engine, context }: ResolvedOptions): boolean {
  return engine === 'chromium' && (context.deviceScaleFactor ?? 1) >= STEADY_TEXT.fromScale;
}

export function withSteadyText(options: ResolvedOptions): ResolvedOptions {
  return { ...options, launch: { ...options.launch, args: [...(options.launch.args ?? []), STEADY_TEXT.flag] } };
}
