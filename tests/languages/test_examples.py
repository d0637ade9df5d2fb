"""The examples take the flags that scripts pass to them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from probe import scratch_tree

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLES = Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug/examples"
TREE = {
    "files": {
        "repo/.github/agents/reviewer.agent.md": "---\ndescription: Reviews\ntools: [read]\n---\n",
        "repo/.github/agents/broken.agent.md": "---\ndescription: [\n---\n",
        "repo/.github/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\n",
        "repo/.github/instructions/rust.instructions.md": "---\napplyTo: '**/*.rs'\n---\nBe safe.\n",
        "repo/.github/hooks/check.json": {
            "json": {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "true", "matcher": "bash"}]}}
        },
        "repo/.mcp.json": {"json": {"mcpServers": {"db": {"command": "true", "args": []}}}},
        "repo/kendex.toml": '[sources.s]\npath = "catalog"\n[skills.deploy]\nsource = "s"\n',
        "repo/catalog/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys\n---\n",
        "home/.copilot/settings.json": {"json": {"disabledSkills": ["lint"]}},
        "plugin/plugin.json": {"json": {"name": "extra"}},
    }
}


@pytest.fixture
def root():
    with scratch_tree(TREE) as root:
        yield root


def run(root, *command, stdin=""):
    env = {"HOME": str(root / "home"), "PATH": os.environ["PATH"], "PYTHONPATH": os.environ["PYTHONPATH"]}
    return subprocess.run(command, cwd=root / "repo", env=env, input=stdin, capture_output=True, text=True)


@pytest.mark.parametrize(
    "flags",
    [
        ".",
        "--json",
        "--mode interactive",
        "--mode=prompt",
        "--cli-version 1.0.92",
        "--policy-dir ../plugin",
        "--add-dir ../plugin",
        "--plugin-dir ../plugin",
        "--additional-mcp-config @.mcp.json",
        "--disable-mcp-server db",
        "--trust-folder",
        "--no-custom-instructions",
    ],
)
def test_inspect_keeps_its_flags(flags, root):
    done = run(root, EXAMPLES / "inspect", *flags.split())
    assert (done.returncode, done.stderr) == (1, ""), "the tree has one error"
    assert "reviewer" in done.stdout


def test_the_examples_keep_their_help_and_refuse_unknown_flags(root):
    for program, flag in [("inspect", "-h"), ("inspect", "--help"), ("install", "--help")]:
        assert run(root, EXAMPLES / program, flag).returncode == 0
    assert run(root, EXAMPLES / "inspect", "--unknown").returncode == 2
    assert run(root, EXAMPLES / "install", "--unknown").returncode == 1


@pytest.mark.parametrize(("scope", "folder"), [([], "repo/.agents"), (["--global"], "home/.agents")])
def test_install_keeps_its_flags(scope, folder, root):
    def succeeds(*flags):
        return run(root, EXAMPLES / "install", *scope, *flags).returncode == 0

    skill = root / folder / "skills/deploy/SKILL.md"
    assert succeeds("--dry-run") and not succeeds("--verify") and not skill.exists()
    assert succeeds("kendex.toml", "--partial", "--overwrite") and succeeds("--verify") and skill.exists()
    assert succeeds("--remove") and not skill.exists()


@pytest.mark.parametrize("flags", ["", ". --mode interactive", "--mode prompt"])
def test_the_gate_keeps_its_flags(flags, root):
    done = run(root, sys.executable, CHECKOUT / "examples/gate.py", *flags.split())
    assert done.returncode == 1
    assert "::error file=.github/agents/broken.agent.md," in done.stdout


@pytest.mark.parametrize("program", [[EXAMPLES / "guard"], [sys.executable, CHECKOUT / "examples/guard.py"]])
def test_the_guards_keep_their_phases(program, root):
    payload = {"sessionId": "s", "cwd": str(root / "repo"), "toolName": "bash", "toolArgs": {"command": "rm -rf x"}}
    assert "`rm -rf` is not allowed" in run(root, *program, "pre", stdin=json.dumps(payload)).stdout
    payload["toolArgs"]["command"] = "ls"
    assert run(root, *program, "post", stdin=json.dumps(payload)).returncode == 0


def stops(root, program, command, tool="bash"):
    payload = {"sessionId": "s", "cwd": str(root / "repo"), "toolName": tool, "toolArgs": {"command": command}}
    return run(root, *program, "pre", stdin=json.dumps(payload)).stdout


@pytest.mark.parametrize(
    "program",
    [
        [EXAMPLES / "guard"],
        [sys.executable, CHECKOUT / "examples/guard.py"],
        ["node", CHECKOUT / "dist/examples/guard.mjs"],
    ],
)
def test_the_guards_know_the_spellings_of_a_forced_removal(program, root):
    for command in ["rm -fr x", "sudo /bin/rm x -R --force", r"find . -name x -exec \rm --rec -vf {} +"]:
        assert "`rm -rf` is not allowed" in stops(root, program, command), command
    assert "`rm -rf` is not allowed" in stops(root, program, "del x -Force -Rec", "powershell")
    assert not stops(root, program, "git commit -m 'No rm -rf' && rm -r x && rm -f -- -r")


@pytest.mark.parametrize("name", ["first.txt", "second.txt"])
def test_the_guard_stops_one_everyday_command_in_twenty_at_most(name, root):
    """The commands are only judged. In the lists, a backslash and an `n` stand for a line break."""
    for path in [".github/hooks/guard.json", ".mcp.json", "src/app.js", "template/a.txt"]:
        (root / "repo" / path).parent.mkdir(parents=True, exist_ok=True)
        (root / "repo" / path).write_text("{}")
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.test"]
    for line in ["init -q", "add .", "commit -qm a"]:
        subprocess.run([*git, *line.split()], cwd=root / "repo", check=True)
    (root / "repo/src/app.js").write_text("changed")
    commands = (CHECKOUT / "tests/languages/everyday" / name).read_text().splitlines()
    stopped = [command for command in commands if stops(root, [EXAMPLES / "guard"], command.replace("\\n", "\n"))]
    assert len(stopped) <= len(commands) / 20, stopped
