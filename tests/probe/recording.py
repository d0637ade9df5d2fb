"""Stores the CLI's answers in case files, and checks that they still hold."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .active import unobserved
from .case import Json, load, save
from .cli import PINNED, version_of
from .verbs import ask

CASES = Path(__file__).parent.parent / "cases"


def name_of(path: Path) -> str:
    """A case's name as the source and the manual cite it: `skills/roots`."""
    return f"{path.parent.name}/{path.stem}"


def with_answer(case: Json, expect: Json) -> Json:
    given = {key: value for key, value in case.items() if key not in ("cli", "unobserved", "expect")}
    blind = {"unobserved": unobserved(case)} if unobserved(case) else {}
    return {**given, "cli": version_of(case), **blind, "expect": expect}


def record(path: Path) -> None:
    case = load(path)
    save(path, with_answer(case, ask("active", case)))


def facts(expect: Json) -> list[str]:
    """An answer as lines that can be compared one by one."""
    if "startupError" in expect:
        return ["startupError"]  # its wording is no part of the contract
    asked = expect.get("answers", {})
    rows = [(kind, row) for kind, items in expect.items() if kind != "answers" for row in items]
    rows += [(f"answers.{kind}[{n}]", answer) for kind in asked for n, answer in enumerate(asked[kind])]
    return [f"{kind} {json.dumps(row, ensure_ascii=False, sort_keys=True)}" for kind, row in rows]


def changes(old: Json, new: Json) -> Iterator[str]:
    added = facts(new)
    for line in facts(old):
        if line in added:
            added.remove(line)
        else:
            yield f"- {line}"
    yield from (f"+ {line}" for line in added)


def recheck(paths: list[Path], version: str | None, jobs: int) -> bool:
    """Another version is asked only about the pinned one's cases: the rest are about their own release."""
    cases = {name_of(path): load(path) for path in paths or sorted(CASES.glob("*/*.json"))}
    if version:
        cases = {
            name: {**case, "cli": version} for name, case in cases.items() if version_of(case) in (PINNED, version)
        }
    changed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for name, answer in zip(cases, pool.map(lambda case: ask("active", case), cases.values()), strict=True):
            if lines := list(changes(cases[name]["expect"], answer)):
                changed += 1
                print(f"{name}: {cases[name].get('about', '')}", *lines, sep="\n  ", flush=True)
    print(f"{changed} of {len(cases)} cases " + (f"differ in {version}" if version else "are stale"))
    return not changed
