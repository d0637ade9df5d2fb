// Drives `kendex-copilot lsp` over the Language Server Protocol, as an editor does.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { TextDocument } = require("vscode-languageserver-textdocument");
const { createProtocolConnection } = require("vscode-languageserver/node");

const SERVER = path.join(__dirname, "../cli.js");
const AGENT = ".github/agents/a.md";

const WATCHES = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };

async function start(context, files = {}, capabilities = WATCHES) {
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
  const server = spawn(process.execPath, [SERVER, "lsp", "--stdio"], { env, stdio: ["pipe", "pipe", "inherit"] });
  const client = createProtocolConnection(server.stdout, server.stdin);
  context.after(async () => {
    const ended = once(server, "exit");
    await client.sendRequest("shutdown");
    await client.sendNotification("exit");
    assert.deepEqual(await ended, [0, null]);
    client.dispose();
    fs.rmSync(root, { recursive: true });
  });
  const published = [];
  client.onNotification("textDocument/publishDiagnostics", (params) => published.push(params));
  client.onRequest("client/registerCapability", () => null);
  client.listen();
  await client.sendRequest("initialize", { processId: null, rootUri: uri(""), capabilities });
  await client.sendNotification("initialized", {});

  const at = (method, name, line, character) =>
    client.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(name) }, position: { line, character } });
  return {
    at,
    raw: (text) => server.stdin.write(`Content-Length: ${text.length}\r\n\r\n${text}`),
    uri,
    write,
    open: (name, text) =>
      client.sendNotification("textDocument/didOpen", { textDocument: { uri: uri(name), languageId: "", version: 1, text } }),
    type: (name, text) =>
      client.sendNotification("textDocument/didChange", { textDocument: { uri: uri(name), version: 2 }, contentChanges: [{ text }] }),
    saw: (name) => client.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uri(name), type: 2 }] }),
    fixes: (name, range, only) =>
      client.sendRequest("textDocument/codeAction", { textDocument: { uri: uri(name) }, range, context: { diagnostics: [], only } }),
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
  assert.deepEqual([uri, diagnostics[0].code, diagnostics[0].range.start], [editor.uri(AGENT), "typo-in-key", { line: 2, character: 0 }]);

  const [fix] = await editor.fixes(AGENT, diagnostics[0].range);
  const fixed = TextDocument.applyEdits(TextDocument.create(uri, "", 1, text), fix.edit.changes[uri]);
  assert.equal(fixed, text.replace("tols", "tools"));
  await editor.type(AGENT, fixed);
  assert.deepEqual(await editor.news(), [{ uri, diagnostics: [] }]);
});

test("hover explains a key, and says when its value has lost", async (context) => {
  const [shared, local] = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
  const editor = await start(context, { [local]: '{"model": "b"}' });
  await editor.open(shared, '{"model": "a"}');
  assert.match((await editor.at("hover", shared, 0, 4)).contents.value, /^The default model\.\n\n.*settings\.local\.json/);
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

test("fix-all also makes the fixes that the first ones uncover", async (context) => {
  const editor = await start(context, { "kit/plugin.json": '{"name": "kit"}', "kit/agents/a.agent.md": "saved" });
  const [name, text] = ["kit/agents/a.agent.md", "---\ndescription: Use when: asked\nmodle: auto\n---\nBody\n"];
  await editor.open(name, text);
  const origin = { line: 0, character: 0 };
  const [all] = await editor.fixes(name, { start: origin, end: origin }, ["source.fixAll"]);
  const fixed = TextDocument.applyEdits(TextDocument.create("", "", 1, text), all.edit.changes[editor.uri(name)]);
  assert.equal(fixed, "---\ndescription: 'Use when: asked'\nmodel: auto\n---\nBody\n");
});

test("names and scripts of the project are completed, and lead to their files", async (context) => {
  const hook = '{"hooks": {"sessionStart": [{"cwd": "tools", "bash": "sh ./greet.sh --loud"}]}}';
  const editor = await start(context, {
    ".github/skills/lint/SKILL.md": "---\ndescription: Lints\n---\nLint.",
    ".mcp.json": '{"mcpServers": {\n"db": {"url": "https://db.test"}}}',
    ".github/hooks/h.json": hook,
    "tools/greet.sh": "true\n",
  });
  await editor.open(AGENT, "---\ndescription: d\nskills: [lint]\ntools: [db/query]\n---\nBody\n");
  const labels = async (line) => (await editor.at("completion", AGENT, line, 10)).map(({ label }) => label);
  assert.ok((await labels(2)).includes("lint") && (await labels(3)).includes("db/*"));
  const target = async (...place) => (await editor.at("definition", ...place)).map(({ uri, range }) => [uri, range.start.line]);
  assert.deepEqual(await target(AGENT, 2, 10), [[editor.uri(".github/skills/lint/SKILL.md"), 0]]);
  assert.deepEqual(await target(AGENT, 3, 10), [[editor.uri(".mcp.json"), 1]]);
  assert.deepEqual(await target(".github/hooks/h.json", 0, hook.indexOf("greet")), [[editor.uri("tools/greet.sh"), 0]]);
  assert.match((await editor.at("hover", AGENT, 1, 3)).contents.value, /The agent `a` loads/);
});

test("columns are counted in the editor's units", async (context) => {
  const line = '{"version": 1, "hooks": {"agentStop": [{"bash": "echo 😀é"}], "preToolUze": []}}';
  const before = line.slice(0, line.indexOf('"preToolUze"'));
  for (const [encoding, column] of [["utf-8", Buffer.byteLength(before)], ["utf-16", before.length], ["utf-32", [...before].length]]) {
    const editor = await start(context, {}, { ...WATCHES, general: { positionEncodings: [encoding] } });
    await editor.open(".github/hooks/h.json", line);
    const { range } = (await editor.news())[0].diagnostics.find(({ code }) => code === "hook-event-unknown");
    assert.equal(range.start.character, column);
    const [first] = await editor.at("completion", ".github/hooks/h.json", 0, column + 2);
    assert.equal(first.textEdit.range.start.character, column + 1);
  }
});

test("the server watches for an editor that does not, in the user's own files too", { timeout: 60_000 }, async (context) => {
  const editor = await start(context, { ".github/kendex-copilot.json": '{"severity": {"invalid-yaml": "warning"}}' }, {});
  await editor.news();
  for (const name of ["web/.github/agents/b.agent.md", "../home/.copilot/agents/c.agent.md"]) {
    editor.write(name, "---\ndescription: a: b\n---\n");
    let found;
    while (!found) found = (await editor.news()).find(({ uri, diagnostics }) => uri.endsWith(path.basename(name)) && diagnostics[0]?.code === "invalid-yaml");
    assert.equal(found.diagnostics[0].severity, 2);
  }
});

test("neither a broken message nor a half-typed configuration costs the findings", async (context) => {
  const editor = await start(context, { [AGENT]: "---\ndescription: a: b\n---\n", ".github/kendex-copilot.json": '{"severity":' });
  editor.raw("{oops");
  const flagged = (await editor.news()).map(({ uri }) => path.basename(uri));
  assert.deepEqual(flagged, ["a.md", "kendex-copilot.json"]);
});
