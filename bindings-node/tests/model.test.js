"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const copilot = require("kendex-copilot");

const HOOKS = { version: 1, hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "x" }] }] } };
const CATALOG = { name: "shop", owner: { name: "team" }, plugins: [{ name: "one", source: "./one" }] };

for (const [kind, text, ...rest] of [
  ["Agent", "---\ndescription: d\ntools: [read]\nmy_key: 1\n---\nHi\n"],
  ["Skill", "---\nname: s\ndescription: d\n---\nHi\n"],
  ["Instruction", "---\napplyTo: '**/*.py'\n---\nHi\n"],
  ["HookFile", JSON.stringify(HOOKS)],
  ["McpConfig", '{"mcpServers": {"a": {"command": "x"}}}', "project"],
  ["PluginManifest", '{"name": "one", "version": "1.0.0"}'],
  ["PluginCatalog", JSON.stringify(CATALOG)],
  ["AllowedModels", "gpt-*\nfallback: gpt-5\n"],
  ["Settings", '{"disableAllHooks": true}', "user"],
]) {
  test(`${kind} survives parse and write`, () => {
    const document = copilot[`parse${kind}`](text, ...rest).value;
    assert.ok(document);
    assert.deepEqual(copilot[`parse${kind}`](copilot[`write${kind}`](document), ...rest).value, document);
  });
}

test("import gives every name that require does", async () => {
  const imported = await import("kendex-copilot");
  for (const name of Object.keys(copilot)) assert.equal(imported[name], copilot[name], name);
});

test("free-form keys pass untouched, and __proto__ is only a key", () => {
  const extra = JSON.parse('{"snake_case": {"camelCase": [null, 1.5]}, "__proto__": {"polluted": true}}');
  const copy = copilot.parseMcpConfig(copilot.writeMcpConfig({ extra }), "user").value.extra;
  assert.deepEqual(Object.entries(copy), Object.entries(extra));
  assert.equal(copy.polluted, undefined);
});

test("UTF-16 columns index the line after an emoji", () => {
  const line = '{"😀😀": 1, oops}';
  const [diagnostic] = copilot.parseHookFile(line).diagnostics;
  assert.ok(line.slice(diagnostic.span.start.utf16Column - 1).startsWith("oops"));
  assert.ok(`${diagnostic}`.startsWith("1:11: error[invalid-json]: "));
});

test("merged values name their file", () => {
  const { model } = copilot.mergeSettings([
    { layer: "shared", path: "/shared.json", text: '{"model": "b"}' },
    { layer: "user", path: "/user.json", text: '{"model": "a"}' },
  ]).values;
  assert.deepEqual([model.value, model.path], ["b", "/shared.json"]);
});
