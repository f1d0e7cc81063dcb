// What the rules are given besides the records: today's scenarios and today's code.
import type { Scenario } from '../core/scenario.js';
import type { History } from './history.js';

export interface Today {
  history: History;
  /** Every scenario of the project. */
  scenarios: Scenario[];
  /** Whether a recorded code id stands for the content that is here now. */
  isThisCode(code: string): boolean;
}
