#!/usr/bin/env node
const { main, reportLastCommand } = require('./load-reports.cjs')('last');

main(reportLastCommand);
