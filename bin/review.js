#!/usr/bin/env node
import { main } from '../dist/src/cli/command.js';
import { reviewCommand } from '../dist/src/cli/review-command.js';

await main(reviewCommand);
