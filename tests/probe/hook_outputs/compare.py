"""Holds `interpret_hook_output` to the CLI, and keeps the CLI's answers for the Rust tests."""

import functools
import json
from collections.abc import Iterable
from pathlib import Path

from ..case import Json, scratch_tree
from ..cli import isolated
from .effects import UNSEEN, effect_of
from .generate import generate
from .notation import expanded, shortened
from .scenes import case_for, in_prompt_run, in_sessions

RECORDINGS = Path(__file__).parents[2] / "samples/hook-outputs"
OBSERVABLE = ("decision", "reason", "context", "replacement", "arguments", "meta", "endsTurn")
# One process of the CLI must end within the probe's timeout.
BATCH = 40


def play(event: str, outputs: list[Json], prompt_runs: bool, _case: Json, root: Path) -> list[Json]:
    if prompt_runs:
        return [effect_of(event, in_prompt_run(event, root, output)) for output in outputs]
    with in_sessions(event, root) as session:
        return [effect_of(event, session(output)) for output in outputs]


def observed(event: str, outputs: list[Json], prompt_runs: bool) -> list[Json]:
    """Each output, with the `effect` that it has on the CLI."""
    rows = []
    for spelling in ("camel", "pascal"):
        case, own = case_for(event, spelling), [output for output in outputs if output["spelling"] == spelling]
        for batch in (own[start : start + BATCH] for start in range(0, len(own), BATCH)):
            with scratch_tree(case) as root:
                effects = isolated(functools.partial(play, event, batch, prompt_runs), case, root)
            rows += [{**output, "effect": effect} for output, effect in zip(batch, effects, strict=True)]
    return rows


def predicted(event: Json, output: Json) -> Json:
    import kendex_copilot  # the rest of the probe needs no library

    options = {"spelling": output["spelling"], "stderr": output["stderr"]}
    effect = kendex_copilot.interpret_hook_output(event, expanded(output["stdout"]), output["exitCode"], **options)
    told: Json = kendex_copilot.to_json(effect)
    if output["effect"].get("decision") == UNSEEN and told["decision"] in UNSEEN.split(" or "):
        told["decision"] = UNSEEN
    nothing = {"decision": "pass", "endsTurn": False}
    return {key: told[key] for key in OBSERVABLE if told[key] != nothing.get(key)}


def as_line(value: Json) -> str:
    return shortened(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def compare_hook_outputs(events: Iterable[str], seeds: range, prompt_runs: bool, record: bool) -> bool:
    disagreements = 0
    for event in events:
        rows = observed(event, [generate(event, seed) for seed in seeds], prompt_runs)
        if record:
            RECORDINGS.mkdir(exist_ok=True)
            (RECORDINGS / f"{event}.jsonl").write_text("".join(f"{as_line(row)}\n" for row in rows), encoding="utf-8")
        wrong = [row for row in rows if predicted(event, row) != row["effect"]]
        for row in wrong:
            print(f"{as_line(row)}\n  the library: {as_line(predicted(event, row))}")
        acted_on = sum(bool(row["effect"]) for row in rows)
        print(f"{event}: {len(rows) - len(wrong)} of {len(rows)} agree; {acted_on} have an effect", flush=True)
        disagreements += len(wrong)
    return not disagreements
