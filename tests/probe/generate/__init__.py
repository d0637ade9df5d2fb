"""Seeded trees that mix every kind of customization, written as people really type and save them."""

from ..case import Json
from . import documents, flags, hooks, layout, plugins, policy, servers, settings
from .draft import Draft, FocusedDraft


def generate(seed: int, mode: str, *, focused: bool = False, with_flags: bool = False, crowded: bool = False) -> Json:
    draft = (FocusedDraft if focused else Draft)(seed, mode)
    layout.choose(draft)
    documents.scatter(draft)
    hooks.scatter(draft)
    servers.scatter(draft)
    (plugins.crowd if crowded else plugins.scatter)(draft)
    settings.write(draft)
    run = {"flags": flags.choose(draft)} if with_flags else {}
    layout.link(draft)
    policy.scatter(draft)  # after the links, which the CLI would reject here
    ask = {"hooks": [{"event": "sessionStart"}]} if draft.hooks_can_run else {}
    return {"about": f"Generated from seed {seed}", **draft.case(), **run, "ask": ask}
