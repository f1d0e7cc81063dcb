// Cucumber's tag expressions, such as `@free and not @manual`.
import { createRequire } from 'node:module';
import { messageOf, UsageError } from '../core/errors.js';

export type TagFilter = (tags: string[]) => boolean;

export function tagFilter(expression: string): TagFilter {
  const { parse } = createRequire(import.meta.url)(
    '@cucumber/tag-expressions',
  ) as typeof import('@cucumber/tag-expressions');
  try {
    const parsed = parse(expression);
    return (tags) => parsed.evaluate(tags);
  } catch (error) {
    throw new UsageError(`${messageOf(error)} An example: '@free and not @manual'`);
  }
}
