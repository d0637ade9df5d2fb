// A keystroke's diagnostics and a state's questions through Node, as parts of the time to read the files.
//
// Usage: node benches/interactive.js DIR
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const { resolve, Workspace } = require("kendex-copilot");

const ROUNDS = 101;
const READ_ALL = "find .github -type f -exec cat {} + >/dev/null";

const folder = process.argv[2];
const options = { home: null, env: {}, policyDir: null, trustFolder: true };
const state = resolve(folder, options);
const workspace = new Workspace(folder, options);
const agent = state.agents.find((agent) => agent.status === "active");

/** Types at the end of a file. A line break is a change to any kind of file, and spoils none. */
function keystrokeIn(path) {
  let text = readFileSync(path, "utf8");
  return () => {
    workspace.setText(path, (text += "\n"));
    workspace.diagnostics();
  };
}

const keystrokes = {};
for (const kind of ["agents", "skills", "instructions", "hooks"]) {
  const loaded = state[kind].find((row) => row.status === "active");
  if (loaded) keystrokes[`a keystroke in ${kind}`] = keystrokeIn(loaded.path);
}
const tasks = {
  resolve: () => resolve(folder, options),
  ...keystrokes,
  hooksFor: () => state.hooksFor("preToolUse", "bash"),
  agentTools: () => state.agentTools(agent.id),
  permissionFor: () => state.permissionFor("view", { path: "src/a.ts" }),
  instructionsFor: () => state.instructionsFor("src/a.ts"),
};
const times = new Map(["find and cat", ...Object.keys(tasks)].map((name) => [name, []]));

// One shell does all the reading. Node forks to start a program, and then pays a fault for each page that it writes.
const shell = spawn("sh", { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });

function readAll() {
  shell.stdin.write(`${READ_ALL}; echo\n`);
  return once(shell.stdout, "data");
}

async function measure(name, task) {
  const start = performance.now();
  await task();
  times.get(name).push(performance.now() - start);
}

function median(name) {
  const sorted = times.get(name).sort((left, right) => left - right);
  return sorted[sorted.length >> 1];
}

async function main() {
  // Each call follows a read of all files, so none finds the processor's caches filled by another.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      await measure("find and cat", readAll);
      await measure(name, task);
    }
  }
  shell.stdin.end();
  for (const name of times.keys()) {
    const share = median(name) / median("find and cat");
    console.log(`Node   ${name.padEnd(28)}${median(name).toFixed(2).padStart(7)} ms  ${share.toFixed(3)}`);
  }
}

main();
