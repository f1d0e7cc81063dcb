// The outline that is stored of a sweep: its items, less the secrets and whatever ties them to the live page.
import { type Outline, PANE_LABEL } from '../core/screen.js';
import { groupBy } from '../core/text.js';
import { secrets } from '../secrets/registry.js';
import type { Layout } from './sheet.js';

/** What scrolls in a pane shows best in the pane's own part. Anything else does where it is first seen. */
function echoesIn({ items, parts }: Layout): Map<number, number> {
  const frames = [...new Set(items.map(({ framed }) => framed))];
  const sightings = groupBy(items.entries(), ([, { framed, id, text, style }]) =>
    [frames.indexOf(framed), id, text, style].join('\0'),
  );
  const echoes = new Map<number, number>();
  for (const all of sightings.values()) {
    const [best, shown] = all.findLast(([, { part = 0 }]) => parts[part]?.label.startsWith(PANE_LABEL)) ?? all[0] ?? [];
    for (const [at, { part }] of all) if (best !== undefined && part !== shown?.part) echoes.set(at, best);
  }
  return echoes;
}

export function outlineOf(layout: Layout): Outline {
  const echoes = layout.parts.length > 1 ? echoesIn(layout) : undefined;
  return layout.items.map(({ kind, role, text, box, style, isCut, layer, part, id, framed }, at) => {
    const before = layout.items[at - 1];
    const goesOn = (before?.id === id && before.framed === framed && before.kind === kind) || undefined;
    return {
      kind,
      role,
      text: text && secrets.redactShown(text),
      box,
      style,
      goesOn,
      isCut,
      layer,
      part,
      echoOf: echoes?.get(at),
    };
  });
}
