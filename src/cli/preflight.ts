// Projects scaffolded by 0.2.3 run this file by its path, so it is an entry point as well as the bin.
import { main } from './command.js';
import { preflightCommand } from './preflight-command.js';

await main(preflightCommand);
