"""Plays the steps through one interface, and gives the seconds of each."""

import gc
import json
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

from steps import Step

import kendex_copilot as copilot
from kendex_copilot import _native

HERE = Path(__file__).resolve().parent
LINES = re.findall(r"(?m)^(\S+) \{(.*?)\}(?: \+ \w+)* ->", (HERE.parents[1] / "include/operations.txt").read_text())
# The names of each operation's arguments.
TABLE: dict[str, list[str]] = {name: re.findall(r"(?:^|, )(\w+)\??:", keys) for name, keys in LINES}


def member(value: Any, key: Any) -> Any:
    return value[key] if isinstance(value, (list, dict)) else getattr(value, key)


def filled(value: Any, results: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [filled(item, results) for item in value]
    if not isinstance(value, dict):
        return value
    if "$result" in value:
        return reduce(member, value["$result"], results)
    return value["$bytes"].encode() if "$bytes" in value else {key: filled(one, results) for key, one in value.items()}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    # The results of earlier steps are kept, and their collection would be charged to whichever step it falls in.
    gc.collect()
    gc.freeze()
    start = time.perf_counter()
    value = work()
    return time.perf_counter() - start, value


def in_rust(name: str, arguments: list[Any]) -> tuple[float, Any]:
    """The core alone, from JSON text to JSON text, as C calls it."""
    is_held = bool(arguments) and isinstance(arguments[0], _native.Object)
    held = arguments[0] if is_held else _native.Object() if name.endswith(".new") else None
    data = next((one for one in arguments if isinstance(one, bytes)), b"")
    members = dict(zip(TABLE[name], (one for one in arguments[is_held:] if one is not data), strict=False))
    seconds, text = timed(partial(_native.call, name, json.dumps(members), held, data, None))
    if "error" in (answer := json.loads(text)):
        raise RuntimeError(f"{name}: {answer['error']}")
    return seconds, held if name.endswith(".new") else answer["ok"]


def in_python(name: str, arguments: list[Any]) -> tuple[float, Any]:
    path = name.removesuffix(".new").replace(".to_string", ".__str__").split(".")
    function: Any = reduce(getattr, path, copilot)
    return timed(partial(function, *arguments))


def play(interface: Callable[[str, list[Any]], tuple[float, Any]], steps: list[Step]) -> list[float]:
    results: dict[str, Any] = {}
    times = []
    for label, arguments in steps:
        seconds, results[label] = interface(label.split()[0], filled(arguments, results))
        times.append(seconds)
    return times


def play_in_node(steps: list[Step]) -> list[float]:
    output = subprocess.check_output(["node", "--expose-gc", HERE / "player.js"], input=json.dumps(steps).encode())
    return list(json.loads(output))


PLAYERS: dict[str, Callable[[list[Step]], list[float]]] = {
    "Rust": partial(play, in_rust),
    "Python": partial(play, in_python),
    "Node": play_in_node,
}
