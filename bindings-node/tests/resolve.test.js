"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { dirname, join } = require("node:path");
const { after, test } = require("node:test");
const { Worker } = require("node:worker_threads");
const { State, Workspace, resolve, resolveAsync } = require("kendex-copilot");

const AGENT = ".github/agents/review.agent.md";
const HOOKS = { version: 1, hooks: { preToolUse: [{ type: "command", command: "echo checked", matcher: "bash|powershell" }] } };
const OPTIONS = { home: null, env: {}, trustFolder: true };

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "resolve-")));
const repo = join(root, "repo");
after(() => fs.rmSync(root, { recursive: true }));
for (const [name, text] of [
  [AGENT, "---\ndescription: Reviews\ntools: [read]\n---\nReview it.\n"],
  [".github/hooks/check.json", JSON.stringify(HOOKS)],
  [".github/instructions/python.instructions.md", "---\napplyTo: '**/*.py'\n---\nUse types.\n"],
]) {
  fs.mkdirSync(dirname(join(repo, name)), { recursive: true });
  fs.writeFileSync(join(repo, name), text);
}

test("both forms give the same plain data", async () => {
  const state = resolve(repo, OPTIONS);
  assert.equal(state.agents[0].path, join(repo, AGENT));
  assert.deepEqual(await resolveAsync(repo, OPTIONS), state);
  assert.deepEqual(JSON.parse(JSON.stringify(state)), state);
});

test("a state answers questions, and so does a copy of one", async () => {
  const state = resolve(repo, OPTIONS);
  assert.equal(state.hooksFor("preToolUse", "bash")[0].command, "echo checked");
  assert.deepEqual(state.hooksFor("preToolUse", "view"), []);
  assert.deepEqual(State.hooksFor(structuredClone(state), "preToolUse"), state.hooks);
  assert.deepEqual(state.agentTools("review", { subagent: true }).tools, ["view"]);
  assert.deepEqual((await state.instructionsForAsync("src/main.py"))[0].applyTo, ["**/*.py"]);
});

test("a failure rejects with its code and path", async () => {
  const path = join(repo, "nowhere");
  await assert.rejects(resolveAsync(path), { code: "not-found", path });
  await assert.rejects(Workspace.newAsync(path), { code: "not-found", path });
  await assert.rejects(resolveAsync(repo, { mdoe: "prompt" }), { code: "invalid-input", message: /`mdoe`/ });
});

test("the event loop turns while a promised call works", async () => {
  const overlay = { ".github/hooks/large.json": `[${"1,".repeat(150_000)}1]` };
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await resolveAsync(repo, { ...OPTIONS, overlay });
  clearInterval(timer);
  assert.ok(turns > 1, `${turns} turns`);
});

test("promised calls on one object keep their order", async () => {
  const workspace = await Workspace.newAsync(repo, OPTIONS);
  const descriptions = Array.from({ length: 50 }, (_, index) => `edit ${index}`);
  const states = descriptions.map((description) => {
    workspace.setTextAsync(AGENT, `---\ndescription: ${description}\n---\n`);
    return workspace.stateAsync();
  });
  assert.deepEqual((await Promise.all(states)).map((state) => state.agents[0].description), descriptions);
  workspace.close(AGENT);
  assert.deepEqual(workspace.state(), resolve(repo, OPTIONS));
});

test("a worker thread can load the addon too", async () => {
  const script = `const { parentPort, workerData: [module, repo, options] } = require("node:worker_threads");
    parentPort.postMessage(new (require(module).Workspace)(repo, options).state());`;
  const worker = new Worker(script, { eval: true, workerData: [require.resolve("kendex-copilot"), repo, OPTIONS] });
  const [state] = await require("node:events").once(worker, "message");
  assert.deepEqual(state, resolve(repo, OPTIONS));
});

test("a question gets the skills and the agent that it needs", () => {
  const overlay = {
    "/home/me/.copilot/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\n",
    ".github/agents/other.agent.md": "---\ndescription: d\n---\nBody",
    ".github/agents/reader.agent.md": "---\nname: Reader\ndescription: d\ntools: [read]\n---\nBody",
  };
  const options = { inMemory: true, home: "/home/me", env: {}, policyDir: null, overlay, cliArgs: ["--agent", "Reader"] };
  const state = resolve("/repo", options);
  assert.deepEqual(state.agentTools("Reader"), state.agentTools("reader"));
  assert.equal(state.permissionFor("bash", { command: "ls" }).decision, "deny");
  assert.equal(state.permissionFor("view", { path: "/home/me/.copilot/skills/lint/a.md" }).decision, "allow");
  assert.equal(state.permissionFor("view", { path: "/home/me/a.md" }).decision, "ask");
  assert.throws(() => State.agentTools({ ...state, agents: 1 }, "reader"), { code: "invalid-input" });
});
