"""Builds the library, its bindings, its examples and its tests for Windows."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from .registries import REPOSITORY
from .toolchain import TARGET, building_environment, checking_environment

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")) / TARGET / "debug"
PYTHON_PACKAGES = REPOSITORY / "bindings-python/python"
# The fuzzer and the generator of the bindings are tools of the project, which runs them on Linux.
SHIPPED = ("--workspace", "--exclude=fuzz", "--exclude=xtask", "--target", TARGET)


def lint() -> None:
    command = ["cargo", "clippy", *SHIPPED, "--all-targets", "--all-features", "--", "-D", "warnings"]
    subprocess.run(command, cwd=REPOSITORY, env=checking_environment(), check=True)


def build() -> list[Path]:
    """Puts both native modules into their packages, and gives the programs that hold the Rust tests."""
    targets = ("--lib", "--examples", "--tests")
    command = ["cargo", "build", *SHIPPED, *targets, "--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=REPOSITORY, env=building_environment(), check=True, stdout=subprocess.PIPE)
    shutil.copy(BUILT / "kendex_copilot_python.dll", PYTHON_PACKAGES / "kendex_copilot/_native.pyd")
    shutil.copy(BUILT / "kendex_copilot_node.dll", REPOSITORY / "bindings-node/kendex-copilot.win32-x64.node")
    messages = map(json.loads, done.stdout.splitlines())
    return [Path(built["executable"]) for built in messages if built.get("profile", {}).get("test")]
