// What went wrong with a git remote, and what to do about it.
import { shellQuote } from '../core/text.js';
import { isAddress, remoteNames, withoutCredentials } from '../git/remotes.js';

const DENIED = /\b40[13]\b|permission|denied to|not allowed to|authenticat|could not read (user|pass)|read.only/i;

function gitSays(words: string): string {
  return `Git says:\n${words.replace(/\n+/g, '\n').replace(/^/gm, '  ')}`;
}

export function cannotFetch(root: string, remote: string, words: string): string {
  const remotes = remoteNames(root);
  const others = remotes.length > 0 ? `, or choose ${remotes.join(' or ')} with --remote` : '';
  const fix = remotes.includes(remote)
    ? `Check that "git fetch ${shellQuote(remote)}" works here, then try again.`
    : isAddress(remote)
      ? 'Check that address, then try again. A token in it is not kept: use a credential helper, or a named remote.'
      : `This clone has no remote of that name. Add it with "git remote add ${shellQuote(remote)} URL"${others}.`;
  return `Cannot fetch the record from ${withoutCredentials(remote)}. ${gitSays(words)}\n${fix}`;
}

export function cannotSend(what: string, remote: string, ref: string, words: string): string {
  const fix = DENIED.test(words)
    ? `Sync again with an account that may push ${ref}; a CI job needs write access to the repository.`
    : /remote rejected/.test(words)
      ? `If the host does not take ${ref}, set "syncRef" in cabinet-verify.json to a branch that is not protected.`
      : 'Sync again when that is mended.';
  return `Could not send ${what} to ${withoutCredentials(remote)}. ${gitSays(words)}\nNothing is lost. ${fix}`;
}

export function recordIsGone(remote: string, ref: string): string {
  return `${withoutCredentials(remote)} has no ${ref}, though this clone has had the record from there: "git push --mirror" deletes it, a move to another host may leave it behind, and a new "syncRef" starts empty`;
}

export function cannotRewrite(remote: string, words: string): string {
  return `Could not prune the record on ${withoutCredentials(remote)}. ${gitSays(words)}\nThat needs an account that may force a push to it, and delete the refs of its past. Nothing of it is lost, but this folder may be pruned already.`;
}
