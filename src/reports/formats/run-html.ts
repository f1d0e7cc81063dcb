// One run as a page.

import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { dollars, plural } from '../../core/text.js';
import { verdictLabel } from '../../core/verdict.js';
import type { Outcome } from '../../history/run-outcome.js';
import { codeLabel, isPartial, OTHER_ISSUES, summaryLines } from '../banner.js';
import { screensText } from '../changes.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';
import type { Card } from '../sign-off/cards.js';
import type { Tone } from '../sign-off/plain-words.js';
import { changedAreas, pictureAmong } from '../sign-off/shown-picture.js';
import { byline } from '../status-words.js';
import { type Markup, markup } from './escape.js';
import { Figures } from './figures.js';
import { badge, card, cards, page, signingLines } from './page.js';

const HEADLINES: Record<Outcome, string> = {
  PASSED: 'Every walkthrough in this run passed.',
  FAILED: 'An automatic check or a step failed.',
  ISSUES: 'A reviewer found something that needs fixing.',
  UNJUDGED: 'Not everything has been judged by a person.',
  INTERRUPTED: 'The run did not reach its end.',
};

function toneOf(finding: Finding): Tone {
  if (isAction(finding)) return finding.flaky ? 'warn' : 'bad';
  return finding.kind === 'pass' || finding.kind === 'reused' ? 'good' : 'warn';
}

function outcomeTone(outcome: Outcome): Tone {
  return outcome === 'PASSED' ? 'good' : outcome === 'FAILED' || outcome === 'ISSUES' ? 'bad' : 'warn';
}

function cardOf(root: string, finding: Finding, withScenario: boolean): Card {
  const { checkId, label, text, scenario, flaky, row, notes, kind, verdict, looks, hide, change } = finding;
  const [capture] = looks;
  const path = row.screenshotPath;
  return {
    tone: toneOf(finding),
    label: flaky ? `${label}, then passed on retry` : label,
    checkId: change ? null : checkId,
    text: change ? 'a change' : text,
    within: change
      ? screensText(change)
      : withScenario
        ? `${scenarioLabel(scenario)} · ${placeOf(scenario)}`
        : undefined,
    notes,
    facts: [
      ...(verdict ? [`${kind === 'reused' ? verdictLabel(verdict) : 'Given'} ${byline(verdict)}.`] : []),
      ...(row.acItemId ? [`Item ${row.acItemId}.`] : []),
    ],
    changes: change?.words ?? capture?.why?.changes,
    picture: capture?.picture
      ? pictureAmong(root, looks, changedAreas(capture), notes)
      : path
        ? { path, hide, pins: [], marks: [] }
        : null,
  };
}

function section(
  root: string,
  figures: Figures,
  { ref, outcome, findings, autoPassed, flaky }: ScenarioReport,
): Markup {
  const actions = findings.filter(isAction);
  const facts = [
    ref.role !== 'unknown' && `As ${ref.role}`,
    autoPassed.length > 0 && `${plural(autoPassed.length, 'automatic check')} passed`,
    actions.length > 0 && `${actions.map(({ checkId }) => checkId).join(', ')} listed under “Needs action”`,
    flaky && 'passed on a retry',
    placeOf(ref),
  ];
  return markup`<section class="box"><header><h3>${scenarioLabel(ref)} ${badge(outcome.toLowerCase(), outcomeTone(outcome))}</h3>
<p class="quiet">${facts.filter(Boolean).join(' · ')}</p></header>
${findings.filter((finding) => !isAction(finding)).map((finding) => card(figures, cardOf(root, finding, false)))}</section>`;
}

/** A run that passed is good news for the release only if the gate is open. */
function headlineOf({ outcome, gate }: RunReport): [title: string, words: string, tone: Tone] {
  return outcome === 'PASSED' && !gate?.open
    ? ['Not ready for release', 'What this run covered has passed, but that is not the whole release.', 'warn']
    : [outcome, HEADLINES[outcome], outcomeTone(outcome)];
}

export function runHtml(root: string, report: RunReport): AsyncIterable<string> {
  const { outcome, tally, actions, gate } = report;
  const figures = new Figures(root);
  const counts: [string, string | number][] = [
    ['Scenarios', tally.scenarios],
    ['Need action', actions.length],
    ['Automatic passes', tally.autoPassed],
    ['Passed by a person', tally.passed],
    ['Reused passes', tally.reused],
    ['Skipped or unjudged', tally.skipped + tally.unjudged],
    ['Cost', dollars(report.costUsd)],
  ];
  const [title, words, tone] = headlineOf(report);
  const listed = (heading: string, findings: Finding[] = []): Markup | false =>
    cards(
      figures,
      heading,
      findings.map((finding) => cardOf(root, finding, true)),
    );
  const isWholeRelease = outcome === 'PASSED' && gate?.open && gate.isThisCode && !isPartial(gate);
  const body = markup`<h1>Report of one run</h1>
<p class="quiet">${report.runStartedAt.slice(0, 16).replace('T', ' ')} UTC · <span title="${report.gitSha}">${codeLabel(report)}</span> · ${report.runId}</p>
<div class="outcome ${tone}"><p><strong>${title}</strong> ${words}</p>
${[...summaryLines(report), ...report.warnings].map((line) => markup`<p>${line}</p>`)}</div>
<dl class="about">${counts.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
${listed('Needs action', actions)}
${listed(OTHER_ISSUES, gate?.issues)}
${report.scenarios.length > 0 && markup`<h2>Walkthroughs</h2>${report.scenarios.map((scenario) => section(root, figures, scenario))}`}
${isWholeRelease ? signingLines(codeLabel(report), ['']) : markup`<p class="lead">For the release as a whole, run: npm run report:status -- --html reports/release.html</p>`}`;
  return figures.fill(page(`Report of one run: ${title}`, body));
}
