// Captures the page of a human check, reuses a pass if the screen is the same, and otherwise asks.

import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Page } from '../browser/playwright.js';
import { Camera } from '../capture/camera.js';
import { differences, downloaded, type Happened, happenedIn, keyOf } from '../capture/happenings.js';
import { type Match, Matcher } from '../capture/match.js';
import type { Screen } from '../capture/screen.js';
import { type Settling, settledScreen } from '../capture/settle.js';
import { VerifyError } from '../core/errors.js';
import { newId, sha256 } from '../core/ids.js';
import { type Download, type Retired, uncomparedWords } from '../core/question.js';
import { valueRules } from '../core/values.js';
import type { TextRules } from '../core/volatile-text.js';
import { contentOf } from '../downloads/content.js';
import { coverSecretsIn } from '../downloads/cover-secrets.js';
import { storedPath } from '../files/paths.js';
import type { Dormant, Recall } from '../history/reuse.js';
import { downloadsDir } from '../ledger/paths.js';
import { loadPicture } from '../ledger/pictures.js';
import type { CheckResult, HumanCheck } from '../run/link.js';
import { secrets } from '../secrets/registry.js';
import { parseTolerance } from '../settings/settings.js';
import type { Attempt, HumanCheckOptions } from './attempt.js';
import { type CarryOver, carryOver } from './carry-over.js';
import type { Session } from './session.js';
import { currentStep } from './step-timer.js';
import { explain, explainBlind } from './why-asked.js';

const LONGEST_SILENCE_MS = 30_000;

type Seen = Pick<
  HumanCheck,
  | 'picture'
  | 'facts'
  | 'why'
  | 'matches'
  | 'carried'
  | 'differs'
  | 'shows'
  | 'looksRejected'
  | 'lookAlikes'
  | 'downloads'
>;

interface Subject {
  page: Page | null;
  options: HumanCheckOptions;
}

/** Gives a function for the downloads up to now. A file that a step names is copied, as its original may be temporary. */
function downloadsOf(
  { root, info, watcher, config }: Session,
  named: Download[],
): (rules: TextRules) => Promise<Happened[]> {
  const kept = named.map(({ name, path }) => {
    if (!existsSync(resolve(root, path))) return { name, path };
    const copy = join(downloadsDir(root, info.runId, newId()), basename(secrets.cover(path)));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(resolve(root, path), copy);
    return { name, path: copy, bareContent: coverSecretsIn(copy) };
  });
  const all: Happened[] = [];
  return async (rules) => {
    const own = (await watcher.takeDownloads()).filter(({ name }) => !named.some((other) => other.name === name));
    const fresh = [...kept.splice(0), ...own].map((each) => ({
      ...each,
      path: each.path && storedPath(root, each.path),
    }));
    all.push(...downloaded(root, fresh, rules, config.volatileDownloads));
    return [...all];
  };
}

/** A password that is a plain word stays in the file. Only the run may know it, so a later sync could not tell. */
function holdsPassword({ root }: Session, path: string): true | undefined {
  return contentOf(resolve(root, path))?.some((piece) => 'text' in piece && secrets.isIn(piece.text)) || undefined;
}

function linksTo(session: Session, happened: Happened[]): Download[] | undefined {
  const links = happened.flatMap((each) =>
    each.path
      ? {
          name: each.text,
          path: each.path,
          digest: sha256(keyOf(each), 32),
          isVolatile: each.glob ? (true as const) : undefined,
          holdsPassword: holdsPassword(session, each.path),
        }
      : [],
  );
  return links.length > 0 ? links : undefined;
}

/** The project's, and one for each value of the scenario. */
function textRulesFor({ config, hasUniqueWords }: Session, { volatileValues }: Attempt, recall: Recall): TextRules {
  const { passed, retired, rejected, dormant, unjudged, earlierPicture, sameCode } = recall;
  const stored = [...passed, ...retired, ...rejected, ...dormant, ...unjudged, earlierPicture, sameCode];
  const earlier = stored.map((picture) => picture?.facts?.values);
  return [...config.volatileText, ...valueRules(volatileValues, earlier, hasUniqueWords)];
}

function cameraFor(
  session: Session,
  attempt: Attempt,
  volatileText: TextRules,
  page: Page,
  options: HumanCheckOptions,
  debug: (text: string) => void,
): Camera {
  if (page.isClosed()) throw new VerifyError('The page to judge is closed. Point the check at a page that is open.');
  const { settings, config, maskSelectors } = session;
  return new Camera(page, {
    settleMs: settings.settleMs,
    // The step's clock stands still during a check, so its limit is kept here.
    stuckMs: Math.max(1000, Math.min(LONGEST_SILENCE_MS, 0.8 * (currentStep()?.leftMs ?? Number.POSITIVE_INFINITY))),
    scroll: options.scroll ?? config.scroll,
    volatileText,
    values: attempt.volatileValues,
    maskSelectors,
    hide: config.hide,
    masks: [...attempt.masks, ...(options.mask ?? [])],
    within: options.within,
    debug,
  });
}

type Reuse = Pick<Seen, 'matches' | 'carried'> & { comparison: string };

function reuseOf(match: Match | null, carry: CarryOver): Reuse | undefined {
  if (match) {
    const { pass, carriedFrom: from } = match.passed;
    return { matches: pass, carried: from === undefined ? undefined : { from }, comparison: match.comparison };
  }
  if (!('confirmed' in carry)) return undefined;
  const { pass, from } = carry.confirmed;
  return {
    matches: pass,
    carried: { from, isFirst: true },
    comparison: `the same but for fonts, carried over from ${from}`,
  };
}

async function issuesShown(screen: Screen, matcher: Matcher, { dormant }: Recall): Promise<Dormant[]> {
  const shown: Dormant[] = [];
  for (const issue of dormant) if (await matcher.looksLike(screen, issue)) shown.push(issue);
  return shown;
}

async function retiredShown(screen: Screen, matcher: Matcher, { retired }: Recall): Promise<Retired | undefined> {
  for (const look of retired) if (await matcher.looksLike(screen, look)) return look.retired;
  return undefined;
}

async function see(
  session: Session,
  camera: Camera,
  recall: Recall,
  options: HumanCheckOptions,
): Promise<Seen & { comparison?: string }> {
  const { root, settings, info, watcher } = session;
  const context = camera.top.frame.page().context();
  const tolerance =
    options.tolerance === undefined ? settings.tolerance : parseTolerance(options.tolerance, 'tolerance');
  const matcher = new Matcher(root, recall.passed, tolerance);
  const mayReuse = settings.skipFreshPasses && recall.pass !== null;
  const downloads = downloadsOf(session, options.downloads ?? []);
  const happened: Settling['happened'] = async () => {
    const noted = watcher.noted(context);
    return { noted, happened: [...(await happenedIn(camera, noted)), ...(await downloads(camera.rules))] };
  };
  const { screen, match } = await settledScreen({ camera, matcher, mayReuse, happened });
  watcher.forget(screen.noted);
  session.current();
  const shown = match ? [] : await issuesShown(screen, matcher, recall);
  const retired = match ? undefined : await retiredShown(screen, matcher, recall);
  const carry = settings.skipFreshPasses && !match && !retired ? await carryOver(root, screen, matcher, recall) : {};
  const isAllowed = settings.skipFreshPasses && (!match || recall.pass !== null || match.passed.isFix);
  const reuse = isAllowed ? reuseOf(match, carry) : undefined;
  const lookAlikes: string[] = [];
  for (const other of recall.unjudged) if (await matcher.looksLike(screen, other)) lookAlikes.push(other.capture);
  const issue = shown.at(-1);
  const known: Recall = issue
    ? { ...recall, blocked: 'open-issue', earlier: issue.earlier, earlierPicture: issue }
    : recall;
  const notCarried = 'refusal' in carry ? carry.refusal : undefined;
  const looksRejected = !reuse && (await matcher.looksLikeAny(screen, recall.rejected));
  const last = known.blocked === 'steps-edited' ? known.earlierPicture : undefined;
  const isAsLast = last !== undefined && (await matcher.looksLike(screen, last));
  const stored = [...recall.passed, ...(recall.sameCode ? [recall.sameCode] : [])];
  return {
    ...(await screen.store(root, stored, reuse && match ? [match.passed, match.passed.reusedAs ?? []].flat() : [])),
    downloads: linksTo(session, screen.happened),
    matches: match?.passed.pass,
    differs: !match && !reuse && recall.passed.length + recall.retired.length > 0,
    shows: issue && shown.map((each) => each.issue),
    looksRejected: looksRejected || undefined,
    lookAlikes,
    why: reuse
      ? undefined
      : await explain(root, info.runId, known, {
          screen,
          hasClock: session.clock.isSet,
          matches: match?.passed.given,
          isAsLast,
          notCarried,
          looksRejected,
          retired,
        }),
    ...reuse,
  };
}

/** What the question's variables stand for, and which downloads need the person's own look. */
function notesOn({ remembered }: Attempt, question: string, { downloads = [] }: Seen): string[] {
  const named = [...remembered].filter(([name]) => question.includes(`\${${name}}`));
  return [...named.map(([name, { value }]) => `\${${name}} is "${value}".`), ...uncomparedWords(downloads)];
}

export async function reuseOrAsk(
  session: Session,
  attempt: Attempt,
  check: Omit<HumanCheck, keyof Seen>,
  recall: Recall,
  { page, options }: Subject,
): Promise<CheckResult> {
  const { root, settings, link, config, watcher } = session;
  const debug = (text: string): void => session.debug(attempt, `${check.slot}: ${text}`);
  const pass = settings.skipFreshPasses ? recall.pass : null;
  const ask = (seen: Seen): Promise<CheckResult> => {
    debug(`not reused (${seen.why?.reason}). ${seen.why?.text}`);
    const why = seen.why && { ...seen.why, text: [seen.why.text, ...notesOn(attempt, check.question, seen)].join(' ') };
    return link.ask({ ...check, ...seen, why });
  };
  const rules = textRulesFor(session, attempt, recall);
  const isByPath = settings.freshBy === 'path';
  if (!page || (pass && (isByPath || recall.passed.length === 0))) {
    const happened = await downloadsOf(session, options.downloads ?? [])(rules);
    const differing =
      recall.pass && !isByPath
        ? differences(root, happened, downloaded(root, recall.passedDownloads, rules, config.volatileDownloads))
        : [];
    const seen = {
      picture: null,
      differs: differing.length > 0,
      lookAlikes: [],
      downloads: linksTo(session, happened),
    };
    if (page) watcher.forget(watcher.noted(page.context()));
    if (!pass || seen.differs) return ask({ ...seen, why: explainBlind(recall, differing) });
    const blindness = !page ? 'the check has no picture' : isByPath ? 'FRESH_BY is path' : 'that pass has no picture';
    debug(`reused the pass from ${pass.run} by its steps alone, as ${blindness}`);
    return link.reuse({ ...check, ...seen, matches: pass }, null);
  }

  const camera = cameraFor(session, attempt, rules, page, options, debug);
  await watcher.watch(page.context());
  const { comparison, ...seen } = await see(session, camera, recall, options).finally(() => camera.end());
  const png = seen.picture && loadPicture(root, seen.picture);
  if (png) attempt.attach(png, 'image/png');
  if (!comparison || !seen.matches) return ask(seen);
  debug(`reused the pass from ${seen.matches.run}: ${comparison}`);
  return link.reuse({ ...check, ...seen, matches: seen.matches }, comparison);
}
