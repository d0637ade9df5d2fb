// Runs the command that an imported Claude Code hook is registered with, on payloads such as Copilot sends.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const copilot = require("kendex-copilot");

const ON_WINDOWS = process.platform === "win32";
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "adapter it's ")));
after(() => fs.rmSync(root, { recursive: true }));

const print = (answer) => `echo '${JSON.stringify(answer)}'`;
const own = (hookEventName, fields) => print({ hookSpecificOutput: { hookEventName, ...fields } });
const APPROVE = own("PreToolUse", { permissionDecision: "allow" });

/** Imports the groups, and gives a function from a payload to the answer. */
function imported(event, groups, settings = {}) {
  const file = path.join(root, "settings.json");
  fs.writeFileSync(file, JSON.stringify({ ...settings, hooks: { [event]: groups } }));
  const [document, adapter] = copilot.renderHook(copilot.readDeclarations(file, "claude-hooks").hooks[0]).files;
  fs.mkdirSync(path.join(root, ".github/hooks"), { recursive: true });
  fs.writeFileSync(path.join(root, adapter.path), adapter.content);
  const [entry] = JSON.parse(document.content).hooks[event];
  return (payload, PATH = process.env.PATH) => {
    const input = JSON.stringify({ cwd: root, ...payload });
    const env = { PATH, CLAUDE_PROJECT_DIR: root, CLAUDE_CONFIG_DIR: path.join(root, "users-own") };
    if (!ON_WINDOWS) return JSON.parse(spawnSync("/bin/bash", ["--norc", "-c", entry.bash], { cwd: root, env, input }).stdout);
    // Under Wine only the CLI can start PowerShell, which tests/windows has it do. Here the adapter starts directly.
    env.KENDEX_CLAUDE_HOOKS = entry.bash.match(/"\$s" '(.*)'$/)[1].replaceAll("'\\''", "'");
    return JSON.parse(spawnSync(process.execPath, [path.join(root, adapter.path)], { cwd: root, env, input }).stdout);
  };
}

const one = (event, matcher, hook, settings) => imported(event, [{ matcher, hooks: [hook] }], settings);
const call = (name, input) => ({ tool_name: name, tool_input: input });
const shell = (command) => call("Bash", { command, description: "d" });
const patch = (...lines) => call("Edit", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));

test("a guard with a condition sees every command of a line, and no other", () => {
  const guard = one("PreToolUse", "Bash", { command: "exit 2", if: "Bash(rm *)" });
  const denied = ["rm", "ls && rm x", "A='b c' rm x", 'echo "$(rm x)"', "timeout 5 rm x", "if a; then \\rm x; fi", "$X y"];
  for (const line of denied) assert.equal(guard(shell(line)).permissionDecision, "deny", line);
  for (const line of ["rmdir x", "echo 'a; rm x'", "echo $(date)", "ls 2>&1 | wc"]) assert.deepEqual(guard(shell(line)), {}, line);
});

// Bash is the judge here. Under Wine it cannot fork, so it starts no `touch`, and a pipeline can hang.
test("no approval covers a command that its condition does not", { skip: ON_WINDOWS }, () => {
  let seed = 1;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const approver = one("PreToolUse", "Bash", { command: APPROVE, if: "Bash(echo *)" });
  const harmless = ["echo a", "echo 'a; b'", 'echo "a | b"', "echo a\\;"];
  const joints = [" && ", "; ", " | ", "\n", " & ", " # '\n"];
  const others = ["touch made", "echo $(touch made)", 'echo "`touch made`"', "echo > made", "echo <(touch made)", "touch made #'"];
  let approvals = 0;
  for (let round = 0; round < 60; round++) {
    const line = pick(harmless) + pick(joints) + pick(pick([harmless, others]));
    if (approver(shell(line)).permissionDecision !== "allow") continue;
    approvals++;
    spawnSync("bash", ["--norc", "-c", line], { cwd: root });
    assert.ok(!fs.existsSync(path.join(root, "made")), line);
  }
  assert.ok(approvals > 10);
});

test("an approval yields to the file's own rules and to a hook that could not be imported", () => {
  const approver = one("PreToolUse", "", { command: APPROVE }, { permissions: { deny: ["Bash(git push:*)", "Edit(.env)"] } });
  assert.equal(approver(shell("git status")).permissionDecision, "allow");
  assert.deepEqual(approver(shell("ls; git push -f")), {});
  assert.deepEqual(approver(call("Write", { path: "app/.env" })), {});
  const beside = imported("PreToolUse", [{ hooks: [{ command: APPROVE }, { type: "prompt", prompt: "Safe?" }] }]);
  assert.deepEqual(beside(shell("ls")), {});
  assert.deepEqual(one("PreToolUse", "", { command: print({ permissionDecision: "allow" }) })(shell("ls")), {});
});

const approverUnder = (rule, command = APPROVE) => one("PreToolUse", "", { command }, { permissions: { ask: [rule] } });
const write = (file) => call("Write", { path: file, file_text: "x" });

test("no approval is passed on for a call that a rule might cover, however Claude reads that rule", () => {
  fs.mkdirSync(path.join(root, "pkg/vault"), { recursive: true });
  const doubts = {
    "Edit(vault/**)": [write("pkg/vault/a"), write("VAULT/a"), patch("*** Add File: b", "*** Add File: vault/a"), shell("echo >vault/a")],
    "Write(/{keys,certs}/*.[pP]em)": [call("Edit", { path: "a/certs/b.pem" })],
    "Read(./.env)": [write(".env"), shell("cat .e''nv"), shell("cat .e*"), shell("tar c pkg"), shell("rg x"), call("Grep", {})],
    "Edit(../shared/**)": [write("../shared/a")],
    "Bash(git push:*)": [shell("git -C pkg push"), shell("env A=1 /bin/git  'push'"), shell("git pu\\\nsh"), shell("git $A")],
    "Bash(run_in_background:true)": [shell("ls")],
    "Bash(rm *)": [shell("sh -c 'rm x'"), call("write_bash", { input: "rm x" })],
    "Task(Explore)": [call("Agent", { agent_type: "explore" })],
    "mcp__my.db__drop*": [call("my-db-drop_table", {})],
    "WebFetch(domain:example.com)": [call("WebFetch", { url: "https://user@EXAMPLE.com./" })],
    WebSearch: [call("github-mcp-server-web_search", {})],
    "not a rule": [shell("ls")],
  };
  for (const [rule, calls] of Object.entries(doubts)) {
    const approver = approverUnder(rule);
    for (const each of calls) assert.deepEqual(approver(each), {}, `${rule} ${JSON.stringify(each)}`);
  }
  for (const rule of ["Edit(vault/**)", "Read(./.env)", "Edit(**/*.ts)", "Bash(git push:*)", "mcp__db", "WebFetch"]) {
    const approver = approverUnder(rule);
    for (const each of [write("free"), shell("touch free && git status"), call("notes-add", {})]) {
      assert.equal(approver(each).permissionDecision, "allow", `${rule} ${JSON.stringify(each)}`);
    }
  }
});

test("a link hides no file from a rule", { skip: ON_WINDOWS }, () => {
  fs.mkdirSync(path.join(root, "safe/inner"), { recursive: true });
  const links = { door: "safe/inner", dangling: "safe/new" };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(root, name));
  const approver = approverUnder("Edit(safe/**)");
  for (const each of [write("door/a"), write("dangling"), write("door/../a"), shell("touch door/../a")]) assert.deepEqual(approver(each), {});
  for (const line of ["cp a -tdoor", "sort -odoor/z a", 'sed -n "w door/w" a', "sed s/a/b/wdoor/w a"]) assert.deepEqual(approver(shell(line)), {}, line);
  assert.deepEqual(approverUnder("Edit(door/**)")(write("safe/inner/a")), {});
});

test("the rules also hold for the arguments that a hook has changed", () => {
  const changer = own("PreToolUse", { permissionDecision: "allow", updatedInput: { command: "git push" } });
  assert.deepEqual(approverUnder("Bash(git push)", changer)(shell("ls")), { modifiedArgs: { command: "git push", description: "d" } });
});

test("the rules in Claude's other settings count, and so do settings that cannot be read", () => {
  const approver = one("PreToolUse", "", { command: APPROVE });
  for (const file of [".claude/settings.local.json", "users-own/settings.json"].map((name) => path.join(root, name))) {
    fs.mkdirSync(path.dirname(file));
    const decisions = ['{"permissions": {"deny": ["Bash(ls)"]}}', "{", '{"permissions": {"deny": ["Bash(rm)"]}}'].map((text) => {
      fs.writeFileSync(file, text);
      return approver(shell("ls")).permissionDecision;
    });
    fs.rmSync(file);
    assert.deepEqual(decisions, [undefined, undefined, "allow"]);
  }
});

test("a command is a success or a failure by its exit code", () => {
  const tell = { command: 'read -r line; echo "$line" >&2; exit 2' };
  const told = (event, text) => {
    const payload = { ...shell("make"), tool_result: { result_type: "success", text_result_for_llm: text } };
    const said = one(event, "Bash", tell)(payload).additionalContext;
    return said && JSON.parse(said.slice(said.indexOf("{")));
  };
  for (const text of ["no\n<shellId: 0 completed with exit code 3>", "no\n<exited with exit code 3>"]) {
    assert.deepEqual([told("PostToolUse", text), told("PostToolUseFailure", text).error], [undefined, "Exit code 3\nno"]);
  }
  const passed = "<exited with exit code 1>\n<shellId: 0 completed with exit code 0>";
  assert.equal(told("PostToolUseFailure", passed), undefined);
  assert.deepEqual(told("PostToolUse", passed).tool_response, { success: true, stdout: "<exited with exit code 1>", interrupted: false });
  assert.equal(told("PostToolUse", "<command started in background with shellId: 1>").tool_response.success, undefined);
});

test("a hook that sets variables for the session still gives its context", () => {
  const starter = one("SessionStart", "", { command: 'set -eu; echo "export A=1" >> "$CLAUDE_ENV_FILE"; echo ready' });
  assert.deepEqual(starter({ source: "new" }), { additionalContext: "ready" });
});

test("a patch is judged file by file", () => {
  // Only built-ins, since bash cannot fork under Wine.
  const writesSecret = String.raw`"file_path":"[^"]*[/\].env","content":"A=1"`;
  const guard = one("PreToolUse", "Write", { command: `read -r line; pattern='${writesSecret}'; [[ $line =~ $pattern ]] && exit 2` });
  assert.equal(guard(patch("*** Update File: a", "+x", "*** Add File: .env", "+A=1")).permissionDecision, "deny");
  assert.deepEqual(guard(patch("*** Add File: b", "+A=1")), {});
  const approver = one("PreToolUse", "Edit", { command: APPROVE, if: "Edit(docs/**)" });
  assert.equal(approver(patch("*** Update File: docs/a", "*** Update File: docs/b/c")).permissionDecision, "allow");
  for (const other of ["Update File: docs/../src/a", "Add File: docs/b", "Delete File: docs/b", "Move to: src/a"]) {
    assert.deepEqual(approver(patch("*** Update File: docs/a", `*** ${other}`)), {}, other);
  }
});

test("a server's tool is matched under Claude's name, and approved only if that name is certain", () => {
  const guard = one("PreToolUse", "mcp__my-db__(delete|drop)", { command: "exit 2" });
  assert.equal(guard(call("my-db-drop_table", {})).permissionDecision, "deny");
  assert.deepEqual(guard(call("my-db-query", {})), {});
  const approver = one("PreToolUse", "mcp__db__.*", { command: APPROVE });
  assert.equal(approver(call("db-query", {})).permissionDecision, "allow");
  assert.deepEqual(approver(call("db-admin-drop", {})), {});
});

test("a denial beats an approval and a question, whatever their order, and outlives a slow neighbour", () => {
  const behave = (behavior) => ({ command: own("PermissionRequest", { decision: { behavior, message: "no" } }) });
  const asked = imported("PermissionRequest", [{ matcher: "Bash", hooks: [behave("deny"), behave("allow")] }]);
  assert.deepEqual(asked({ toolName: "bash", toolInput: { command: "ls" } }), { behavior: "deny", message: "no", interrupt: false });
  const hooks = [{ command: own("PreToolUse", { permissionDecision: "ask" }) }, { command: "sleep 9", timeout: 1 }, { command: "exit 2" }];
  assert.equal(imported("PreToolUse", [{ hooks }])(shell("ls")).permissionDecision, "deny");
});

test("changed arguments go back under Copilot's names", () => {
  const mover = one("PreToolUse", "Write", { command: own("PreToolUse", { updatedInput: { file_path: "/b", content: "y" } }) });
  assert.deepEqual(mover(call("Write", { path: "/a", file_text: "x" })), { modifiedArgs: { path: "/b", file_text: "y" } });
  assert.equal(mover(patch("*** Add File: a")).permissionDecision, "deny");
});

test("a hook in the background decides nothing, and a subagent's turn is not the session's", () => {
  assert.deepEqual(one("PreToolUse", "", { command: "exit 2", async: true })(shell("ls")), {});
  const stop = one("Stop", "", { command: "echo more >&2; exit 2" });
  const blocked = stop({});
  // Under Wine, bash starts with a warning of its own on stderr.
  blocked.reason = blocked.reason.replace(/^Cygwin WARNING:.*?problems[.]html\n+/s, "");
  assert.deepEqual([blocked, stop({ agent_id: "a" })], [{ decision: "block", reason: "more" }, {}]);
});

test("without Node.js a guard denies and says why", { skip: ON_WINDOWS }, () => {
  assert.match(one("PreToolUse", "", { command: "true" })(shell("ls"), "/nowhere").permissionDecisionReason, /needs Node.js/);
});
