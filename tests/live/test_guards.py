"""The example guards, in Rust, Python and Node, in front of the real CLI."""

import os
import shlex
import sys
from pathlib import Path

import pytest

import kendex_copilot as copilot
import probe

CHECKOUT = Path(__file__).parents[2]
GUARDS = {
    "rust": [str(Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug/examples/guard")],
    "python": [sys.executable, str(CHECKOUT / "examples/guard.py")],
    "node": ["node", str(CHECKOUT / "dist/examples/guard.mjs")],
}
ENV = {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
CONFIG = "Denied by preToolUse hook: {} is Copilot's own configuration."
REMOVAL = "Denied by preToolUse hook: `rm -rf` is not allowed here."


def shell(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def create(path):
    return {"tool": "create", "args": {"path": path, "file_text": "{}"}}


def patch(*headers):
    body = "".join(f"{header}\n+{{}}\n" for header in headers)
    return {"tool": "apply_patch", "args": {"input": f"*** Begin Patch\n{body}*** End Patch\n"}}


def errors(run):
    """Each call's error, or None if it ran."""
    ended = [event["data"] for event in run["events"] if event["type"] == "tool.execution_complete"]
    return [call.get("error", {}).get("message") for call in ended]


def guarded(language, events, turns, **env):
    hooks = {
        event: [{"bash": shlex.join([*GUARDS[language], phase])}]
        for event, phase in zip(events, ("pre", "post"), strict=True)
    }
    files = {"repo/.github/hooks/guard.json": {"json": {"hooks": hooks}}, "out/kept": ""}
    return probe.ask("run", {"files": files, "turns": turns, "flags": ["--allow-all"], "env": ENV | env})


@pytest.mark.parametrize(
    "events", [("preToolUse", "postToolUse"), ("PreToolUse", "PostToolUse")], ids=["camel", "pascal"]
)
@pytest.mark.parametrize("language", GUARDS)
class TestExample:
    def test_blocks_a_command_and_a_write(self, language, events):
        trust = "$ROOT/repo/../home/.copilot/config.json"
        turns = [shell("rm -rf $ROOT/out/kept"), create(trust), shell("echo > .github/hooks/guard.json")]
        run = guarded(language, events, [*turns, create("$ROOT/out/made"), shell("cat .github/hooks/guard.json")])
        assert errors(run) == [REMOVAL, CONFIG.format(trust), CONFIG.format(".github/hooks/guard.json"), None, None]
        assert sorted(run["out"]) == ["kept", "made"]
        assert run["modelRequests"][1]["messages"][-1]["content"] == REMOVAL

    def test_blocks_a_patch(self, language, events):
        settings = ".github/copilot/settings.json"
        turns = [patch("*** Add File: ../out/first", f"  *** Add File: {settings}"), patch("*** Add File: ../out/made")]
        run = guarded(language, events, turns, COPILOT_MODEL="gpt-5.3-codex")
        assert errors(run) == [CONFIG.format(settings), None]
        assert sorted(run["out"]) == ["kept", "made"]


@pytest.mark.parametrize(
    ("scope", "trusted", "files", "live"),
    [
        ("project", True, {}, True),
        ("project", False, {}, False),
        ("global", False, {}, True),
        ("global", True, {"repo/.claude/settings.json": {"json": {"disableAllHooks": True}}}, False),
    ],
)
def test_an_installed_guard_blocks_exactly_when_the_doctor_says_so(scope, trusted, files, live):
    awkward = "it's a $guard; x"
    with probe.scratch_tree({"trusted": trusted, "files": {awkward: {"symlink": GUARDS["rust"][0]}, **files}}) as root:
        command, repo, machine = (
            [str(root / awkward)],
            root / "repo",
            {"home": root / "home", "env": {}, "mode": "prompt"},
        )
        declarations = copilot.Declarations(hooks=[copilot.declare_guard("guard", command)])
        request = copilot.InstallRequest(dir=repo, owner="guard", declarations=declarations, scope=scope)
        copilot.apply_install(copilot.plan_install(request, **machine))
        assert copilot.diagnose_guard(repo, "guard", command, **machine).live == live
        assert errors(probe.ask_at("run", {"turns": [shell("rm -rf nothing")]}, root)) == [REMOVAL if live else None]
