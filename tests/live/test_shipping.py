"""On the real CLI, each hook and server of a generated folder leaves its mark in all three scopes, or was refused.

SHIPPING_SEEDS=A..B names other seeds. With `-s`, each batch prints its counts.
"""

import os

import pytest

import probe
from shipping.trial import hold

FIRST, END = map(int, os.environ.get("SHIPPING_SEEDS", "100..108").split(".."))
SEEDS_IN_A_RUN = 4
SHELL_CALL = {"tool": "bash", "args": {"command": "true", "description": "d"}}


def real_cli(installed):
    turns = []
    for name in installed.language_servers:
        (installed.root / f"repo/sample.{name}").write_text("x")
        place = {"file": f"$ROOT/repo/sample.{name}", "line": 1, "character": 1}
        turns.append({"tool": "lsp", "args": {"operation": "hover", **place}})
    for agent in installed.agents:
        task = {"agent_type": agent, "name": "n", "description": "d", "prompt": "p", "mode": "sync"}
        turns += [{"tool": "task", "args": task}, SHELL_CALL, {"text": "ok"}]
    flags = ["--allow-all", *(f"--plugin-dir={plugin}" for plugin in installed.plugins)]
    run = probe.ask_at("run", {"cwd": "repo/sub", "flags": flags, "turns": turns}, installed.root)
    assert run["exit"] == 0, run["stderr"]


@pytest.mark.parametrize("first", range(FIRST, END, SEEDS_IN_A_RUN))
def test_each_hook_and_server_leaves_its_mark_in_every_scope_or_is_refused(first, tmp_path):
    counts = hold(range(first, min(first + SEEDS_IN_A_RUN, END)), real_cli, tmp_path)
    print(dict(counts))
    assert counts["marked"] > 0
