"""What is imported from Claude Code and kendex means the same on the real CLI."""

import json

import pytest

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_tools

LONG_TOOL = "drop_" + "x" * 70
SERVER = """
import json, os, sys
open(os.environ["HOME"] + "/../out/server", "w").write(json.dumps([os.getcwd(), os.environ.get("NODE_ENV")]))
about = {"name": "db", "version": "1"}
names = ("query", "execute", "LONG_TOOL")
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about},
    "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names]},
    "tools/call": {"content": [{"type": "text", "text": "SERVED"}]},
}
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and request.get("params", {}).get("arguments") != {"hang": True}:
        result = results.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
""".replace("LONG_TOOL", LONG_TOOL)
DB = {"command": "python3", "args": ["$ROOT/repo/server.py"]}
WITH_DB = {"repo/server.py": SERVER, "repo/.mcp.json": {"json": {"db": DB}}}
READS_PATH = (
    "import json, sys\nif json.load(sys.stdin)['tool_input']['file_path'].endswith('.env'):\n"
    "    print('NOT_THAT_FILE', file=sys.stderr)\n    sys.exit(2)\n"
)


def shell(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def delegate(agent):
    return {
        "tool": "task",
        "args": {"agent_type": agent, "name": "n", "description": "d", "prompt": "p", "mode": "sync"},
    }


def group(matcher, command, **more):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": command, **more}]}


def answer(event, **fields):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event, **fields}})}'"


def run_imported(format, files, source="source", scope="project", **case):
    case = {"files": files, **case}
    with probe.scratch_tree(case) as root:
        declarations = copilot.read_declarations(root / source, format)
        request = copilot.InstallRequest(dir=root / "repo", owner="tests", declarations=declarations, scope=scope)
        copilot.apply_install(copilot.plan_install(request, home=root / "home", env={}))
        run = probe.ask_at("run", case, root)
        made = {path.name for path in (root / "repo").iterdir()}
    messages = run["modelRequests"][-1]["messages"] if run["modelRequests"] else []
    return {**run, "made": made, "results": [each["content"] for each in messages if each["role"] == "tool"]}


def run_hooks(hooks, files=None, settings=None, **case):
    source = {"json": {"hooks": hooks, **(settings or {})}}
    return run_imported("claude-hooks", {"source": source, **(files or {})}, **case)


def test_an_approval_covers_what_its_condition_names():
    approval = group("Bash", answer("PreToolUse", permissionDecision="allow"), **{"if": "Bash(touch ok*)"})
    turns = [shell("touch ok"), shell("touch other"), shell("touch ok2 && touch chained"), shell("touch ok-not")]
    settings = {"permissions": {"deny": ["Bash(touch ok-not)"]}}
    run = run_hooks({"PreToolUse": [approval]}, settings=settings, turns=turns, flags=[])
    assert run["made"] == {".git", ".github", "ok"}


def test_no_approval_reaches_a_denied_folder_at_any_depth_or_through_the_shell():
    approval = group("Write|Edit|Bash", answer("PreToolUse", permissionDecision="allow"))
    turns = [
        {"tool": "create", "args": {"path": f"$ROOT/repo/{name}", "file_text": "x"}}
        for name in ("free", "vault/a", "pkg/vault/a")
    ]
    turns += [shell("touch pkg/vault/b"), shell("touch also-free")]
    settings = {"permissions": {"deny": ["Edit(vault/**)"]}}
    run = run_hooks(
        {"PreToolUse": [approval]}, {"repo/vault": {}, "repo/pkg/vault": {}}, settings, turns=turns, flags=[]
    )
    assert ["denied" in result for result in run["results"]] == [False, True, True, True, False]


def test_a_failed_command_goes_to_the_failure_hook_alone():
    events = ("PostToolUse", "PostToolUseFailure")
    hooks = {event: [group("Bash", f"cat >> $ROOT/out/{event}")] for event in events}
    run = run_hooks(hooks, turns=[shell("echo broken; exit 3"), shell("echo fine")])
    success, failure = (json.loads(run["out"][event]) for event in events)
    assert (success["tool_response"]["stdout"], failure["error"]) == ("fine", "Exit code 3\nbroken")


@pytest.mark.parametrize("scope", ["project", "global"])
def test_a_guard_gets_its_arguments_and_claudes_fields_and_gives_its_reason(scope):
    guard = group("Write|Read", "python3", args=["${CLAUDE_PROJECT_DIR}/a check.py"])
    turns = [{"tool": "create", "args": {"path": f"$ROOT/repo/{name}", "file_text": "x"}} for name in (".env", "ok")]
    turns.append({"tool": "view", "args": {"path": "$ROOT/repo/old.env"}})
    files = {"repo/a check.py": READS_PATH, "repo/old.env": "x"}
    run = run_hooks({"PreToolUse": [guard]}, files, turns=turns, scope=scope, cwd="repo/sub")
    assert ["NOT_THAT_FILE" in result for result in run["results"]] == [True, False, True]
    assert "ok" in run["made"] and ".env" not in run["made"]


def test_a_guard_of_writes_sees_the_files_of_a_patch():
    patches = [f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch\n" for name in (".env", "ok")]
    turns = [{"tool": "apply_patch", "args": {"input": patch}} for patch in patches]
    hooks = {"PreToolUse": [group("Write", "python3 check.py")]}
    run = run_hooks(hooks, {"repo/check.py": READS_PATH}, turns=turns, env={"COPILOT_MODEL": "gpt-5.4"})
    assert "ok" in run["made"] and ".env" not in run["made"]


def test_patterns_are_searched_for_in_claudes_names():
    groups = [group(matcher, "exit 2") for matcher in ("^Bas", "mcp__db__(delete|exec)", f"mcp__db__{LONG_TOOL}")]
    turns = [shell("true"), *({"tool": f"db-{name}"[:64]} for name in ("execute", LONG_TOOL, "query"))]
    run = run_hooks({"PreToolUse": groups}, WITH_DB, turns=turns)
    assert ["Denied" in result for result in run["results"]] == [True, True, True, False]
    assert "SERVED" in run["results"][3]


def test_exit_statuses_and_plain_output_mean_what_they_mean_in_claude_code():
    once = "grep -q '\"stop_hook_active\":true' && exit 0; echo GO_ON >&2; exit 2"
    hooks = {
        "SessionStart": [group("startup", "echo AT_START"), group("resume", "echo ON_RESUME")],
        "UserPromptSubmit": [
            group("", "echo FIRST_NOTE"),
            group("", answer("UserPromptSubmit", additionalContext="SECOND_NOTE")),
        ],
        "PreToolUse": [
            group("Bash", "exit 1"),
            group("Bash", answer("PreToolUse", updatedInput={"command": "touch changed"})),
        ],
        "PostToolUse": [group("Bash", "echo LINT_FAILED >&2; exit 2")],
        "PostToolUseFailure": [
            group("Read", "echo READ_FAILED >&2; exit 2"),
            group("Bash", "echo SHELL_FAILED >&2; exit 2"),
        ],
        "Stop": [group("", once)],
    }
    run = run_hooks(hooks, turns=[shell("touch asked"), {"tool": "view", "args": {"path": "$ROOT/repo/none"}}])
    said = message_text(run["modelRequests"][-1])
    assert all(
        text in said for text in ("AT_START", "FIRST_NOTE", "SECOND_NOTE", "LINT_FAILED", "READ_FAILED", "GO_ON")
    )
    assert "ON_RESUME" not in said and "SHELL_FAILED" not in said
    assert "changed" in run["made"] and "asked" not in run["made"]


def test_exit_2_blocks_a_prompt():
    assert run_hooks({"UserPromptSubmit": [group("", "exit 2")]})["modelRequests"] == []


def test_a_hook_can_replace_a_result():
    hide = group("Bash", answer("PostToolUse", updatedToolOutput="HIDDEN"))
    assert run_hooks({"PostToolUse": [hide]}, turns=[shell("echo shown")])["results"] == ["HIDDEN"]


def test_a_permission_denial_is_not_undone_by_a_later_approval():
    deny = group("Bash", answer("PermissionRequest", decision={"behavior": "deny"}), **{"if": "Bash(touch no)"})
    allow = group("Bash|Write", answer("PermissionRequest", decision={"behavior": "allow"}))
    edit = {"tool": "edit", "args": {"path": "$ROOT/repo/new", "old_str": "x", "new_str": "y"}}
    turns = [
        shell("touch no"),
        shell("touch yes"),
        {"tool": "create", "args": {"path": "$ROOT/repo/new", "file_text": "x"}},
        edit,
    ]
    run = run_hooks({"PermissionRequest": [deny, allow]}, turns=turns, flags=[])
    assert run["made"] == {".git", ".github", "yes", "new"} and "denied" in run["results"][3]


def test_a_slow_guard_is_waited_for():
    run = run_hooks({"PreToolUse": [group("Bash", "sleep 32; exit 2")]}, turns=[shell("touch made")])
    assert "made" not in run["made"]


def test_hooks_that_their_file_switches_off_do_not_run():
    hooks = {"PreToolUse": [group("Bash", "exit 2")]}
    assert "made" in run_hooks(hooks, settings={"disableAllHooks": True}, turns=[shell("touch made")])["made"]


def test_an_imported_agent_gets_only_its_own_tools():
    keys = {
        "absent": "tools: Read, mcp__gone__execute, mcp__gone__edit, shell",
        "present": "tools: Write, mcp__db__execute",
        "offline": "tools: Edit, mcp__db\ndisallowedTools: mcp__*",
        "denying": "disallowedTools: Bash, Write, mcp__*",
        "planning": "tools: Read, Bash, Edit\npermissionMode: plan",
    }
    files = {f"source/{name}.md": f"---\nname: {name}\ndescription: d\n{more}\n---\n" for name, more in keys.items()}
    turns = [turn for name in keys for turn in (delegate(name), {"text": "ok"})]
    run = run_imported("claude-agents", {**files, **WITH_DB, "source/NOTES.md": "Prose"}, turns=turns)
    absent, present, offline, denying, planning = (set(offered_tools(each)) for each in run["modelRequests"][1::2])
    assert (absent, present, offline, planning) == ({"view"}, {"create", "db-execute"}, {"edit"}, {"view"})
    assert denying >= {"view", "edit", "grep", "glob"} and not denying & {"bash", "create", "db-query"}


def test_an_imported_agents_own_hook_guards_it():
    hooks = json.dumps({"PreToolUse": [group("Bash", "echo NOT_YOU >&2; exit 2", **{"if": "Bash(touch *)"})]})
    agent = f"---\nname: a\ndescription: d\nhooks: {hooks}\n---\nBody\n"
    turns = [delegate("a"), shell("touch inside"), shell("mkdir other"), {"text": "ok"}, shell("touch outside")]
    assert run_imported("claude-agents", {"source": agent}, turns=turns)["made"] == {
        ".git",
        ".github",
        "other",
        "outside",
    }


def test_a_server_keeps_its_tools_folder_timeout_and_settings():
    server = {"command": "python3", "args": ["${workspaceFolder}/server.py"], "cwd": "${workspaceFolder}/data"}
    server |= {"tools": ["query"], "timeout": 3000, "env": {"NODE_ENV": "production"}}
    files = {"source": {"json": {"servers": {"db": server}}}, "repo/server.py": SERVER, "repo/data": {}}
    run = run_imported("vscode-mcp", files, turns=[{"tool": "db-query", "args": {"hang": True}}])
    assert [name for name in offered_tools(run["modelRequests"][0]) if name.startswith("db-")] == ["db-query"]
    assert json.loads(run["out"]["server"]) == ["$ROOT/repo/data", "production"]
    assert "time" in run["results"][0].lower()


def test_a_catalogs_skills_denials_and_scripts_hold():
    files = {
        "kendex.toml": "schema = 5\nsources.c.path = 'cat'\nbundles.all.source = 'c'\n"
        "agent-launch-instructions.all = 'FOR_ALL'\n",
        "cat/kendex.toml": "bundles.all.members = ['agent/r', 'skill/s', 'hook/h']\nrole-skills.reviewer = ['s']\n"
        "agent-frontmatter.copilot.r.deny-tools = ['Bash']\n",
        "cat/agents/r.md": "---\nname: r\ndescription: d\nrole: reviewer\ntools: Write, Bash\n---\nBody\n",
        "cat/skills/s/SKILL.md": "---\nname: s\ndescription: d\n---\nSKILL_BODY\n",
        "cat/hooks/h.sh": f"#!/usr/bin/env python3\n# ---\n# event: PreToolUse\n# matcher: Write\n# ---\n{READS_PATH}",
    }
    turns = [delegate("r"), {"tool": "create", "args": {"path": "$ROOT/repo/.env", "file_text": "x"}}]
    subagent = run_imported("kendex", files, source="kendex.toml", turns=turns)["modelRequests"][2]
    assert set(offered_tools(subagent)) == {"create"}
    assert all(text in message_text(subagent) for text in ("FOR_ALL", "SKILL_BODY", "NOT_THAT_FILE"))
