"""The questions that can be put to the CLI about one case."""

from pathlib import Path

from .active import active_at
from .case import Json, scratch_tree
from .cli import isolated
from .rpc import discover_at
from .sessions import interactive_at, run_at, sdk_at

VERBS = {"active": active_at, "discover": discover_at, "run": run_at, "interactive": interactive_at, "sdk": sdk_at}


def ask_at(verb: str, case: Json, root: Path) -> Json:
    """Ask about a tree that exists, with home/ and repo/ under root. The case's `files` are not written."""
    return isolated(VERBS[verb], case, root.resolve())


def ask(verb: str, case: Json) -> Json:
    with scratch_tree(case) as root:
        return ask_at(verb, case, root)
