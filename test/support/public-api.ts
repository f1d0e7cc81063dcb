// The installed package's public surface, as facts that each stand alone on one line.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { formatFacts } from './public-formats.ts';
import { typeFacts } from './public-types.ts';

function flagFacts(root, bins) {
  return Object.entries(bins).flatMap(([name, file]) => {
    const help = execFileSync(process.execPath, [join(root, file), '--help'], { encoding: 'utf8' });
    return help.match(/--[a-z-]+/g).map((flag) => `bin ${name}: ${flag}`);
  });
}

function variableFacts(dist) {
  const code = readdirSync(dist, { recursive: true })
    .filter((file) => file.endsWith('.js'))
    .map((file) => readFileSync(join(dist, file), 'utf8'));
  return [...code.join('\n').matchAll(/(?:CABINET_VERIFY_|PREFIX\}|(?<![.\w])(?:on|parsed)\(')([A-Z][A-Z_]+)/g)]
    .map(([, name]) => `variable CABINET_VERIFY_${name}`)
    .filter((fact) => !fact.includes('INTERNAL'));
}

export async function publicApi() {
  const root = join(inject('installed').e2e, 'node_modules/cabinet-verify');
  const { bin, types } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const facts = [
    ...typeFacts(join(root, types)),
    ...flagFacts(root, bin),
    ...variableFacts(join(root, 'dist')),
    ...(await formatFacts()),
  ];
  return [...new Set(facts)].sort();
}
