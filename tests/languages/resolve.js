// For each line of input, a JSON list of a folder and options, prints that folder's state.
"use strict";

const { createInterface } = require("node:readline");
const { resolveAsync } = require("kendex-copilot");

createInterface({ input: process.stdin }).on("line", async (line) => {
  console.log(JSON.stringify(await resolveAsync(...JSON.parse(line))));
});
