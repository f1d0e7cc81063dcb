// A run as one self-contained sign-off page, with no script and nothing loaded from outside.

import { readFileSync } from 'node:fs';
import { placeOf, scenarioLabel } from '../../core/scenario.js';
import { isStoredPicture } from '../../core/screen.js';
import { dollars, plural } from '../../core/text.js';
import { verdictLabel } from '../../core/verdict.js';
import type { Outcome } from '../../history/run-outcome.js';
import { loadPicture } from '../../ledger/pictures.js';
import { codeLabel, OTHER_ISSUES, summaryLines } from '../banner.js';
import { type Finding, isAction, type RunReport, type ScenarioReport } from '../run-report.js';
import { byline } from '../status-words.js';
import { Markup, markup } from './escape.js';

const HEADLINES: Record<Outcome, string> = {
  PASSED: 'Every walkthrough in this run passed.',
  FAILED: 'An automatic check or a step failed.',
  ISSUES: 'A reviewer found something that needs fixing.',
  UNJUDGED: 'Not everything has been judged by a person.',
  INTERRUPTED: 'The run did not reach its end.',
};

function toneOf(finding: Finding): string {
  if (isAction(finding)) return finding.flaky ? 'warn' : 'bad';
  return finding.kind === 'pass' || finding.kind === 'reused' ? 'good' : 'warn';
}

function outcomeTone(outcome: Outcome): string {
  return outcome === 'PASSED' ? 'good' : outcome === 'FAILED' || outcome === 'ISSUES' ? 'bad' : 'warn';
}

/** Only a picture stored under its hash is surely the one that was judged. */
function picture(root: string, { row, checkId }: Finding): Markup | null {
  if (!row.screenshotPath) return null;
  const png = isStoredPicture(row.screenshotPath) ? loadPicture(root, row.screenshotPath) : null;
  if (!png) return markup`<p class="quiet">The picture for this check is not available.</p>`;
  return markup`<img alt="The screen at check ${checkId}" src="data:image/png;base64,${new Markup(png.toString('base64'))}">`;
}

function givenLine({ kind, verdict }: Finding): string | null {
  return verdict ? `${kind === 'reused' ? verdictLabel(verdict) : 'Given'} ${byline(verdict)}` : null;
}

function card(root: string, finding: Finding, withScenario: boolean): Markup {
  const { checkId, label, text, scenario, flaky, row, notes } = finding;
  const given = givenLine(finding);
  return markup`<article class="check"><div>
<p><span class="badge ${toneOf(finding)}">${label}${flaky && ', then passed on retry'}</span> <b>${checkId}</b></p>
<p class="text">${text}</p>
${notes && markup`<p class="note">${notes}</p>`}
${given && markup`<p class="quiet">${given}</p>`}
${withScenario && markup`<p class="quiet">${scenarioLabel(scenario)} · ${placeOf(scenario)}</p>`}
${row.acItemId && markup`<p class="quiet">Item ${row.acItemId}</p>`}
</div><div>${picture(root, finding)}</div></article>`;
}

function section(root: string, { ref, outcome, findings, autoPassed, flaky }: ScenarioReport): Markup {
  const actions = findings.filter(isAction);
  const facts = [
    ref.role !== 'unknown' && `As ${ref.role}`,
    autoPassed.length > 0 && `${plural(autoPassed.length, 'automatic check')} passed`,
    actions.length > 0 && `${actions.map(({ checkId }) => checkId).join(', ')} listed under “Needs action”`,
    flaky && 'passed on a retry',
    placeOf(ref),
  ];
  return markup`<section class="scenario"><header><h3>${scenarioLabel(ref)} <span class="badge ${outcomeTone(outcome)}">${outcome.toLowerCase()}</span></h3>
<p class="quiet">${facts.filter(Boolean).join(' · ')}</p></header>
${findings.filter((finding) => !isAction(finding)).map((finding) => card(root, finding, false))}</section>`;
}

export function runHtml(root: string, report: RunReport): string {
  const { outcome, tally, actions } = report;
  const others = report.gate?.issues ?? [];
  const figures: [string, string | number][] = [
    ['Scenarios', tally.scenarios],
    ['Need action', actions.length],
    ['Automatic passes', tally.autoPassed],
    ['Passed by a person', tally.passed],
    ['Reused passes', tally.reused],
    ['Skipped or unjudged', tally.skipped + tally.unjudged],
    ['Cost', dollars(report.costUsd)],
  ];
  const style = new Markup(readFileSync(new URL('./sign-off.css', import.meta.url), 'utf8'));
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Walkthrough report: ${outcome}</title><style>${style}</style></head><body><main>
<h1>Walkthrough report</h1>
<p class="quiet">${report.runStartedAt.slice(0, 16).replace('T', ' ')} UTC · <span title="${report.gitSha}">${codeLabel(report)}</span> · ${report.runId}</p>
<div class="outcome ${outcomeTone(outcome)}"><p><strong>${outcome}</strong> ${HEADLINES[outcome]}</p>
${[...summaryLines(report), ...report.warnings].map((line) => markup`<p class="remark">${line}</p>`)}</div>
<dl class="figures">${figures.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
${actions.length > 0 && markup`<h2>Needs action</h2><section class="scenario">${actions.map((action) => card(root, action, true))}</section>`}
${others.length > 0 && markup`<h2>${OTHER_ISSUES}</h2><section class="scenario">${others.map((issue) => card(root, issue, true))}</section>`}
${report.scenarios.length > 0 && markup`<h2>Walkthroughs</h2>${report.scenarios.map((scenario) => section(root, scenario))}`}
${outcome === 'PASSED' && report.gate?.open && markup`<div class="sign"><p>Signed off by</p><p>Date</p></div>`}
</main></body></html>
`.text;
}
