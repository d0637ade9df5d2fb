"""What a language offers to callers, as a flat table, and which differences between two tables break a caller."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True)
class Entry:
    """One thing that a caller can name: a type, function, field, parameter, result or variant."""

    owner: str = ""
    """The entry that it is a member of."""
    types: list[str] = field(default_factory=list)
    """The alternatives of its type."""
    written: bool = False
    """Callers give its value, so its type may only widen."""
    read: bool = False
    """Callers get its value, so its type may only narrow."""
    optional: bool = False
    """Callers may leave it out."""
    fixed: str = ""
    """What else callers rely on, such as a parameter's position or a field's JSON key."""


Surface = dict[str, Entry]


def breaks(released: Surface, current: Surface) -> Iterator[str]:
    """A sentence for each way in which a program written against `released` can fail with `current`."""
    for name, before in released.items():
        if name in current:
            yield from _changes(name, before, current[name])
        elif before.owner in current or not before.owner:
            yield f"`{name}` is gone"
    for name, added in current.items():
        owner = released.get(added.owner)
        if name not in released and owner and owner.written and added.written and not added.optional:
            yield f"`{name}` is new and required"


def _changes(name: str, before: Entry, now: Entry) -> Iterator[str]:
    takes_less = before.written and not set(before.types) <= set(now.types)
    gives_more = before.read and not set(now.types) <= set(before.types)
    if takes_less or gives_more:
        yield f"`{name}` changed its type from `{' | '.join(before.types)}` to `{' | '.join(now.types)}`"
    if before.written and before.optional and not now.optional:
        yield f"`{name}` was optional and is required"
    if before.fixed != now.fixed:
        yield f"`{name}` changed from {before.fixed or 'nothing'} to {now.fixed or 'nothing'}"


def alternatives(annotation: str) -> list[str]:
    """The members of a union."""
    return split_outside_brackets(annotation, "|")


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def dumps(surface: Surface) -> str:
    """JSON with one entry a line."""
    lines = []
    for name, entry in sorted(surface.items()):
        stated = {key: value for key, value in asdict(entry).items() if value}
        lines.append(f"{json.dumps(name)}: {json.dumps(stated)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def loads(text: str) -> Surface:
    return {name: Entry(**entry) for name, entry in json.loads(text).items()}
