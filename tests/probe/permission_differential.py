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


def compare_permissions(program: Path | None, seeds: range, session: Json, cache: Path, jobs: int) -> bool:
    """`session` has the mode and the release. Without a program it only fills the cache."""
    cache.mkdir(parents=True, exist_ok=True)
    cases = [generate_permissions(seed) | session for seed in seeds]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for seed, case, theirs in zip(seeds, cases, pool.map(lambda case: of_cli(case, cache), cases), strict=True):
            if not program:
                continue
            for call, decision, ours in zip(case["ask"]["permissions"], theirs, of_library(program, case), strict=True):
                outcome = (
                    "unknown" if ours["decision"] == "unknown" else "right" if ours["decision"] == decision else "wrong"
                )
                counts[outcome] += 1
                if outcome != "right":
                    print(f"seed {seed}, {outcome}: {json.dumps(call)}: CLI {decision}; {ours['message']}", flush=True)
    print(f"of {counts.total()} calls: {counts['right']} right, {counts['wrong']} wrong, {counts['unknown']} unknown")
    return not counts["wrong"]
