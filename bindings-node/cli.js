#!/usr/bin/env node
// The `kendex-copilot` program.
"use strict";

try {
  process.exitCode = require("./addon.js").main(process.argv.slice(2));
} catch (error) {
  console.error(`kendex-copilot: ${error.message}`);
  process.exitCode = 2;
}
