"""Reads the surface of each binding from the files that it ships."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .surface import Entry, Surface, alternatives, loads, split_outside_brackets

HERE = Path(__file__).resolve().parent
OPERATION = re.compile(r"^(?P<name>[\w.]+) \{(?P<keys>.*)\}(?P<beside>(?: \+ \w+)*) -> (?P<result>.*)$", re.MULTILINE)
PROTOTYPE = re.compile(r"^(?P<result>\w[\w *]*?)(?P<name>kendex_copilot_\w+)\((?P<parameters>[^)]*)\);", re.MULTILINE)


def python(root: Path) -> Surface:
    command = [sys.executable, "-B", "-m", "compat.python_surface", str(root / "bindings-python/python")]
    return loads(subprocess.check_output(command, cwd=HERE.parent, text=True))


def node(root: Path) -> Surface:
    return loads(subprocess.check_output(["node", HERE / "node_surface.js", root / "bindings-node"], text=True))


def c(root: Path) -> Surface:
    surface: Surface = {}
    for function in PROTOTYPE.finditer((root / "include/kendex_copilot.h").read_text()):
        types = [re.sub(r"(?<=[ *])\w+$", "", each.strip()).strip() for each in function["parameters"].split(",")]
        surface[function["name"]] = Entry(fixed=f"`{function['result']}({', '.join(types)})`")
    for operation in OPERATION.finditer((root / "include/operations.txt").read_text()):
        name = operation["name"]
        surface[name] = Entry(written=True, fixed=f"taking JSON{operation['beside']}")
        surface[f"{name}()"] = Entry(name, alternatives(operation["result"]), read=True)
        for parameter in split_outside_brackets(operation["keys"], ","):
            key, _, annotation = parameter.partition(": ")
            types = alternatives(annotation)
            optional = key.endswith("?") or "null" in types
            surface[f"{name}({key.rstrip('?')})"] = Entry(name, types, written=True, optional=optional)
    return surface


BINDINGS: dict[str, Callable[[Path], Surface]] = {"python": python, "node": node, "c": c}


def copy_shipped(root: Path, copy: Path) -> None:
    """Copies the files that those functions read."""
    built = shutil.ignore_patterns("*.so", "*.pyd", "*.node", "__pycache__")
    for folder in ("bindings-python/python", "bindings-node", "include"):
        shutil.copytree(root / folder, copy / folder, ignore=built)
