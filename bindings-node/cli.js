#!/usr/bin/env node
// The `kendex-copilot` program.
"use strict";

function fail(error) {
  console.error(`kendex-copilot: ${error.message}`);
  process.exitCode = 2;
}

// A reader such as `head` may have had enough.
process.stdout.on("error", (error) => error.code === "EPIPE" || fail(error));
try {
  const { runCommand } = require("./generated/check.js");
  const { stdout, stderr, exitCode } = runCommand(process.argv.slice(2));
  process.exitCode = exitCode;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
} catch (error) {
  fail(error);
}
