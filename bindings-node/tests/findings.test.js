"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const copilot = require("kendex-copilot");

const IN_MEMORY = { inMemory: true, home: null, env: {}, policyDir: null, overlay: { "README.md": "" } };
const TEXTS = ["---\ndescription: d\n---\nBody", "---\ndescription: a: b\n---\n", "---\nx: 1\ntols: [a]\n---\n", ""];
const agent = (name) => `.github/agents/${name}.agent.md`;

function brokenWorkspace() {
  const workspace = new copilot.Workspace("/repo", IN_MEMORY);
  for (const name of "abc") workspace.setText(agent(name), TEXTS[1]);
  return workspace;
}

test("a workspace's findings follow a keystroke at their start, middle or end", () => {
  const workspace = brokenWorkspace();
  for (const text of [...TEXTS, ...TEXTS]) {
    for (const name of "bca") {
      workspace.setText(agent(name), text);
      assert.deepEqual(workspace.diagnostics(), workspace.state().diagnostics);
    }
  }
});

test("what a caller does to its findings leaves later ones as they are", () => {
  const workspace = brokenWorkspace();
  for (const finding of workspace.diagnostics()) {
    finding.path = "file:///a";
    finding.span.start.line = 0;
    finding.edits.pop();
  }
  const findings = workspace.diagnostics();
  assert.deepEqual(findings, workspace.state().diagnostics);
  assert.match(String(findings[0]), /invalid-yaml/);
  assert.match(findings[0].edits[0].applyTo(TEXTS[1]), /a: b["']/);
});

test("promised calls that overlap each get the findings of their turn", async () => {
  const [workspace, inStep] = [brokenWorkspace(), brokenWorkspace()];
  workspace.diagnostics();
  const turns = TEXTS.map((text) => Promise.all([workspace.setTextAsync(agent("b"), text), workspace.diagnosticsAsync()]));
  for (const [turn, [, findings]] of (await Promise.all(turns)).entries()) {
    inStep.setText(agent("b"), TEXTS[turn]);
    assert.deepEqual(findings, inStep.state().diagnostics);
  }
});
