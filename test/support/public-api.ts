// The package's public surface as text: each export's declaration, the bins' flags and the variables.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function declarations(file, name) {
  const statements = readFileSync(file, 'utf8')
    .replace(/^ *\/\*\*.*?\*\/\n/gms, '')
    .split(/\n(?=export |import |declare |interface |type )/);
  return statements
    .filter((statement) => new RegExp(`^export (declare )?(\\w+ ${name}\\b|type \\{ ${name} \\})`).test(statement))
    .join('\n')
    .trim();
}

export function publicApi(root) {
  const source = join(root, 'dist/src');
  const exported = [
    ...readFileSync(join(source, 'index.d.ts'), 'utf8').matchAll(/export (?:type )?\{(.*?)\} from '(.*?)\.js'/gs),
  ].flatMap(([, names, file]) =>
    names
      .split(',')
      .map((name) => name.replace('type ', '').trim())
      .filter(Boolean)
      .map((name) => `// ${name}\n${declarations(join(source, `${file}.d.ts`), name.split(' ')[0])}`),
  );
  const bins = Object.entries(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).bin).map(([name, file]) => {
    const help = execFileSync(process.execPath, [join(root, file), '--help'], { encoding: 'utf8' });
    return `${name} ${[...new Set(help.match(/--[a-z-]+/g))].sort().join(' ')}`;
  });
  const code = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith('.js'))
    .map((file) => readFileSync(join(source, file), 'utf8'));
  const names = [...code.join('\n').matchAll(/(?:CABINET_VERIFY_|PREFIX\}|\b(?:on|parsed)\(')([A-Z][A-Z_]+)/g)].map(
    ([, name]) => `CABINET_VERIFY_${name}`,
  );
  return `${[
    ...exported.sort(),
    bins.join('\n'),
    [...new Set(names)]
      .filter((name) => !name.includes('INTERNAL'))
      .sort()
      .join('\n'),
  ].join('\n\n')}\n`;
}
