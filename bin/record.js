#!/usr/bin/env node
// The project's support code is TypeScript.
import 'tsx/esm';

await import('../dist/src/record.js');
