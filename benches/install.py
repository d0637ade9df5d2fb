"""An install through Python by the clock, in turns with `cp -r`: it reads a tree's `.github`, plans it and applies it.

Usage: python benches/install.py DIR
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import kendex_copilot as copilot

ROUNDS = 11
SOURCE = Path(sys.argv[1]) / ".github"


def copy(machine: Path) -> None:
    subprocess.run(["cp", "-r", SOURCE, machine / "project"], check=True)


def install(machine: Path) -> None:
    declarations = copilot.read_declarations(SOURCE, "copilot")
    # A real collection has a few files that Copilot would drop.
    request = copilot.InstallRequest(dir=machine / "project", owner="bench", declarations=declarations, partial=True)
    plan = copilot.plan_install(request, home=machine / "home", env={}, trust_folder=True)
    if len(copilot.apply_install(plan).changed) <= len(plan.items):
        sys.exit("The install left out files.")


def seconds_of(work: Callable[[Path], None], scratch: str) -> float:
    # Nothing is removed before the end: ext4 is slow to find a free inode among those that were just freed.
    machine = Path(tempfile.mkdtemp(dir=scratch))
    (machine / "project").mkdir()
    start = time.perf_counter()
    work(machine)
    return time.perf_counter() - start


with tempfile.TemporaryDirectory() as folder:
    rounds = [[seconds_of(work, folder) for work in (copy, install)] for _ in range(ROUNDS)]
copied, installed = (statistics.median(times) for times in zip(*rounds, strict=True))
print(f"cp -r {copied * 1000:.0f} ms, an install {installed * 1000:.0f} ms, or {installed / copied:.1f} times that")
