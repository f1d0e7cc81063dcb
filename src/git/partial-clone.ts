// A partial clone goes to the network for each object that it lacks. Here it gets all that a question needs at once.
import { ensure } from '../core/text.js';
import { tryGit } from './git.js';

/** With these a fetch brings objects, and changes nothing else. */
export const ONLY_OBJECTS = [
  '--quiet',
  '--no-auto-gc',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-prune',
  '--refmap=',
];

const sources = new Map<string, { remote: string; lacksTrees: boolean } | null>();

function sourceOf(top: string): { remote: string; lacksTrees: boolean } | null {
  return ensure(sources, top, () => {
    const set = tryGit(top, ['config', '--get-regexp', '^remote\\..*\\.partialclonefilter$']).stdout.toString();
    const [, remote, filter = ''] = /^remote\.(.*)\.partialclonefilter (.*)/.exec(set) ?? [];
    return remote ? { remote, lacksTrees: filter.includes('tree:') } : null;
  });
}

/** `wanted` is not called in a whole clone. As git's own fetch on demand does, this leaves out what is here already. */
export function prefetch(top: string, kind: 'blobs' | 'trees', wanted: () => string[]): void {
  const source = sourceOf(top);
  const oids = source && (kind === 'blobs' || source.lacksTrees) ? [...new Set(wanted())] : [];
  if (!source || oids.length === 0) return;
  const fetch = ['fetch', ...ONLY_OBJECTS, '--filter=blob:none', '--stdin', '--', source.remote];
  tryGit(top, ['-c', 'fetch.negotiationAlgorithm=noop', ...fetch], Buffer.from(`${oids.join('\n')}\n`));
}
