"""The checkout, and the tools that package it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
TARGET_FOLDER = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
TOOLS = Path(os.environ.get("KENDEX_DIST_TOOLS", TARGET_FOLDER / "dist-tools")).resolve()
NPM_MANIFEST: dict[str, Any] = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))
NAME: str = NPM_MANIFEST["name"]
VERSION: str = NPM_MANIFEST["version"]


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] = os.environ) -> str:
    """What the command prints. The programs of requirements.txt come first on its PATH, since they call each other."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), env["PATH"]])
    # On Windows, `npm` is a script that only a search of PATH finds.
    program = shutil.which(str(command[0]), path=path) or sys.exit(f"`{command[0]}` is not on PATH.")
    done = subprocess.run([program, *command[1:]], cwd=cwd, env={**env, "PATH": path}, stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"`{command[0]}` failed with the exit code {done.returncode}.")
    return done.stdout.decode().strip()


def refuse_other_version(tag: str) -> None:
    """A registry never takes a version back, so every place that names one must agree before anything is built."""
    places = {
        "package.json": r'"version": "(.*)"',
        "Cargo.toml": r'^version = "(.*)"',
        "program/Cargo.toml": r'^kendex-copilot = .*version = "(.*)"',
        "CHANGELOG.md": r"^## (\S+)",
    }
    for name, pattern in places.items():
        found = re.search(pattern, (ROOT / name).read_text(encoding="utf-8"), re.MULTILINE)
        if not found or f"v{found[1]}" != tag:
            sys.exit(f"The tag is {tag}, but {name} has the version {found and found[1]}.")
