// What a line that is typed into the recorder means. A check or a question needs no name, and a check no `check`.
import { handlerFor } from '../checks/handlers.js';
import { builtInStep, firstQuoted, wordsOfCheck } from '../core/check-id.js';

export type TypedLine =
  | { type: 'list' | 'help' | 'undo' }
  | { type: 'name'; name: string }
  | { type: 'ask'; question: string }
  | { type: 'check'; words: string; slug?: string }
  | { type: 'step'; body: string };

const COMMANDS = new Map<string, TypedLine>([
  ['?', { type: 'list' }],
  ['help', { type: 'help' }],
  ['undo', { type: 'undo' }],
]);

const hasId = (name: string): boolean => /^\S*\d\S*(\s|$)/.test(name);
const isCheck = (words: string): boolean => handlerFor('', words) !== undefined;
const unquoted = (text: string): string => (/^(["']).*\1$/.test(text) ? (firstQuoted(text) ?? text) : text);

/** `words` have no keyword. */
export function meaningOf(words: string, isDefined: (body: string) => boolean): TypedLine {
  const [{ kind, argument = '' } = {}, command] = [builtInStep(words) ?? undefined, COMMANDS.get(words)];
  if (command) return command;
  if (kind === 'human') return hasId(argument) ? { type: 'step', body: words } : { type: 'ask', question: argument };
  const bare = words.replace(/^check (?:that )?/, '');
  // In `check "News" is ticked`, the quotes hold a thing and no name.
  if (kind === 'auto' && (isCheck(wordsOfCheck(words)) || !isCheck(bare)))
    return hasId(argument) || handlerFor(argument, '')
      ? { type: 'step', body: words }
      : { type: 'check', words: wordsOfCheck(words), slug: argument || undefined };
  if (kind !== 'auto' && isDefined(words)) return { type: 'step', body: words };
  const [, verb, rest = ''] = /^(name(?= )|ask(?: the human)?)(?:$|\s+(.*))/.exec(words) ?? [];
  if (verb) return verb === 'name' ? { type: 'name', name: unquoted(rest) } : { type: 'ask', question: unquoted(rest) };
  return isCheck(bare) ? { type: 'check', words: bare } : { type: 'step', body: words };
}
