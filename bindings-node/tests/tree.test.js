// Runs examples/tree.mts as an extension would ship it: bundled by the line that the manual gives.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const CHECKOUT = path.join(__dirname, "../..");

test("the bundled view switches an agent off and on, and leaves no file behind", { skip: process.platform === "win32" }, (context) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "tree-"));
  context.after(() => fs.rmSync(root, { recursive: true }));
  const [repo, home, out] = ["repo", "home", "out"].map((name) => path.join(root, name));
  for (const folder of [path.join(repo, ".github/agents"), home]) fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(repo, ".github/agents/scout.agent.md"), "---\ndescription: Looks\n---\nLook.\n");

  const [, flags] = fs.readFileSync(path.join(CHECKOUT, "docs/reference/packages.md"), "utf8").match(/^esbuild \S+ (.*) --outdir=out$/m);
  const esbuild = path.join(CHECKOUT, "node_modules/.bin/esbuild");
  execFileSync(esbuild, ["examples/tree.mts", ...flags.split(" "), `--outdir=${out}`, "--log-level=error"], { cwd: CHECKOUT });
  const click = () => execFileSync(process.execPath, [path.join(out, "tree.js"), "scout"], { cwd: repo, env: { HOME: home }, encoding: "utf8" });
  assert.match(click(), /\[ \] scout: `subagents.disabledSubagents` lists it/);
  assert.match(click(), /\[x\] scout\n/);
  assert.ok(!fs.existsSync(path.join(home, ".copilot/settings.json")));
});
