"""The same tree must give the same state in Rust (the `inspect` example), Python, Node and C."""

import copy
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import kendex_copilot as copilot
from probe import PINNED, scratch_tree
from probe.case import load, placed, working_directory
from probe.cli import tree_environment
from probe.recording import name_of

HERE = Path(__file__).parent
CASES = sorted(HERE.parent.glob("cases/*/*.json"))
LISTS = {
    "--add-dir": "addDirs",
    "--plugin-dir": "pluginDirs",
    "--additional-mcp-config": "additionalMcpConfigs",
    "--disable-mcp-server": "disabledMcpServers",
}
SWITCHES = {"--trust-folder": "trustFolder", "--no-custom-instructions": "noCustomInstructions"}


def options_of(case, root):
    options = {"mode": case.get("mode", "prompt"), "cliVersion": case.get("cli", PINNED), "home": str(root / "home")}
    options["env"] = tree_environment(case, root)
    if "sdk" in case:
        options["sdk"] = placed(case["sdk"], root)
    flags = placed(case.get("flags", []), root)
    if any(flag.partition("=")[0] not in LISTS | SWITCHES for flag in flags):
        return {**options, "cliArgs": flags}
    for flag, _, value in (flag.partition("=") for flag in flags):
        if flag in LISTS:
            options.setdefault(LISTS[flag], []).append(value)
        else:
            options[SWITCHES[flag]] = True
    return options


def keywords(options):
    return {re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), key): value for key, value in options.items()}


@pytest.fixture(scope="module")
def same_state(built, compile_c):
    """Gives a function that resolves a written case in every language, and returns the one state."""
    c_program = compile_c(HERE / "call.c")

    def same_state(case, root):
        folder, options = str(working_directory(case, root)), options_of(case, root)
        flags = [
            "--mode",
            options["mode"],
            "--cli-version",
            options["cliVersion"],
            *placed(case.get("flags", []), root),
        ]
        if "sdk" in options:
            flags += ["--sdk", json.dumps(options["sdk"])]
        inspect = [built / "examples/inspect", folder, "--json", *flags]
        done = subprocess.run(inspect, env=tree_environment(case, root), stdout=subprocess.PIPE, timeout=30)
        rust = json.loads(done.stdout)

        state = copilot.resolve(folder, **keywords(options))
        assert copilot.to_json(state) == rust

        print(json.dumps([folder, options]), file=node.stdin, flush=True)
        assert json.loads(node.stdout.readline()) == rust

        arguments = json.dumps({"dir": folder, "options": options})
        assert json.loads(subprocess.check_output([c_program, "resolve", arguments], timeout=30)) == {"ok": rust}
        return state

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["node", HERE / "resolve.js"], **pipes) as node:
        yield same_state


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_recorded_case(path, same_state):
    case = load(path)
    with scratch_tree({**case, "platform": "linux"}) as root:
        state = same_state(case, root)
        # The state answers through its hidden handle, and its copy is sent whole.
        assert list(answers_of(state)) == list(answers_of(copy.copy(state)))


def answers_of(state):
    for hook in state.hooks:
        yield state.hooks_for(hook.event, hook.matcher or "bash")
    for agent in state.agents:
        yield agent.status == "active" and state.agent_tools(agent.id)
    for path in [skill.path for skill in state.skills[:4]] or ["a.ts"]:
        yield [state.permission_for(tool, {"path": path}) for tool in ("view", "create")]
    yield state.instructions_for("src/a.ts")


def test_sdk_options_reach_every_language(same_state):
    case = load(HERE.parent / "cases/sdk/defaults.json")
    with scratch_tree(case) as root:
        assert root / "sdk/skills/sdk/SKILL.md" in [skill.path for skill in same_state(case, root).skills]


def sparse_file(path):
    path.touch()
    os.truncate(path, 4 << 30)


def alias_bomb(path):
    levels = [f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 30)]
    path.write_text("\n".join(["---", "description: d", "a0: &a0 x", *levels, "---", ""]))


def name_that_is_not_utf8(path):
    path.with_name(os.fsdecode(b"caf\xe9.agent.md")).write_text("---\ndescription: d\n---\n")


@pytest.mark.parametrize(
    ("name", "make", "code"),
    [
        ("agents/bad.agent.md", os.mkfifo, "unreadable"),
        ("hooks/bad.json", os.mkfifo, "unreadable"),
        ("agents/bad.agent.md", sparse_file, "limit-exceeded"),
        ("hooks/bad.json", sparse_file, "limit-exceeded"),
        ("agents/bad.agent.md", alias_bomb, "limit-exceeded"),
        ("hooks/bad.json", lambda path: path.write_text("[" * 100_000), "invalid-json"),
        ("agents/bad.agent.md", lambda path: path.symlink_to(path), "unreadable"),
        ("agents/bad.agent.md", name_that_is_not_utf8, "invalid-encoding"),
    ],
)
def test_a_hostile_file_costs_one_diagnostic(name, make, code, same_state):
    hooks = {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "true"}]}}
    case = {
        "files": {
            "repo/.github/agents/good.agent.md": "---\ndescription: Loads\n---\n",
            "repo/.github/hooks/good.json": {"json": hooks},
        }
    }
    with scratch_tree(case) as root:
        make(root / "repo/.github" / name)
        state = same_state(case, root)
    assert [diagnostic.code for diagnostic in state.diagnostics] == [code]
    active = [item.path.name for item in (*state.agents, *state.hooks) if item.status == "active"]
    assert active == ["good.agent.md", "good.json"]


def test_every_language_gives_the_version(checkout, compile_c):
    version = json.loads((checkout / "package.json").read_text())["version"]
    script = "require('kendex-copilot').libraryVersion()"
    assert copilot.library_version() == copilot.__version__ == version
    assert subprocess.check_output(["node", "-p", script], cwd=checkout, text=True).strip() == version
    assert json.loads(subprocess.check_output([compile_c(HERE / "call.c"), "library_version", "{}"])) == {"ok": version}
