"""Whole processes, in turns with the least that their job can cost: a guard's start, and the usage of many sessions.

Usage: python benches/operations/processes.py PROGRAM [CCUSAGE]
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from logs import CALLS, write_sessions

CHECKOUT = Path(__file__).resolve().parents[2]
SESSIONS = 1000


def compare(commands: dict[str, list[str]], rounds: int, env: dict[str, str], stdin: str = "") -> None:
    """The first command is the floor."""

    def seconds_of(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run(command, env=env, input=stdin.encode(), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    times = [[seconds_of(command) for command in commands.values()] for _ in range(rounds)]
    medians = [statistics.median(of_command) for of_command in zip(*times, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name:28}{median * 1000:8.1f} ms {median / medians[0]:6.2f} times")


def guards(root: Path, env: dict[str, str]) -> None:
    subprocess.run(["git", "init", "--quiet", root / "repo"], check=True)
    call = {"sessionId": "s", "cwd": str(root / "repo"), "toolName": "bash", "toolArgs": {"command": "ls > out.txt"}}
    python = {"python -c pass": ["-c", "pass"], "the guard in Python": [f"{CHECKOUT}/examples/guard.py", "pre"]}
    package = {"PYTHONPATH": f"{CHECKOUT}/bindings-python/python"}
    compare({name: [sys.executable, *rest] for name, rest in python.items()}, 41, env | package, json.dumps(call))
    node = {"node -e 0": ["-e", "0"], "the guard in Node": [f"{CHECKOUT}/dist/examples/guard.mjs", "pre"]}
    compare({name: ["node", *rest] for name, rest in node.items()}, 41, env, json.dumps(call))


def usage(root: Path, env: dict[str, str], program: str, peers: list[str]) -> None:
    write_sessions(root / ".copilot", root, SESSIONS, padding=55_000)
    ours = [program, "sessions", "--by", "day", "--json"]
    if json.loads(subprocess.check_output(ours, env=env))["modelCalls"] != SESSIONS * CALLS:
        sys.exit("The count is wrong.")
    print(f"{sum(log.stat().st_size for log in root.glob('.copilot/*/*/events.jsonl')) // 10**6} MB of logs")
    cat = ["sh", "-c", f"cat {shlex.quote(str(root))}/.copilot/session-state/*/events.jsonl"]
    others = {Path(peer).name: [peer, "copilot", "daily", "--json", "--offline"] for peer in peers}
    compare({"cat": cat, "sessions --by day": ours, **others}, 11, env)


with tempfile.TemporaryDirectory() as folder:
    variables = {"PATH": os.environ["PATH"], "HOME": folder}
    guards(Path(folder), variables)
    usage(Path(folder), variables, sys.argv[1], sys.argv[2:])
