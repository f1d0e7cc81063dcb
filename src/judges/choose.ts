// Who answers this run's questions.
import { isatty } from 'node:tty';
import type { Settings } from '../settings/settings.js';
import { ExchangeJudge, type ExchangeOptions } from './exchange.js';
import type { Judge } from './judge.js';
import { TerminalJudge } from './terminal.js';

export function hasTerminal(): boolean {
  return isatty(0);
}

export function chooseJudge(settings: Settings, options: Omit<ExchangeOptions, 'timeoutMs'>): Judge {
  return hasTerminal()
    ? new TerminalJudge(options.printer, options.root)
    : new ExchangeJudge({ ...options, timeoutMs: settings.verdictTimeoutMs });
}
