// A release as one page for its client.
import { sha256 } from '../../core/ids.js';
import { groupBy, plural } from '../../core/text.js';
import { STATUS_WORDS } from '../sign-off/plain-words.js';
import type { SignOff, Walkthrough } from '../sign-off/sign-off.js';
import type { SinceWords } from '../sign-off/since-words.js';
import type { NewEntry } from '../sign-off/whats-new.js';
import { type Markup, markup } from './escape.js';
import { Figures } from './figures.js';
import {
  badge,
  card,
  cards,
  dataScript,
  forTheTeam,
  inlineScript,
  list,
  objection,
  page,
  pair,
  sentence,
  signingLines,
  withSamples,
} from './page.js';
import { AUTOMATIC_WORDS, HEADINGS, LEADS } from './sign-off-headings.js';
import { notesHtml } from './team-notes.js';

type Link = (walkthrough: Walkthrough) => Markup;

function newEntry(figures: Figures, { heading, details, screens, was, now, screen }: NewEntry): Markup {
  const unpassed = [...groupBy(screens, ({ label }) => label)].flatMap(([label, [first]]) =>
    first && first.tone !== 'good' ? badge(label, first.tone) : [],
  );
  const where = `${screens.length > 1 ? `On ${plural(screens.length, 'screen')}, such as` : 'On one screen'}: ${screens[0]?.name}`;
  const rows = screens.map(({ name, label, tone }) => markup`<li><span>${name}</span>${badge(label, tone)}</li>`);
  return markup`<article class="check new"><h3 class="${sentence(heading)}">${withSamples(heading)} ${unpassed}</h3>
${details.length > 0 && markup`<p class="quiet ${sentence(details[0] ?? '')}">${withSamples(details.join('; '))}.</p>`}
${screens.length > 1 ? markup`<details class="where"><summary>${where}</summary><ul class="rows">${rows}</ul></details>` : markup`<p class="quiet">${where}</p>`}
${pair(figures, was, now)}${objection(screen)}</article>`;
}

function newSection(figures: Figures, { title, summary, changes }: SinceWords): Markup {
  return markup`<h2>${HEADINGS.changed}</h2><p class="lead">${title}: ${summary}</p>
${changes.length > 0 && markup`<section class="box">${changes.map((each) => newEntry(figures, each))}</section>`}`;
}

function gapsSection(walkthroughs: Walkthrough[], link: Link): Markup | false {
  const entries = walkthroughs
    .filter(({ gaps }) => gaps.length > 0)
    .map(
      (each) =>
        markup`<article class="check"><p class="state">${badge(...STATUS_WORDS[each.status])}${link(each)}</p>${list(each.gaps)}</article>`,
    );
  return entries.length > 0 && markup`<h2>${HEADINGS.gaps}</h2><section class="box">${entries}</section>`;
}

function rows<T extends Pick<Walkthrough, 'status'>>(all: T[], nameOf: (each: T) => Markup): Markup {
  return markup`<ul class="rows box">${all.map((each) => markup`<li>${nameOf(each)}${badge(...STATUS_WORDS[each.status])}</li>`)}</ul>`;
}

function lists(all: SinceWords['lists']): Markup[] {
  return all.map(({ title, items }) => markup`<h3 class="part">${title}</h3>${list(items)}`);
}

function uncoveredSection({ coverage, leftOut, uncovered }: SignOff): Markup | false {
  return (
    coverage.length + leftOut.length + uncovered.length > 0 &&
    markup`<h2>${HEADINGS.uncovered}</h2>${coverage.map((line) => markup`<p>${line}</p>`)}
${leftOut.length > 0 && markup`<h3 class="part">${HEADINGS.leftOut}</h3>${rows(leftOut, ({ title }) => markup`<span>${title}</span>`)}`}
${lists(uncovered)}`
  );
}

function walkthrough(
  figures: Figures,
  { title, status, facts, automatic, checks, reasons }: Walkthrough,
  anchor: string,
): Markup {
  const lines = automatic.map(
    ({ text, state }) =>
      markup`<li><span class="${sentence(text)}">${text}</span>${badge(...AUTOMATIC_WORDS[state])}</li>`,
  );
  return markup`<section class="box evidence" id="${anchor}"><header><h4>${title} ${badge(...STATUS_WORDS[status])}</h4>
${facts.length > 0 && markup`<p class="quiet">${facts.join(' · ')}</p>`}${forTheTeam('Technical detail', reasons)}</header>
${lines.length > 0 && markup`<div class="automatic"><p class="quiet">Checked automatically</p><ul class="rows">${lines}</ul></div>`}
${checks.map((each) => card(figures, each))}</section>`;
}

export function signOffHtml(root: string, signOff: SignOff): AsyncIterable<string> {
  const { name, open, headline, summary, about, notes, faults, closed, setAside, since, walkthroughs, form } = signOff;
  const figures = new Figures(root);
  const anchors = new Map(walkthroughs.map((each, at) => [each, `walkthrough-${at + 1}`]));
  const link: Link = (each) => markup`<a href="#${anchors.get(each)}">${each.title}</a>`;
  const features = [...groupBy(walkthroughs, ({ feature }) => feature)].map(
    ([feature, own]) =>
      markup`<h3 class="part">${feature}</h3>${own.map((each) => walkthrough(figures, each, anchors.get(each) ?? ''))}`,
  );
  // The lines may land on a sheet of their own.
  const version = about
    .filter(([term]) => /^(Release|App version|Commit)$/.test(term))
    .map(([term, value]) => `${term.toLowerCase()} ${value}`);
  const subject = `For ${[...(name ? [name] : []), ...version].join(', ')}. ${summary.join(' ')}`;
  const answer = form && markup`<div id="answer-form"><p>${LEADS.noScript}</p></div>`;
  const body = markup`${name && markup`<p class="kicker">${HEADINGS.report}</p>`}<h1>${name ?? HEADINGS.report}</h1>
<div class="outcome ${open ? 'good' : faults.length > 0 ? 'bad' : 'warn'}"><p><strong>${headline}</strong>${form && markup`<a class="button" href="#answer">Accept or object</a>`}</p>
<p>${summary.join(' ')}</p>${signOff.accepted.map((line) => markup`<p>${line}</p>`)}</div>
<dl class="about">${about.map(([term, value]) => markup`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>
<p class="lead quiet">${LEADS.report}</p>
${notes && markup`<section class="notes">${notesHtml(notes)}</section>`}
${since && newSection(figures, since)}
${cards(figures, HEADINGS.fixed, closed)}
${cards(figures, HEADINGS.faults, faults)}
${gapsSection(walkthroughs, link)}
${cards(figures, HEADINGS.setAside, setAside, LEADS.setAside)}
${uncoveredSection(signOff)}
${since && since.lists.length > 0 && markup`<h2>${HEADINGS.checksChanged}</h2>${lists(since.lists)}`}
${open && signingLines(subject, [', for the team', ', for the client'], answer)}
${walkthroughs.length > 0 && markup`<h2>${HEADINGS.evidence}</h2><p class="lead quiet on-paper">${LEADS.onPaper}</p>${rows(walkthroughs, link)}${features}`}
${forTheTeam('Warnings for the team', signOff.warnings)}`;
  const script = form && {
    ...inlineScript(new URL('acceptance.js', import.meta.url)),
    data: dataScript('form', form),
    // What a reader has begun belongs to one order of the places at which they can object.
    page: sha256(JSON.stringify([form.release, form.screens, body.text.match(/data-screen="\d+"/g)]), 16),
  };
  return figures.fill(page(`${[name, HEADINGS.report].filter(Boolean).join(', ')}: ${headline}`, body, script));
}
