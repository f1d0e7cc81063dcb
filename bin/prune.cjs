#!/usr/bin/env node
const { main, pruneCommand } = require('../dist/src/reports/formats/bins.cjs');

main(pruneCommand);
