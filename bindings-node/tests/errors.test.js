"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const copilot = require("kendex-copilot");
const runtime = require("../runtime.js");

const withExtra = (value) => () => copilot.writeMcpConfig({ extra: { value } });
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], []);
const circle = {};
circle.itself = circle;

for (const [name, action, code, message] of [
  ["a missing argument", () => copilot.parseAgent(), "invalid-input", /`text` is required/],
  ["an unknown word", () => copilot.parseSettings("{}", "usr"), "invalid-input", /`user`/],
  ["a misspelt field", () => copilot.writeAgent({ description: "d", bdy: "" }), "invalid-input", /`bdy`/],
  ["a forgotten await", () => copilot.writeMcpConfig(Promise.resolve({})), "invalid-input", /not data/],
  ["NaN", withExtra(NaN), "invalid-input", /NaN/],
  ["a circle", withExtra(circle), "invalid-input", /circular/],
  ["deep nesting", withExtra(nested(200)), "limit-exceeded", /nest/],
  ["nesting past the stack", withExtra(nested(100_000)), "limit-exceeded", /stack/],
]) {
  test(`${name} is an error with a code`, () => {
    assert.throws(action, copilot.KendexCopilotError);
    assert.throws(action, { code, message });
  });
}

test("a panic is an error, on the event loop and off it", async () => {
  const expected = { name: "KendexCopilotError", code: "internal", message: /a test asked for it/ };
  assert.throws(() => runtime.call("panic", {}), expected);
  await assert.rejects(runtime.callAsync("panic", {}), expected);
  assert.equal(copilot.parseInstruction("Still here").value.body, "Still here");
});
