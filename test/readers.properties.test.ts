import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bareId, builtInStep, claimOn, extractCheckIdFromStep } from '../src/core/check-id.ts';
import { parseReply, parseReplyFile } from '../src/core/reply.ts';
import { makeRow, rowProblem } from '../src/core/row.ts';
import { parseManualChecklist } from '../src/features/checklist.ts';
import { parseLedgerLine, scopeOfDamagedRow } from '../src/ledger/parse-row.ts';
import { parseRecord, recordLine } from '../src/ledger/schemas.ts';
import { escapeXml } from '../src/reports/formats/escape.ts';
import { parseEnvFile } from '../src/settings/env-file.ts';
import { inert } from '../src/terminal/style.ts';
import { holds, soup } from './support/property.ts';

const anyText = fc.string({ unit: 'binary' });
const oneLine = anyText.map((text) => text.replace(/[\r\n\u2028\u2029]/g, ' '));
const id = fc.stringMatching(/^[A-Z0-9é]{1,4}([.-][0-9]{1,2}){0,2}$/);
const rowOf = (verdict) =>
  makeRow(
    { runId: 'run-1', runStartedAt: '2026-01-01T00:00:00.000Z', gitSha: 'a'.repeat(40) },
    {
      scenarioFile: 'features/a.feature',
      scenarioTitle: 'A',
      stepText: 'Then check "1.01" it',
      checkId: '1.01',
      role: 'user',
      durationMs: 1,
      verdict,
      source: verdict.split(':')[0],
    },
  );

test('a reply is accepted exactly when its first word is a verdict', () => {
  holds(soup('p', 'I', 's', 'N', 'pass', 'issue', 'skip', 'Note', 'o', ' ', ':', ',', '-', '/', '\t'), (line) => {
    const word = line
      .trim()
      .split(/[\s:,-]/)[0]
      .replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    const isVerdict = ['p', 'i', 's', 'n', 'pass', 'issue', 'issues', 'skip', 'note'].includes(word);
    expect(parseReply(line).verdict).toBe(isVerdict ? word[0].toUpperCase() : undefined);
  });
});

test('notes come back whole, and only a reply with no other source is human', () => {
  holds(anyText, fc.jsonValue(), (notes, source) => {
    expect(parseReply(`i: ${notes}`).notes).toBe(notes.trim());
    const reply = parseReplyFile({ verdict: 'P', notes, source }, { requestId: 'r', checkId: '1' });
    expect(reply.source === 'human').toBe(
      source === null || (typeof source === 'string' && /^\s*(human)?\s*$/i.test(source)),
    );
  });
});

test('an id is found in every form, whatever follows it', () => {
  holds(id, oneLine, fc.constantFrom('"', "'"), fc.constantFrom('', ':'), (token, words, quote, colon) => {
    const rest = words.replace(/["'\\]/g, '');
    const step = `ask the human ${quote}${token}${colon} ${rest}${quote}`;
    expect([bareId(extractCheckIdFromStep(step)), bareId(builtInStep(step).argument), claimOn(step, token)]).toEqual([
      token,
      token,
      3,
    ]);
    expect([extractCheckIdFromStep(`${token} ${rest}`), claimOn(`${token} they type "${words}"`, token)]).toEqual([
      token,
      2,
    ]);
  });
});

test('any step has an id unless it is blank', () => {
  holds(soup('"', "'", '\\', ' ', 'check ', '1.01', ':'), (text) => {
    const found = extractCheckIdFromStep(text);
    expect(text.trim() === '' ? found === null : /^\S+$/.test(found)).toBe(true);
  });
});

test('a checklist gives back its items in any spacing and line ends', () => {
  const words = fc.stringMatching(/^[a-zé語][a-z é語:,]{0,12}[a-z]$/);
  const item = fc.record({
    id,
    title: words,
    doLine: fc.option(words),
    expectLine: fc.option(words),
    extra: fc.constant(null),
  });
  const style = fc.tuple(
    fc.constantFrom(' — ', '—', ' - ', ': ', ' '),
    fc.constantFrom('', '  ', '\t'),
    fc.constantFrom('\n', '\r\n', '\n\n'),
    fc.constantFrom('', '**'),
  );
  holds(fc.array(item, { maxLength: 4 }), style, (items, [dash, margin, newline, bold]) => {
    const lines = items.flatMap((each) => [
      `## ${each.id}${dash}${each.title}`,
      ...(each.doLine ? [`${bold}Do:${bold} ${each.doLine}`] : []),
      ...(each.expectLine ? [`${bold}EXPECT:${bold} ${each.expectLine}`] : []),
    ]);
    expect(parseManualChecklist(lines.map((line) => margin + line).join(newline))).toEqual(
      items.map((each) => ({ ...each })),
    );
  });
});

test('any Markdown gives items with ids, or the error about a fence', () => {
  holds(soup('## ', '##', '#', '\n', '```', '~~~', '—', 'Do:', '**', ' ', '1.01', ':'), (text) => {
    try {
      expect(parseManualChecklist(text).filter((item) => !/^\S+$/.test(item.id))).toEqual([]);
    } catch (error) {
      if (!error.message.includes('never closed')) throw error;
    }
  });
});

test('a value in .env.local is read as typed, or a warning names its variable', () => {
  holds(
    soup('#', ' ', '"', "'", '=', '$', '\\', 'a').map((text) => text.replace(/[\r\n]/g, '')),
    fc.constantFrom('', '"', "'"),
    fc.constantFrom('\n', '\r\n'),
    (value, quote, newline) => {
      fc.pre(quote ? !value.includes(quote) : value === value.trim() && !/^["'`]/.test(value));
      const { values, warnings } = parseEnvFile(
        ['A=1', `export MY_PASSWORD=${quote}${value}${quote}`, 'B="2"'].join(newline),
      );
      expect([values.get('A'), values.get('B')]).toEqual(['1', '2']);
      if (values.get('MY_PASSWORD') !== value) expect(warnings.join()).toContain('MY_PASSWORD');
    },
  );
});

test('no line of .env.local can swallow the variable after it', () => {
  holds(soup('A=', '"', "'", '`', '\n', '#', ' ', 'export '), (text) => {
    expect(parseEnvFile(`${text}\nLAST="x"`).values.get('LAST')).toBe('x');
  });
});

test('a ledger line comes back whole; torn anywhere, it is damage that names no other check', () => {
  const row = rowOf('human:I');
  holds(
    soup('"checkId":"9"', '"scenarioFile":"x",', '\\', '"'),
    anyText,
    fc.nat(),
    fc.boolean(),
    (stepText, notes, at, keepsStart) => {
      const line = JSON.stringify({ ...row, stepText, notes });
      expect(parseLedgerLine(line)).toEqual({ ...row, stepText, notes });
      const cut = 1 + (at % (line.length - 1));
      const torn = keepsStart ? line.slice(0, cut) : line.slice(cut);
      expect(parseLedgerLine(torn)).toHaveProperty('problem');
      const { file = row.scenarioFile, checkId = '1.01' } = scopeOfDamagedRow(torn);
      expect([file, checkId]).toEqual([row.scenarioFile, '1.01']);
    },
  );
});

test('a field of any other value is either refused or still makes a valid row', () => {
  const row = rowOf('human:P');
  holds(fc.constantFrom(...Object.keys(row)), fc.jsonValue({ maxDepth: 1 }), (field, value) => {
    const parsed = parseLedgerLine(JSON.stringify({ ...row, [field]: value }));
    if (!('problem' in parsed)) expect([rowProblem(parsed), typeof parsed.pathHash]).toEqual([null, 'string']);
  });
});

test('a record comes back whole, and is refused when it is torn or a field has another type', () => {
  const links = { replaces: ['a'], closes: ['b'], closesHere: [], overrules: [] };
  const verdict = {
    type: 'verdict',
    id: 'v',
    run: 'r',
    capture: 'c',
    rank: 3,
    at: 'now',
    verdict: 'P',
    source: 'human',
    by: 'qa',
    via: 'page',
    row: 'd',
    ...links,
  };
  const fields = Object.keys(verdict).filter((field) => field !== 'run');
  holds(
    anyText,
    fc.nat(),
    fc.constantFrom(...fields),
    fc.constantFrom(true, {}, [1], 1.5),
    (notes, at, field, value) => {
      const line = recordLine({ ...verdict, notes });
      expect(parseRecord(line, 'r')).toMatchObject({ ...verdict, notes });
      expect(parseRecord(line.slice(0, at % line.length), 'r')).toBeNull();
      expect(parseRecord(recordLine({ ...verdict, notes, [field]: value }), 'r')).toBeNull();
    },
  );
});

test("users' text holds no control characters in a terminal, and no markup in XML", () => {
  holds(soup('\x1b[2J', '\x9b', '\r', '\u202e', '<', ']]>', '&', '"', '\ud800', '\0', '\uffff'), (text) => {
    expect(inert(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(escapeXml(text)).not.toMatch(/[<>"\p{Cs}\uffff]|&(?!(amp|lt|gt|quot|#39);)/u);
  });
});
