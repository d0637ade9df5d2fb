"""`kendex-copilot check` as a whole process, on a tree and on ten times as much, beside any other linter.

Usage: python benches/check.py DIR PROGRAM [OTHER_PROGRAM]
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 11
COPIES = 10


def enlarge(source: Path, target: Path) -> None:
    """A monorepo with the tree's customizations in each of several projects."""
    for number in range(COPIES):
        shutil.copytree(source / ".github", target / f"project{number}/.github")
    subprocess.run(["git", "init", "--quiet", target], check=True)


def seconds_of(command: list[str], folder: Path) -> tuple[float, float]:
    """By the clock, and of CPU."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_at_start = time.perf_counter(), cpu()
    done = subprocess.run([*command, "."], cwd=folder, stdout=subprocess.DEVNULL)
    if done.returncode not in (0, 1):
        sys.exit(f"{command} could not run")
    return time.perf_counter() - start, cpu() - cpu_at_start


programs = {
    "binary": [sys.argv[2], "check"],
    "pip": [sys.executable, "-m", "kendex_copilot", "check"],
    "npm": ["node", str(Path(__file__).resolve().parents[1] / "bindings-node/cli.js"), "check"],
    **{Path(other).name: [other] for other in sys.argv[3:]},
}
# Python exits with 1 when it lacks the package, as `check` does for a finding, and that would be timed as a run.
for name in ["pip", "npm"]:
    subprocess.run([*programs[name], "--help"], cwd=sys.argv[1], stdout=subprocess.DEVNULL, check=True)
with tempfile.TemporaryDirectory() as large:
    enlarge(Path(sys.argv[1]), Path(large))
    for size, folder in [(1, Path(sys.argv[1])), (COPIES, Path(large))]:
        # The programs take turns, so that noise falls on all alike.
        rounds = [[seconds_of(command, folder) for command in programs.values()] for _ in range(ROUNDS)]
        for name, runs in zip(programs, zip(*rounds, strict=True), strict=True):
            clock, cpu = (statistics.median(times) * 1000 for times in zip(*runs, strict=True))
            print(f"{size:2} times the tree, {name:6}{clock:8.0f} ms, {cpu:6.0f} ms of CPU")
