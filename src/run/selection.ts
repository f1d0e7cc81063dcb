// What a run was asked to do.

export interface Selection {
  /** How many scenarios this process is to run, where that is known. */
  total: number | null;
  shard: string | null;
  parallel: boolean;
  /** `file:line` of each scenario that all shards together select. */
  places?: string[];
  /** Why no scenario is selected, if none is. */
  nothingSelected?: string;
  /** Whether stdout ends with Cucumber's count of steps, and holds no format that a program reads. */
  printsSummary?: boolean;
}

export const UNKNOWN_SELECTION: Selection = { total: null, shard: null, parallel: false };
