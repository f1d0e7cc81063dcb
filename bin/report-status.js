#!/usr/bin/env node
import { main } from '../dist/src/cli/command.js';
import { reportStatusCommand } from '../dist/src/cli/report-status-command.js';

await main(reportStatusCommand);
