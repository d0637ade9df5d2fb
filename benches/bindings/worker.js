// For each line of input, resolves a folder and prints the seconds that it took and the skills that it found.
"use strict";

const { createInterface } = require("node:readline");
const { resolve } = require("kendex-copilot");

createInterface({ input: process.stdin }).on("line", () => {
  const start = performance.now();
  const { skills } = resolve(process.argv[2], { home: null, env: {}, policyDir: null, trustFolder: true });
  console.log(`${(performance.now() - start) / 1000} ${skills.length}`);
});
