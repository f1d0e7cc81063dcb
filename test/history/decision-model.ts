// A small, independent model of decisions on changes, for one version of the code. It shares no code with the product.
// `known` is a set of events, and `changes` gives the changes of each screen.

const of = (known, type) => [...known].filter((event) => event.type === type);
const isUndone = (known, decision) => of(known, 'undo').some((undo) => undo.decision === decision);

export const standingDecisions = (known) => of(known, 'decision').filter((each) => !isUndone(known, each));
export const isCaptured = (known, screen) => of(known, 'capture').some((each) => each.screen === screen);

/** Those that stand on a change of the screen, and did not leave it out. */
export function decisionsOn(known, screen, key, word) {
  return standingDecisions(known).filter(
    (each) => each.word === word && each.keys.includes(key) && !each.leftOut.includes(screen),
  );
}

export function isDecided(known, screen, key) {
  return ['P', 'I'].some((word) => decisionsOn(known, screen, key, word).length > 0);
}

/** `has-issues`, `clean`, `shut`, or `either` where a person passed the screen itself and another rejected a change of it. */
export function statusOf(known, screen, changes) {
  if (!isCaptured(known, screen)) return 'shut';
  const keys = changes[screen];
  const passes = of(known, 'pass').filter((pass) => pass.screen === screen);
  const stands = ({ restsOn }) => !restsOn.some((decision) => isUndone(known, decision));
  const issues = keys.includes('harm') ? [] : keys.flatMap((key) => decisionsOn(known, screen, key, 'I'));
  if (issues.length > 0) return passes.length > 0 ? 'either' : 'has-issues';
  if (!keys.includes('harm') && keys.every((key) => isDecided(known, screen, key))) return 'clean';
  const isBeaten = ({ knew, restsOn }) =>
    restsOn.length > 0 && keys.some((key) => decisionsOn(known, screen, key, 'I').some((issue) => !knew.has(issue)));
  return passes.some((pass) => stands(pass) && !isBeaten(pass)) ? 'clean' : 'shut';
}
