// The report, sync and prune commands. The build joins them into one CommonJS file, which starts in a third of the time.
export { main } from './command.js';
export { pruneCommand } from './prune-command.js';
export { reportLastCommand } from './report-last-command.js';
export { reportStatusCommand } from './report-status-command.js';
export { syncCommand } from './sync-command.js';
