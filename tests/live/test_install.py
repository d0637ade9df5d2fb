"""What an install writes is live on the real CLI, beside what the repository already had."""

import dataclasses
import json
import shlex
import subprocess

import pytest

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_agents, offered_skills, offered_tools

SCOPES = ["project", "global"]
REASON = 'Don\'t "touch" that:\n\tC:\\new & $(id) `id` 100%\n\né😀 end'
TOUCH = {"tool": "bash", "args": {"command": "touch $ROOT/out/ran", "description": "d"}}
CREATE = {"tool": "create", "args": {"path": "$ROOT/out/ran", "file_text": "x"}}
DELEGATE = {
    "tool": "task",
    "args": {"agent_type": "team-reviewer", "name": "n", "description": "d", "prompt": "p", "mode": "sync"},
}
LINT = copilot.SkillDeclaration(
    name="lint",
    files=[copilot.InstallFile(path="SKILL.md", content="---\nname: lint\ndescription: Lints\n---\nLINT_BODY\n")],
)
REVIEWER = copilot.AgentDeclaration(name="Team/Reviewer", description='Says: "no" #1', body="REVIEWER_BODY\n")


def guard(event="PreToolUse", matcher="Bash"):
    return copilot.HookDeclaration(
        name="guard",
        registrations=[copilot.HookRegistration(event=event, matcher=matcher, timeout_sec=20)],
        script=f"printf '%s\\n' {shlex.quote(REASON)} >&2\nexit 2\n",
    )


def plan(root, declarations, scope="project", **options):
    request = copilot.InstallRequest(dir=root / "repo", owner="tests", declarations=declarations, scope=scope)
    return copilot.plan_install(request, home=root / "home", env={}, mode="prompt", **options)


def run_installed(declarations, scope="project", **case):
    with probe.scratch_tree(case) as root:
        planned = plan(root, declarations, scope, cli_version=case.get("cli", probe.PINNED))
        copilot.apply_install(planned)
        run = probe.ask_at("run", case, root)
    assert run["exit"] == 0, run["stderr"]
    return {**run, "live": [item.live for item in planned.items], "last": message_text(run["modelRequests"][-1])}


@pytest.mark.parametrize("scope", SCOPES)
def test_all_four_kinds_are_live_beside_the_repositorys_own(scope, echo_server):
    files = {
        "repo/.github/agents/own.md": "---\ndescription: Mine\n---\n",
        "repo/.github/mcp.json": {"json": {"own": echo_server}},
        "home/.copilot/mcp-config.json": "// mine\n" + json.dumps({"mcpServers": {"personal": echo_server}}, indent=4),
    }
    server = copilot.McpServerDeclaration(name="db", **echo_server)
    declared = copilot.Declarations(agents=[REVIEWER], skills=[LINT], hooks=[guard()], mcp_servers=[server])
    run = run_installed(declared, scope, files=files, cwd="repo/a sub folder/it's deep", turns=[TOUCH])

    first = run["modelRequests"][0]
    assert run["live"] == [True] * 4
    agents = {agent["displayName"]: agent["description"] for agent in offered_agents(first)}
    assert agents == {"own": "Mine", "team-reviewer": REVIEWER.description}
    assert [skill["name"] for skill in offered_skills(first)] == ["lint"]
    assert {name.split("-")[0] for name in offered_tools(first) if "-" in name} == {"own", "personal", "db"}
    assert "ran" not in run["out"] and f"Denied by preToolUse hook: {REASON}" in run["last"]


def test_a_guard_blocks_in_a_checkout_whose_own_path_has_spaces_on_the_older_cli_too():
    for cli in (probe.PINNED, "1.0.92"):
        case = {"cli": cli, "cwd": "repo/my project/sub folder", "turns": [TOUCH]}
        with probe.scratch_tree(case) as root:
            project = root / "repo/my project"
            subprocess.run(["git", "init", "-q", "--template=", project], check=True)
            request = copilot.InstallRequest(dir=project, owner="t", declarations=copilot.Declarations(hooks=[guard()]))
            copilot.apply_install(copilot.plan_install(request, home=root / "home", env={}))
            run = probe.ask_at("run", case, root)
        assert "ran" not in run["out"] and REASON in message_text(run["modelRequests"][-1])


def test_a_guard_of_an_added_folder_finds_its_script():
    case = {"turns": [TOUCH], "flags": ["--allow-all", "--add-dir=$ROOT/other"], "files": {"other": {}}}
    with probe.scratch_tree(case) as root:
        request = copilot.InstallRequest(
            dir=root / "other", owner="t", declarations=copilot.Declarations(hooks=[guard()])
        )
        copilot.apply_install(copilot.plan_install(request, home=root / "home", env={}))
        assert REASON in message_text(probe.ask_at("run", case, root)["modelRequests"][-1])


def test_a_permission_guard_on_write_gives_its_reason():
    declared = copilot.Declarations(hooks=[guard("PermissionRequest", "Write")])
    run = run_installed(declared, turns=[CREATE], flags=["--allow-all"])
    assert "ran" not in run["out"] and REASON in run["last"]


def test_a_guard_that_passes_or_is_disabled_lets_the_call_run():
    for hook in (dataclasses.replace(guard(), script="cat > /dev/null\n"), dataclasses.replace(guard(), enabled=False)):
        assert "ran" in run_installed(copilot.Declarations(hooks=[hook]), turns=[TOUCH], flags=["--allow-all"])["out"]


@pytest.mark.parametrize(
    ("allow", "deny", "granted"),
    [
        (["Read", "Grep"], [], {"view", "grep"}),
        (["Edit", "Write", "Bash"], ["Write", "Bash"], {"edit"}),
        ([], [], set()),
    ],
)
def test_the_allowlist_holds(allow, deny, granted):
    agent = dataclasses.replace(REVIEWER, allow_tools=allow, deny_tools=deny)
    run = run_installed(copilot.Declarations(agents=[agent]), turns=[DELEGATE, TOUCH], flags=["--allow-all"])
    subagent = run["modelRequests"][1]
    assert "REVIEWER_BODY" in message_text(subagent)
    assert set(offered_tools(subagent)) == granted and "ran" not in run["out"]


@pytest.mark.parametrize("scope", SCOPES)
def test_a_subagent_gets_its_model_skills_hooks_and_the_instructions(scope):
    agent = dataclasses.replace(REVIEWER, model="haiku", skills=["lint"], hooks=[guard()])
    declared = copilot.Declarations(agents=[agent], skills=[LINT], model_bindings={"fast": "bound-model"})
    run = run_installed(declared, scope, files={"repo/AGENTS.md": "HOUSE_RULES"}, turns=[DELEGATE, TOUCH])
    subagent = run["modelRequests"][2]
    assert subagent["model"] == "bound-model"
    assert all(text in message_text(subagent) for text in ("LINT_BODY", "HOUSE_RULES", REASON))


def test_a_hook_of_claudes_runs_once_and_gets_claudes_payload(tmp_path):
    command = copilot.skip_under_copilot('cat >> "$HOME/../out/payloads"')
    settings = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    declared = copilot.read_declarations(tmp_path / "settings.json", "claude-hooks")
    run = run_installed(declared, files={"repo/.claude/settings.json": {"json": settings}}, turns=[TOUCH])
    assert json.loads(run["out"]["payloads"])["tool_input"]["command"].startswith("touch")


def test_the_plan_is_right_about_what_will_not_be_live(echo_server):
    files = {"repo/.github/copilot/settings.json": {"json": {"disableAllHooks": True, "disabledMcpServers": ["db"]}}}
    declared = copilot.Declarations(
        hooks=[guard()], mcp_servers=[copilot.McpServerDeclaration(name="db", **echo_server)]
    )
    run = run_installed(declared, files=files, turns=[TOUCH], flags=["--allow-all"])
    assert run["live"] == [False, False]
    assert "ran" in run["out"] and not any(name.startswith("db-") for name in offered_tools(run["modelRequests"][0]))


def test_the_cli_rewriting_a_shared_file_is_no_drift():
    remote = copilot.McpServerDeclaration(name="docs", url="https://example.com/mcp")
    declared = copilot.Declarations(mcp_servers=[copilot.McpServerDeclaration(name="db", command="serve"), remote])
    with probe.scratch_tree({}) as root:
        copilot.apply_install(plan(root, declared, "global"))
        assert probe.isolated(add_server, {}, root) == 0
        assert [item.state for item in plan(root, declared, "global").items] == ["current", "current"]
        copilot.apply_install(plan(root, copilot.Declarations(), "global"))
        assert list(json.loads((root / "home/.copilot/mcp-config.json").read_text())["mcpServers"]) == ["theirs"]


def add_server(case, root):
    command = [probe.binary(), "mcp", "add", "theirs", "--", "serve"]
    with probe.scripted_model([]) as (url, _):
        return subprocess.run(command, cwd=root / "repo", env=probe.environment(case, root, url), timeout=60).returncode
