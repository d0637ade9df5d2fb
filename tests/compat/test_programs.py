"""What only a run shows: stored results are still taken back, and the examples keep their flags."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from compat.results import TREE, results_in
from kendex_copilot import _native
from probe import scratch_tree
from probe.case import load, placed

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLES = Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug/examples"
RELEASES = sorted(Path(__file__).parent.glob("released/*/results.json"))


@pytest.fixture
def root():
    with scratch_tree(TREE) as root:
        yield root


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def stored(request, root):
    return placed(load(request.param), root)


def call(operation, **arguments):
    """Sends JSON as Node and C do."""
    answer = json.loads(_native.call(operation, json.dumps(arguments), None, b""))
    assert "ok" in answer, answer
    return answer["ok"]


def run(root, *command, stdin=""):
    env = {"HOME": str(root / "home"), "PATH": os.environ["PATH"], "PYTHONPATH": os.environ["PYTHONPATH"]}
    return subprocess.run(command, cwd=root / "repo", env=env, input=stdin, capture_output=True, text=True)


def key_paths(value, path=""):
    """The path of every key, with `*` for the items of a list."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}.*")}
    members = value.items() if isinstance(value, dict) else ()
    return {path}.union(*(key_paths(member, f"{path}.{key}") for key, member in members))


def test_a_stored_state_answers_questions(stored, root):
    state = stored["state"]
    assert len(call("State.hooks_for", this=state, event="preToolUse", subject="bash")) == 1
    assert "view" in json.dumps(call("State.agent_tools", this=state, agent="reviewer"))
    (found,) = call("State.instructions_for", this=state, path=str(root / "repo/a.rs"))
    assert found["path"].endswith("rust.instructions.md")
    assert "broken.agent.md" in call("Diagnostic.to_string", this=state["diagnostics"][0])


def test_a_stored_plan_applies(stored, root):
    call("apply_install", plan=stored["plan"])
    assert (root / "repo/.agents/skills/deploy/SKILL.md").exists()


def test_a_stored_launch_is_quoted(stored):
    assert "copilot" in call("quote_for_cmd", launch=stored["launch"])


def test_results_keep_their_fields(stored, root):
    assert key_paths(stored) - key_paths(results_in(root)) == set()
    printed = run(root, EXAMPLES / "inspect", "--json", "--plugin-dir", root / "plugin").stdout
    assert key_paths(stored["state"]) - key_paths(json.loads(printed)) == set()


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
