import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseConfig, readConfig } from '../../src/settings/config-file.ts';
import { folder, SAVED_FORMS } from '../support/folder.ts';

test.each(Object.keys(SAVED_FORMS))('a file saved with %s reads the same', (form) => {
  const root = folder({ 'cabinet-verify.json': SAVED_FORMS[form]('{\n"ignorePaths": ["döcs/**"]\n}\n') });
  expect(readConfig(root).ignorePaths).toEqual(['döcs/**']);
});

test.each([
  ['{"ignorePath": []}', '"ignorePath" is not a key that cabinet-verify reads'],
  ['{"ignorePaths": "docs"}', '"ignorePaths" must be a list'],
  ['{"ignorePaths": ["a", 1]}', '"ignorePaths.1" must be a list'],
  ['{"ignorePaths": [" "]}', '"ignorePaths.0" must be a list'],
  ['{"ignorePaths": ["!src"]}', '"ignorePaths.0" must start at the repository\'s root'],
  ['{"ignorePaths": ["../db.json"]}', '"ignorePaths.0" must start at the repository\'s root'],
  ['{"volatileText": "date"}', '"volatileText" must be a list of kinds'],
  ['{"volatileText": ["dates"]}', 'It is neither a kind nor a regular expression between slashes'],
  ['{"volatileText": ["/(/"]}', '"volatileText.0" is "/(/". Invalid regular expression'],
  ['{"volatileText": [{"text": "date"}]}', '"volatileText.0.within" must be a list of kinds'],
  ['{"mask": "#clock"}', '"mask" must be a list of CSS selectors'],
  ['{"scroll": "false"}', '"scroll" must be true or false, with no quotes'],
  ['{"ignorePaths": ["a",]}', 'is not valid JSON'],
  ['[]', 'must hold one JSON object'],
])('%s is refused by name', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test('the JSON Schema has the keys that are read', () => {
  const { properties } = JSON.parse(readFileSync(new URL('../../cabinet-verify.schema.json', import.meta.url), 'utf8'));
  expect(() => parseConfig('{"x": 1}')).toThrow(`It reads: ${Object.keys(properties).join(', ')}.`);
});
