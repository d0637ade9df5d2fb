"""Picks the part of a result that a method reads, since sending all of it back would cost more than the call."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence

from ._codec import Encoded, to_json


def replaced(record: object, lists: Mapping[str, Sequence[object]]) -> object:
    """A copy with these lists in place of its own."""
    lighter = copy.copy(record)
    vars(lighter).update(lists)
    return lighter


def row_fields(rows: Sequence[object], keys: Mapping[str, str]) -> Encoded:
    """Every row with these fields alone, each under its key in JSON."""
    slim = Encoded({} for _ in rows)
    # A column at a time, which takes fewer calls than a row at a time.
    for field, key in keys.items():
        for members, value in zip(slim, to_json([getattr(row, field) for row in rows]), strict=True):
            members[key] = value
    return slim


def rows_named(rows: Iterable[object], fields: Sequence[str], names: Sequence[object]) -> list[object]:
    """The rows in which one of these fields holds one of the names."""
    wanted = {name for name in names if isinstance(name, str)}
    return [row for row in rows if wanted and not wanted.isdisjoint([getattr(row, field) for field in fields])]


def column(record: object, rows: str, field: str) -> list[object]:
    """What this field holds in each row of a list, which a value that an earlier release pickled may lack."""
    return [getattr(row, field) for row in getattr(record, rows, ())]
