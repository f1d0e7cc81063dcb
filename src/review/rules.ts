// Adds a check's suggested rules to the project's settings, and tells beforehand what they would hide.
import type { Suggestion } from '../core/question.js';
import type { Capture } from '../core/records.js';
import { inLanguages, matchedTexts } from '../core/volatile-text.js';
import { loadOutline } from '../ledger/outlines.js';
import { addToConfig, CONFIG_FILE } from '../settings/config-file.js';
import { RequestError } from './reply.js';
import type { RulePreview } from './wire.js';

const MOST_LISTED = 60;

function suggestionOf({ why }: Capture): Suggestion {
  if (!why?.suggestion) throw new RequestError(404, 'This check suggests no rule.');
  return why.suggestion;
}

export function previewRules(root: string, capture: Capture, others: Capture[]): RulePreview {
  const everywhere = suggestionOf(capture).volatileText.filter((rule) => typeof rule === 'string');
  const here = capture.why?.wouldHide ?? [];
  const texts = [...new Set(others.map(({ facts }) => facts?.outline))].flatMap((path) =>
    everywhere.length > 0 ? (loadOutline(root, path) ?? []).map(({ text }) => text) : [],
  );
  const rules = inLanguages(everywhere, [...new Set(others.flatMap(({ facts }) => facts?.languages ?? []))]);
  const elsewhere = [...new Set(matchedTexts([...new Set(texts)], rules))].filter((text) => !here.includes(text));
  const more = elsewhere.length > MOST_LISTED ? [`and ${elsewhere.length - MOST_LISTED} more`] : [];
  return { file: CONFIG_FILE, here, elsewhere: [...elsewhere.slice(0, MOST_LISTED), ...more] };
}

export function addRules(root: string, capture: Capture): void {
  const { clock, ...rules } = suggestionOf(capture);
  addToConfig(root, clock ? { volatileText: [], mask: [], clock } : rules);
}
