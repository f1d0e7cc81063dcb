#!/usr/bin/env node
const { main, reportStatusCommand } = require('./load-reports.cjs')('status');

main(reportStatusCommand);
