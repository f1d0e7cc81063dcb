// A release as its client is told of it. Every state in it is taken from the status report, and so from the gate.

import type { SignOffForm } from '../../core/answer-file.js';
import type { Cause } from '../../core/question.js';
import type { Capture, ChangeDecision, PartStart } from '../../core/records.js';
import { keyInAnyView, NO_ROLE, type ScenarioRef } from '../../core/scenario.js';
import { groupBy, plural, shortSha } from '../../core/text.js';
import { engineOf, viewWords } from '../../core/view.js';
import type { TagFilter } from '../../features/tags.js';
import { isUncommitted } from '../../git/code.js';
import { tagOf } from '../../git/releases.js';
import { isOnAnotherBranch } from '../../history/branches.js';
import type { CheckStatus } from '../../history/check-status.js';
import { openIssues } from '../../history/issues.js';
import type { ScenarioStatus, Status } from '../../history/status.js';
import { rejectedChangeOf } from '../../history/verdicts.js';
import type { Project } from '../../ledger/project.js';
import { redactAll } from '../../secrets/redact-data.js';
import type { Redact } from '../../secrets/registry.js';
import { readConfig } from '../../settings/config-file.js';
import { acceptanceLines } from '../acceptance-words.js';
import { type Coverage, coverageSentence } from '../coverage.js';
import { heardWords } from '../heard-words.js';
import { shownCapture } from '../shown-capture.js';
import { closedIssues } from '../since/closed-issues.js';
import type { Place, Since } from '../since/since.js';
import { reasonsOf } from '../status-reasons.js';
import type { StatusReport } from '../status-report.js';
import { StatusWords } from '../status-words.js';
import { AnswerForm } from './answer-form.js';
import {
  type Card,
  changeCard,
  checkCard,
  closedCard,
  dismissalCard,
  failureCards,
  issueCard,
  problemCard,
  removedCheckCard,
  removedFailureCards,
} from './cards.js';
import { browserWords, checkWords, dayWords, distinctNames, whyNotClean, whyNotPassed } from './plain-words.js';
import { placeName, type SinceWords, sinceWords, type TitledList, titledLists } from './since-words.js';
import { whatsNew } from './whats-new.js';

export interface Walkthrough {
  title: string;
  feature: string;
  status: Status;
  facts: string[];
  /** Why it is not clean, other than by an issue or a failure. */
  gaps: string[];
  automatic: { text: string; state: CheckStatus['state'] }[];
  checks: Card[];
  /** For developers. */
  reasons: string[];
}

export interface SignOff {
  name: string | undefined;
  open: boolean;
  headline: string;
  summary: string[];
  /** Who has accepted which version. */
  accepted: string[];
  about: [name: string, value: string][];
  /** The team's own Markdown. */
  notes: string | null;
  closed: Card[];
  /** Open issues, failures and whatever else shuts the gate. */
  faults: Card[];
  /** Dismissed issues and skipped checks. They do not shut the gate. */
  setAside: Card[];
  /** The scenarios that the tags do not select. */
  leftOut: Pick<Walkthrough, 'title' | 'status'>[];
  /** How many of the linked pages the walkthroughs go through. */
  coverage: string[];
  uncovered: TitledList[];
  since: SinceWords | null;
  walkthroughs: Walkthrough[];
  warnings: string[];
  /** Null while the gate is shut. */
  form: SignOffForm | null;
}

export interface SignOffOptions {
  since?: Since | null;
  selects?: TagFilter;
  coverage?: Coverage | null;
  listsPages?: boolean;
  notes?: string | null;
  redact?: Redact;
}

/** The rest of a screen's changes would only hide it under outlines. */
const OUTLINED: Cause['kind'][] = ['words', 'harm', 'gone', 'added', 'image'];

const distinct = (values: (string | undefined)[]): string[] => [...new Set(values.flatMap((value) => value || []))];

function evidenceOf(
  project: Project,
  { failure, passed, checks }: ScenarioStatus,
): { parts: PartStart[]; captures: Capture[] } {
  const { history } = project;
  const captures = checks.flatMap((check) => shownCapture(project, check) ?? []);
  const parts = [
    history.get('start', (failure ?? passed)?.part),
    ...captures.map((capture) => history.partOf(capture)),
  ];
  return { parts: parts.filter((part) => part !== undefined), captures };
}

function aboutRuns(project: Project, scenarios: ScenarioStatus[]): SignOff['about'] {
  const evidence = scenarios.map((entry) => evidenceOf(project, entry));
  const parts = evidence.flatMap((each) => each.parts);
  const versions = distinct(
    evidence.flatMap(({ captures }) => captures.map((capture) => browserWords(undefined, capture))),
  );
  const ran = scenarios.filter((_entry, at) => evidence[at]?.parts.some(({ engine }) => engine));
  const engines = distinct(ran.map(({ scenario }) => browserWords(engineOf(scenario.ref.view)))).filter(
    (engine) => !versions.some((each) => each.startsWith(engine)),
  );
  const times = parts.map(({ at }) => at).sort();
  return [
    ['Address', distinct(parts.map(({ address }) => address)).join(', ')],
    ['Browser', [...versions, ...engines].join(', ')],
    ['Views', distinct(scenarios.map(({ scenario: { ref } }) => ref.viewName && viewWords(ref))).join('; ')],
    ['Run on', distinct([times[0], times.at(-1)].map((at) => at && dayWords(at))).join(' to ')],
  ];
}

function aboutCode({ repository, code }: Project): SignOff['about'] {
  const { head, appVersion } = repository;
  const isEdited = head !== null && isUncommitted(repository.describe(code));
  const commit = head && `${shortSha(head)}${isEdited ? ', with changes that are not committed' : ''}`;
  return [
    ['Release', (!isEdited && tagOf(repository, 'HEAD')) || ''],
    ['App version', appVersion ?? ''],
    ['Commit', commit ?? 'not known'],
  ];
}

function walkthroughOf(
  project: Project,
  entry: ScenarioStatus,
  hasOneAddress: boolean,
  cardOf: (place: Place) => Card,
): Omit<Walkthrough, 'title' | 'feature' | 'reasons'> {
  const { scenario, checks, status, failure, passed } = entry;
  const { parts, captures } = evidenceOf(project, entry);
  const human = checks.filter(({ check }) => check.kind === 'human');
  const whole = whyNotClean(entry);
  const unpassed = human.filter(
    ({ state, cause }) =>
      (state === 'unjudged' || state === 'stale') &&
      !(whole && (cause === 'other-code' || entry.attempts.length === 0)),
  );
  const devices = distinct(captures.map(({ page }) => page?.device));
  return {
    status,
    facts: distinct([
      scenario.ref.role === NO_ROLE ? '' : `Role: ${scenario.ref.role}`,
      scenario.ref.viewName && `View: ${scenario.ref.viewName}`,
      ...(devices.length > 0 || scenario.ref.viewName ? devices : parts.map(({ viewport }) => viewport)).map(
        (device) => device && `Screen: ${device}`,
      ),
      ...parts.map(({ address }) => (hasOneAddress ? '' : address)),
      !failure && passed?.retry ? 'It failed once, and passed when it was tried again' : '',
    ]),
    gaps: [
      ...(whole ? [whole] : []),
      ...unpassed.map((each) => `“${checkWords(scenario, each.check).split('\n', 1)[0]}” — ${whyNotPassed(each)}`),
    ],
    automatic: checks
      .filter(({ check }) => check.kind === 'auto')
      .map(({ check, state }) => ({ text: checkWords(scenario, check), state })),
    checks: human.map((each) =>
      each.state === 'issue'
        ? {
            tone: 'bad',
            label: 'Open issue',
            checkId: each.check.id,
            text: checkWords(scenario, each.check),
            facts: ['It is described at the top of this report.'],
          }
        : cardOf({ scenario, status: each }),
    ),
  };
}

interface Fault {
  card: Card;
  /** The rejected change that it is an issue of. */
  decision?: ChangeDecision;
}

function faultsOf(project: Project, { scenario, failure, checks }: ScenarioStatus, within: string): Fault[] {
  const issues = checks.flatMap(({ check, issues: open, disagreeing }) => {
    const distinct = new Map(open.map((issue) => [rejectedChangeOf(issue.verdict) ?? issue.verdict.notes, issue]));
    return [...distinct.values()].reverse().map((issue, at) => ({
      card: {
        ...issueCard(project, issue, at === 0 ? disagreeing : []),
        ...(!check.custom && { checkId: check.id, text: checkWords(scenario, check) }),
        within,
      },
      decision: project.history.get('decision', rejectedChangeOf(issue.verdict)),
    }));
  });
  const failures = failure ? failureCards(project, failure) : [];
  return [...issues, ...failures.map((card) => ({ card: { ...card, within } }))];
}

function oncePerChange(faults: Fault[]): Card[] {
  return [...groupBy(faults, (fault) => fault.decision ?? fault).values()].flatMap((same) => {
    const screens = same.map(({ card }) => `${card.within} — ${card.text.split('\n', 1)[0]}`);
    return same.slice(0, 1).map(({ card, decision }) => (decision ? changeCard(card, decision, screens) : card));
  });
}

/** What no longer counts, although nobody has passed it. */
function endedIssues(project: Project, leftOut: ScenarioStatus[], nameOf: (ref: ScenarioRef) => string): Card[] {
  const { history } = project;
  const hidden = new Set(leftOut.map(({ scenario }) => keyInAnyView(scenario.ref)));
  const placed = (card: Card, target: string): Card[] => {
    const capture = history.get('capture', history.get('verdict', target)?.capture);
    const ref = history.get('attempt', capture?.attempt ?? target)?.scenario;
    const isAway = (capture && isOnAnotherBranch(project, capture)) || (ref && hidden.has(keyInAnyView(ref)));
    return isAway ? [] : [{ ...card, within: ref && nameOf({ ...ref, viewName: project.views.nameOf(ref.view) }) }];
  };
  // A screen that only waited is no issue.
  const dismissals = history
    .all('dismissal')
    .filter(({ target }) => !history.get('capture', target) && !history.get('answer', target))
    .sort((a, b) => (a.at < b.at ? 1 : -1));
  return [
    ...dismissals.flatMap((dismissal) => placed(dismissalCard(project, dismissal), dismissal.target)),
    ...openIssues(project).homeless.flatMap((verdict) => {
      const capture = history.get('capture', verdict.capture);
      return capture && !history.attemptOf(capture)?.unlisted
        ? placed(removedCheckCard(project, { verdict, capture }), verdict.id)
        : [];
    }),
  ];
}

function summaryOf({ scenarios, leftOut, counts, open, problems, heard }: StatusReport, setAside: Card[]): string[] {
  const total = scenarios.length;
  const have = (count: number, one: string, many: string): string[] =>
    count > 0 ? [`${count} ${count === 1 ? one : many}`] : [];
  const others = [
    ...have(counts['has-issues'], 'has a problem', 'have a problem'),
    ...have(counts.stale, 'is out of date', 'are out of date'),
    ...have(counts.unverdicted, 'is not fully checked', 'are not fully checked'),
  ];
  const troubled = leftOut.filter(({ status }) => status === 'has-issues').length;
  const aside = (label: string, one: string, many: string): string[] =>
    have(setAside.filter((card) => card.label === label).length, one, many);
  const asides = [
    ...aside('Dismissed', 'issue was dismissed', 'issues were dismissed'),
    ...aside('No longer checked', 'issue is no longer checked', 'issues are no longer checked'),
    ...aside('Skipped', 'check was skipped', 'checks were skipped'),
  ];
  return [
    open
      ? `${total === 1 ? 'The walkthrough has' : `All ${total} walkthroughs have`} passed on this version${troubled > 0 ? '' : ', and no issue is open'}.`
      : `${[`${counts.clean} of ${plural(total, 'walkthrough')} passed on this version`, ...others].join('; ')}.`,
    ...(problems.length > 0 ? ['The record of the checks is incomplete.'] : []),
    ...heardWords(heard),
    ...(leftOut.length > 0
      ? [
          `This report covers ${total} of ${total + leftOut.length} walkthroughs.${troubled > 0 ? ` Of those that it leaves out, ${have(troubled, 'has', 'have')} a problem.` : ''}`,
        ]
      : []),
    ...(asides.length > 0 ? [`${asides.join('; ')}.`] : []),
  ];
}

export function signOffOf(
  report: StatusReport,
  { since, selects = (): boolean => true, coverage, listsPages, notes = null, redact = String }: SignOffOptions = {},
): SignOff {
  const { project, scenarios, leftOut, open } = report;
  const titles = new Map(project.features.map(({ file, title }) => [file, title || file]));
  const featureOf = ({ file }: ScenarioRef): string => titles.get(file) ?? file;
  const nameOf = distinctNames(
    project.scenarios.map(({ ref }) => ref),
    featureOf,
  );
  const words = new StatusWords(project);
  const runs = aboutRuns(project, scenarios);
  const hasOneAddress = !runs[0]?.[1].includes(', ');
  const form = new AnswerForm(project);
  const numberOf = (place: Place, capture: Capture | undefined): number | undefined =>
    open && capture ? form.numberOf(capture, placeName(place, nameOf)) : undefined;
  const cardOf = (place: Place): Card => {
    const { causes = [], patches = [] } = since?.changed.find(({ status }) => status === place.status) ?? {};
    const marks = patches.flatMap(({ cause = -1, now }) =>
      OUTLINED.some((kind) => kind === causes[cause]?.kind) ? now : [],
    );
    const screen = numberOf(place, shownCapture(project, place.status));
    return { ...checkCard(project, place.scenario, place.status, marks), screen };
  };
  const walkthroughs = scenarios.map((entry) => ({
    title: nameOf(entry.scenario.ref),
    feature: featureOf(entry.scenario.ref),
    reasons: reasonsOf(words, entry),
    ...walkthroughOf(project, entry, hasOneAddress, cardOf),
  }));
  const skips = walkthroughs.flatMap(({ title, checks }) =>
    checks
      .filter(({ label }) => label === 'Skipped')
      .map((card) => ({ ...card, within: title, picture: null, screen: undefined })),
  );
  const setAside = [
    ...endedIssues(project, leftOut, nameOf),
    ...scenarios.flatMap((entry) =>
      removedFailureCards(project, entry).map((card) => ({ ...card, within: nameOf(entry.scenario.ref) })),
    ),
    ...skips,
  ];
  const problems = [
    ...report.problems,
    ...(project.code.problem === null ? [] : [`git cannot tell which version this is: ${project.code.problem}`]),
  ];
  const about: SignOff['about'] = [...aboutCode(project), ...runs, ['Report of', dayWords(new Date().toISOString())]];
  const { name, volatileText } = readConfig(project.root);
  const sinceThen =
    since &&
    sinceWords(
      since,
      whatsNew(project, since.changed, (place) => placeName(place, nameOf), numberOf),
      nameOf,
    );
  const unvisited = (listsPages ? (coverage?.unvisited ?? []) : []).map(({ route, isNew }) =>
    isNew ? `${route} (new)` : route,
  );
  const signOff: Omit<SignOff, 'form'> = {
    name,
    open,
    headline: !open
      ? 'Not ready for release'
      : leftOut.length > 0
        ? 'The selected walkthroughs are ready for sign-off'
        : 'Ready for sign-off',
    summary: summaryOf(report, setAside),
    accepted: acceptanceLines(project, report.accepted),
    notes,
    closed: (since?.fixed ?? closedIssues(project, null, selects, volatileText)).map((each) => {
      const ref = project.history.attemptOf(each.pass.capture)?.scenario;
      return {
        ...closedCard(project, each),
        within: ref && nameOf({ ...ref, viewName: project.views.nameOf(ref.view) }),
      };
    }),
    coverage: [(coverage?.unknown.length === 0 && coverageSentence(coverage)) || []].flat(),
    uncovered: [
      ...titledLists({ 'Pages that no walkthrough goes through': unvisited }),
      ...(sinceThen?.notCompared ?? []),
    ],
    about: about.filter(([, value]) => value !== ''),
    faults: [
      ...oncePerChange(scenarios.flatMap((entry) => faultsOf(project, entry, nameOf(entry.scenario.ref)))),
      ...problems.map(problemCard),
    ],
    setAside,
    leftOut: leftOut.map(({ scenario, status }) => ({ title: nameOf(scenario.ref), status })),
    since: sinceThen ?? null,
    walkthroughs,
    warnings: report.warnings,
  };
  const version = about.find(([, value]) => value !== '')?.[1];
  const subject = [name ?? 'Release', version].join(' ');
  return { ...redactAll(signOff, redact), form: open ? form.of(subject, scenarios, redact) : null };
}
