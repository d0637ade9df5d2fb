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
const text = readFileSync(agent.path, "utf8");

const tasks = {
  resolve: () => resolve(folder, options),
  "a keystroke": (round) => {
    workspace.setText(agent.path, text + round);
    workspace.diagnostics();
  },
  hooksFor: () => state.hooksFor("preToolUse", "bash"),
  agentTools: () => state.agentTools(agent.id),
};
const times = new Map(Object.keys(tasks).map((name) => [name, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, task] of Object.entries(tasks)) {
    const start = process.cpuUsage();
    task(round);
    const { user, system } = process.cpuUsage(start);
    times.get(name).push((user + system) / 1000);
  }
}

const median = (name) => times.get(name).sort((left, right) => left - right)[ROUNDS >> 1];
for (const name of times.keys()) {
  const share = median(name) / median("resolve");
  console.log(`Node   ${name.padEnd(12)}${median(name).toFixed(2).padStart(7)} ms  ${share.toFixed(3)}`);
}
