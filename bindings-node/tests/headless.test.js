"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");

const { StreamDecoder, Transcript, buildLaunch, parsePermissionPatterns, quoteForCmd, resolve } = require("kendex-copilot");

const STREAMS = path.join(__dirname, "../../tests/samples/streams");

test("every stream decodes in pieces with nothing lost", () => {
  for (const name of fs.readdirSync(STREAMS)) {
    const data = fs.readFileSync(path.join(STREAMS, name));
    const decoder = new StreamDecoder();
    const events = [];
    for (let start = 0; start < data.length; start += 97) events.push(...decoder.feed(data.subarray(start, start + 97)));
    assert.equal(events.map((event) => `${event.raw}\n`).join(""), data.toString());
    assert.equal(events.at(-1).data.kind, "result");
    assert.deepEqual(decoder.finish(), []);
  }
});

test("a character may be split between chunks", () => {
  const transcript = new Transcript();
  for (const byte of Buffer.from('{"type":"assistant.message","data":{"messageId":"m","content":"é😀"}}\n')) {
    transcript.feed(Uint8Array.of(byte));
  }
  assert.equal(transcript.takeText(), "é😀");
});

test("a transcript joins calls to results", () => {
  const transcript = new Transcript();
  transcript.feed(fs.readFileSync(path.join(STREAMS, "mcp-tools.jsonl")));
  const { outcome, toolRuns } = transcript.finish(null, "");
  assert.deepEqual([outcome, toolRuns[0].mcpTool, toolRuns[1].result.errorCode], ["success", "get_note", "failure"]);
});

test("an endless line costs only itself", () => {
  const decoder = new StreamDecoder();
  const events = Array.from({ length: 40 }, () => decoder.feed(Buffer.alloc(2 ** 20, 0xff))).flat();
  events.push(...decoder.feed('\n{"type":"assistant.idle"}\n'));
  assert.deepEqual(
    events.map((event) => event.data.kind),
    ["malformed", "idle"],
  );
});

test("a launch is built or refused", () => {
  const session = { kind: "resume", id: "s" };
  const launch = buildLaunch("Hi", { session, allow: parsePermissionPatterns("write") });
  assert.deepEqual(launch.args.slice(4), ["--resume=s", "--allow-tool=write"]);
  assert.match(quoteForCmd(launch), /"--resume=s"/);
  assert.throws(() => buildLaunch("Hi", { session, trust: "folder" }), { code: "invalid-input" });
});

test("a launch is resolved and asked about a call", () => {
  const launch = buildLaunch("Go", { deny: parsePermissionPatterns("read(.env)") });
  const machine = { home: null, env: {}, policyDir: null, inMemory: true, overlay: { "/repo/.env": "" } };
  const state = resolve("/repo", { ...machine, cliArgs: launch.args });
  const answer = state.permissionFor("view", { path: ".env" });
  assert.deepEqual([state.mode, answer.decision, answer.rule.key], ["prompt", "deny", "--deny-tool"]);
});
