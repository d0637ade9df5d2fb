"""A plugin that an install makes passes `check`, and the real CLI loads and runs it."""

import dataclasses
import json
import shutil
import subprocess

import pytest
from test_install import LINT, REASON, REVIEWER, TOUCH, guard

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_agents, offered_skills, offered_tools

MARKETPLACE = "it's a market"
PLUGIN = f"{MARKETPLACE}/plugins/tools"
BY_FLAG = ["--allow-all", f"--plugin-dir=$ROOT/{PLUGIN}"]
NOTE_THE_FOLDER = '#!/bin/bash\necho "$1$PWD" >> "$HOME/../out/log"\n'


def make_plugin(root, declared):
    """Builds the plugin in one place and moves it to another, as its users do."""
    machine = {"home": root / "home", "env": {}}
    request = copilot.InstallRequest(dir=root / "built/plugins/tools", owner="t", declarations=declared, scope="plugin")
    plan = copilot.plan_install(request, **machine)
    assert all(item.live for item in plan.items), plan.items
    copilot.apply_install(plan)
    copilot.apply_edits(
        copilot.plan_marketplace(copilot.MarketplaceRequest(dir=root / "built", name="team"), **machine)
    )
    shutil.move(root / "built", root / MARKETPLACE)
    for folder in (MARKETPLACE, PLUGIN):
        assert copilot.check(root / folder).passed


def by_flag(root):
    return BY_FLAG


def by_settings(root):
    marketplaces = {"team": {"source": {"source": "directory", "path": str(root / MARKETPLACE)}}}
    settings = {"extraKnownMarketplaces": marketplaces, "enabledPlugins": {"tools@team": True}}
    (root / "home/.copilot/settings.json").write_text(json.dumps(settings))
    return ["--allow-all"]


def by_the_clis_commands(root):
    assert probe.isolated(install_from_marketplace, {}, root) == [0, 0]
    return ["--allow-all"]


def install_from_marketplace(case, root):
    commands = [["marketplace", "add", str(root / MARKETPLACE)], ["install", "tools@team"]]
    with probe.scripted_model([]) as (url, _):
        place = {"cwd": root / "repo", "env": probe.environment(case, root, url), "timeout": 60}
        return [subprocess.run([probe.binary(), "plugin", *words], **place).returncode for words in commands]


def run_plugin(declared, turns=(TOUCH,), switch_on=by_flag, files=None):
    case = {"files": files or {}, "cwd": "repo/sub", "turns": list(turns)}
    with probe.scratch_tree(case) as root:
        make_plugin(root, declared(root) if callable(declared) else declared)
        run = probe.ask_at("run", {**case, "flags": switch_on(root)}, root)
    assert run["exit"] == 0, run["stderr"]
    return {**run, "last": message_text(run["modelRequests"][-1])}


@pytest.mark.parametrize("switch_on", [by_flag, by_settings, by_the_clis_commands])
def test_every_kind_is_live_and_a_guard_denies_only_what_it_means_to(switch_on, echo_server):
    picky = dataclasses.replace(guard(), script="grep -q forbidden || exit 0\n" + guard().script)
    server = copilot.McpServerDeclaration(name="db", **echo_server)
    declared = copilot.Declarations(agents=[REVIEWER], skills=[LINT], hooks=[picky], mcp_servers=[server])
    forbidden = {"tool": "bash", "args": {"command": "touch $ROOT/out/forbidden", "description": "d"}}
    run = run_plugin(declared, [TOUCH, forbidden], switch_on)

    first = run["modelRequests"][0]
    assert [agent["description"] for agent in offered_agents(first)] == [REVIEWER.description]
    assert [skill["name"] for skill in offered_skills(first)] == ["lint"]
    assert any(name.startswith("db-") for name in offered_tools(first))
    assert list(run["out"]) == ["ran"] and REASON in run["last"]


def test_a_plugins_script_hook_runs_in_the_project():
    registrations = [copilot.HookRegistration(event="SessionStart")]
    hook = copilot.HookDeclaration(name="note", registrations=registrations, script=NOTE_THE_FOLDER)
    assert run_plugin(copilot.Declarations(hooks=[hook]))["out"]["log"] == "$ROOT/repo\n"


def test_a_hook_that_was_written_for_claude_code_finds_its_adapter():
    claudes = copilot.HookRegistration(event="PreToolUse", matcher="Bash", claude=copilot.ClaudeHook())
    script = "grep -q tool_input && echo SAW_CLAUDES_PAYLOAD >&2 && exit 2\n"
    run = run_plugin(
        copilot.Declarations(hooks=[copilot.HookDeclaration(name="g", registrations=[claudes], script=script)])
    )
    assert "ran" not in run["out"] and "SAW_CLAUDES_PAYLOAD" in run["last"]


def test_a_plugins_agent_gets_its_skills_and_its_own_hooks():
    agent = dataclasses.replace(REVIEWER, skills=["lint"], hooks=[guard()])
    task = {"agent_type": "tools:team-reviewer", "name": "n", "description": "d", "prompt": "p", "mode": "sync"}
    run = run_plugin(copilot.Declarations(agents=[agent], skills=[LINT]), [{"tool": "task", "args": task}, TOUCH])
    subagent = message_text(run["modelRequests"][2])
    assert "ran" not in run["out"] and "LINT_BODY" in subagent and REASON in subagent


def test_the_hook_files_of_a_project_find_their_scripts_in_the_plugin():
    entries = [
        {"bash": ".github/hooks/note.sh 1"},
        {"bash": 'bash "./.github/hooks/note.sh" 2'},
        {"command": "bash '.github/hooks/note.sh' 3"},
        {"bash": '"$COPILOT_HOOK_DIR"/note.sh 4'},
        {"bash": '"$(git rev-parse --show-toplevel)/.github/scripts/other.sh" 5'},
        {"exec": "bash", "args": [".github/hooks/note.sh", "6"]},
    ]
    files = {
        "team/.github/hooks/a.json": {"json": {"version": 1, "hooks": {"sessionStart": entries}}},
        "team/.github/hooks/note.sh": NOTE_THE_FOLDER,
        "team/.github/hooks/b/hooks.json": {"json": {"hooks": {"sessionStart": [{"bash": ".github/hooks/b/b.sh 7"}]}}},
        "team/.github/hooks/b/b.sh": {"script": NOTE_THE_FOLDER},
        "team/.github/scripts/other.sh": {"script": NOTE_THE_FOLDER},
    }
    run = run_plugin(lambda root: copilot.read_declarations(root / "team", "copilot"), files=files)
    assert run["out"]["log"].splitlines() == [f"{number}$ROOT/repo" for number in range(1, 8)]
