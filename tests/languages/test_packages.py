"""Installs the last commit in each documented way, in empty folders outside the checkout, and resolves a tree."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from probe import scratch_tree

CASE = {"files": {"repo/.github/skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets\n---\n"}}
CLEAN = "Checked 1 project (1 skill): no findings."
PYTHON = "import kendex_copilot, sys; print(kendex_copilot.resolve(sys.argv[1], home=None).skills[0].name)"
TYPESCRIPT = """import { resolveAsync } from "kendex-copilot";
declare const console: { log(text: string | undefined): void }, process: { argv: [string, string, string] };
console.log((await resolveAsync(process.argv[2], { home: null })).skills[0]?.name);
"""
RUST = """fn main() -> kendex_copilot::Result<()> {
    let mut options = kendex_copilot::Options::default();
    options.home = None;
    println!("{}", kendex_copilot::resolve(std::env::args().nth(1).unwrap(), &options)?.skills[0].name);
    Ok(())
}
"""


def run(folder, *command):
    # Only the build cache is shared with the checkout.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "PYO3_"))}
    return subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.fixture(scope="module")
def tree():
    with scratch_tree(CASE) as root:
        yield root / "repo"


@pytest.fixture(scope="module")
def clone(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run(folder, "git", "clone", "--quiet", checkout, ".")
    return folder


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_pip(source, clone, tree, tmp_path):
    requirement = f"git+{clone.as_uri()}#subdirectory=bindings-python"
    if source != "git":
        verb = ["build", "--release"] if source == "wheel" else ["sdist"]
        run(clone / "bindings-python", Path(sys.executable).with_name("maturin"), *verb, "--out", tmp_path / "dist")
        (requirement,) = (tmp_path / "dist").iterdir()
        assert source == "sdist" or "-cp310-abi3-" in requirement.name
    run(tmp_path, sys.executable, "-m", "venv", "venv")
    run(tmp_path, "venv/bin/pip", "install", "--no-cache-dir", requirement)
    assert run(tmp_path, "venv/bin/python", "-c", PYTHON, tree) == "greet"
    assert run(tmp_path, "venv/bin/kendex-copilot", "check", tree) == CLEAN
    run(tmp_path, sys.executable, "-m", "mypy", "--strict", "--python-executable", "venv/bin/python", "-c", PYTHON)


@pytest.mark.parametrize("source", ["tarball", "git"])
def test_npm(source, clone, checkout, tree, tmp_path):
    package = f"git+{clone.as_uri()}"
    if source == "tarball":
        run(clone, "npm", "pack", "--pack-destination", tmp_path)
        (package,) = tmp_path.glob("*.tgz")
    (tmp_path / "package.json").write_text("{}")
    run(tmp_path, "npm", "install", package)
    script = "require('kendex-copilot').resolve(process.argv[1], { home: null }).skills[0].name"
    assert run(tmp_path, "node", "--print", script, tree) == "greet"
    assert run(tmp_path, "node_modules/.bin/kendex-copilot", "check", tree) == CLEAN
    (tmp_path / "main.mts").write_text(TYPESCRIPT)
    run(tmp_path, checkout / "node_modules/.bin/tsc", "--strict", "--module", "nodenext", "--lib", "es2023", "main.mts")
    assert run(tmp_path, "node", "main.mjs", tree) == "greet"


def test_cargo_git_dependency(clone, tree, tmp_path):
    run(tmp_path, "cargo", "init", "--name", "user", "--vcs", "none")
    run(tmp_path, "cargo", "add", "kendex-copilot", "--git", clone.as_uri())
    (tmp_path / "src/main.rs").write_text(RUST)
    assert run(tmp_path, "cargo", "run", "--", tree) == "greet"


def test_cargo_package_verifies(clone):
    run(clone, "cargo", "package", "--locked", "--package", "kendex-copilot")
