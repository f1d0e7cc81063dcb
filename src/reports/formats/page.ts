// What the pages that are written as files share. Each is one file, with nothing loaded from outside.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Card } from '../sign-off/cards.js';
import type { Tone } from '../sign-off/plain-words.js';
import type { ShownPicture } from '../sign-off/shown-picture.js';
import { Markup, markup } from './escape.js';
import type { Figures } from './figures.js';

const WIDEST_HALF = 640;

export function badge(label: string, tone: Tone): Markup {
  return markup`<span class="badge ${tone}">${label}</span>`;
}

/** The class that gives a text a capital. Quoted text and names such as iPhone keep their own spelling. */
export function sentence(text: string): string {
  return /^\p{Ll}+(?:[\s:,?]|$)/u.test(text) ? 'sentence' : '';
}

export function list(items: string[]): Markup {
  return markup`<ul>${items.map((item) => markup`<li class="${sentence(item)}">${item}</li>`)}</ul>`;
}

/** A colour's code means nothing to a client, so a sample of it stands before it. */
export function withSamples(change: string): (Markup | string)[] {
  return change
    .split(/((?<= )#[0-9a-f]{6}(?:[0-9a-f]{2})?\b)/)
    .map((piece, at) =>
      at % 2 === 1 ? markup`<span class="colour"><i style="background:${piece}"></i>${piece}</span>` : piece,
    );
}

function changeList(changes: string[]): Markup {
  return markup`<ul>${changes.map((change) => markup`<li class="${sentence(change)}">${withSamples(change)}</li>`)}</ul>`;
}

export function pair(figures: Figures, was: ShownPicture | null, now: ShownPicture | null): Markup | false {
  const side = (title: string, picture: ShownPicture | null): Markup | null =>
    picture &&
    markup`<div class="${title.toLowerCase()}"><p class="quiet">${was && now && title}</p>${figures.add(picture, title, true)}</div>`;
  const isWide = ((now ?? was)?.crop?.width ?? 0) > WIDEST_HALF;
  return (
    Boolean(was || now) && markup`<div class="pair ${isWide && 'wide'}">${side('Before', was)}${side('Now', now)}</div>`
  );
}

/** The page's script fills it. */
export function objection(screen: number | undefined): Markup | false {
  return screen !== undefined && markup`<div class="objection" data-screen="${screen}"></div>`;
}

export function forTheTeam(title: string, lines: string[]): Markup | false {
  return (
    lines.length > 0 &&
    markup`<details class="technical"><summary>${title}</summary><pre>${lines.join('\n')}</pre></details>`
  );
}

/** A pin's line names it by its number in the picture. */
function notesOf(notes: string): string {
  return notes.replace(/^Pin (\d+) at \d+,\d+/gm, 'Pin $1');
}

export function card(
  figures: Figures,
  { tone, label, checkId, text, within, notes, facts, changes, detail, picture, fix, screen }: Card,
): Markup {
  return markup`<article class="check"><div class="words">
<p class="state">${badge(label, tone)}${within && markup`<span>${within}</span>`}${checkId && markup`<span class="id">${checkId}</span>`}</p>
<p class="text ${sentence(text)}">${text}</p>
${notes && markup`<p class="note">${notesOf(notes)}</p>`}
${facts.length > 0 && markup`<p class="quiet">${facts.join(' ')}</p>`}
${changes && changes.length > 0 && markup`<div class="changes"><p>What had changed:</p>${changeList(changes)}</div>`}
${forTheTeam('Technical detail', detail ? [detail] : [])}</div>
${picture && figures.add(picture, 'The screen at this check')}${fix && pair(figures, ...fix)}${objection(screen)}
</article>`;
}

export function cards(figures: Figures, title: string, all: Card[], lead?: string): Markup | false {
  return (
    all.length > 0 &&
    markup`<h2>${title}</h2>${lead && markup`<p class="lead">${lead}</p>`}<section class="box">${all.map((each) => card(figures, each))}</section>`
  );
}

/** `answer` is for the screen, where the lines are not. */
export function signingLines(subject: string, parties: string[], answer?: Markup | null): Markup {
  const lines = parties.map(
    (party) => markup`<div class="lines"><p>Signed off by${party}</p><p>Signature</p><p>Date</p></div>`,
  );
  return markup`<section class="sign" id="answer"><h2>Sign-off</h2><p>${subject}</p>${answer}${lines}</section>`;
}

export interface Script {
  tag: Markup;
  digest: string;
}

export function inlineScript(file: URL): Script {
  // An HTML parser reads on past the end of a script that opens a comment.
  const code = readFileSync(file, 'utf8').replaceAll('<!--', '\\x3C!--');
  return { tag: new Markup(`<script type="module">${code}</script>`), digest: hash('sha256', code, 'base64') };
}

export function dataScript(id: string, data: object): Markup {
  return markup`<script type="application/json" id="${id}">${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>`;
}

/** A bare name is that of a file beside this one. */
export function stylesheet(files: (string | URL)[]): Markup {
  return new Markup(files.map((file) => readFileSync(new URL(file, import.meta.url), 'utf8')).join(''));
}

export function headOf(title: string, style: Markup, script?: Script | null): Markup {
  const scripts = script ? `; script-src 'sha256-${script.digest}'; connect-src blob:` : '';
  const policy = new Markup(`default-src 'none'; img-src data: blob:; style-src 'unsafe-inline'${scripts}`);
  return markup`<meta charset="utf-8"><meta name="generator" content="cabinet-verify"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title><style>${style}</style>`;
}

export function page(title: string, body: Markup, script?: (Script & { data: Markup; page: string }) | null): Markup {
  const style = stylesheet(['sign-off.css', 'figures.css', ...(script ? ['acceptance.css', 'answer.css'] : [])]);
  return markup`<!doctype html>
<html lang="en"${script && markup` data-page="${script.page}"`}><head>${headOf(title, style, script)}</head><body><main>
${body}
</main>${script && [script.data, script.tag]}</body></html>
`;
}
