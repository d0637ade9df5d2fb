"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const copilot = require("kendex-copilot");

const DECLARATIONS = {
  agents: [{ name: "Team/Reviewer", description: "Reviews", allowTools: ["Read"] }],
  skills: [{ name: "lint", files: [{ path: "SKILL.md", content: "---\nname: lint\ndescription: Lints\n---\n" }] }],
  hooks: [{ name: "guard", registrations: [{ event: "PreToolUse", matcher: "Bash" }], script: "exit 2\n" }],
  mcpServers: [{ name: "db", command: "serve", env: { api_TOKEN: "$TOKEN" } }],
};

function setUp(context) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "install-")));
  context.after(() => fs.rmSync(root, { recursive: true }));
  const dir = path.join(root, "repo");
  fs.mkdirSync(dir);
  const machine = { home: path.join(root, "home"), env: { COPILOT_ALLOW_ALL: "true" } };
  return { dir, machine, request: { dir, owner: "tests", declarations: DECLARATIONS } };
}

test("each kind renders alone", () => {
  const modelBindings = { fast: "mini" };
  const agent = copilot.renderAgent({ name: "a", description: "d", model: "haiku" }, { modelBindings });
  assert.match(agent.files[0].content, /model: mini\n/);
  assert.equal(copilot.renderHook(DECLARATIONS.hooks[0], { scope: "global" }).files[1].path, ".copilot/hooks/guard.sh");
  assert.equal(copilot.renderSkill(DECLARATIONS.skills[0]).files[0].path, ".agents/skills/lint/SKILL.md");
  assert.match(copilot.renderMcpServer(DECLARATIONS.mcpServers[0]).files[0].content, /"api_TOKEN": "\$TOKEN"/);
  assert.match(copilot.skipUnderCopilot("./check"), /exit 0; \.\/check$/);
  assert.equal(copilot.installCapabilities().find((row) => row.kind === "command").support, "unsupported");
});

test("a plan survives JSON, and is applied, verified and removed", (context) => {
  const { dir, machine, request } = setUp(context);
  const plan = JSON.parse(JSON.stringify(copilot.planInstall(request, machine)));
  assert.equal(plan.items.filter((item) => item.live && item.state === "missing").length, 4);
  assert.equal(copilot.applyInstall(plan).changed.length, plan.changes.length);
  assert.ok(copilot.verifyInstall(request, machine).clean);
  copilot.applyInstall(copilot.planInstall({ dir, owner: "tests" }, machine));
  assert.deepEqual(fs.readdirSync(dir), []);
});

test("two owners apply at once, and both stay installed", async (context) => {
  const { dir, machine } = setUp(context);
  const ownedBy = (name) => ({ dir, owner: name, declarations: { agents: [{ name, description: "d" }] } });
  const requests = ["one", "two"].map(ownedBy);
  const plans = await Promise.all(requests.map((request) => copilot.planInstallAsync(request, machine)));
  await Promise.all(plans.map((plan) => copilot.applyInstallAsync(plan)));
  assert.ok(requests.every((request) => copilot.verifyInstall(request, machine).clean));
});

test("a stranger's file is a conflict, and a newer lock is refused", (context) => {
  const { dir, machine, request } = setUp(context);
  fs.mkdirSync(path.join(dir, ".github/hooks"), { recursive: true });
  fs.writeFileSync(path.join(dir, ".github/hooks/guard.sh"), "mine");
  assert.throws(() => copilot.applyInstall(copilot.planInstall(request, machine)), { code: "conflict" });
  fs.writeFileSync(path.join(dir, ".github/kendex-copilot.lock"), '{"version": 99}');
  assert.throws(() => copilot.planInstall(request, machine), { code: "unsupported-version" });
});

test("VS Code's servers are read as declarations", (context) => {
  const file = path.join(setUp(context).dir, "mcp.json");
  fs.writeFileSync(file, '{"servers": {"db": {"command": "serve", "env": {"KEY": "${env:KEY}"}}}}');
  assert.deepEqual(copilot.readDeclarations(file, "vscode-mcp").mcpServers[0].env, { KEY: "${KEY}" });
});

test("a single edit and a fix survive JSON, and are applied and undone", async (context) => {
  const { dir, machine } = setUp(context);
  const edit = { kind: "switch-mcp-server", name: "githubiq", enabled: false };
  const plan = JSON.parse(JSON.stringify(await copilot.planEditAsync({ dir, edit }, machine)));
  const [settings] = copilot.applyEdits(plan).changed;
  assert.deepEqual(JSON.parse(fs.readFileSync(settings, "utf8")), { disabledMcpServers: ["githubiq"] });

  const edits = [{ path: path.join(dir, "a"), moveTo: path.join(dir, "b") }];
  fs.writeFileSync(edits[0].path, "text");
  const diagnostics = [{ code: "unread-file", rule: "unread-file", severity: "warning", message: "m", path: null, edits }];
  await copilot.applyEditsAsync(copilot.planFixes({ dir, diagnostics, unsafeFixes: true }, machine));
  assert.deepEqual(fs.readdirSync(dir), ["b"]);

  assert.deepEqual([(await copilot.undoAsync(dir, machine)).spared, fs.readdirSync(dir)], [[], ["a"]]);
  assert.deepEqual([copilot.undo(dir, machine).changed, fs.existsSync(settings)], [[settings], false]);
});

test("text is masked and made printable", () => {
  assert.equal(copilot.maskSecrets("a.json", '{"env": {"K": "abc"}}'), '{"env": {"K": "***"}}');
  assert.equal(copilot.printable("a\x1bb"), "a\ufffdb");
});

test("a folder is shipped as a plugin and listed in a marketplace", async (context) => {
  const { dir, machine } = setUp(context);
  const team = path.join(dir, "../team");
  const agent = "---\r\ndescription: Hides\r\ndisable-model-invocation: true\r\n---\r\n";
  fs.mkdirSync(path.join(team, "agents"), { recursive: true });
  fs.writeFileSync(path.join(team, "agents/C# Expert.agent.md"), agent);
  const declarations = copilot.mergeDeclarations([copilot.readDeclarations(team, "copilot"), DECLARATIONS]);
  const plugin = { dir: path.join(dir, "tools"), owner: "tests", scope: "plugin" };
  copilot.applyInstall(copilot.planInstall({ ...plugin, declarations }, machine));
  assert.equal(fs.readFileSync(path.join(plugin.dir, "agents/C# Expert.agent.md"), "utf8"), agent);

  copilot.applyInstall(copilot.planInstall({ ...plugin, remove: [{ kind: "mcp-server", name: "db" }] }, machine));
  const listed = await copilot.listInstalledAsync(plugin.dir, "plugin", machine);
  const names = listed.filter((item) => item.live && item.owner === "tests").map((item) => item.name);
  assert.deepEqual(names, ["C# Expert", "team-reviewer", "lint", "guard", "plugin"]);

  copilot.applyEdits(await copilot.planMarketplaceAsync({ dir }, machine));
  assert.match(fs.readFileSync(path.join(dir, ".github/plugin/marketplace.json"), "utf8"), /"source": "\.\/tools"/);
  assert.ok(copilot.check(dir).passed);
});
