#!/usr/bin/env node
const { main, reportLastCommand } = require('../dist/src/reports/formats/bins.cjs');

main(reportLastCommand);
