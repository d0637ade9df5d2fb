"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const Ajv = require("ajv");
const copilot = require("kendex-copilot");

const overlay = {
  ".github/agents/é 😀.agent.md": "---\ndescription: Note: be kind\n---\n",
  ".github/hooks/guard.json": '{"version": 1, "hooks": {"preToolUse": [{"command": "true", "matcher": "Bash"}]}}',
  ".github/hooks.json": "{}",
  ".cursorrules": "Be brief.",
};

test("SARIF is valid against its schema, with findings and without", async () => {
  const ajv = new Ajv({ schemaId: "auto", format: "full", logger: false });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const isValid = ajv.compile(schema);
  for (const [files, count] of [[overlay, 4], [{ "README.md": "" }, 0]]) {
    const report = await copilot.checkAsync("/repo", { inMemory: true, overlay: files });
    const sarif = JSON.parse(copilot.formatReport(report, "sarif"));
    assert.equal(sarif.runs[0].results.length, count);
    assert.ok(isValid(sarif), ajv.errorsText(isValid.errors));
    assert.ok(!isValid({ ...sarif, runs: [{}] }));
  }
});

test("a workspace gives its findings alone", () => {
  const workspace = new copilot.Workspace("/repo", { inMemory: true, overlay, home: null });
  assert.deepEqual(workspace.diagnostics(), workspace.state().diagnostics);
  assert.match(copilot.explainCode(workspace.diagnostics()[0].code), /\.$/);
});
