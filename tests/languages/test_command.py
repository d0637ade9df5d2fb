"""The `kendex-copilot` program of the pip and the npm package, and `check` in every language."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import kendex_copilot as copilot
from probe import scratch_tree

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAMS = {"pip": [sys.executable, "-m", "kendex_copilot"], "npm": ["node", CHECKOUT / "bindings-node/cli.js"]}
HOOKS = {"version": 1, "hooks": {"preToolUse": [{"command": "exit 0", "matcher": "Bash"}]}}
FILES = {
    "repo/.github/agents/é 😀.agent.md": "---\ndescription: Note: be kind\n---\n",
    "repo/.github/hooks/guard.json": {"json": HOOKS},
    "repo/.github/hooks.json": "{}",
    # The user's own faults are none of the repository's.
    "home/.copilot/settings.json": "{",
}


@pytest.fixture
def repo(monkeypatch):
    with scratch_tree({"files": FILES, "trusted": False}) as root:
        monkeypatch.setenv("HOME", str(root / "home"))
        yield root / "repo"


def run(program, *arguments, cwd):
    return subprocess.run([*program, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_the_program_prints_what_the_library_gives(program, repo, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    report = copilot.check(repo, fix_machine=copilot.Options())
    assert [found.code for found in report.diagnostics] == ["invalid-yaml", "matcher-never-matches", "unread-file"]
    for form in ["text", "json", "github", "sarif"]:
        done = run(program, "check", "--format", form, cwd=repo)
        assert (done.returncode, done.stdout) == (1, copilot.format_report(report, form))

    (repo.parent / "saved.json").write_text(copilot.format_report(report, "json"), encoding="utf-8")
    assert run(program, "check", "repo", "--baseline", "saved.json", cwd=repo.parent).returncode == 0


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
@pytest.mark.parametrize("arguments", [["--bad"], ["--baseline", ".github/hooks.json"], [b"caf\xe9"]])
def test_what_cannot_run_exits_2_with_a_message(program, arguments, repo):
    done = run(program, "check", *arguments, cwd=repo)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("kendex-copilot: ")


def test_c_gives_the_same_report(repo, compile_c):
    call = [compile_c(Path(__file__).with_name("call.c")), "check", json.dumps({"dir": str(repo)})]
    assert json.loads(subprocess.check_output(call)) == {"ok": copilot.to_json(copilot.check(repo))}
