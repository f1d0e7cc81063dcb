// A ticket's title and body. The body is Markdown, and holds what a developer needs to meet the fault again.

import { posix } from 'node:path';
import { clipMessage } from '../core/limits.js';
import { NO_ROLE, placeOf, scenarioLabel } from '../core/scenario.js';
import { hidesAll } from '../core/screen.js';
import { plural } from '../core/text.js';
import { engineOf, viewWords } from '../core/view.js';
import type { Project } from '../ledger/project.js';
import { screenNames } from '../reports/changes.js';
import type { Finding } from '../reports/run-report.js';
import { byline } from '../reports/status-words.js';
import type { Redact } from '../secrets/registry.js';
import type { Config } from '../settings/config-file.js';
import { binCommand } from '../terminal/commands.js';
import { indent, inert, inertLine } from '../terminal/style.js';

/** pib-db takes the body as one argument, and Linux allows 128 KB for that. */
const LONGEST_BLOCK = 7000;

export interface Ticket {
  finding: Finding;
  title: string;
  /** Null if it has none, or one that lacks a `hide` rule. */
  picture: string | null;
  /** `e2e` is the way to the e2e folder from where the tracker runs. */
  body(e2e: string): string;
}

/** Starts with a word of ours, as pib-db would read a leading `--` as a flag. */
function titleOf({ checkId, label, scenario, notes, text: checked, change }: Finding): string {
  const what = change
    ? `${label} with a change on ${plural(change.screens.length, 'screen')}`
    : `${checkId} ${label} in ${scenarioLabel(scenario)}`;
  const title = inertLine(`Verify ${what}: ${(notes || checked).split('\n', 1)[0]}`);
  return title.length > 160 ? `${[...title].slice(0, 159).join('')}…` : title;
}

/** Users' text goes into code, where it can be copied as it was typed and means nothing to Markdown. */
function span(text: string): string {
  const line = inertLine(text);
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

function block(heading: string, text: string | null | undefined): string[] {
  return text ? ['', `## ${heading}`, '', indent(inert(clipMessage(text, LONGEST_BLOCK)), 4)] : [];
}

/** Up to the check, those of a Background too. A run of an earlier release may have left only today's feature to go by. */
function stepsOf({ attempt, looks: [capture], row, scenario }: Finding, { scenariosIn }: Project): string {
  const today = scenariosIn(scenario.file).find(
    ({ ref }) => ref.line === scenario.line && ref.title === scenario.title,
  );
  const steps = attempt?.steps.length ? attempt.steps : (today?.steps.map(({ text }) => text) ?? []);
  const numbered = Number(/^step-(\d+)$/.exec(row.checkId)?.[1]);
  const count = capture?.stepCount || numbered || steps.indexOf(row.stepText) + 1;
  const written = steps.slice(0, count || undefined).map((step, at) => {
    const argument = attempt?.stepArguments?.[at];
    return argument ? `${step}\n${indent(argument, 2)}` : step;
  });
  return written.join('\n') || row.stepText;
}

export function ticketFor(project: Project, finding: Finding, { name, hide }: Config, redact: Redact): Ticket {
  const { history } = project;
  const { row, scenario, text, notes, verdict, attempt, page, looks, change } = finding;
  const [capture] = looks;
  const part = history.get('start', attempt?.part);
  const why = history.get('capture', verdict?.capture)?.why ?? capture?.why;
  const browser =
    /^[a-z]+ [\d.]+/.exec(capture?.facts?.environment ?? '')?.[0] ?? (part?.engine && engineOf(scenario.view));
  const code = [
    row.gitSha,
    part?.origin?.branch && `on ${part.origin.branch}`,
    part?.uncommitted && 'with uncommitted changes',
  ];
  const picture = hidesAll(finding, hide) ? row.screenshotPath : null;
  const before = history.all('capture').find((each) => each.picture === why?.earlierPicture && hidesAll(each, hide));
  const files = new Set([finding, ...(change?.screens ?? [])].map((each) => each.scenario.file));
  const body = (e2e: string): string => {
    const within = (path: string | null | undefined): string | undefined =>
      path?.startsWith('screenshots/') ? posix.join(e2e, path) : (path ?? undefined);
    const facts = {
      Product: name,
      Address: page?.address ?? part?.address,
      Role: row.role === NO_ROLE ? 'none' : row.role,
      View: scenario.viewName && viewWords(scenario),
      Device: [page?.device || (!scenario.viewName && part?.viewport), browser].filter(Boolean).join(', '),
      Scenario: `${scenarioLabel(scenario)} (${placeOf(scenario)})`,
      Verdict: `${row.verdict}${verdict ? ` ${byline(verdict)}` : ''}`,
      Item: row.acItemId,
      Commit: code.filter(Boolean).join(' '),
      'App version': history.get('code', attempt?.code)?.appVersion,
      Run: row.runId,
      Picture: within(picture),
      'Picture before': within(before?.picture),
    };
    const lines = [
      'Found by cabinet-verify.',
      '',
      ...Object.entries(facts).flatMap(([term, value]) => (value ? `- ${term}: ${span(value)}` : [])),
      ...(picture
        ? ['', `If the team shares its record, \`${binCommand('sync')}\` in your e2e folder brings the picture.`]
        : []),
      ...block(verdict ? 'Notes' : 'Error', notes),
      ...block('Checked', change ? capture?.question : text),
      ...block('What changed', (change?.words ?? why?.changes)?.join('\n')),
      ...block('Screens', change && screenNames(change).join('\n')),
      ...block('Steps', stepsOf(finding, project)),
      '',
      `## Surface Area\n- files: ${[...files].map((file) => inertLine(posix.join(e2e, file))).join(', ')}`,
    ];
    return redact(lines.join('\n'));
  };
  return { finding, title: titleOf(finding), picture, body };
}
