// Reaches into Cucumber's plugin manager, since support code cannot add a plugin. Tested with Cucumber 12.9 and 13.
// https://github.com/cucumber/cucumber-js/blob/main/src/plugin/plugin_manager.ts
import { createRequire } from 'node:module';

interface Pickle {
  id: string;
  tags: readonly { name: string }[];
  steps: readonly unknown[];
}

/** Workers are sent a copy of the pickle, so the mark is a plain value on it. */
type Marked = Pickle & { cabinetVerifyTurn?: number };
type Entry = { pickle: Marked };
type Transform = (this: unknown, event: string, value: Entry[]) => Promise<Entry[]>;

/** Has the coming run play what `change` makes of its scenarios. */
export function transformPickles(change: (pickles: Marked[]) => Marked[]): void {
  const { prototype } = createRequire(import.meta.url)('@cucumber/cucumber/lib/plugin/plugin_manager')
    .PluginManager as {
    prototype: { transform: Transform };
  };
  const { transform } = prototype;
  prototype.transform = async function (event, value): Promise<Entry[]> {
    const entries = await transform.call(this, event, value);
    if (event !== 'pickles:order') return entries;
    prototype.transform = transform;
    const byId = new Map(entries.map((entry) => [entry.pickle.id, entry]));
    return change(entries.map(({ pickle }) => pickle)).map((pickle) => ({ ...byId.get(pickle.id), pickle }));
  };
}

/** Has the coming run play each scenario once in each of the rounds that `roundsOf` gives, round after round. */
export function repeatPickles(roundsOf: (tags: string[]) => number[], onPlanned: (total: number) => void): void {
  transformPickles((pickles) => {
    const repeated = pickles.flatMap((pickle) =>
      roundsOf(pickle.tags.map(({ name }) => name)).map((round, turn) => ({
        round,
        pickle: { ...pickle, cabinetVerifyTurn: turn },
      })),
    );
    onPlanned(repeated.length);
    return repeated.sort((a, b) => a.round - b.round).map(({ pickle }) => pickle);
  });
}

export function turnOf(pickle: Marked): number {
  return pickle.cabinetVerifyTurn ?? 0;
}
