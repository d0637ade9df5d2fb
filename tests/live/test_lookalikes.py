"""Guards and servers that look right and do nothing on the real CLI, each with the finding that says so."""

import json

import pytest

import kendex_copilot as copilot
import probe
from probe.model import offered_tools

ALLOW = "--allow-all-tools"
HOOK_FILE = "repo/.github/hooks/a.json"
TOUCH = {"tool": "bash", "args": {"command": "touch $ROOT/out/ran", "description": "d"}}
DENIAL = '{"permissionDecision":"deny"}'


def hooks(event, *entries):
    return {"json": {"hooks": {event: list(entries)}}}


def run_and_check(files, **more):
    """The CLI's run, and the rules of the warnings and errors that `check` gives for the same tree."""
    case = {"files": files, "flags": [ALLOW], **more}
    with probe.scratch_tree(case) as root:
        findings = copilot.check(root / "repo").diagnostics
        return probe.ask_at("run", case, root), [found.rule for found in findings if found.severity != "info"]


def tools_of_servers(run):
    return [name for name in offered_tools(run["modelRequests"][-1]) if name.endswith("-a-b")]


def test_only_the_last_of_equal_keys_counts():
    text = '{"hooks": {"preToolUse": [{"bash": "exit 1"}], "preToolUse": [{"bash": "true"}]}}'
    run, rules = run_and_check({HOOK_FILE: text}, turns=[TOUCH])
    assert "ran" in run["out"] and rules == ["key-repeated"]


def test_a_server_counts_only_directly_under_its_key(echo_server):
    servers = {"mcpServers": {"a": {**echo_server, "b": echo_server}}, "c": echo_server}
    run, rules = run_and_check({"repo/.mcp.json": {"json": servers}})
    assert tools_of_servers(run) == ["a-a-b"] and rules == ["server-in-wrong-braces"] * 2


@pytest.mark.parametrize("timeout", [30, 30000])
def test_a_servers_timeout_is_in_milliseconds(echo_server, timeout):
    slow = 'while read -r line; do case $line in *tools/call*) sleep 0.3 ;; esac; printf "%s\\n" "$line"; done | "$@"'
    server = {"command": "sh", "args": ["-c", slow, "sh", echo_server["command"], *echo_server["args"]]}
    files = {"repo/.mcp.json": {"json": {"db": {**server, "timeout": timeout}}}}
    run, rules = run_and_check(files, turns=[{"tool": "db-a-b", "args": {}}])
    assert (
        ("timed out" in json.dumps(run["modelRequests"][-1]))
        == (rules == ["server-timeout-seconds"])
        == (timeout == 30)
    )


@pytest.mark.parametrize(("edge", "is_denied"), [("\b", False), ("\\b", True)])
def test_a_backspace_reaches_the_shell(edge, is_denied):
    guard = {"bash": f"! grep -qE '{edge}touch{edge}'"}
    run, rules = run_and_check({HOOK_FILE: hooks("preToolUse", guard)}, turns=[TOUCH])
    assert ("ran" not in run["out"]) == (rules == []) == is_denied


@pytest.mark.parametrize(
    ("event", "idle", "right"),
    [
        ("preToolUse", ["db", "db-*", "^db-", "db_a-b", "db/a-b", "db/.*"], "db-.*"),
        ("PreToolUse", ["db", "db-*", "db/.*"], "db-.*"),
        ("permissionRequest", ["db", "db-.*", "db/*"], "db/.*"),
    ],
)
def test_a_matcher_needs_the_whole_name_of_a_servers_tool(echo_server, event, idle, right):
    entries = [{"bash": f"echo '{one}' >> $ROOT/out/fired", "matcher": one} for one in [*idle, right]]
    files = {HOOK_FILE: hooks(event, *entries), "repo/.mcp.json": {"json": {"db": echo_server}}}
    run, rules = run_and_check(files, turns=[{"tool": "db-a-b", "args": {}}])
    assert run["out"]["fired"] == right + "\n" and rules == ["matcher-misses-server"] * len(idle)


def test_no_entry_takes_a_tool_away():
    agent = "---\ndescription: d\ntools: ['*', '!bash', '-bash']\n---\nHelp."
    run, rules = run_and_check({"repo/.github/agents/a.agent.md": agent}, flags=[ALLOW, "--agent=a"])
    assert "bash" in offered_tools(run["modelRequests"][-1]) and rules == ["tool-negated"] * 2


@pytest.mark.parametrize("has_right_one", [False, True])
def test_a_denial_counts_in_one_form(has_right_one):
    lines = [
        """echo '{"permissionDecision":"block"}'""",
        """echo '{"permission_decision":"deny"}'""",
        """echo '{"behavior":"deny"}'""",
        f"echo '{DENIAL}' >&2",
        f"echo {DENIAL}",
        f"python3 -c 'print({DENIAL})'",
    ]
    right = {"bash": f"echo '{DENIAL}'"}
    events = {"preToolUse": [{"bash": line} for line in lines] + [right] * has_right_one, "permissionRequest": [right]}
    run, rules = run_and_check({HOOK_FILE: {"json": {"hooks": events}}}, turns=[TOUCH])
    assert ("ran" in run["out"]) != has_right_one and rules == ["hook-answer-ignored"] * (len(lines) + 1)


def test_a_plugin_has_one_hook_file():
    files = {
        f"repo/hooks/{name}.json": hooks("preToolUse", {"bash": f"echo {name} >> $ROOT/out/fired"})
        for name in ["hooks", "guard"]
    }
    files["repo/plugin.json"] = {"json": {"name": "kit"}}
    run, rules = run_and_check(files, flags=[ALLOW, "--plugin-dir=$ROOT/repo"], turns=[TOUCH])
    assert run["out"]["fired"] == "hooks\n" and rules == ["unread-file"]


def test_which_language_servers_start():
    extras = {"plain": {}, "enabled": {"enabled": False}, "folder": {"rootUri": "${workspaceFolder}"}}
    servers = {
        name: {"command": "sh", "args": ["-c", f"echo {name} >> $ROOT/out/log"], "fileExtensions": {f".{name}": "x"}}
        | extra
        for name, extra in extras.items()
    }
    files = {"repo/.github/lsp.json": {"json": {"lspServers": servers}}}
    run, rules = run_and_check(files, turns=[{"tool": "lsp", "args": {"operation": "workspaceSymbol", "query": "x"}}])
    assert set(run["out"]["log"].split()) == {"plain", "enabled"}
    assert rules == ["server-enabled-false", "variable-not-expanded"]


def test_a_list_of_tools_that_limits_nothing():
    agent = "---\ndescription: >\n  Reviews\n  tools: [read]\n---\nHelp."
    run, rules = run_and_check({"repo/.github/agents/a.agent.md": agent}, flags=[ALLOW, "--agent=a"])
    assert "bash" in offered_tools(run["modelRequests"][-1]) and rules == ["key-inside-description"]


def test_an_import_in_bold_is_none():
    files = {"repo/AGENTS.md": "Follow **@a.md** and (@b.md)", "repo/a.md": "TEXT_A", "repo/b.md": "TEXT_B"}
    run, rules = run_and_check(files)
    sent = json.dumps(run["modelRequests"][0])
    assert "TEXT_A" not in sent and "TEXT_B" in sent and rules == ["import-not-loaded"]


@pytest.mark.parametrize("entry", ["edit/editFiles", "edit"])
def test_vs_codes_entry_for_edits_makes_no_file(entry):
    agent = f"---\ndescription: d\ntools: [read, {entry}]\n---\nHelp."
    run, _ = run_and_check({"repo/.github/agents/a.agent.md": agent}, flags=[ALLOW, "--agent=a"])
    tools, notes = offered_tools(run["modelRequests"][-1]), [one.rule for one in copilot.parse_agent(agent).diagnostics]
    assert "edit" in tools and ("create" not in tools) == ("agent-without-create" in notes) == (entry != "edit")
