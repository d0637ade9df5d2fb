"""Seeded trees that mix every kind of customization, written as people really type and save them."""

from ..case import Json
from . import documents, flags, hooks, layout, plugins, policy, programs, prompt, servers, settings, windows
from .draft import Draft, FocusedDraft


def generate(
    seed: int,
    mode: str,
    *,
    focused: bool = False,
    with_flags: bool = False,
    crowded: bool = False,
    for_windows: bool = False,
) -> Json:
    draft = (FocusedDraft if focused else Draft)(seed, mode)
    layout.choose(draft)
    programs.choose(draft)
    prompt.scatter(draft)
    documents.scatter(draft)
    hooks.scatter(draft)
    servers.scatter(draft)
    (plugins.crowd if crowded else plugins.scatter)(draft)
    settings.write(draft)
    run: Json = {"flags": flags.choose(draft)} if with_flags else {}
    if not for_windows:  # Wine has no links of Windows's kind
        layout.link(draft)
    # These come after the links: the CLI rejects a linked policy, and the probe finds a program's label by its path.
    policy.scatter(draft)
    ask = programs.scatter(draft)
    if draft.hooks_can_run:
        ask["hooks"] = [{"event": "sessionStart"}]
    if for_windows:
        windows.adapt(draft)
        run["platform"] = "windows"
    return {"about": f"Generated from seed {seed}", **draft.case(), **run, "ask": ask}
