"""Stores the CLI's answers in case files, and checks that they still hold."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .active import WaitsForUserError, is_managed, unobserved
from .case import Json, can_exist_on_windows, is_for_windows, is_link, load, mode_of, save
from .cli import PINNED, version_of
from .verbs import ask

CASES = Path(__file__).parent.parent / "cases"


def name_of(path: Path) -> str:
    """A case's name as the source and the manual cite it: `skills/roots`."""
    return f"{path.parent.name}/{path.stem}"


def with_answer(case: Json, expect: Json) -> Json:
    given = {key: value for key, value in case.items() if key not in ("cli", "unobserved", "expect", "otherMode")}
    blind = {"unobserved": unobserved(case)} if unobserved(case) else {}
    return {**given, "cli": version_of(case), **blind, "expect": expect}


def in_other_mode(case: Json) -> Json:
    return {**case, "mode": "prompt" if mode_of(case) == "interactive" else "interactive"}


def difference(case: Json, other: Json, answer: Json) -> Json:
    """The parts of the answer for `other` that differ from the case's `expect`, with null for one that it lacks."""
    if "startupError" in answer and "startupError" in case["expect"]:
        answer = case["expect"]  # only the wording could differ
    parts = {part: answer.get(part) for part in case["expect"] | answer if answer.get(part) != case["expect"].get(part)}
    stored = {"unobserved": unobserved(other), "expect": parts}
    return {key: value for key, value in stored.items() if value}


def with_other_answer(case: Json) -> Json:
    """Adds `otherMode`, the answer in the other mode."""
    # An SDK session has no mode, and the CLI refuses `--trust-folder` beside the flag that lets us read a terminal's.
    if "sdk" in case or "--trust-folder" in case.get("flags", []) or is_for_windows(case):
        return case
    other = in_other_mode(case)
    try:
        answer = ask("active", other)
    except WaitsForUserError as question:
        return {**case, "otherMode": {"waitsAt": str(question)}}
    return {**case, "otherMode": difference(case, other, answer)}


def questions_for_windows(case: Json) -> Json:
    """Without those that the tree cannot answer there: about `bash`, or about a program that only Unix has."""
    starts_unix_program = '"exec": "/' in json.dumps(case["files"])
    has_script = any(name.endswith(".sh") for name in case["files"])
    left_out = ("permissions", "agentTools", "subagentTools") if has_script else ("permissions",)
    asked = {topic: questions for topic, questions in case.get("ask", {}).items() if topic not in left_out}

    def can_be_asked(question: Json) -> bool:
        tool = question.get("tool", "")
        # The file that the probe views lies outside the checkout, which only Linux's temporary folder excuses.
        needs_a_view = tool == "view" and question["event"] == "postToolUse"
        return not (tool == "bash" or needs_a_view or starts_unix_program or (has_script and "-" in tool))

    return {**asked, "hooks": list(filter(can_be_asked, asked["hooks"]))} if "hooks" in asked else asked


def on_windows(case: Json) -> Json | None:
    """The case as the Windows CLI is asked it: in a prompt run, and with fewer questions.

    None if Wine cannot stand in for Windows here: it has no links and no permissions of Windows's kind. Its user owns
    every file, so the CLI refuses any `managed-settings.json`.
    """
    needs_real_windows = any(map(is_link, case["files"].values())) or "chmod" in case or is_managed(case)
    if needs_real_windows or version_of(case) != PINNED or not can_exist_on_windows(list(case["files"])):
        return None
    asked = questions_for_windows(case)
    given = {key: value for key, value in case.items() if key not in ("ask", "windows")}
    return {**given, "platform": "windows", "mode": "prompt", **({"ask": asked} if any(asked.values()) else {})}


def with_windows_answer(case: Json) -> Json:
    """Adds `windows`, in the form of `otherMode`. It has its own `ask` if that differs."""
    if (other := on_windows(case)) is None:
        return case
    stored = difference(case, other, ask("active", other))
    return {
        **case,
        "windows": {**({"ask": other.get("ask", {})} if other.get("ask") != case.get("ask") else {}), **stored},
    }


def restored(case: Json, other: Json, stored: Json) -> Json:
    """`other` with its whole answer, of which `stored` holds what differs from the case's own."""
    parts = case["expect"] | stored.get("expect", {})
    return with_answer(other, {part: rows for part, rows in parts.items() if rows is not None})


def windows_recordings(case: Json) -> Iterator[Json]:
    if is_for_windows(case):
        yield case
    elif "windows" in case:
        yield restored(case, on_windows(case), case["windows"])


def recordings(case: Json) -> Iterator[Json]:
    """The case once for each mode that it has an answer for, each with its whole `expect`."""
    if not is_for_windows(case):
        yield case
    if "otherMode" in case and "waitsAt" not in case["otherMode"]:
        yield restored(case, in_other_mode(case), case["otherMode"])


def record(path: Path, platform: str = "linux") -> None:
    case = load(path)
    if platform == "windows" and not is_for_windows(case):
        save(path, with_windows_answer(case))
    else:
        save(path, with_other_answer(with_answer(case, ask("active", case))))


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


def recheck(paths: list[Path], version: str | None, jobs: int, platform: str = "linux") -> bool:
    """Another version is asked only about the pinned one's cases: the rest are about their own release."""
    cases = {
        f"{name_of(path)} ({mode_of(case)})": case
        for path in paths or sorted(CASES.glob("*/*.json"))
        for case in (windows_recordings if platform == "windows" else recordings)(load(path))
    }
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
    print(f"{changed} of {len(cases)} recordings " + (f"differ in {version}" if version else "are stale"))
    return not changed
