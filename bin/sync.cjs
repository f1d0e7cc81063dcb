#!/usr/bin/env node
const { main, syncCommand } = require('../dist/src/reports/formats/bins.cjs');

main(syncCommand);
