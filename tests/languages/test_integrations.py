"""The scripts of `action.yml` and the hooks of `.pre-commit-hooks.yaml`, run with this checkout's build."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from probe import scratch_tree

CHECKOUT = Path(__file__).resolve().parents[2]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text(encoding="utf-8"))
INSTALL, CHECK = ACTION["runs"]["steps"]
HOOKS = {"version": 1, "hooks": {"preToolUse": [{"command": "exit 0", "matcher": "Bash"}]}}
ODD = "-a b; $(touch ran) `touch ran` '\"*"
FILES = {
    "repo/.github/hooks/guard.json": {"json": HOOKS},
    "repo/.github/agents/good.agent.md": "---\ndescription: Reviews\n---\nReview.\n",
    f"repo/{ODD}/.github/agents/a.agent.md": "---\ndescription: Reviews\n---\nReview.\n",
    f"repo/{ODD}.json": "{}",
    "repo/README.md": "Hello.\n",
}


@pytest.fixture
def repo(monkeypatch):
    with scratch_tree({"files": FILES, "trusted": False}) as root:
        program = root / "bin/kendex-copilot"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m kendex_copilot "$@"\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
        monkeypatch.setenv("HOME", str(root / "home"))
        yield root / "repo"


def run_step(step, repo, inputs, **runner):
    """As the runner does it: expressions are filled in, and bash stops at the first failure."""
    values = {f"inputs.{name}": inputs.get(name, each.get("default", "")) for name, each in ACTION["inputs"].items()}
    values["steps.install.outputs.program"] = "kendex-copilot"
    env = {name: values[re.fullmatch(r"\$\{\{ (.*) \}\}", text)[1]] for name, text in step["env"].items()}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=repo, env=os.environ | env | runner, capture_output=True, text=True)


def test_the_action_annotates_and_writes_sarif_although_it_fails(repo):
    done = run_step(CHECK, repo, {"sarif-file": "out.sarif"})
    assert done.returncode == 1 and done.stdout.startswith("::warning file=.github/hooks/guard.json,")
    assert json.loads((repo / "out.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "matcher-never-matches"


@pytest.mark.parametrize(
    ("inputs", "status"),
    [
        ({"fail-on": "error", "platform": "linux,windows"}, 0),
        ({"fail-on": "error", "org-config": f"{ODD}.json"}, 1),
        ({"path": f"{ODD}\n", "config": f"{ODD}.json", "sarif-file": f"{ODD}.sarif"}, 0),
        ({"path": f"{ODD}\n.github/hooks/guard.json"}, 1),
        ({"baseline": ODD, "sarif-file": "out.sarif"}, 2),
        ({"fail-on": "error --help"}, 2),
    ],
)
def test_each_input_of_the_action_reaches_the_program_as_text(repo, inputs, status):
    assert "${{" not in INSTALL["run"] + CHECK["run"]
    done = run_step(CHECK, repo, inputs)
    assert done.returncode == status, done
    assert not (repo / "ran").exists()


def test_the_action_installs_a_wheel_and_names_its_program(repo):
    wheel = repo.parent / "stand_in-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("stand_in.py", "def main(): print('installed')")
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: stand-in\nVersion: 1\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": "[console_scripts]\nkendex-copilot = stand_in:main\n",
            "RECORD": "",
        }.items():
            archive.writestr(f"stand_in-1.dist-info/{name}", text)
    (repo / "venv.py").write_text("raise SystemExit('a module of the checkout was imported')")
    output = repo.parent / "output"
    runner = {"RUNNER_TEMP": str(repo.parent), "RUNNER_OS": "Linux", "GITHUB_OUTPUT": str(output)}
    done = run_step(INSTALL, repo, {"package": str(wheel)}, **runner)
    assert done.returncode == 0, done
    assert subprocess.check_output([output.read_text().strip().removeprefix("program=")], text=True) == "installed\n"


def test_pre_commit_fails_on_a_changed_file_with_a_fault_and_on_no_other(repo):
    hooks = repo.parent / "hooks"
    hooks.mkdir()
    shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", hooks)
    commit = ["-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-qm", "Hooks"]
    for folder, arguments in [(hooks, ["init", "-q"]), (hooks, ["add", "."]), (hooks, commit), (repo, ["init", "-q"])]:
        subprocess.run(["git", *arguments], cwd=folder, check=True)

    def run(*files):
        command = [sys.executable, "-m", "pre_commit", "try-repo", hooks, "kendex-copilot-installed", "--files", *files]
        return subprocess.run(command, cwd=repo, capture_output=True, text=True)

    sample = repo / "tests/fixtures/.github/hooks/guard.json"
    sample.parent.mkdir(parents=True)
    shutil.copy(repo / ".github/hooks/guard.json", sample)
    done = run("README.md", ".github/agents/good.agent.md", sample.relative_to(repo))
    assert done.returncode == 0 and "Passed" in done.stdout, done
    done = run(".github/agents/good.agent.md", ".github/hooks/guard.json")
    assert done.returncode == 1 and "matcher-never-matches" in done.stdout, done
