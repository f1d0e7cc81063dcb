// A project of passed screens, each in a scenario of its own, on which a release is then run.
import { Clone } from './clone.ts';

export const featureOf = (names) =>
  `Feature: F\n${names.map((name) => ` Scenario: ${name}\n  Then ask the human "${name} fine?"\n`).join('')}`;

/** `changes` gives each screen's, as in `{ A: 'logo font' }`. */
export function runRelease(clone, changes, answer = 'deferred', options = {}) {
  const picture = (keys) => [clone.read('CODE'), ...keys.split(' ').filter(Boolean)].join('+');
  const scripts = Object.entries(changes).map(([name, keys]) => [name, `${answer}@${picture(keys)}`]);
  return clone.run(Object.fromEntries(scripts), { reuse: true, ...options });
}

export function passAll(clone, names) {
  return clone.run(Object.fromEntries(names.map((name) => [name, 'P'])));
}

/** The release's code is checked out. */
export async function passedProject(names) {
  const clone = new Clone(featureOf(names));
  await passAll(clone, names);
  clone.checkout('release');
  return clone;
}
