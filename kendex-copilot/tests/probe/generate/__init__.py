"""Seeded trees that mix every kind of customization, written as people really type and save them."""

from ..case import Json
from . import documents, hooks, layout, plugins, servers, settings
from .draft import Draft


def generate(seed: int, mode: str) -> Json:
    draft = Draft(seed, mode)
    layout.choose(draft)
    documents.scatter(draft)
    hooks.scatter(draft)
    servers.scatter(draft)
    plugins.scatter(draft)
    settings.write(draft)
    layout.link(draft)
    return {"about": f"Generated from seed {seed}", **draft.case(), "ask": {"hooks": [{"event": "sessionStart"}]}}
