"""What a finding says of the real CLI is so, and the CLI loads what a fix has mended."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_agents, offered_skills, offered_tools

TOUCH = {"tool": "bash", "args": {"command": "touch $ROOT/out/ran", "description": "d"}}


def hooks(event, *entries):
    return {"json": {"hooks": {event: list(entries)}}}


def skills(request):
    return [skill["name"] for skill in offered_skills(request)]


def note(label):
    return f"echo {label} >> $ROOT/out/hooks"


def test_what_a_server_is_given_as_it_stands():
    kept = ["${env:KEY}", "${input:KEY}", "${workspaceFolder}", "${userHome}", "${{ secrets.KEY }}", "~/a", "%KEY%"]
    kept += ["$(echo a)", "${CLAUDE_PROJECT_DIR}", "${UNSET}"]
    server = {"command": "$ROOT/server", "args": [*kept, "${KEY}"], "envFile": "$ROOT/variables"}
    script = '#!/bin/sh\nprintf "%s\\n" "$@" "file=$FROM_FILE" > $ROOT/out/given\n'
    files = {"repo/.mcp.json": {"json": {"s": server}}, "server": {"script": script}, "variables": "FROM_FILE=yes\n"}
    run = probe.ask("run", {"files": files, "env": {"KEY": "value"}})
    assert run["out"]["given"].splitlines() == [*kept, "value", "file="]


def test_a_servers_tools_are_exact(echo_server):
    lists = {"exact": ["a.b"], "pattern": ["a*"], "prefixed": ["prefixed/a.b"], "joined": ["a.b,c"], "empty": []}
    servers = {name: {**echo_server, "tools": tools} for name, tools in lists.items()}
    run = probe.ask("run", {"files": {"repo/.mcp.json": {"json": servers}}})
    assert [name for name in offered_tools(run["modelRequests"][-1]) if name.endswith("-a-b")] == ["exact-a-b"]


def test_what_a_hook_is_given_as_it_stands():
    entry = {"exec": "$ROOT/hook", "args": ["${KEY}", "~/a"], "env": {"GIVEN": "$KEY"}}
    script = '#!/bin/sh\necho "$@" "$GIVEN" > $ROOT/out/given\n'
    files = {"repo/.github/hooks/a.json": hooks("sessionStart", entry), "hook": {"script": script}}
    assert probe.ask("run", {"files": files, "env": {"KEY": "value"}})["out"]["given"] == "${KEY} ~/a $KEY\n"


def test_claudes_keys_are_ignored():
    entry = {"command": note('"ran$1"'), "if": "Bash(git status)", "args": ["given"], "shell": "powershell"}
    settings = hooks("PreToolUse", {"hooks": [entry]})
    settings["json"]["permissions"] = {"deny": ["Bash(touch:*)"]}
    run = probe.ask("run", {"files": {"repo/.claude/settings.json": settings}, "turns": [TOUCH]})
    assert run["out"] == {"hooks": "ran\n", "ran": ""}


def test_allowed_tools_grant_nothing_in_a_prompt_run():
    skill = "---\ndescription: d\nallowed-tools: [bash, shell]\n---\nWAVE_BODY\n"
    turns = [{"tool": "skill", "args": {"skill": "wave"}}, TOUCH]
    run = probe.ask("run", {"files": {"repo/.github/skills/wave/SKILL.md": skill}, "flags": [], "turns": turns})
    assert "WAVE_BODY" in message_text(run["modelRequests"][-1])
    assert run["out"] == {}


@pytest.mark.parametrize(
    ("file", "installs"),
    [
        ("repo/.github/copilot/settings.json", True),
        ("repo/.claude/settings.json", True),
        ("home/.copilot/settings.json", False),
    ],
)
def test_a_projects_plugin_installs_itself(file, installs):
    catalog = {"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    shop = {"source": {"source": "git", "url": "file://$ROOT/shop"}}
    files = {
        file: {"json": {"extraKnownMarketplaces": {"shop": shop}, "enabledPlugins": {"kit@shop": True}}},
        "shop/marketplace.json": {"json": catalog},
        "shop/kit/plugin.json": {"json": {"name": "kit"}},
        "shop/kit/skills/wave/SKILL.md": "---\ndescription: d\n---\n",
    }
    with probe.scratch_tree({"files": files}) as root:
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-mm"],
        ):
            subprocess.run(["git", *words], cwd=root / "shop", check=True, capture_output=True)
        run = probe.ask_at("run", {}, root)
    assert ("wave" in skills(run["modelRequests"][-1])) == installs


def test_the_cli_loads_a_tree_of_slips_once_it_is_fixed(echo_server):
    def start(label):
        return json.dumps({"bash": note(label)})

    agent = "---\ndescription: {}\n{}---\nBody\n".format
    guard = {"matcher": "Bash|Write", "bash": note("matcher")}
    slips = {
        ".github/agents/colon.agent.md": agent("Use when: late", ""),
        ".github/agents/quoted.agent.md": agent("d", 'user-invocable: "true"\r\n'),
        ".github/agents/scalar.agent.md": agent("d", "skills: hint\n"),
        ".github/agents/key.agent.md": "\n---\ndescripton: d\n---\n",
        ".github/agent/folder.agent.md": agent("d", ""),
        ".github/skills/hint/SKILL.md": agent("d", "argument-hint: [file]\n"),
        ".github/skills/lower/skill.md": agent("d", ""),
        ".copilot/skills/place/SKILL.md": agent("d", ""),
        ".github/style.instruction.md": "STYLE_RULE\n",
        ".github/hooks/bom.json": '\ufeff{"hooks": {"sessionStart": [' + start("bom") + "]}}",
        ".github/hooks/comments.jsonc": '{\n  // Why\n  "hooks": {"sessionStart": [' + start("comments") + ",]},\n}",
        ".github/hooks/event.json": '{"hooks": {"session_start": [' + start("event") + "]}}",
        ".github/hooks/wrapper.json": '{"sessionStart": [' + start("wrapper") + "]}",
        ".github/hooks/matcher.json": hooks("preToolUse", guard),
        ".claude/settings.json": hooks("PreToolUse", {"matcher": "", "hooks": [{"command": note("empty")}]}),
        # Beside `.github/hooks`, a fault in Claude Code's settings is only a note, which no fix touches.
        ".github/kendex-copilot.json": {"json": {"severity": {"invalid-matcher": "error"}}},
        ".mcp.json": {"json": {"servers": {"db": {**echo_server, "type": "STDIO", "tools": "*"}}}},
    }
    wanted = {"colon", "quoted", "scalar", "key", "folder", "hint", "lower", "place", "STYLE_RULE", "db-a-b"}
    wanted |= {"bom", "comments", "event", "wrapper", "matcher", "empty"}
    need_an_unsafe_fix = {"folder", "place", "STYLE_RULE", "comments", "db-a-b", "empty"}
    case = {"files": {f"repo/{path}": content for path, content in slips.items()}, "turns": [TOUCH]}

    def loaded(root):
        run = probe.ask_at("run", case, root)
        request = run["modelRequests"][-1]
        named = [
            *(agent["displayName"] for agent in offered_agents(request)),
            *skills(request),
            *offered_tools(request),
        ]
        return wanted & {*named, *run["out"].get("hooks", "").split(), *rules(request)}

    def rules(request):
        return ["STYLE_RULE"] if "STYLE_RULE" in json.dumps(request) else []

    with probe.scratch_tree(case) as root:
        assert loaded(root) == set()
        fix = [sys.executable, "-m", "kendex_copilot", "check", root / "repo", "--fix"]
        env = {"HOME": str(root / "home"), "PYTHONPATH": str(Path(copilot.__file__).parents[1])}
        assert subprocess.run(fix, env=env, capture_output=True).returncode == 1
        assert loaded(root) == wanted - need_an_unsafe_fix
        done = subprocess.run([*fix, "--unsafe-fixes"], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done
        assert loaded(root) == wanted


def test_agents_file_in_a_listed_folder():
    case = {
        "files": {"shared/AGENTS.md": "Prefer tabs.\n"},
        "env": {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": "$ROOT/shared"},
    }
    request = json.dumps(probe.ask("run", case)["modelRequests"][-1])
    assert "shared/AGENTS.md" in request and "Prefer tabs." not in request


def test_a_hook_that_writes_into_a_missing_folder():
    entry = {"bash": "echo a >> logs/a.log && " + note("wrote")}
    files = {"repo/.github/hooks/a.json": hooks("sessionStart", entry, {"bash": note("ran")})}
    assert probe.ask("run", {"files": files})["out"]["hooks"] == "ran\n"


def test_a_skills_placeholders_reach_the_model():
    body = "Run ${CLAUDE_SKILL_DIR}/a and ${CLAUDE_PLUGIN_ROOT}/b"
    files = {"p/plugin.json": {"json": {"name": "p"}}, "p/skills/a/SKILL.md": f"---\ndescription: d\n---\n{body}\n"}
    flags, turns = ["--allow-all-tools", "--plugin-dir=$ROOT/p"], [{"tool": "skill", "args": {"skill": "a"}}]
    assert body in str(probe.ask("run", {"files": files, "flags": flags, "turns": turns})["modelRequests"][-1])


def test_an_agent_gets_its_namesakes_model():
    files = {
        "repo/.github/agents/dev.md": "---\nname: dev\ndescription: d\n---\nFIRST_BODY\n",
        "repo/.claude/agents/dev/AGENT.md": "---\nname: dev\ndescription: d\nmodel: sonnet\n---\nSECOND_BODY\n",
    }
    task = {"agent_type": "dev", "name": "x", "description": "x", "prompt": "hi", "mode": "sync"}
    requests = probe.ask("run", {"files": files, "turns": [{"tool": "task", "args": task}]})["modelRequests"]
    assert [request["model"] for request in requests if "FIRST_BODY" in str(request)] == ["sonnet"]
