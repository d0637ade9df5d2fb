"""A keystroke's diagnostics and a state's questions through Python, as parts of the time to read the files.

Usage: python benches/interactive.py DIR
"""

import itertools
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import kendex_copilot as copilot

ROUNDS = 101
READ_ALL = "find .github -type f -exec cat {} + >/dev/null"

folder = sys.argv[1]
options = copilot.Options(home=None, env={}, policy_dir=None, trust_folder=True)
state, workspace = copilot.resolve(folder, options), copilot.Workspace(folder, options)
agent = next(agent for agent in state.agents if agent.status == "active")


def keystroke_in(path: Path) -> Callable[[], object]:
    """Types at the end of a file. A line break is a change to any kind of file, and spoils none."""
    text, keystrokes = path.read_text(encoding="utf-8"), itertools.count()

    def keystroke() -> object:
        workspace.set_text(path, text + "\n" * next(keystrokes))
        return workspace.diagnostics()

    return keystroke


tasks: dict[str, Callable[[], object]] = {"resolve": lambda: copilot.resolve(folder, options)}
for kind in ["agents", "skills", "instructions", "hooks"]:
    if loaded := [row.path for row in getattr(state, kind) if row.status == "active"]:
        tasks[f"a keystroke in {kind}"] = keystroke_in(loaded[0])
tasks |= {
    "hooks_for": lambda: state.hooks_for("preToolUse", "bash"),
    "agent_tools": lambda: state.agent_tools(agent.id),
    "permission_for": lambda: state.permission_for("view", {"path": "src/a.ts"}),
    "instructions_for": lambda: state.instructions_for("src/a.ts"),
}
seconds: defaultdict[str, list[float]] = defaultdict(list)


def measure(name: str, task: Callable[[], object]) -> None:
    start = time.perf_counter()
    task()
    seconds[name].append(time.perf_counter() - start)


# Each call follows a read of all files, so none finds the processor's caches filled by another.
for _ in range(ROUNDS):
    for name, task in tasks.items():
        measure("find and cat", lambda: subprocess.run(READ_ALL, shell=True, cwd=folder, check=True))
        measure(name, task)

medians = {name: statistics.median(times) for name, times in seconds.items()}
for name, median in medians.items():
    print(f"Python {name:28}{median * 1000:7.2f} ms  {median / medians['find and cat']:.3f}")
