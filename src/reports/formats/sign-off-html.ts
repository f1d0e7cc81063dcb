// A release as one page for its client.
import { groupBy } from '../../core/text.js';
import { STATUS_WORDS } from '../sign-off/plain-words.js';
import type { ShownPicture } from '../sign-off/shown-picture.js';
import type { SignOff, Walkthrough } from '../sign-off/sign-off.js';
import type { ChangeWords, SinceWords } from '../sign-off/since-words.js';
import { type Markup, markup } from './escape.js';
import { Figures } from './figures.js';
import { badge, card, cards, changeList, forTheTeam, list, page, sentence, signingLines } from './page.js';
import { AUTOMATIC_WORDS, HEADINGS, LEADS } from './sign-off-headings.js';

type Link = (walkthrough: Walkthrough) => Markup;

function change(figures: Figures, { words, screens, was, now }: ChangeWords): Markup {
  const side = (title: string, picture: ShownPicture | null): Markup | null =>
    picture && markup`<div><p class="quiet">${title}</p>${figures.add(picture, title, true)}</div>`;
  return markup`<article class="check"><div class="text">${changeList(words)}</div>
<ul class="rows">${screens.map(({ name, label, tone }) => markup`<li><span>${name}</span>${badge(label, tone)}</li>`)}</ul>
<div class="pair">${side('Before', was)}${side('Now', now)}</div>${(now?.marks.length ?? 0) > 1 && markup`<p class="quiet">The pictures show the first place where this has changed.</p>`}</article>`;
}

function sinceSection(figures: Figures, { title, changes, fixed, lists }: SinceWords): Markup | false {
  return (
    changes.length + fixed.length + lists.length > 0 &&
    markup`<h2>${title}</h2>
${changes.length > 0 && markup`<h3 class="part">${HEADINGS.changed}</h3><section class="box">${changes.map((each) => change(figures, each))}</section>`}
${fixed.length > 0 && markup`<h3 class="part">${HEADINGS.fixed}</h3><section class="box">${fixed.map((each) => card(figures, each))}</section>`}
${lists.map((each) => markup`<h3 class="part">${each.title}</h3>${list(each.items)}`)}`
  );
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

function walkthrough(
  figures: Figures,
  { title, status, facts, automatic, checks, reasons }: Walkthrough,
  anchor: string,
): Markup {
  const lines = automatic.map(
    ({ text, state }) =>
      markup`<li><span class="${sentence(text)}">${text}</span>${badge(...AUTOMATIC_WORDS[state])}</li>`,
  );
  return markup`<section class="box" id="${anchor}"><header><h4>${title} ${badge(...STATUS_WORDS[status])}</h4>
${facts.length > 0 && markup`<p class="quiet">${facts.join(' · ')}</p>`}${forTheTeam('Technical detail', reasons)}</header>
${lines.length > 0 && markup`<div class="automatic"><p class="quiet">Checked automatically</p><ul class="rows">${lines}</ul></div>`}
${checks.map((each) => card(figures, each))}</section>`;
}

export function signOffHtml(root: string, signOff: SignOff): AsyncIterable<string> {
  const { name, open, headline, summary, about, faults, setAside, leftOut, since, walkthroughs, warnings } = signOff;
  const figures = new Figures(root);
  const anchors = new Map(walkthroughs.map((each, at) => [each, `walkthrough-${at + 1}`]));
  const link: Link = (each) => markup`<a href="#${anchors.get(each)}">${each.title}</a>`;
  const rows = <T extends Pick<Walkthrough, 'status'>>(all: T[], nameOf: (each: T) => Markup): Markup =>
    markup`<ul class="rows box">${all.map((each) => markup`<li>${nameOf(each)}${badge(...STATUS_WORDS[each.status])}</li>`)}</ul>`;
  const features = [...groupBy(walkthroughs, ({ feature }) => feature)].map(
    ([feature, own]) =>
      markup`<h3 class="part">${feature}</h3>${own.map((each) => walkthrough(figures, each, anchors.get(each) ?? ''))}`,
  );
  // The lines may land on a sheet of their own.
  const version = about
    .filter(([term]) => /^(Release|App version|Commit)$/.test(term))
    .map(([term, value]) => `${term.toLowerCase()} ${value}`);
  const subject = `For ${[...(name ? [name] : []), ...version].join(', ')}. ${summary.join(' ')}`;
  const body = markup`${name && markup`<p class="kicker">${HEADINGS.report}</p>`}<h1>${name ?? HEADINGS.report}</h1>
<div class="outcome ${open ? 'good' : faults.length > 0 ? 'bad' : 'warn'}"><p><strong>${headline}</strong></p>${summary.map((line) => markup`<p>${line}</p>`)}
${since && markup`<p>${since.title}: ${since.summary}</p>`}</div>
<dl class="about">${about.map(([term, value]) => markup`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>
<p class="lead">${LEADS.report}</p>
${cards(figures, HEADINGS.faults, faults)}
${gapsSection(walkthroughs, link)}
${cards(figures, HEADINGS.setAside, setAside, LEADS.setAside)}
${since && sinceSection(figures, since)}
${leftOut.length > 0 && markup`<h2>${HEADINGS.leftOut}</h2>${rows(leftOut, ({ title }) => markup`<span>${title}</span>`)}`}
${signOff.unvisited.length > 0 && markup`<h2>${HEADINGS.unvisited}</h2>${list(signOff.unvisited)}`}
${walkthroughs.length > 0 && markup`<h2>${HEADINGS.overview}</h2>${rows(walkthroughs, link)}`}
${open && signingLines(subject, [', for the team', ', for the client'])}
${walkthroughs.length > 0 && markup`<h2 class="new-sheet">${HEADINGS.evidence}</h2>${features}`}
${forTheTeam('Warnings for the team', warnings)}`;
  return figures.fill(page(`${[name, HEADINGS.report].filter(Boolean).join(', ')}: ${headline}`, body));
}
