// A keystroke's diagnostics and a state's questions through Node, as parts of a full resolve there.
//
// Usage: node benches/interactive.js DIR
"use strict";

const { readFileSync } = require("node:fs");
const { resolve, Workspace } = require("kendex-copilot");

const ROUNDS = 101;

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
  ...keystrokes,
  hooksFor: () => state.hooksFor("preToolUse", "bash"),
  agentTools: () => state.agentTools(agent.id),
  permissionFor: () => state.permissionFor("view", { path: "src/a.ts" }),
  instructionsFor: () => state.instructionsFor("src/a.ts"),
};
const times = new Map(["resolve", ...Object.keys(tasks)].map((name) => [name, []]));

function measure(name, task) {
  const start = process.cpuUsage();
  task();
  const { user, system } = process.cpuUsage(start);
  times.get(name).push((user + system) / 1000);
}

// Each call follows a full resolve, so none finds the processor's caches filled by another.
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, task] of Object.entries(tasks)) {
    measure("resolve", () => resolve(folder, options));
    measure(name, task);
  }
}

function median(name) {
  const sorted = times.get(name).sort((left, right) => left - right);
  return sorted[sorted.length >> 1];
}

for (const name of times.keys()) {
  const share = median(name) / median("resolve");
  console.log(`Node   ${name.padEnd(28)}${median(name).toFixed(2).padStart(7)} ms  ${share.toFixed(3)}`);
}
