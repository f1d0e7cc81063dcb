// The `views` key of the config file.
import * as v from 'valibot';
import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/text.js';
import { COLOR_SCHEMES, ENGINES, parseLocale, parseSize, parseView, type View, viewId } from '../core/view.js';
import { tagFilter } from '../features/tags.js';

const MOST_VIEWS = 20;
const EXAMPLE = 'such as {"desktop": {}, "phone": {"device": "iPhone 13"}}';
const SIZE = 'must be a width and a height, such as "375x667"';
const LOCALE = 'must be a language tag, such as "de-DE"';
const DEVICE = 'must be a name from Playwright\'s list of devices, such as "iPhone 13"';
const TAGS = 'must be a tag expression, such as "@checkout and not @admin"';

function parsedBy<T>(parse: (text: string) => T | undefined, message: string): v.GenericSchema<string, T> {
  return v.pipe(
    v.string(message),
    v.check((text) => parse(text) !== undefined, message),
    v.transform((text) => parse(text) as T),
  );
}

function oneOf<T extends string>(options: readonly T[]): v.GenericSchema<string, T> {
  const parse = (text: string): T | undefined => options.find((option) => option === text.trim().toLowerCase());
  return parsedBy(parse, `must be one of ${options.join(', ')}`);
}

const PARTS = {
  device: v.optional(
    parsedBy((text) => (parseView(text, [])?.device === text.trim() ? text.trim() : undefined), DEVICE),
  ),
  viewport: v.optional(
    v.pipe(
      v.unknown(),
      // Playwright's own form.
      v.transform((size) => (isRecord(size) ? `${size.width}x${size.height}` : (size as string))),
      parsedBy(parseSize, SIZE),
    ),
  ),
  colorScheme: v.optional(oneOf(COLOR_SCHEMES)),
  locale: v.optional(parsedBy(parseLocale, LOCALE)),
  browser: v.optional(oneOf(ENGINES)),
  tags: v.optional(
    v.pipe(
      v.string(TAGS),
      v.trim(),
      v.includes('@', TAGS),
      v.rawCheck(({ dataset, addIssue }) => {
        try {
          if (dataset.typed) tagFilter(dataset.value);
        } catch (error) {
          addIssue({ message: `cannot be read. ${messageOf(error)}` });
        }
      }),
    ),
  ),
};

const Parts = v.pipe(
  v.custom<object>(isRecord, 'must be an object, such as {"device": "iPhone 13"}'),
  v.strictObject(PARTS, `is not a part of a view. A view has: ${Object.keys(PARTS).join(', ')}`),
);

const Name = v.pipe(
  v.string(),
  v.regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,39}$/u,
    'must be a name of up to 40 letters, digits, spaces, ".", "_" and "-"',
  ),
);

function clashIn(views: View[]): string | undefined {
  for (const [at, view] of views.entries()) {
    const before = views.slice(0, at);
    const twin = before.find((other) => viewId(other) === viewId(view));
    if (twin)
      return `has "${twin.name}" and "${view.name}", which are the same view. Keep one, and join their tags with "or"`;
    const namesake = before.find(({ name }) => name?.toLowerCase() === view.name?.toLowerCase());
    if (namesake) return `has "${namesake.name}" and "${view.name}". Give them names that differ by more than case`;
  }
  return undefined;
}

export const ViewsSchema = v.pipe(
  v.custom<object>(isRecord, `must give each view a name, ${EXAMPLE}`),
  v.check((views) => Object.keys(views).length <= MOST_VIEWS, `may have up to ${MOST_VIEWS} views`),
  v.record(Name, Parts),
  v.transform((views): View[] => Object.entries(views).map(([name, parts]) => ({ name, ...parts }))),
  v.rawCheck(({ dataset, addIssue }) => {
    const message = dataset.typed && !dataset.issues ? clashIn(dataset.value) : undefined;
    if (message) addIssue({ message });
  }),
);
