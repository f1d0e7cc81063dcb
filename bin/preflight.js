#!/usr/bin/env node
import '../dist/src/cli/preflight.js';
