import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Repository } from '../../src/git/code.ts';
import { commit, folder, git, writeFiles } from '../support/folder.ts';

function project(files = {}) {
  const top = folder({ 'app.js': '1', 'e2e/features/a.feature': '', ...files });
  commit(top);
  const open = (ignorePaths = [], version = undefined) => new Repository(join(top, 'e2e'), ignorePaths, version);
  return { top, open, id: (...args) => open(...args).read().id, write: (changed) => writeFiles(top, changed) };
}

/** The files that the report would name after `change`. */
function differingAfter(open, change) {
  const before = open();
  const then = before.describe(before.read());
  change();
  const after = open();
  return after.filesDiffering(then, after.read());
}

function setEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function addSubmodule(top, path, files) {
  const other = folder(files);
  commit(other);
  git(top, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', other, path);
  git(top, 'config', '-f', '.gitmodules', `submodule.${path}.ignore`, 'dirty');
  commit(top);
}

describe('committing changes nothing', () => {
  test.each([
    ['an edit', ({ write }) => write({ 'app.js': '2' })],
    ['new files with odd names', ({ write }) => write({ 'café "x"\n.js': '1', '-- *.js': '2' })],
    ['a deletion', ({ top }) => rmSync(join(top, 'app.js'))],
    ['a new mode', ({ top }) => chmodSync(join(top, 'app.js'), 0o755)],
    ['a link', ({ top }) => symlinkSync('nowhere', join(top, 'link'))],
    ['line ends that git converts', ({ write }) => write({ '.gitattributes': '* text=auto', 'app.js': '2\r\n' })],
    ['a folder in the place of a file', ({ top, write }) => [rmSync(join(top, 'app.js')), write({ 'app.js/x': '1' })]],
  ])('after %s', (_name, change) => {
    const p = project();
    const before = p.id();
    change(p);
    const changed = p.id();
    expect(changed).not.toBe(before);
    commit(p.top);
    expect(p.id()).toBe(changed);
  });

  test.each([
    ['core.autocrlf=input', 'input', ''],
    ['core.autocrlf=true', 'true', ''],
    ['text=auto', 'false', '* text=auto'],
    ['text=auto eol=lf', 'false', '* text=auto eol=lf'],
    ['text', 'false', '*.js text'],
  ])('after an edit of a file that was committed with CRLF, under %s', (_name, autocrlf, attributes) => {
    const p = project({ 'app.js': '1\r\n', 'plain.js': '1\n' });
    git(p.top, 'config', 'core.autocrlf', autocrlf);
    p.write({ '.gitattributes': attributes, 'app.js': '1\r\n2\r\n', 'plain.js': '1\r\n2\r\n' });
    const changed = p.id();
    commit(p.top);
    expect(p.open().describe(p.open().read()).edits).toEqual({});
    expect(p.id()).toBe(changed);
  });

  test('in a repository with no commit yet', () => {
    const top = folder({ 'e2e/a': '1' });
    git(top, 'init', '-q');
    const { id, problem } = new Repository(join(top, 'e2e'), []).read();
    expect(problem).toBeNull();
    commit(top);
    expect(new Repository(join(top, 'e2e'), []).read().id).toBe(id);
  });
});

describe('an edit is seen, and its file named', () => {
  test.each(['--assume-unchanged', '--skip-worktree'])('under %s', (flag) => {
    const p = project();
    git(p.top, 'update-index', flag, 'app.js');
    expect(differingAfter(p.open, () => p.write({ 'app.js': '2' }))).toEqual(['app.js']);
  });

  test('inside a submodule with ignore = dirty', () => {
    const p = project();
    addSubmodule(p.top, 'lib', { 'lib.js': '1' });
    expect(differingAfter(p.open, () => p.write({ 'lib/lib.js': '2', 'lib/new.js': '' }))).toEqual([
      'lib/lib.js',
      'lib/new.js',
    ]);
  });

  test('in the superproject, when the walkthroughs are a submodule', () => {
    const p = project();
    addSubmodule(p.top, 'walks', { 'features/a.feature': '' });
    const open = () => new Repository(join(p.top, 'walks'), []);
    expect(differingAfter(open, () => p.write({ 'app.js': '2', 'walks/reports/x': '' }))).toEqual(['app.js']);
  });

  test.each([
    ['GIT_LITERAL_PATHSPECS', () => '1'],
    ['GIT_DIR', () => '.git'],
    ['GIT_INDEX_FILE', () => '/nowhere'],
  ])('with %s set', (name, value) => {
    const p = project();
    const clean = p.id();
    setEnv(name, value());
    expect(p.id()).toBe(clean);
    expect(differingAfter(p.open, () => p.write({ 'app.js': '2', 'e2e/reports/x': '' }))).toEqual(['app.js']);
  });

  test('between two sets of uncommitted changes', () => {
    const p = project();
    p.write({ 'app.js': '2', 'new.js': '1' });
    expect(differingAfter(p.open, () => p.write({ 'new.js': '2' }))).toEqual(['new.js']);
  });

  test('by a run that has read the file before', () => {
    const p = project();
    p.write({ 'new.js': '1' });
    const repository = p.open();
    const { id } = repository.read();
    p.write({ 'new.js': '22' });
    expect(repository.read().id).not.toBe(id);
  });
});

test('our outputs, ignored files and a rewrite with the same content are not a change', () => {
  const p = project({ '.gitignore': 'dist/' });
  const outputs = [
    'reports/a',
    'screenshots/a',
    'traces/a',
    'node_modules/a/b',
    '.verdict-pending.json',
    '.last-verify-run',
    '.env.local',
  ];
  const change = () =>
    p.write({ ...Object.fromEntries(outputs.map((name) => [`e2e/${name}`, ''])), 'dist/a': '', 'app.js': '1' });
  expect(differingAfter(p.open, change)).toEqual([]);
});

test('what a desktop or an editor leaves behind is not code, also where it was committed', () => {
  const p = project({ '.DS_Store': '1' });
  const litter = [
    '.DS_Store',
    'e2e/.DS_Store',
    'img/Thumbs.db',
    '._app.js',
    '.app.js.swp',
    'app.js~',
    '#app.js#',
    '.#app.js',
  ];
  const own = ['.swcrc', 'movie.swf', 'thumbs.js'];
  const change = () => p.write(Object.fromEntries([...litter, ...own].map((name) => [name, '2'])));
  expect(differingAfter(p.open, change)).toEqual(own);
});

test.each([
  ['docs/**', ['db.json', 'src/db.json']],
  ['docs', ['db.json', 'src/db.json']],
  ['./docs/', ['db.json', 'src/db.json']],
  ['*.json', ['docs/.hidden/a.md', 'src/db.json']],
  ['**/db.json', ['docs/.hidden/a.md']],
])('ignorePaths: %s', (glob, left) => {
  const p = project();
  const change = () => p.write({ 'db.json': '', 'src/db.json': '', 'docs/.hidden/a.md': '' });
  expect(differingAfter(() => p.open([glob]), change)).toEqual(left);
});

test("the app's version is part of the code", () => {
  const p = project();
  expect(new Set([p.id(), p.id([], '1.0'), p.id([], '1.1')]).size).toBe(3);
});

test("where git refuses the folder, the code is unknown and git's reason is kept", () => {
  const p = project();
  setEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  setEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  setEnv('GIT_CONFIG_NOSYSTEM', '1');
  expect(p.open().read()).toMatchObject({ id: 'unknown', problem: expect.stringContaining('safe.directory') });
});
