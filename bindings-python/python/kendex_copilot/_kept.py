"""The hidden handles of results that the core keeps too, so that a question need not send a whole state back.

A copy has no handle, and a result that was changed does not use its own. Both are sent whole.
"""

from __future__ import annotations

import gc
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from . import _native

_UNCHANGING = frozenset({str, int, float, bool, bytes, type(None), type(Path())})


class _Entry(NamedTuple):
    handle: _native.Object
    records: list[dict[str, Any]]
    """The `__dict__` of each dataclass in the result, which even a frozen one lets a caller reach."""
    fields: list[Any]
    """What all of those held when the result was made."""
    containers: list[Any]
    """Every list and dict in the result."""
    copies: list[Any]
    """What each of those held then."""


# By `id`, since a result has no hash. On the result itself, a handle would be copied and pickled with it.
_entries: dict[int, _Entry] = {}


def remember(result: object, handle: _native.Object) -> None:
    records, containers, parts = [], [], [result]
    for part in parts:
        if isinstance(part, (list, dict)):
            containers.append(part)
        else:
            records.append(part := vars(part))
        members = part.values() if isinstance(part, dict) else part
        parts += [member for member in members if type(member) not in _UNCHANGING]
    copies = [container.copy() for container in containers]
    _entries[id(result)] = _Entry(handle, records, gc.get_referents(*records), containers, copies)
    weakref.finalize(result, _entries.pop, id(result))


def handle_of(result: object) -> _native.Object | None:
    entry = _entries.get(id(result))
    # This is quick, since `get_referents` lists the values of many dicts at once, and `==` looks no further into two
    # members that are the same object.
    if entry and entry.containers == entry.copies and gc.get_referents(*entry.records) == entry.fields:
        return entry.handle
    return None
