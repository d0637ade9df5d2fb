"""Copilot's own files, once installed, are to the real CLI what they were in their source."""

import dataclasses
import json

import pytest
from test_install import TOUCH, add_server, plan

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_agents, offered_skills, offered_tools

DENY = """#!/bin/bash
. "$(dirname "$0")/words.sh"
printf '{"permissionDecision": "deny", "permissionDecisionReason": "%s"}' "$REASON"
"""


def team_folder(server):
    guard = {"type": "command", "bash": '"$COPILOT_HOOK_DIR"/deny.sh', "matcher": "bash"}
    language = {"command": "true", "fileExtensions": {".x": "x"}}
    with_server = f"---\ndescription: Queries\nmcp-servers:\n  own: {json.dumps(server | {'tools': ['*']})}\n---\nASK\n"
    return {
        "team/agents/C# Expert.agent.md": "---\r\nname: C# Expert\r\ndescription: Knows C#\r\n---\r\nBody\r\n",
        "team/agents/hidden.agent.md": "---\ndescription: Hides\ndisable-model-invocation: true\n---\nBody\n",
        "team/agents/query.agent.md": with_server,
        "team/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\nLINT_BODY\n",
        "team/instructions/style.instructions.md": "---\napplyTo: '**'\n---\nSTYLE_RULES\n",
        "team/copilot-instructions.md": "HOUSE_RULES\n",
        "team/hooks/guard.json": {"json": {"version": 1, "hooks": {"preToolUse": [guard]}}},
        "team/hooks/deny.sh": {"script": DENY},
        "team/hooks/words.sh": "REASON=FROM_THE_SCRIPT\n",
        "repo/lsp-sample.none": "x",
        "team/mcp.json": {"json": {"mcpServers": {"db": server}}},
        "team/lsp.json": {"json": {"lspServers": {"x": language}}},
    }


def install(root, source, source_format="copilot", scope="project"):
    planned = plan(root, copilot.read_declarations(root / source, source_format), scope)
    copilot.apply_install(planned)
    return planned


@pytest.mark.parametrize("scope", ["project", "global"])
def test_a_folder_of_copilots_files_is_live_as_it_is(scope, echo_server):
    case = {"files": team_folder(echo_server), "turns": [TOUCH], "flags": ["--allow-all"]}
    with probe.scratch_tree(case) as root:
        items = install(root, "team", scope=scope).items
        run = probe.ask_at("run", case, root)
        as_agent = probe.ask_at("run", {"flags": ["--allow-all", "--agent=query"]}, root)
        loaded = probe.ask_at("active", {"files": case["files"]}, root)
    assert [item.live for item in items] == [True] * 9
    first = run["modelRequests"][0]
    assert {agent["description"] for agent in offered_agents(first)} == {"Knows C#", "Queries"}
    assert [skill["name"] for skill in offered_skills(first)] == ["lint"]
    assert "STYLE_RULES" in message_text(first) and "HOUSE_RULES" in message_text(first)
    assert any(name.startswith("db-") for name in offered_tools(first))
    assert any(name.startswith("own-") for name in offered_tools(as_agent["modelRequests"][0]))
    assert "ran" not in run["out"] and "FROM_THE_SCRIPT" in message_text(run["modelRequests"][-1])
    assert [server["name"] for server in loaded["lspServers"]] == ["x"]


def test_disabled_items_leave_nothing_for_the_cli_to_load(echo_server):
    case = {"files": team_folder(echo_server)}
    with probe.scratch_tree(case) as root:
        disabled = [
            dataclasses.replace(item, enabled=False) for item in install(root, "team").request.declarations.native
        ]
        copilot.apply_install(plan(root, copilot.Declarations(native=disabled)))
        loaded = probe.ask_at("active", case, root)
    assert not any(
        loaded.get(kind) for kind in ("agents", "skills", "instructions", "hooks", "mcpServers", "lspServers")
    )


def test_the_cli_filling_in_a_servers_defaults_is_no_drift():
    servers = {"a": {"command": "true"}, "b": {"type": "stdio", "command": "true"}, "c": {"url": "http://127.0.0.1:9"}}
    with probe.scratch_tree({"files": {"team/mcp.json": {"json": {"mcpServers": servers}}}}) as root:
        declared = install(root, "team", scope="global").request.declarations
        assert probe.isolated(add_server, {}, root) == 0
        assert json.loads((root / "home/.copilot/mcp-config.json").read_text())["mcpServers"]["a"] != servers["a"]
        assert [item.state for item in plan(root, declared, "global").items] == ["current"] * 3


def test_a_prompt_file_runs_as_a_skill():
    prompt = "---\ndescription: Drafts the notes\nagent: agent\n---\nPROMPT_BODY\n"
    case = {"files": {"repo/.github/prompts/Draft Notes.prompt.md": prompt}, "prompt": "/draft-notes"}
    with probe.scratch_tree(case) as root:
        before = probe.ask_at("active", {"files": case["files"]}, root)
        (item,) = install(root, "repo/.github/prompts", "vscode-prompts").items
        run = probe.ask_at("interactive", case, root)
    assert item.live and not before.get("skills")
    assert "PROMPT_BODY" in message_text(run["modelRequests"][-1])
    assert offered_skills(run["modelRequests"][0]) == []


@pytest.mark.parametrize("name", ["review", "plan"])
def test_a_prompt_that_is_named_like_a_command_is_left_to_the_model(name):
    case = {"files": {f"repo/.github/prompts/{name}.prompt.md": "PROMPT_BODY\n"}, "prompt": f"/{name} it"}
    with probe.scratch_tree(case) as root:
        planned = install(root, "repo/.github/prompts", "vscode-prompts")
        first = probe.ask_at("interactive", case, root)["modelRequests"][0]
    assert [found.code for found in planned.diagnostics] == ["shadowed"]
    assert "<skill-context" not in message_text(first) and [skill["name"] for skill in offered_skills(first)] == [name]


def test_a_hook_that_copilot_already_reads_is_not_doubled():
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": 'echo once >> "$HOME/../out/log"'}]}
    case = {"files": {"repo/.claude/settings.json": {"json": {"hooks": {"PreToolUse": [group]}}}}, "turns": [TOUCH]}
    with probe.scratch_tree(case) as root:
        (item,) = install(root, "repo/.claude/settings.json", "claude-hooks").items
        run = probe.ask_at("run", case, root)
    assert (item.state, item.live) == ("already-read", True)
    assert run["out"]["log"] == "once\n"


def test_a_server_joins_the_file_that_would_hide_it(echo_server):
    case = {"files": {"repo/.mcp.json": {"json": {"mcpServers": {"theirs": echo_server}}}}}
    declared = copilot.Declarations(mcp_servers=[copilot.McpServerDeclaration(name="db", **echo_server)])
    with probe.scratch_tree(case) as root:
        copilot.apply_install(plan(root, declared))
        loaded = probe.ask_at("active", case, root)
    assert {server["name"] for server in loaded["mcpServers"]} == {"theirs", "db"}
