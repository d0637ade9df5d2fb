"""Holds `permission_for` against the CLI on generated rules and calls."""

import hashlib
import json
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .case import Json, load, mode_of, placed, save, scratch_tree, working_directory
from .cli import tree_environment
from .generate.permissions import generate_permissions
from .permissions import as_call, decisions
from .sandbox import SEARCH_PATHS, install_programs


def of_cli(case: Json, cache: Path) -> list[str]:
    path = cache / f"permissions-{hashlib.sha256(json.dumps(case).encode()).hexdigest()[:24]}.json"
    if not path.exists():
        save(path, decisions(case, case["ask"]["permissions"]))
    return list(load(path))


def of_library(program: Path, case: Json) -> list[Json]:
    with scratch_tree(case) as root:
        calls = [as_call(question) for question in placed(case["ask"]["permissions"], root)]
        asked = [word for call in calls for word in ("--call", call["tool"], json.dumps(call["args"]))]
        session = ["--mode", mode_of(case), "--policy-dir", str(root / "policy")]
        argv = [program, "--json", *session, *asked, "--", *placed(case["flags"], root)]
        done = subprocess.run(
            argv, cwd=working_directory(case, root), env=tree_environment(case, root), capture_output=True
        )
    return list(json.loads(done.stdout))


def outcome_of(case: Json, ours: Json, decision: str) -> str:
    """Under silent hooks alone, the call must end as `otherwise` says. A hook that fails is not silent.

    None starts in a broken sandbox, and one may fail where the sandbox leaves out the working folder.
    """
    has_folder = '"addCurrentWorkingDirectory": false' not in json.dumps(case["files"])
    hooks_start = has_folder and case["env"].get("PATH") in (None, SEARCH_PATHS["whole"])
    kinds = {factor["kind"] for factor in ours["dependsOn"]}
    ours_is = ours["otherwise"] if kinds == {"hook"} and case["silentHooks"] and hooks_start else ours["decision"]
    if decision == "fails":
        return "failed before any decision"
    if ours_is == "unknown":
        return "left to a hook or the sandbox" if kinds else "unknown"
    return "right" if ours_is == decision else "wrong"


def compare_permissions(program: Path | None, seeds: range, session: Json, cache: Path, jobs: int) -> bool:
    """`session` has the mode and the release. Without a program it only fills the cache."""
    cache.mkdir(parents=True, exist_ok=True)
    install_programs()
    cases = [generate_permissions(seed) | session for seed in seeds]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for seed, case, theirs in zip(seeds, cases, pool.map(lambda case: of_cli(case, cache), cases), strict=True):
            if not program:
                continue
            for call, decision, ours in zip(case["ask"]["permissions"], theirs, of_library(program, case), strict=True):
                outcome = outcome_of(case, ours, decision)
                counts[outcome] += 1
                if outcome in ("wrong", "unknown"):
                    print(f"seed {seed}, {outcome}: {json.dumps(call)}: CLI {decision}; {ours['message']}", flush=True)
    print(f"of {counts.total()} calls:", ", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return not counts["wrong"]
