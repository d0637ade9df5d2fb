"""The hidden handles of results that the core keeps too, so that a question need not send a whole state back.

A copy has no handle, and a result that was changed does not use its own. Both are sent whole.
"""

from __future__ import annotations

import weakref
from pathlib import Path
from typing import Any, NamedTuple

from . import _native

_UNCHANGING = frozenset({str, int, float, bool, bytes, type(None), type(Path())})


class _Entry(NamedTuple):
    handle: _native.Object
    containers: list[Any]
    """Every list and dict in the result, and the `__dict__` of each of its records."""
    copies: list[Any]
    """What each of those held when the result was made."""


# By `id`, since a result has no hash. On the result itself, a handle would be copied and pickled with it.
_entries: dict[int, _Entry] = {}


def remember(result: object, handle: _native.Object) -> None:
    containers: list[Any] = [vars(result)]
    for container in containers:
        for member in container.values() if type(container) is dict else container:
            if type(member) not in _UNCHANGING:
                containers.append(getattr(member, "__dict__", member))
    _entries[id(result)] = _Entry(handle, containers, [container.copy() for container in containers])
    weakref.finalize(result, _entries.pop, id(result))


def handle_of(result: object) -> _native.Object | None:
    entry = _entries.get(id(result))
    # This is quick, since Python looks no further into two members that are the same object.
    return entry.handle if entry and entry.containers == entry.copies else None
