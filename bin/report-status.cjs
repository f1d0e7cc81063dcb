#!/usr/bin/env node
const { main, reportStatusCommand } = require('../dist/src/reports/bins.cjs');

main(reportStatusCommand);
