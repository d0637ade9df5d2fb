"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { test } = require("node:test");
const { State, Workspace, resolve, resolveAsync } = require("kendex-copilot");
const native = require("../addon.js");

const hooks = (command) => JSON.stringify({ version: 1, hooks: { preToolUse: [{ type: "command", command }] } });
const optionsWith = (command) => ({
  ...{ inMemory: true, home: null, env: {}, policyDir: null, trustFolder: true },
  overlay: { ".github/hooks/a.json": hooks(command), "AGENTS.md": "Be brief." },
});
const OPTIONS = optionsWith("true");

test("a question does not send the state back", async (context) => {
  const workspace = new Workspace("/repo", OPTIONS);
  const states = [resolve("/repo", OPTIONS), await resolveAsync("/repo", OPTIONS), workspace.state(), await workspace.stateAsync()];
  const { mock } = context.mock.method(native, "call");
  for (const state of states) assert.equal(state.hooksFor("preToolUse").length, 1);
  assert.deepEqual(mock.calls.map((call) => call.arguments[1]), Array(4).fill('{"event":"preToolUse"}'));
});

test("a state that was changed in place answers for what it now holds", () => {
  for (const change of [
    (state) => state.hooks.pop(),
    (state) => state.hooks.push(state.hooks[0]),
    (state) => state.hooks[0].args.push("--more"),
    (state) => (state.hooks[0].command = "other"),
    (state) => (state.hooks[0].reason = { code: "invalid-json", message: "m" }),
    (state) => (state.hooks = []),
  ]) {
    const state = resolve("/repo", OPTIONS);
    const before = state.hooksFor("preToolUse");
    change(state);
    assert.notDeepEqual(state.hooksFor("preToolUse"), before);
    assert.deepEqual(state.hooksFor("preToolUse"), State.hooksFor(structuredClone(state), "preToolUse"));
  }
});

test("a copy of a state answers for itself", () => {
  const state = resolve("/repo", OPTIONS);
  for (const copy of [{ ...state }, structuredClone(state), JSON.parse(JSON.stringify(state))]) {
    assert.deepEqual(State.hooksFor(copy, "preToolUse"), state.hooks);
    copy.hooks = [];
    assert.deepEqual(State.hooksFor(copy, "preToolUse"), []);
  }
});

test("many states keep their own answers, and one that lost its handle gets a new one", async (context) => {
  const commands = Array.from({ length: 40 }, (_, index) => `echo ${index}`);
  const states = await Promise.all(commands.map((command) => resolveAsync("/repo", optionsWith(command))));
  const promised = states.flatMap((state) => [1, 2].map(() => state.permissionForAsync("view", { path: "a" })));
  assert.deepEqual(states.map((state) => state.hooksFor("preToolUse")[0].command), commands);
  assert.equal(new Set((await Promise.all(promised)).map((answer) => answer.decision)).size, 1);

  const { mock } = context.mock.method(native, "call");
  for (let count = 0; count < 2; count++) assert.equal(states[0].hooksFor("preToolUse")[0].command, commands[0]);
  assert.deepEqual(mock.calls.map((call) => "this" in JSON.parse(call.arguments[1])), [true, false]);
});

test("states of 300 MB in one turn of the event loop stay under 250 MiB", () => {
  const script = `
    const options = ${JSON.stringify(OPTIONS)};
    options.overlay[".github/agents/a.agent.md"] = "---\\ndescription: " + "x".repeat(500_000) + "\\n---\\n";
    const workspace = new (require("kendex-copilot").Workspace)("/repo", options);
    for (let count = 0; count < 600; count++) if (workspace.state().agents[0].description.length < 500_000) throw count;
    console.log(process.resourceUsage().maxRSS / 1024);`;
  const peak = Number(execFileSync(process.execPath, ["--max-old-space-size=64", "-e", script], { cwd: __dirname }));
  assert.ok(peak < 250, `${peak} MiB`);
});

test("promised calls that overlap each get the findings of their turn", async () => {
  const texts = ["---\ndescription: d\n---\nBody", "---\ndescription: a: b\n---\n", ""];
  const [workspace, inStep, agent] = [new Workspace("/repo", OPTIONS), new Workspace("/repo", OPTIONS), ".github/agents/a.agent.md"];
  const turns = texts.map((text) => Promise.all([workspace.setTextAsync(agent, text), workspace.diagnosticsAsync()]));
  for (const [turn, [, findings]] of (await Promise.all(turns)).entries()) {
    inStep.setText(agent, texts[turn]);
    assert.deepEqual(findings, inStep.state().diagnostics);
  }
});
