#!/usr/bin/env node
const { main, reportLastCommand } = require('../dist/src/reports/bins.cjs');

main(reportLastCommand);
