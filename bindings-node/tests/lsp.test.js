// Drives examples/lsp.mts over the Language Server Protocol, as an editor does.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { TextDocument } = require("vscode-languageserver-textdocument");
const { createProtocolConnection } = require("vscode-languageserver/node");

const SERVER = path.join(__dirname, "../../dist/examples/lsp.mjs");
const AGENT = ".github/agents/a.md";

async function start(context, files = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "lsp-"));
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(root, "repo", name)), { recursive: true });
    fs.writeFileSync(path.join(root, "repo", name), text);
  };
  for (const [name, text] of Object.entries({ ".git/HEAD": "", ".git/objects/x": "", ...files })) write(name, text);
  // The editor opens the folder through a link, where the system lets a user make one.
  const opened = process.platform === "win32" ? "repo" : "link";
  if (opened === "link") fs.symlinkSync("repo", path.join(root, "link"));
  const uri = (name) => pathToFileURL(path.join(root, opened, name)).href;

  const home = path.join(root, "home");
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, COPILOT_ALLOW_ALL: "true" };
  const server = spawn(process.execPath, [SERVER, "--stdio"], { env, stdio: ["pipe", "pipe", "inherit"] });
  const client = createProtocolConnection(server.stdout, server.stdin);
  context.after(() => {
    client.dispose();
    server.kill();
    fs.rmSync(root, { recursive: true });
  });
  const published = [];
  client.onNotification("textDocument/publishDiagnostics", (params) => published.push(params));
  client.listen();
  await client.sendRequest("initialize", { processId: null, rootUri: uri(""), capabilities: {} });
  await client.sendNotification("initialized", {});

  const at = (method, name, line, character) =>
    client.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(name) }, position: { line, character } });
  return {
    at,
    uri,
    write,
    open: (name, text) =>
      client.sendNotification("textDocument/didOpen", { textDocument: { uri: uri(name), languageId: "", version: 1, text } }),
    type: (name, text) =>
      client.sendNotification("textDocument/didChange", { textDocument: { uri: uri(name), version: 2 }, contentChanges: [{ text }] }),
    saw: (name) => client.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uri(name), type: 2 }] }),
    fixes: (name, range) =>
      client.sendRequest("textDocument/codeAction", { textDocument: { uri: uri(name) }, range, context: { diagnostics: [] } }),
    /** What was published since the last call. The server answers in order, so a request waits for all before it. */
    news: async () => {
      await at("hover", "none", 0, 0);
      return published.splice(0);
    },
  };
}

test("a slip in unsaved text is underlined, and its quick fix clears it", async (context) => {
  const editor = await start(context);
  const text = "---\r\ndescription: 😀\r\ntols: [read]\r\n---\r\nBody\r\n";
  await editor.open(AGENT, text);
  const [{ uri, diagnostics }] = await editor.news();
  assert.deepEqual([uri, diagnostics[0].code, diagnostics[0].range.start], [editor.uri(AGENT), "misspelt-key", { line: 2, character: 0 }]);

  const [fix] = await editor.fixes(AGENT, diagnostics[0].range);
  const fixed = TextDocument.applyEdits(TextDocument.create(uri, "", 1, text), fix.edit.documentChanges[0].edits);
  assert.equal(fixed, text.replace("tols", "tools"));
  await editor.type(AGENT, fixed);
  assert.deepEqual(await editor.news(), [{ uri, diagnostics: [] }]);
});

test("hover explains a key, and says when its value has lost", async (context) => {
  const [shared, local] = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
  const editor = await start(context, { [local]: '{"model": "b"}' });
  await editor.open(shared, '{"model": "a"}');
  assert.match((await editor.at("hover", shared, 0, 4)).contents.value, /^The default model\.\n\n.*local settings/);
  await editor.open("package.json", '{"model": "a"}');
  assert.equal(await editor.at("hover", "package.json", 0, 4), null);
});

test("completion offers the tools in the spelling of the event", async (context) => {
  const editor = await start(context);
  await editor.open(".github/hooks/h.json", '{"hooks": {"PreToolUse": [{"matcher": "Bash|W');
  const items = await editor.at("completion", ".github/hooks/h.json", 0, 45);
  const { range, newText } = items.find((item) => item.label === "Write").textEdit;
  assert.deepEqual([range.start.character, range.end.character, newText], [44, 45, "Write"]);
  assert.ok(!items.some((item) => item.label === "create"));
});

test("a change on disk is seen, and git's own activity publishes nothing", async (context) => {
  const editor = await start(context, { [AGENT]: "---\ndescription: a: b\n---\n" });
  assert.equal((await editor.news())[0].diagnostics[0].code, "invalid-yaml");
  await editor.saw(".git/index");
  assert.deepEqual(await editor.news(), []);
  editor.write(AGENT, "---\ndescription: b\n---\nBody\n");
  await editor.saw(AGENT);
  assert.deepEqual(await editor.news(), [{ uri: editor.uri(AGENT), diagnostics: [] }]);
});
