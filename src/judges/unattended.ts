// The judges that wait for nobody.
import { STAND_INS } from '../core/verdict.js';
import type { Answer, Judge } from './judge.js';

function always(answer: Answer): Judge {
  return {
    attended: false,
    async ask(_question, record): Promise<void> {
      record(answer);
    },
    stop(): void {},
  };
}

export const autoSkipJudge: Judge = always({ standIn: 'smoke', notes: `${STAND_INS.smoke.prefix} (smoke run)` });
export const deferredJudge: Judge = always({
  standIn: 'deferred',
  notes: `${STAND_INS.deferred.prefix}: waits for cabinet-verify-review`,
});
