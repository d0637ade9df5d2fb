"""Holds the library's `inspect` example against an answer of the CLI's."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from . import on_windows
from .active import is_managed, unobserved
from .case import KINDS, ROOT, Json, in_any_case, mode_of, placed, portable, scratch_tree, working_directory
from .cli import PINNED, tree_environment, version_of
from .labels import HOOK
from .prompt import of_state
from .windows_paths import from_cli, is_on_windows


def run_inspect(program: Path, flags: list[str], case: Json, root: Path) -> subprocess.CompletedProcess[str]:
    if program.suffix == ".exe":  # it reads the machine's own policy folders, as the CLI does
        return on_windows.run_program(program, flags, case, root, {})
    command = [str(program), "--policy-dir", str(root / "policy"), *flags]
    cwd, env = working_directory(case, root), tree_environment(case, root)
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=30)


def inspect_at(program: Path, case: Json, root: Path) -> Json:
    version = [] if version_of(case) == PINNED else ["--cli-version", version_of(case)]
    flags = ["--json", "--mode", mode_of(case), *version, *placed(case.get("flags", []), root)]
    done = run_inspect(program, flags, case, root)
    if not done.stdout:
        raise ValueError(f"exit {done.returncode}: {done.stderr.strip()}")
    state = json.loads(done.stdout)
    return portable(from_cli(state, root), root)


def by_real_path(kind: str, rows: list[Json], root: Path) -> list[Json]:
    """For these kinds the CLI names a linked file by the link in one listing and by its target in another.

    On Windows, a path of any kind has many spellings.
    """
    if kind not in ("instructions", "hooks", "mcpServers") and not is_on_windows(root):
        return rows

    def real(key: str, value: Json) -> Json:
        is_path = key in ("path", "source") and str(value).startswith(ROOT)
        return portable(os.path.realpath(in_any_case(Path(placed(value, root)))), root) if is_path else value

    return [{key: real(key, value) for key, value in row.items()} for row in rows]


def mismatches(expected: Json, item: Json) -> list[str]:
    def differs(key: str, value: Json) -> bool:
        if key in ("path", "source"):
            # The CLI gives no path for some items, and a label ("repo settings") for inline hooks.
            return str(value).startswith(ROOT) and item.get("path") != value
        if key == "displayName" and "id" not in expected and item.get("plugin"):
            return bool(item["id"] != value)  # the model knows a plugin's agent by its id
        if key == "description" and "displayName" in expected and "id" not in expected:
            return bool(item[key].split("\n")[0] != value)  # the probe reads one line of the model's list
        return bool(item.get(key) != value)

    return [key for key, value in expected.items() if differs(key, value)]


def brief(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)[:240]


def is_located(row: Json) -> bool:
    return "id" in row or str(row.get("path", row.get("source"))).startswith(ROOT)


def kind_differences(kind: str, expected: list[Json], items: list[Json]) -> Iterator[str]:
    extra, missing = [item for item in items if item["status"] == "active"], []
    # The CLI also lists a plugin that is switched on but gives nothing, as it is broken or its folder is gone.
    broken = [item for item in items if kind == "plugins" and item["status"] in ("invalid", "missing")]
    for row in sorted(expected, key=is_located, reverse=True):  # a row with no path must not take another's item
        if match := next((item for item in extra if not mismatches(row, item)), None):
            extra.remove(match)
        elif match := next((item for item in broken if not mismatches(row, item)), None):
            broken.remove(match)
        else:
            missing.append(row)
    for row in missing:
        path = row.get("path", row.get("source"))
        if twin := next((item for item in extra if item.get("path") == path), None):
            extra.remove(twin)
            for key in mismatches(row, twin):
                yield f"{kind}: {key} differs: {path}: CLI {brief(row[key])}, library {brief(twin.get(key))}"
        else:
            why = next((i.get("reason") for i in items if i.get("path") == path and i["status"] != "active"), None)
            yield f"{kind}: live only in the CLI: {brief(row)}" + (f"; library: {why.get('code')}" if why else "")
    for item in extra:
        name = item.get("name") or item.get("id") or item.get("event") or ""
        yield f"{kind}: live only in the library: {name} {item.get('path')}"
    for item in items:
        if item["status"] != "active" and not item.get("reason", {}).get("message"):
            yield f"{kind}: no reason given: {item.get('path')}"


def order_differences(case: Json, expect: Json, state: Json) -> Iterator[str]:
    """Of the questions, `inspect` answers one: the run order of sessionStart, which has no matcher."""
    start = {"event": "sessionStart"}
    questions = case.get("ask", {}).get("hooks", [])
    if start in questions:
        rows = [row for row in state["hooks"] if row["status"] == "active" and row["event"] == start["event"]]
        rows = [row for row in rows if row["command"] != "true"]  # it ignores its arguments, so it leaves no label
        ours = [label[0] for row in rows if (label := HOOK.search(json.dumps(row)))]
        theirs = expect["answers"]["hooks"][questions.index(start)]
        if ours != theirs:
            yield f"hooks: run order differs: CLI {' '.join(theirs)}, library {' '.join(ours)}"


def agent_server_differences(case: Json, expect: Json, state: Json) -> Iterator[str]:
    """Only a local server leaves a label when it starts."""
    for number, agent in enumerate(case.get("ask", {}).get("agentServers", [])):
        own = (row for row in state["agentMcpServers"] if row["agent"] == agent and row["transport"] == "stdio")
        ours = sorted(row["name"] for row in own if row["status"] == "active")
        if ours != (theirs := expect["answers"]["agentServers"][number]):
            yield f"agentServers: those that start differ: CLI {theirs}, library {ours}"


def seen_only_if_offered(case: Json, expect: Json) -> tuple[str, ...]:
    """The kinds that the probe reads from the model's request, which lacks those that are hidden from the model."""
    if mode_of(case) == "interactive":
        return ()
    has_offered_skills = case.get("flags") or any("path" not in row for row in expect.get("skills", []))
    return ("skills", "agents") if has_offered_skills else ("agents",) if is_managed(case) else ()


def noted_files(state: Json, code: str) -> list[str]:
    return [found["path"] for found in state["diagnostics"] if (found["code"], found["severity"]) == (code, "info")]


def seen_language_servers(state: Json, expect: Json) -> list[Json]:
    """Where the library says that the model has no tool for them, the probe can see only those that happen to start."""
    files = {row["path"] for row in state["lspServers"]}
    if files.isdisjoint(noted_files(state, "unread-file")):
        return list(state["lspServers"])
    started = {row["name"] for row in expect.get("lspServers", []) if "path" in row}
    return [row for row in state["lspServers"] if row["name"] in started]


def differences_at(program: Path, case: Json, expect: Json, root: Path) -> list[str]:
    """One line each, as "kind: what is wrong: details"."""
    try:
        state = inspect_at(program, case, root)
    except (ValueError, subprocess.TimeoutExpired) as error:
        return [f"inspect: no usable answer: {str(error)[:300]}"]
    if "startupError" in expect:
        told = any(diagnostic["severity"] == "error" for diagnostic in state["diagnostics"])
        return [] if told else [f"start: the CLI refuses, and no error says so: {brief(expect['startupError'])}"]
    state |= {
        kind: [row for row in state[kind] if row["modelInvocable"]] for kind in seen_only_if_offered(case, expect)
    }
    # The CLI's list lacks these, although its request has them.
    unlisted = noted_files(state, "rejected-path")
    state["instructions"] = [row for row in state["instructions"] if row["path"] not in unlisted]
    state |= of_state(state) | {"lspServers": seen_language_servers(state, expect)}
    kinds = (kind for kind in KINDS if kind not in unobserved(case))
    found = [
        line
        for kind in kinds
        for line in kind_differences(kind, *(by_real_path(kind, side.get(kind, []), root) for side in (expect, state)))
    ]
    return [*found, *order_differences(case, expect, state), *agent_server_differences(case, expect, state)]


def differences(program: Path, case: Json, expect: Json) -> list[str]:
    with scratch_tree(case) as root:
        return differences_at(program, case, expect, root)
