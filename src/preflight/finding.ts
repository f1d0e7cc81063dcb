// One thing that preflight has to say. Only an error blocks the run.

export interface PreflightFinding {
  level: 'ok' | 'warning' | 'error';
  text: string;
}

export function at(level: PreflightFinding['level']): (text: string) => PreflightFinding {
  return (text) => ({ level, text });
}
