"""`inspect --json` as a whole process, beside a plain read of the files and the CLI's own discovery."""

import statistics
import subprocess
import time
from pathlib import Path

from .case import Json, working_directory
from .cli import tree_environment
from .model import scripted_model
from .rpc import server

ROUNDS = 11
RUNS_PER_ROUND = 5  # of each quick command, between two starts of the CLI
READ = ["find", ".github", "-type", "f", "-exec", "cat", "{}", "+"]


def median_seconds(program: Path, case: Json, root: Path) -> dict[str, float]:
    """The three take turns, so that noise falls on all alike."""
    cwd, env = working_directory(case, root), tree_environment(case, root)
    commands = {"inspect --json": [str(program), "inspect", "--json"], "find and cat": READ}
    # Findings make the program exit with 1, so only its output tells a run from a refusal.
    trial = subprocess.run(commands["inspect --json"], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    if not trial.stdout:
        raise ValueError(f"exit {trial.returncode}: {trial.stderr.strip()}")
    times: dict[str, list[float]] = {name: [] for name in (*commands, "the CLI's discovery")}
    with scripted_model([]) as (url, _):
        for _round in range(ROUNDS):
            for name, command in list(commands.items()) * RUNS_PER_ROUND:
                start = time.perf_counter()
                subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, check=False)
                times[name].append(time.perf_counter() - start)
            start = time.perf_counter()
            with server(case, root, url) as rpc:
                rpc.discovered(case, root)
                times["the CLI's discovery"].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}
