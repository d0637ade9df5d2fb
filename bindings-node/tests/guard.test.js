"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");

const copilot = require("kendex-copilot");

const CHECKOUT = path.join(__dirname, "../..");
const payload = (toolName, toolArgs) => JSON.stringify({ sessionId: "s", cwd: "/repo", toolName, toolArgs });

test("every sample payload is typed", () => {
  const folder = path.join(CHECKOUT, "tests/samples/hook-payloads");
  const read = (name) => copilot.parseHookPayload(name.split(/[-.]/)[0], fs.readFileSync(path.join(folder, name)));
  const payloads = fs.readdirSync(folder).map(read);
  assert.equal(new Set(payloads.map(({ details }) => details.kind)).size, 15);
  for (const { extra } of payloads) assert.deepEqual(extra, {});
});

test("the caller judges each target", () => {
  const guard = new copilot.Guard("pre", payload("web_fetch", { url: "a", href: "b" }));
  assert.deepEqual(guard.targets()[1], { kind: "url", value: "b" });
  const ask = { kind: "ask", reason: "b?" };
  assert.deepEqual(guard.decide([{ kind: "allow" }, ask]), copilot.answerPreToolUse(ask));
  assert.equal(guard.decide([{ kind: "allow" }]).exitCode, 2);
  assert.throws(() => guard.decide([Promise.resolve(ask), undefined]), { code: "invalid-input" });
});

test("the example fails closed", () => {
  for (const [args, input, exitCode, reason] of [
    [["pre"], payload("bash", { command: "ls" }), 0, /^$/],
    [["pre"], payload("bash", { command: "rm -rf x" }), 0, /"deny".*rm -rf/],
    [["pre"], payload("create", { path: ".github/hooks/é😀.json" }), 0, /"deny".*é😀/],
    [["pre"], payload("create", { path: "a/".repeat(200) }), 2, /a path is over/],
    [["pre"], Buffer.from([0xff]), 2, /not UTF-8/],
    [["pre"], " ".repeat(17 * 2 ** 20), 2, /larger than/],
    [[], payload("view", { path: "a" }), 2, /phase/],
    [["post"], "{", 0, /^$/],
  ]) {
    const done = spawnSync(process.execPath, [path.join(CHECKOUT, "dist/examples/guard.mjs"), ...args], { input });
    assert.equal(done.status, exitCode);
    assert.match(done.stdout.toString(), reason);
  }
});

test("a declared guard is live once its file is there", () => {
  const options = { inMemory: true, trustFolder: true, mode: "prompt", overlay: { "/r/README.md": "" } };
  assert.equal(copilot.diagnoseGuard("/r", "g", ["g"], options).problems[0].code, "missing-path");
  const [file] = copilot.renderHook(copilot.declareGuard("g", ["g"])).files;
  options.overlay[file.path] = file.content;
  assert.equal(copilot.diagnoseGuard("/r", "g", ["g"], options).live, true);
});

test("a hook is tested without Copilot", () => {
  const entry = { exec: "run", args: ["a b"], env: { KEY: "value" } };
  const overlay = { "/r/.github/hooks/a.json": JSON.stringify({ hooks: { PreToolUse: [entry] } }) };
  const options = { inMemory: true, home: null, overlay };
  const [hook] = copilot.resolve("/r", options).hooks;
  const { program, args, env } = copilot.hookInvocation("/r", hook, options);
  assert.deepEqual([program, args, env.KEY], ["run", ["a b"], "value"]);

  const { event, spelling } = hook;
  assert.equal(JSON.parse(copilot.buildHookPayload(event, "/r", { tool: "view", spelling })).tool_name, "Read");
  const stdout = Buffer.from('{"hookSpecificOutput": {"permissionDecision": "ask"}}');
  assert.equal(copilot.interpretHookOutput(event, stdout, 0, { spelling }).decision, "ask");
  assert.equal(copilot.interpretHookOutput(event, stdout, 1, { spelling }).decision, "deny");
});
