"""A keystroke's diagnostics and a state's questions through Python, as parts of a full resolve there.

Usage: python benches/interactive.py DIR
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable

import kendex_copilot as copilot

ROUNDS = 101

folder = sys.argv[1]
options = copilot.Options(home=None, env={}, policy_dir=None, trust_folder=True)
state, workspace = copilot.resolve(folder, options), copilot.Workspace(folder, options)
agent = next(agent for agent in state.agents if agent.status == "active")
text, keystrokes = agent.path.read_text(encoding="utf-8"), itertools.count()


def keystroke() -> object:
    workspace.set_text(agent.path, f"{text}{next(keystrokes)}")
    return workspace.diagnostics()


tasks: dict[str, Callable[[], object]] = {
    "resolve": lambda: copilot.resolve(folder, options),
    "a keystroke": keystroke,
    "hooks_for": lambda: state.hooks_for("preToolUse", "bash"),
    "agent_tools": lambda: state.agent_tools(agent.id),
}
seconds: dict[str, list[float]] = {name: [] for name in tasks}
for _ in range(ROUNDS):
    for name, task in tasks.items():
        start = time.process_time()
        task()
        seconds[name].append(time.process_time() - start)

medians = {name: statistics.median(times) for name, times in seconds.items()}
for name, median in medians.items():
    print(f"Python {name:12}{median * 1000:7.2f} ms  {median / medians['resolve']:.3f}")
