import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test, vi } from 'vitest';
import { dismiss } from '../../src/ledger/dismiss.ts';
import { loadProject } from '../../src/ledger/project.ts';
import { escapeMarkdown } from '../../src/reports/formats/escape.ts';
import { runHtml } from '../../src/reports/formats/run-html.ts';
import { runJson } from '../../src/reports/formats/run-json.ts';
import { runJunit } from '../../src/reports/formats/run-junit.ts';
import { runMarkdown } from '../../src/reports/formats/run-markdown.ts';
import { runText } from '../../src/reports/formats/run-text.ts';
import { stepWords } from '../../src/reports/sign-off/plain-words.ts';
import { colors, inert } from '../../src/terminal/style.ts';
import { histories, Team } from '../history/play-history.ts';
import { Clone } from '../support/clone.ts';
import { exportsOf } from '../support/exports.ts';
import { holds, holdsAsync, soup } from '../support/property.ts';

const NAMES = ['One', 'Two', 'Three', 'Four', 'Five'];
const scenario = (name, at) => ` @n${at + 1}\n Scenario: ${name}\n  Then ask the human "${at + 1}.01 fine?"\n`;
const FIVE = `Feature: F\n${NAMES.map(scenario).join('')}`;
const ALL_PASS = Object.fromEntries(NAMES.map((name) => [name, 'P']));
const RUN_FORMATS = {
  text: (report) => runText(colors(false), '/', report),
  JSON: (report) => JSON.stringify(runJson(report)),
  HTML: (report) => text(runHtml('/', report)),
  Markdown: runMarkdown,
  JUnit: runJunit,
};
const SIGNING = 'Signed off by';

async function passed(changes = {}) {
  const clone = new Clone(FIVE, { 'cabinet-verify.json': '{"name": "Corner Shop"}' });
  const run = await clone.run({ ...ALL_PASS, ...changes });
  return Object.assign(clone, { first: run });
}

describe('with an issue open, after another scenario was rerun', () => {
  async function rerun() {
    const clone = await passed({ Two: 'I' });
    await clone.run({ One: 'P' });
    return clone;
  }

  test.each(Object.keys(RUN_FORMATS))("the run's %s says that it was partial, and names the issue", async (format) => {
    const shown = await RUN_FORMATS[format]((await rerun()).report());
    expect(shown).toContain('1 of 5 scenarios');
    expect(shown).toContain('clipped');
    expect(shown).toMatch(/Outside this run, it is kept shut by 1 scenario with issues|"outside":\{"has-issues":1/);
  });

  test("the run's page neither says PASSED nor has lines to sign on", async () => {
    expect(await RUN_FORMATS.HTML((await rerun()).report())).not.toMatch(/PASSED|Signed off by/);
  });

  test.each(['html', 'markdown'])(
    "the release's %s has the issue before any pass, and no lines to sign on",
    async (format) => {
      const shown = (await exportsOf(await rerun()))[format];
      expect(shown).toMatch(
        /Corner Shop.*Not ready for release.*Open issues and failures.*clipped.*Passed by reviewer on \d+ \w+ \d{4}/s,
      );
      expect(shown).not.toContain(SIGNING);
    },
  );
});

describe("the release's page", () => {
  test('has lines to sign on once the gate is open', async () => {
    expect((await exportsOf(await passed())).html).toContain(SIGNING);
  });

  test('shows the note of a reused pass, and says that it was reused', async () => {
    const clone = await passed({ One: 'N' });
    clone.checkout('newer');
    await clone.run(ALL_PASS, { reuse: true });
    expect((await exportsOf(clone)).html).toMatch(/Passed with a note.*?warmer.*?The pass was reused on/s);
  });

  test('shows the issue that has taken the place of a reused pass', async () => {
    const clone = await passed();
    clone.checkout('newer');
    await clone.run(ALL_PASS, { reuse: true });
    await clone.review(clone.first.id, 'I');
    expect((await exportsOf(clone)).html).toMatch(/Not ready for release.*clipped/s);
  });

  test('does not show a pass of other code as a pass', async () => {
    const clone = await passed();
    clone.checkout('newer');
    expect((await exportsOf(clone)).html).not.toContain('badge good');
  });

  test('names what the tags leave out, and whether that has a problem', async () => {
    const { html } = await exportsOf(await passed({ Two: 'I' }), { tags: '@n1' });
    expect(html).toContain('This report covers 1 of 5 walkthroughs. Of those that it leaves out, 1 has a problem.');
  });

  test('lists a dismissed issue with its reason', async () => {
    const clone = new Clone(
      'Feature: F\n Scenario: One\n  Then ask the human "1.01 fine?"\n  And I look at each card\n',
    );
    await clone.run({ One: ['P', [['card', 'the teapot', 'I']]] });
    await clone.run({ One: 'P' });
    dismiss(loadProject(clone.root), 'card', 'sold out');
    expect((await exportsOf(clone)).html).toMatch(
      /1 issue was dismissed.*Set aside.*the teapot.*clipped.*sold out.*Signed off by/s,
    );
  });

  test("lists an issue that another reviewer's pass has overruled, but not a reviewer's own correction", async () => {
    const clone = await passed({ One: 'I', Two: 'I' });
    await clone.review(null, 'P', 0);
    vi.stubEnv('CABINET_VERIFY_REVIEWER', 'Grace');
    await clone.review(null, 'P', 1);
    expect((await exportsOf(clone)).signOff.closed).toMatchObject([
      { label: 'Closed without a change', within: 'Two', notes: 'clipped' },
    ]);
  });

  test("has the team's notes on top, with nothing in them that runs or loads", async () => {
    const notes =
      '### New\n\n**Faster** <script>a()</script><pre><img src=x>\n\n![logo](http://a.test/l.png) [x](javascript:a())';
    const [, shown] = /class="notes">(.*?)<\/section>/s.exec((await exportsOf(await passed(), { notes })).html);
    expect(shown).toMatch(/^<h2>New<\/h2><p><strong>Faster<\/strong> &lt;script&gt;.*logo x/s);
    expect(shown).not.toMatch(/<(script|img|a)\b/);
  });

  test('lists an issue whose check was deleted', async () => {
    const clone = await passed({ Five: 'I' });
    clone.edit(`Feature: F\n${NAMES.slice(0, 4).map(scenario).join('')}`);
    expect((await exportsOf(clone)).html).toMatch(/No longer checked.*clipped/s);
  });
});

test.each([
  ['check "1.01" the page shows "Gift" in "#id_tags_to"', 'the page shows "Gift" in one part of the page'],
  ['check "1.01" the field "#id_category" has the value "#toys"', 'one field has the value "#toys"'],
  ['check "1.01" there are 3 "css=.card"', 'there are 3 items of one kind'],
  [`I click 'a[href="/x"]' in the row "report.csv"`, 'I click one element in the row "report.csv"'],
  ['I click "#1042"', 'I click "#1042"'],
])('the step %s reads without a selector', (step, words) => {
  expect(stepWords(step)).toBe(words);
});

describe('JUnit', () => {
  const twin = (rule) =>
    ` Rule: ${rule}\n  Scenario: Same\n   Then check "1.01"\n  Scenario: Same\n   Then check "1.02"\n`;
  async function both() {
    const clone = new Clone(`Feature: F\n${twin('Free')}${twin('Paid')}`);
    await clone.run({ 'Free Same': 'pass', 'Paid Same': 'pass' });
    return { release: (await exportsOf(clone)).junit, run: runJunit(clone.report()) };
  }

  test.each([
    ['release', 4],
    ['run', 2],
  ])('of a %s gives scenarios of one title distinct names', async (of, count) => {
    expect(new Set((await both())[of].match(/<testcase .*/g)).size).toBe(count);
  });

  test.each(['release', 'run'])(
    "of a %s has only the attributes that Jenkins's schema allows on the root",
    async (of) => {
      expect(/<testsuites (.*)>/.exec((await both())[of])[1].match(/\w+(?==")/g)).toEqual([
        'name',
        'tests',
        'failures',
        'errors',
      ]);
    },
  );
});

test('each export agrees with the gate on every history', async () => {
  const LABELS = {
    clean: 'Passed',
    stale: 'Out of date',
    'has-issues': 'Has a problem',
    unverdicted: 'Not fully checked',
  };
  const all = (shown, pattern) => [...shown.matchAll(pattern)].map(([, word]) => word);
  const agrees = async (clone) => {
    const { open, scenarios } = clone.status();
    const { html, markdown, junit } = await exportsOf(clone);
    const statuses = scenarios.map(({ status }) => status);
    expect(html.includes(SIGNING)).toBe(open);
    expect(markdown.includes(SIGNING)).toBe(open);
    expect(/<(failure|error) /.test(junit)).toBe(!open);
    expect(all(html, /<h4>.*?class="badge \w+">(.*?)</g)).toEqual(statuses.map((status) => LABELS[status]));
    expect(all(markdown, /^### \S+ \*\*(.*?)\*\*/gm)).toEqual(statuses.map((status) => LABELS[status]));
    expect(
      all(junit, /<testcase classname="features.*\n(?: +<failure .*? type="(.*?)")?/g).map((type = 'clean') => type),
    ).toEqual(statuses);
    // Whatever shuts the gate is explained above the list of walkthroughs.
    expect(/<h2>(Open issues and failures|Still to be checked)/.test(html)).toBe(!open);
    return open;
  };
  const gates = new Set();
  await holdsAsync(60, histories, async (steps) => {
    const team = new Team([0]);
    try {
      const [{ clone }] = team.members;
      for (const step of steps) {
        await team.play(step);
        gates.add(await agrees(team.members[step.clone].clone));
      }
      await clone.run(Object.fromEntries(team.scenarios().map(({ label }) => [label, 'pass P'])), { id: 'last' });
      gates.add(await agrees(clone));
    } finally {
      team.remove();
    }
  });
  expect([...gates].sort()).toEqual([false, true]);
});

describe("users' text", () => {
  const MARKUP = `<script>alert(1)</script> ]]> &amp; | *b* [a](b) \x00`;

  test.each(['html', 'markdown', 'junit'])('stays text in the %s', async (format) => {
    const clone = new Clone(`Feature: ${MARKUP}\n Scenario: ${MARKUP}\n  Then ask the human "1.01 ${MARKUP}"\n`, {
      'cabinet-verify.json': JSON.stringify({ name: MARKUP }),
    });
    await clone.run({ [MARKUP]: 'I' }, { env: { CABINET_VERIFY_REVIEWER: '<script>' } });
    const shown = (await exportsOf(clone))[format];
    expect(shown).toContain('&lt;script&gt;alert(1)');
    expect(shown).not.toMatch(/<script|\]\]>|\0/);
  });

  test('reads in Markdown as it was typed, also at the start of a line', () => {
    const pieces = soup(
      '- ',
      '+ ',
      '1. ',
      '2) ',
      '# ',
      '---',
      '===',
      '    ',
      '`',
      '**',
      '_',
      '[a](b)',
      '<b>',
      '&lt;',
      '\\',
      'www.a.b',
      '~~',
      'x',
    );
    const entities = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" };
    holds(pieces, fc.constantFrom('', '- '), (typed, start) => {
      fc.pre(/^[^\n\r\t@]*\S$/.test(typed));
      const shown = marked
        .parse(start + escapeMarkdown(typed))
        .replace(/^(<p>|<ul>\n<li>)|(<\/p>|<\/li>\n<\/ul>)\n$/g, '');
      expect(shown.replace(/&[#\w]+;/g, (entity) => entities[entity])).toBe(inert(typed).trimStart());
    });
  });
});
