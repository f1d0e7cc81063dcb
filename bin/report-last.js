#!/usr/bin/env node
import { main } from '../dist/src/cli/command.js';
import { reportLastCommand } from '../dist/src/cli/report-last-command.js';

await main(reportLastCommand);
