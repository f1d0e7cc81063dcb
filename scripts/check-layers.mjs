// Part of `npm run lint`: a folder of src/ imports only from the layers before its own, and some packages have one owner.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { repo } from './lib/project.mjs';

const LAYERS = [
  ['core'],
  ['secrets'],
  ['history', 'files', 'page'],
  ['features', 'changes', 'terminal', 'git'],
  ['settings'],
  ['ledger', 'internals', 'downloads', 'mail'],
  ['browser', 'judges', 'reports'],
  ['driver'],
  ['capture', 'filing', 'prune', 'run'],
  ['checks', 'review'],
  ['steps', 'answers'],
  ['preflight', 'recorder'],
  ['cucumber', 'api'],
  ['cli'],
  ['index.ts'],
  ['steps.ts'],
];
const PURE = ['core', 'secrets', 'history', 'page'];
const OWNERS = [
  [/^(playwright(-core)?|@playwright\/test)(\/|$)/, (folder) => ['browser', 'internals'].includes(folder)],
  [/^@cucumber\/cucumber(\/|$)/, (folder) => ['cucumber', 'internals'].includes(folder)],
  [/^node:(fs|child_process|net|http)(\/|$)/, (folder) => !PURE.includes(folder)],
];

const folderOf = (file) => file.split('/')[0].replace(/\.js$/, '.ts');
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function problemWith(file, target) {
  const folder = folderOf(file);
  if (!target.startsWith('.')) {
    return OWNERS.some(([name, mayUse]) => name.test(target) && !mayUse(folder)) && 'another folder owns';
  }
  const other = folderOf(posix.join(posix.dirname(file), target));
  return other !== folder && layerOf(other) >= layerOf(folder) && 'is not in an earlier layer';
}

const source = join(repo, 'src');
for (const name of readdirSync(source, { recursive: true })) {
  const file = name.replaceAll('\\', '/');
  if (!/\.tsx?$/.test(file) || file.startsWith('scaffold/')) continue;
  const imports = readFileSync(join(source, name), 'utf8').matchAll(
    /^(?:import|export|\}).* '([^']+)';$|import\('([^']+)'\)/gm,
  );
  for (const [, named, loaded] of imports) {
    const problem = problemWith(file, named ?? loaded);
    if (!problem) continue;
    console.error(`src/${file} imports ${named ?? loaded}, which ${problem}. See docs/architecture.md.`);
    process.exitCode = 1;
  }
}
