// A package's exports, and every type of its own that they lead to, read from the .d.ts files as tsc lays them out.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const DECLARATION =
  /^(?:export )?(?:declare )?((?:abstract )?(class|const|enum|function|interface|let|type) (\w+).*)$/s;
const LINK = /^(?:import|export) (type )?(?:\{(.*)\}|\*)(?: from ['"](.*)['"])?;$/s;
const INLINE_IMPORT = /import\(['"](\.[^'"]*)['"]\)\.(\w+)/g;
const STRING = /'[^']*'|"[^"]*"/g;

const oneLine = (text) => text.replace(/\s+/g, ' ').trim();
const beside = (file, path) => join(dirname(file), path.replace(/\.js$/, '.d.ts'));

function statementsOf(file) {
  return readFileSync(file, 'utf8')
    .replace(/^ *\/\*\*.*?\*\/\n/gms, '')
    .trim()
    .split(/\n(?=\w)/);
}

/** The names that a file imports or passes on. `export *` has the name `*`. */
function linksOf(file) {
  return statementsOf(file).flatMap((statement) => {
    const [matched, allTypes, names = '*', from] = LINK.exec(statement) ?? [];
    if (!matched) return [];
    return [...names.matchAll(/(type )?([\w*]+)(?: as (\w+))?/g)].map(([, type, original, name = original]) => ({
      name,
      original,
      from,
      typeOnly: Boolean(allTypes ?? type),
    }));
  });
}

/** What a name means in a file: our declarations (several, for overloads), another package's export, or nothing. */
function resolve(file, name) {
  const own = statementsOf(file)
    .map((statement) => DECLARATION.exec(statement))
    .filter((match) => match?.[3] === name);
  if (own.length > 0) return { file, name, kind: own[0][2], texts: own.map(([, text]) => text) };
  for (const link of linksOf(file)) {
    if (link.name === name && link.from && !link.from.startsWith('.')) return { name: link.original, from: link.from };
    if (link.name === name && link.from) return resolve(beside(file, link.from), link.original);
    if (link.name === name && link.original !== name) return resolve(file, link.original);
    const starred = link.name === '*' && link.from.startsWith('.') && resolve(beside(file, link.from), name);
    if (starred) return starred;
  }
  return undefined;
}

function referencesOf(file, text) {
  const named = text.replace(STRING, '').matchAll(/typeof (\w+)|(?<![.\w])([A-Z]\w*)/g);
  return [
    ...[...text.matchAll(INLINE_IMPORT)].map(([, path, name]) => resolve(beside(file, path), name)),
    ...[...named].map(([, value, type]) => resolve(file, value ?? type)),
  ];
}

/** The members of a union. Any other type is its own only member. */
function alternativesOf(type) {
  const parts = [''];
  let depth = 0;
  for (const [token] of type.matchAll(/'[^']*'|"[^"]*"|=>| extends |./g)) {
    if (depth === 0 && (token === '=>' || token === ' extends ')) return [type];
    if ('([{<'.includes(token)) depth++;
    if (')]}>'.includes(token)) depth--;
    if (depth === 0 && token === '|') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map(oneLine);
}

/** A line for each member of a body or a union, so that a new member changes no other line. */
function factsOf({ kind, name }, declaration) {
  const text = declaration.replace(INLINE_IMPORT, '$2');
  const [, head, body] = /^([^\n]*?)(?::| =)? \{\n((?: {4}[^\n]*\n)*)\};?$/.exec(text) ?? [];
  if (head && kind !== 'function' && !head.includes('|')) {
    const members = body.split(/\n(?= {4}[^ }])/).map(oneLine);
    const visible = members.filter((member) => member && !/^(private |#)/.test(member));
    return [head, ...visible.map((member) => `${kind} ${name}: ${member}`)];
  }
  const [, alias, type] = /^(type \w+(?:<.*?>)?) = (.*);$/.exec(oneLine(text)) ?? [];
  const alternatives = alias ? alternativesOf(type) : [];
  return alternatives.length > 1 ? alternatives.map((member) => `${alias}: | ${member}`) : [oneLine(text)];
}

/** No line names a file, so sources can move. */
export function typeFacts(entry) {
  const facts = [];
  const seen = new Set();
  const follow = (target) => {
    if (!target?.texts || seen.has(`${target.file} ${target.name}`)) return;
    seen.add(`${target.file} ${target.name}`);
    for (const text of target.texts) {
      facts.push(...factsOf(target, text));
      referencesOf(target.file, text).forEach(follow);
    }
  };
  for (const { name, typeOnly } of linksOf(entry)) {
    const target = resolve(entry, name);
    if (!target) throw new Error(`Found no declaration of the export ${name}. The entry must list each one by name.`);
    const sort = typeOnly || target.kind === 'type' || target.kind === 'interface' ? 'type' : 'value';
    const alias = target.name === name ? '' : ` is ${target.name}`;
    facts.push(`export ${sort} ${name}${alias}${target.from ? ` from ${target.from}` : ''}`);
    follow(target);
  }
  return facts;
}
