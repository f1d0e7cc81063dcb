// What it costs to compare and group a release's screens, against capturing them.
import { screen } from '../../fixtures/shop/screens.mjs';
import { openLooker } from '../lib/looker.mjs';

const SCREENS = Number(process.env.BENCH_SCREENS ?? 300);

export async function groups(e2e) {
  const looker = await openLooker(e2e);
  const [sets, seconds] = [new Set(), { capture: 0, compare: 0 }];
  for (let n = 0; n < SCREENS; n++) {
    const passed = await looker.look(screen(n));
    const now = await looker.look(screen(n, { isNew: true }));
    const since = performance.now();
    for (const { key } of (await looker.compare(now, passed)).causes) sets.add(key);
    seconds.compare += (performance.now() - since) / 1000;
    seconds.capture += now.captureMs / 1000;
  }
  await looker.close();
  const { capture, compare } = seconds;
  console.log(
    `Comparing ${SCREENS} screens with ${sets.size} causes, against capturing them: ${(compare / capture).toFixed(2)}x (${compare.toFixed(1)} s against ${capture.toFixed(1)} s)`,
  );
}
