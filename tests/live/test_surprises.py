"""What the real CLI does in place of what a set-up seems to say, as findings and `why` describe it."""

import json
from contextlib import nullcontext

import pytest

import kendex_copilot as copilot
import probe
from probe.active import WaitsForUserError
from probe.model import offered_tools
from probe.slips import marks
from probe.slips.stand_ins import PORT, SERVER

ALLOW = "--allow-all-tools"
SKILL = "---\nname: spec\ndescription: Helps\n---\nSKILL_TEXT\n"
MANIFEST = {"json": {"name": "kit"}}


def stand_in(name):
    return {"script": f'#!/bin/sh\necho "{name} $*" >> $ROOT/out/started\n'}


def bash(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def test_pipx_takes_the_place_of_python_with_a_module():
    lines = ["python -m a x", "python -u -m b", "python s.py -m c", "python -md", "python3 -m e", "python f.py"]
    servers = {f"s{n}": {"command": line.split()[0], "args": line.split()[1:]} for n, line in enumerate(lines)}
    files = {f"bin/{name}": stand_in(name) for name in ["python", "python3", "pipx"]}
    files["repo/.mcp.json"] = {"json": servers}
    run = probe.ask("run", {"files": files, "env": {"PATH": "$ROOT/bin:/usr/bin:/bin"}})
    assert set(run["out"]["started"].splitlines()) == {"pipx run a x", "pipx run b -u", "pipx run c s.py", *lines[3:]}


def test_a_hook_is_waited_for_and_gets_the_call_in_no_variable():
    hook = {"bash": "sleep 1; env | cut -d= -f1 | grep -E 'TOOL|FILE_PATH'; echo hook >> $ROOT/out/log", "async": True}
    hook["bash"] = f"({hook['bash']}) >> $ROOT/out/log"
    files = {"repo/.github/hooks/a.json": {"json": {"hooks": {"PreToolUse": [hook]}}}}
    run = probe.ask("run", {"files": files, "turns": [bash("echo call >> $ROOT/out/log")]})
    assert run["out"]["log"] == "hook\ncall\n"


@pytest.mark.parametrize(
    ("flag", "can_write"),
    [
        ("--excluded-tools=edit,create", True),
        ("--excluded-tools=edit,create,apply_patch", False),
        ("--available-tools=view,edit,create", False),
        ("--available-tools=view,edit,create,apply_patch", True),
    ],
)
def test_lists_of_tools_do_not_take_edit_for_apply_patch(flag, can_write):
    run = probe.ask("run", {"files": {}, "flags": [ALLOW, "--model=gpt-5.4", flag]})
    assert bool({"edit", "create", "apply_patch"} & set(offered_tools(run["modelRequests"][0]))) == can_write


@pytest.mark.parametrize(("pattern", "is_denied"), [("git:tag:*", False), ("git tag:*", True)])
def test_no_colon_joins_the_words_of_a_command(pattern, is_denied):
    turns = [bash("git tag a; touch $ROOT/out/ran")]
    run = probe.ask("run", {"files": {}, "flags": [ALLOW, f"--deny-tool=shell({pattern})"], "turns": turns})
    assert ("ran" not in run["out"]) == is_denied


@pytest.mark.parametrize(("flags", "is_sourced"), [([], False), (["--bash-env=on"], True)])
def test_bash_env_needs_its_switch(flags, is_sourced):
    files = {"start.sh": "touch $ROOT/out/sourced\n"}
    case = {"files": files, "env": {"BASH_ENV": "$ROOT/start.sh"}, "flags": [ALLOW, *flags], "turns": [bash("true")]}
    assert ("sourced" in probe.ask("run", case)["out"]) == is_sourced


@pytest.mark.parametrize(
    ("agent", "gets_them"),
    [("general-purpose", True), ("explore", False), ("task", False), ("plain", False), ("opted", True)],
)
def test_few_subagents_get_the_instructions(agent, gets_them):
    files = {
        "repo/AGENTS.md": "INSTRUCTIONS_TEXT",
        "repo/.github/agents/plain.agent.md": "---\ndescription: d\n---\nHelp.",
        "repo/.github/agents/opted.agent.md": "---\ndescription: d\ninclude-custom-instructions: true\n---\nHelp.",
        "repo/.github/hooks/a.json": {
            "json": {"hooks": {"agentStop": [{"bash": "cat >> $ROOT/out/stops; echo >> $ROOT/out/stops"}]}}
        },
    }
    task = {"tool": "task", "args": {"agent_type": agent, "name": "n", "description": "d", "prompt": "p"}}
    run = probe.ask("run", {"files": files, "turns": [task]})
    assert ("INSTRUCTIONS_TEXT" in json.dumps(run["modelRequests"][1])) == gets_them
    assert ["agentId" in json.loads(line) for line in run["out"]["stops"].split("\n") if line] == [True, False]


def test_a_skill_runs_in_the_session_whatever_claudes_keys_say():
    hooks = "hooks:\n  PreToolUse:\n    - hooks: [{type: command, command: touch $ROOT/out/hook}]\n"
    keys = f"context: fork\nagent: explore\nmodel: gpt-4.1\n{hooks}---\nSKILL"
    files = {"repo/.github/skills/spec/SKILL.md": SKILL.replace("---\nSKILL", keys)}
    run = probe.ask("run", {"files": files, "turns": [{"tool": "skill", "args": {"skill": "spec"}}, bash("true")]})
    first, *later = run["modelRequests"]
    assert "SKILL_TEXT" in json.dumps(later[0]) and run["out"] == {}
    assert all((one["model"], one["messages"][0]) == (first["model"], first["messages"][0]) for one in later)


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_plugins_skill_is_a_command_under_the_plugins_name(is_installed):
    files = {"home/kit/plugin.json": MANIFEST, "home/kit/skills/spec/SKILL.md": SKILL}
    record = {"name": "kit", "marketplace": "", "installed_at": "now", "enabled": True, "cache_path": "$ROOT/home/kit"}
    config = {"trustedFolders": ["$ROOT/repo"], "installedPlugins": [record] if is_installed else []}
    files["home/.copilot/config.json"] = {"json": config}
    flags = [ALLOW] if is_installed else [ALLOW, "--plugin-dir=$ROOT/home/kit"]
    run = probe.ask("interactive", {"files": files, "flags": flags, "prompt": "/kit:spec", "mode": "interactive"})
    assert "SKILL_TEXT" in json.dumps(run["modelRequests"])


def test_an_ignore_file_hides_nothing():
    files = {"repo/.copilotignore": "private.txt\n", "repo/private.txt": "PRIVATE_TEXT"}
    run = probe.ask("run", {"files": files, "turns": [{"tool": "view", "args": {"path": "$ROOT/repo/private.txt"}}]})
    assert "PRIVATE_TEXT" in json.dumps(run["modelRequests"][-1])


def test_a_remote_server_is_reached_only_as_it_is_written():
    urls = {"http": ("http", "127.0.0.1"), "sse": ("sse", "127.0.0.1"), "blank": ("http", "{HOST}")}
    servers = {name: {"type": kind, "url": f"http://{host}:{PORT}/mcp"} for name, (kind, host) in urls.items()}
    case = {"files": {"repo/.mcp.json": {"json": servers}}, "env": {"HOST": "127.0.0.1"}, "subcommands": []}
    with probe.scratch_tree(case) as root:
        run = probe.isolated(marks.run, case, root)
    assert [name for name in offered_tools(run["modelRequests"][-1]) if name.endswith("-find")] == ["http-find"]


@pytest.mark.parametrize(
    "flag", ["--excluded-tools=skill", "--excluded-tools=task", "--available-tools=view", "--agent=plan", "--no-color"]
)
def test_skills_and_agents_are_listed_only_with_their_tool(flag):
    files = {
        "repo/.github/skills/spec/SKILL.md": SKILL.replace("Helps", "SKILL_ABOUT"),
        "repo/.github/agents/plan.agent.md": "---\ndescription: Plans\ntools: [read]\n---\nPlan.",
        "repo/.github/agents/work.agent.md": "---\ndescription: AGENT_ABOUT\n---\nWork.",
    }
    case = {"files": files, "flags": [ALLOW, flag]}
    with probe.scratch_tree(case) as root:
        sent = json.dumps(probe.ask_at("run", case, root)["modelRequests"][0])
        parts = copilot.prompt_parts(root / "repo", home=root / "home", env={}, mode="prompt", cli_args=[flag])
    for mark in ["SKILL_ABOUT", "AGENT_ABOUT"]:
        assert any(mark in part.text for part in parts) == (mark in sent), mark


@pytest.mark.parametrize(
    ("keys", "has_skill"),
    [
        ("", True),
        ("tools: [read]\n", False),
        ("tools: [read, skill]\n", True),
        ("tools: [read]\nskills: [spec]\n", True),
    ],
)
def test_a_subagent_needs_the_skill_tool(keys, has_skill):
    files = {
        "repo/.github/skills/spec/SKILL.md": SKILL.replace("Helps", "SKILL_TEXT"),
        "repo/.github/agents/work.agent.md": f"---\ndescription: d\n{keys}---\nWork.",
    }
    task = {"tool": "task", "args": {"agent_type": "work", "name": "n", "description": "d", "prompt": "p"}}
    case = {"files": files, "turns": [task]}
    with probe.scratch_tree(case) as root:
        sent = json.dumps(probe.ask_at("run", case, root)["modelRequests"][1])
        (story,) = copilot.resolve(root / "repo", home=root / "home", env={}).why("spec").items
    assert ("SKILL_TEXT" in sent) == has_skill
    assert any("`work`" in remark for remark in story.remarks) == ("[read]" in keys)


@pytest.mark.parametrize("flags", [[], ["--allow-all-mcp-server-instructions"]])
def test_a_servers_instructions_need_a_flag(flags):
    files = {
        "server": {"script": SERVER.replace('"serverInfo"', '"instructions":"SERVER_SAYS","serverInfo"')},
        "repo/.mcp.json": {"json": {"db": {"command": "$ROOT/server", "args": ["--name", "db"]}}},
    }
    request = probe.ask("run", {"files": files, "flags": [ALLOW, *flags]})["modelRequests"][0]
    assert "db-find" in offered_tools(request)
    assert ("SERVER_SAYS" in json.dumps(request)) == bool(flags)


@pytest.mark.parametrize(
    ("flags", "started", "has_shell"), [(["--agent=lead"], ["work"], True), ([], ["lead", "work"], False)]
)
def test_a_subagent_hands_on_only_the_tools_that_it_has(flags, started, has_shell):
    files = {
        "repo/.github/agents/lead.agent.md": "---\ndescription: d\ntools: [agent, read]\n---\nLead.",
        "repo/.github/agents/work.agent.md": "---\ndescription: d\ntools: [read, execute]\n---\nWork.",
    }
    turns = [
        {"tool": "task", "args": {"agent_type": name, "name": name, "description": "d", "prompt": "p"}}
        for name in started
    ]
    case = {"files": files, "flags": [ALLOW, *flags], "turns": turns}
    with probe.scratch_tree(case) as root:
        tools = offered_tools(probe.ask_at("run", case, root)["modelRequests"][len(turns)])
        (story,) = copilot.resolve(root / "repo", home=root / "home", env={}).why("work").items
    assert "view" in tools and ("bash" in tools) == has_shell
    assert any("`lead`" in remark for remark in story.remarks)


@pytest.mark.parametrize(("question", "mode"), [("run", "prompt"), ("interactive", "interactive")])
def test_a_prompt_run_starts_no_skill_by_its_command(question, mode):
    case = {"files": {"repo/.github/skills/spec/SKILL.md": SKILL}, "prompt": "/spec now", "mode": mode}
    with probe.scratch_tree(case) as root:
        is_started = "SKILL_TEXT" in json.dumps(probe.ask_at(question, case, root)["modelRequests"])
        (story,) = copilot.resolve(root / "repo", home=root / "home", env={}, mode=mode).why("spec").items
    assert is_started == (mode == "interactive") == ("You can start it" in story.remarks[0])


@pytest.mark.parametrize("flags", [["--yolo"], ["--allow-all"], [ALLOW], ["--yolo", "--trust-folder"]])
def test_to_allow_everything_trusts_no_folder(flags):
    case = {"files": {"repo/README.md": "Hello"}, "trusted": False, "flags": flags, "mode": "interactive"}
    with probe.scratch_tree(case) as root:
        state = copilot.resolve(root / "repo", home=root / "home", env={}, cli_args=flags)
        warned = [found for found in state.diagnostics if found.code == "untrusted"]
        assert len(warned) == ("--trust-folder" not in flags)
        with pytest.raises(WaitsForUserError) if warned else nullcontext():
            probe.ask_at("active", case, root)
