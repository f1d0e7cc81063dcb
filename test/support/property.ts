// Seeded property tests. FUZZ_RUNS and FUZZ_SEED turn them into a long fuzzing run.
import fc from 'fast-check';

export function holds(...args) {
  fc.assert(fc.property(...args), {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 300),
  });
}

/** For a property that takes a while: `runs` cases, or a hundredth of FUZZ_RUNS. */
export function holdsAsync(runs, ...args) {
  const numRuns = process.env.FUZZ_RUNS ? Number(process.env.FUZZ_RUNS) / 100 : runs;
  return fc.assert(fc.asyncProperty(...args), { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns });
}

/** Text put together from the pieces that a reader cares about, and from anything else. */
export function soup(...pieces) {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...pieces) },
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  return fc.array(piece, { maxLength: 14 }).map((parts) => parts.join(''));
}
