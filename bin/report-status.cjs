#!/usr/bin/env node
const { main, reportStatusCommand } = require('../dist/src/reports/formats/bins.cjs');

main(reportStatusCommand);
