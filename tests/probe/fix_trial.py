"""Runs `check --fix` on a generated tree, kills it, runs it again and undoes it. What worked must go on working."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import kendex_copilot as copilot

from .case import Json, scratch_tree
from .generate import slips
from .verbs import ask_at

CALLS_RUN = "MARK0X"
MARKER = ".kendex-copilot.unfinished"
# Gives the marks of what works in a session that starts in this folder of the tree.
Judge = Callable[[Path, str], set[str]]


@dataclass
class Trial:
    changed_files: int
    was_killed_while_writing: bool


def marks_in(text: str) -> set[str]:
    return set(re.findall(r"MARK\d+X", text))


def library(root: Path, folder: str) -> set[str]:
    state = copilot.resolve(root / folder, home=root / "home", env={}, policy_dir=None, mode="prompt")
    rows = [row for kind in (state.skills, state.agents, state.hooks, state.mcp_servers) for row in kind]
    sent = [file for row in state.instructions if row.status == "active" for file in (row.path, *row.imports)]
    texts = [repr(row) for row in rows if row.status == "active"] + [Path(file).read_text() for file in sent]
    denies_all = any(found.code == "hook-denies-all" for found in state.diagnostics)
    return marks_in("".join(texts)) | (set() if denies_all else {CALLS_RUN})


def real_cli(root: Path, folder: str) -> set[str]:
    """The CLI writes in the home folder, so that is put back afterwards."""
    config, kept = root / "home/.copilot", root / "kept"
    shutil.copytree(config, kept, symlinks=True)
    turn = {"tool": "bash", "args": {"command": f"touch $ROOT/out/{CALLS_RUN}", "description": "Leaves a mark"}}
    run = ask_at("run", {"cwd": folder, "turns": [turn]}, root)
    shutil.rmtree(config)
    kept.rename(config)
    shutil.rmtree(root / "out")
    return marks_in(json.dumps(run["modelRequests"][:1])) | set(run["out"])


def snapshot(root: Path) -> dict[str, tuple[int, bytes]]:
    """Every file, link and folder of the projects and of the user's configuration, with its mode."""
    found = {}
    for top in ("repo", "other", "home/code", "home/.copilot", "home/.github"):
        for path in (root / top).rglob("*"):
            content = os.readlink(path).encode() if path.is_symlink() else b"" if path.is_dir() else path.read_bytes()
            found[str(path.relative_to(root))] = (path.lstat().st_mode, content)
    return found


def start(root: Path, folder: str, *arguments: str) -> subprocess.Popen[str]:
    env = {"HOME": str(root / "home"), "PYTHONPATH": str(Path(copilot.__file__).parents[1])}
    command = [sys.executable, "-m", "kendex_copilot", *arguments]
    return subprocess.Popen(
        command, cwd=root / folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def finish(program: subprocess.Popen[str]) -> str:
    output = program.communicate()[0]
    assert program.returncode in (0, 1), output
    return output


def kill_while_writing(program: subprocess.Popen[str], marker: Path, delay: float) -> bool:
    while program.poll() is None and not marker.exists():
        time.sleep(0.0002)
    time.sleep(delay)
    program.kill()
    program.communicate()
    return marker.exists()


def check_bounds(
    case: Json, before: dict[str, tuple[int, bytes]], after: dict[str, tuple[int, bytes]], is_safe: bool
) -> int:
    changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    assert all(path.startswith(f"{case['fixIn']}/") for path in changed), f"written outside: {changed}"
    assert changed.isdisjoint(case["untouchable"]), f"not ours to change: {changed & set(case['untouchable'])}"
    for path in case["ofOthers"] if is_safe else []:
        assert re.findall(rb"\w+", before[path][1]) == re.findall(rb"\w+", after[path][1]), f"reworded: {path}"
    private = [sorted(mode for path, (mode, _) in tree.items() if path.endswith("/keys")) for tree in (before, after)]
    assert private[0] == private[1], "a private folder has another mode"
    return len(changed)


def run(seed: int, judge: Judge) -> Trial:
    """The library judges every session at every stage. `judge` sees the session that the seed picks."""
    case, rng = slips.tree(seed), random.Random(seed)
    folder, is_safe = case["fixIn"], seed % 3 == 0
    fix = ["check", "--fix"] if is_safe else ["check", "--fix", "--unsafe-fixes"]
    watched = rng.choice([*[name for name in slips.PROJECTS if name.startswith(folder)] * 2, "other"])
    with scratch_tree(case) as root:
        judged = judge(root, watched)
        before, worked = snapshot(root), {name: library(root, name) for name in slips.SESSIONS}

        def check_sessions(stage: str) -> None:
            for name, marks in worked.items():
                assert not (lost := marks - library(root, name)), f"{stage}, {name} has lost {lost}"

        was_killed = kill_while_writing(start(root, folder, *fix), root / folder / MARKER, rng.random() * 0.01)
        check_sessions("after a kill")
        if was_killed:
            assert "interrupted" in finish(start(root, folder, "check"))
        finish(start(root, folder, *fix))
        check_sessions("after the fix")
        changed_files = check_bounds(case, before, snapshot(root), is_safe)
        if changed_files:
            assert not (lost := judged - judge(root, watched)), f"the judge misses {lost} in {watched}"
            finish(start(root, folder, "undo"))
        assert snapshot(root) == before, "the undo is not whole"
    return Trial(changed_files, was_killed)
