"""Converts between the generated dataclasses and the JSON that the core reads and writes."""

from __future__ import annotations

import dataclasses
import json
import os
import types
import typing
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = Any
"""Free-form JSON: None, a bool, a number, a string, or a list or dict of these. Keys pass untouched."""

Decoder: TypeAlias = Callable[[Any], Any]


class _Default:
    def __repr__(self) -> str:
        return "DEFAULT"

    def __reduce__(self) -> str:
        return "DEFAULT"


DEFAULT: Any = _Default()
"""Stands for an argument or a field that was left out, and that the core fills in."""

SPARSE = {"sparse": True}
"""Metadata of a field that the core leaves out of its JSON while it has its default."""


class _Field(NamedTuple):
    name: str
    key: str
    sparse: bool
    default: Callable[[], Any]


@cache
def _fields(cls: Any) -> list[_Field]:
    def describe(field: dataclasses.Field[Any]) -> _Field:
        first, *rest = field.name.split("_")
        key = field.metadata.get("key", first + "".join(word.capitalize() for word in rest))
        default = field.default_factory if callable(field.default_factory) else lambda: field.default
        return _Field(field.name, key, "sparse" in field.metadata, default)

    return [describe(field) for field in dataclasses.fields(cls)]


def to_json(value: object) -> Value:
    """Any object of this package as plain lists and dicts, in the shape that Rust, Node and C give it."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if dataclasses.is_dataclass(value):
        return _members(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {to_json(key): to_json(member) for key, member in value.items() if member is not DEFAULT}
    if isinstance(value, (Sequence, Set)):
        return [to_json(item) for item in value]
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def _members(value: Any) -> dict[str, Value]:
    cls: Any = type(value)
    members = {cls._tag: getattr(cls, cls._tag)} if hasattr(cls, "_tag") else {}
    for field in _fields(cls):
        # A value that an earlier release pickled lacks the fields that came later.
        member = getattr(value, field.name, DEFAULT)
        if member is not DEFAULT and not (field.sparse and member == field.default()):
            members[field.key] = to_json(member)
    return members


def dumps(arguments: object) -> str:
    """The JSON text that the core takes."""
    plain = to_json(arguments)
    text = json.dumps(plain, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    try:
        text.encode()
    except UnicodeEncodeError:
        # Half a surrogate pair crosses as an escape, so that the core can name the argument that holds it.
        return json.dumps(plain, allow_nan=False)
    return text


def _same(value: Any) -> Any:
    return value


@cache
def decoder(hint: Any) -> Decoder:
    """The function that turns the core's JSON into a value of the type `hint`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Path or hint is bytes:
        return typing.cast(Decoder, hint)
    if dataclasses.is_dataclass(origin or hint):
        # Built at first use, so that a type may hold itself.
        build = cache(lambda: _record_decoder(origin or hint, arguments))
        return lambda members: build()(members)
    if origin in (typing.Union, types.UnionType):
        return _union_decoder([argument for argument in arguments if argument is not types.NoneType])
    parts = [decoder(argument) for argument in arguments] if origin in (list, dict, Sequence, Mapping) else []
    if all(part is _same for part in parts):
        return _same
    if origin in (list, Sequence):
        (item,) = parts
        return lambda items: list(map(item, items))
    key, member = parts
    return lambda members: {key(name): member(value) for name, value in members.items()}


def _union_decoder(choices: list[Any]) -> Decoder:
    if not hasattr(choices[0], "_tag"):
        inner = decoder(choices[0])
        return _same if inner is _same else lambda value: None if value is None else inner(value)
    tag = choices[0]._tag
    variants = {getattr(choice, tag): decoder(choice) for choice in choices}
    return lambda value: None if value is None else variants[value[tag]](value)


def _record_decoder(cls: Any, type_arguments: tuple[Any, ...]) -> Decoder:
    """Compiles one function per class, as `dataclasses` does: a loop over the fields takes twice as long."""
    # Without locals, a field cannot hide the type of the same name.
    hints = typing.get_type_hints(cls, localns={})
    scope: dict[str, Any] = {"cls": cls, "new": object.__new__, "assign": object.__setattr__}
    entries = []
    for index, field in enumerate(_fields(cls)):
        convert = scope[f"convert{index}"] = decoder(_substitute(hints[field.name], type_arguments))
        scope[f"default{index}"] = field.default
        read = f"members[{field.key!r}]" if convert is _same else f"convert{index}(members[{field.key!r}])"
        absent = f" if {field.key!r} in members else default{index}()" if field.sparse else ""
        entries.append(f"{field.name!r}: {read}{absent}")
    body = f"record = new(cls); assign(record, '__dict__', {{{', '.join(entries)}}}); return record"
    exec(f"def decode(members): {body}", scope)
    return typing.cast(Decoder, scope["decode"])


def _substitute(hint: Any, type_arguments: tuple[Any, ...]) -> Any:
    if isinstance(hint, typing.TypeVar):
        return type_arguments[0]
    return hint[type_arguments] if type_arguments and getattr(hint, "__parameters__", ()) else hint
