"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const copilot = require("kendex-copilot");

const IN_MEMORY = { inMemory: true, home: null, env: {}, policyDir: null };
const SKILL = { path: "SKILL.md", content: "---\nname: lint\ndescription: Lints\n---\n" };
const HALF = "😀".slice(0, 1);
const payload = (command) => JSON.stringify({ sessionId: "s", toolName: "bash", toolArgs: { command } });

function planSkill(context, files) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "runtime-")));
  context.after(() => fs.rmSync(dir, { recursive: true }));
  const request = { dir, owner: "tests", declarations: { skills: [{ name: "lint", files: [SKILL, ...files] }] } };
  return copilot.planInstall(request, { home: path.join(dir, "home"), env: {} });
}

test("text that was cut inside an emoji keeps its length", () => {
  assert.equal(copilot.parseInstruction(`a${HALF}b😀\\ud83d\\${HALF}`).value.body, "a\ufffdb😀\\ud83d\\\ufffd");
  const overlay = { [`.github/agents/a${HALF}.agent.md`]: "---\ndescription: d\n---\n" };
  assert.equal(copilot.resolve("/repo", { ...IN_MEMORY, overlay }).agents[0].id, "a\ufffd");
  assert.match(new copilot.Guard("pre", payload("ls")).decide([{ kind: "deny", reason: `No ${HALF}` }]).stdout, /No /);
});

test("a result with properties of the caller's own can be sent back", (context) => {
  const overlay = { ".github/agents/a.agent.md": "---\ndescription: d\ntools: []\n---\n" };
  const state = copilot.resolve("/repo", { ...IN_MEMORY, overlay });
  state.loadedAt = 1;
  state.agents[0].selected = true;
  assert.equal(state.agentTools("a").unrestricted, false);

  const agent = copilot.parseAgent("---\ndescription: d\n---\nBody\n").value;
  assert.equal(copilot.writeAgent({ ...agent, uri: "file:///a" }), copilot.writeAgent(agent));

  const plan = planSkill(context, []);
  plan.changes[0].approved = true;
  assert.equal(copilot.applyInstall({ ...plan, shownAt: 1 }).changed.length, plan.changes.length);
});

test("a slip on a result is still an error", () => {
  const agent = copilot.parseAgent("---\ndescription: d\n---\n").value;
  for (const key of ["bdy", "user_invocable"]) {
    assert.throws(() => copilot.writeAgent({ ...agent, [key]: "" }), { code: "invalid-input", message: /unknown/ });
  }
  assert.throws(() => copilot.writeAgent({ description: "d", colour: "red" }), { message: /`colour`/ });
});

test("binary files up to the limit of a request install", (context) => {
  const bytes = Buffer.alloc(7 << 20, 0xff);
  const files = ["a", "b", "c", "d"].map((name) => ({ path: name, content: bytes.toString("base64"), base64: true }));
  const plan = planSkill(context, files);
  copilot.applyInstall(plan);
  assert.ok(fs.readFileSync(path.join(plan.request.dir, ".agents/skills/lint/d")).equals(bytes));
});

test("guards that live side by side keep their own calls", () => {
  const buffer = Buffer.from(payload("one"));
  const guards = [new copilot.Guard("pre", buffer), new copilot.Guard("pre", payload("two"))];
  buffer.fill(0);
  assert.deepEqual([...guards, ...guards].map((guard) => guard.targets()[0].value), ["one", "two", "one", "two"]);
});

test("20,000 guards in one turn of the event loop stay under 200 MiB", () => {
  const script = `
    const { Guard } = require("kendex-copilot");
    for (let count = 0; count < 20_000; count++) new Guard("pre", process.argv[1]).decide([{ kind: "pass" }]);
    console.log(process.resourceUsage().maxRSS / 1024);`;
  const large = JSON.stringify({ toolName: "create", toolArgs: { path: "a", file_text: "x".repeat(10_000) } });
  const peak = Number(execFileSync(process.execPath, ["-e", script, large], { cwd: __dirname }));
  assert.ok(peak < 200, `${peak} MiB`);
});
