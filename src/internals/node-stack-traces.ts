// Playwright reads a stack trace on every call. Under tsx, Node looks up a source map for each frame of it, every time.
// https://github.com/nodejs/node/blob/main/lib/internal/source_map/prepare_stack_trace.js
import { ensure } from '../core/text.js';

const MOST_TRACES = 2000;

/** Each distinct trace is mapped once, and reads as before. Where Node does not show its formatter, nothing changes. */
export function rememberStackTraces(): void {
  const format = Error.prepareStackTrace;
  if (!process.sourceMapsEnabled || format?.name !== 'ErrorPrepareStackTrace') return;
  const known = new Map<string, string>();
  Error.prepareStackTrace = (error, frames): string => {
    if (known.size >= MOST_TRACES) known.clear();
    const heading: string = format(error, []);
    return heading + ensure(known, frames.join('\n'), (): string => format(error, frames).slice(heading.length));
  };
}
