// Holds the schemas to the parsers, with a real validator.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const Ajv = require("ajv");
const copilot = require("kendex-copilot");

const frontmatter = (parse) => (json) => parse(`---\n${json}\n---\nBody\n`);
const HOOKS = { preToolUse: [{ bash: "true" }] };

/** For each kind, its parser and a valid document with a map wherever keys can stand. */
const KINDS = {
  agent: [frontmatter(copilot.parseAgent), { description: "d", github: {}, hooks: HOOKS, "mcp-servers": { s: { command: "x", args: [], tools: [] } } }],
  skill: [frontmatter(copilot.parseSkill), {}],
  instructions: [frontmatter(copilot.parseInstruction), {}],
  hooks: [copilot.parseHookFile, { hooks: HOOKS }],
  "mcp-servers": [(text) => copilot.parseMcpConfig(text, "project"), { mcpServers: { s: { command: "x" } } }],
  "lsp-servers": [(text) => copilot.parseLspConfig(text, "project"), { lspServers: { s: { command: "x", fileExtensions: { ".a": "a" } } } }],
  "user-settings": [(text) => copilot.parseSettings(text, "user"), { footer: {}, sandbox: {}, statusLine: { command: "x" } }],
  "repository-settings": [(text) => copilot.parseSettings(text, "shared"), { hooks: HOOKS }],
  "plugin-manifest": [copilot.parsePluginManifest, {}],
  marketplace: [copilot.parsePluginCatalog, { name: "m", owner: { name: "o" }, metadata: {}, plugins: [{ name: "p", source: "./p" }] }],
};
const VALUES = [true, 1, "x", ["x"], {}, null];

/** Keys of another type of hook or server, which the parser passes over in these documents. */
const OF_ANOTHER_FORM = /^(url|headers|allowedEnvVars|prompt|disabled|oauth.*|headersRefreshTtlMs)$/;

/** A copy of the document with the value at the path, or undefined if it has no map there. */
function withValue(document, path, value) {
  const copy = structuredClone(document);
  const parent = path.slice(0, -1).reduce((map, key) => (key === "*" ? Object.values(map ?? {})[0] : map?.[key]), copy);
  return parent && Object.assign(parent, { [path.at(-1)]: value }) && copy;
}

for (const [kind, [parse, document]] of Object.entries(KINDS)) {
  test(`the schema of ${kind} takes what Copilot takes, and refuses its wrong types`, () => {
    const isValid = new Ajv().compile(copilot.jsonSchema(kind));
    let compared = 0;
    for (const { path, values } of copilot.knownKeys(kind)) {
      for (const changed of [...VALUES, ...values].map((value) => withValue(document, path, value)).filter(Boolean)) {
        const text = JSON.stringify(changed);
        const errors = parse(text).diagnostics.filter((found) => found.severity === "error");
        const isPassedOver = path.length > 1 && OF_ANOTHER_FORM.test(path.at(-1));
        if (errors.length === 0) assert.ok(isValid(changed) || isPassedOver || path.at(-1) === "hooks", text);
        if (errors.some((found) => found.code === "wrong-type")) assert.ok(!isValid(changed), text);
        compared++;
      }
    }
    assert.ok(compared >= 24);
  });
}

test("a kind without keys has no schema", () => {
  assert.equal(copilot.jsonSchema("plain-instructions"), null);
});
