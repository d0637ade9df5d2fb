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
