"""Converts between the generated dataclasses and the JSON that the core reads and writes."""

from __future__ import annotations

import dataclasses
import json
import os
import types
import typing
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from functools import cache, lru_cache
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeAlias

from ._records import LateDataclass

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

_PLAIN = frozenset({str, int, float, bool, types.NoneType})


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
    cls: Any = type(value)
    return value if cls in _PLAIN else _encoder(cls)(value)


@cache
def _encoder(cls: Any) -> Callable[[Any], Value]:
    if issubclass(cls, (str, int, float)):
        return _same
    if dataclasses.is_dataclass(cls):
        return _record_encoder(cls)
    if issubclass(cls, PurePath):
        return str
    if issubclass(cls, os.PathLike):
        return os.fsdecode
    if issubclass(cls, Mapping):
        return lambda members: {to_json(key): to_json(each) for key, each in members.items() if each is not DEFAULT}
    if issubclass(cls, (Sequence, Set)):
        return _encode_items
    raise TypeError(f"a {cls.__name__} has no JSON form")


def _encode_items(items: Collection[Any]) -> list[Value]:
    # Most lists are empty or hold strings, and this way no Python code runs for their items.
    if _PLAIN.issuperset(map(type, items)):
        return list(items)
    return [item if type(item) in _PLAIN else _encoder(item.__class__)(item) for item in items]


def _record_encoder(cls: Any) -> Callable[[Any], Value]:
    """Compiles one function per class, since a loop over the fields is slower."""
    tag = {cls._tag: getattr(cls, cls._tag)} if hasattr(cls, "_tag") else {}
    scope: dict[str, Any] = {"tag": tag, "DEFAULT": DEFAULT, "PLAIN": _PLAIN, "encoder": _encoder}
    lines = ["def encode(record):", "members = tag.copy()"]
    for index, field in enumerate(_fields(cls)):
        scope[f"default{index}"] = field.default() if field.sparse else None
        is_given = "member is not DEFAULT" + (f" and member != default{index}" if field.sparse else "")
        encoded = "member if type(member) in PLAIN else encoder(member.__class__)(member)"
        lines.append(f"member = record.{field.name}")
        lines.append(f"if {is_given}: members[{field.key!r}] = {encoded}")
    exec("\n  ".join([*lines, "return members"]), scope)
    return typing.cast(Callable[[Any], Value], scope["encode"])


def merge(options: object, keywords: dict[str, object]) -> dict[str, object]:
    """The fields of an options object, if there is one, each replaced by its keyword where that is given."""
    fields = {} if options is None else to_json(options)
    if not isinstance(fields, dict):
        raise TypeError(f"the options must be an object of this package, not a {type(options).__name__}")
    return fields | {key: value for key, value in keywords.items() if value is not DEFAULT}


def dumps(arguments: object) -> str:
    """The JSON text that the core takes."""
    # In ASCII, since one emoji would make Python hold the whole text in four bytes for each character. Half a surrogate
    # pair then crosses as an escape too, so that the core can name the argument that holds it.
    # `to_json` has met any cycle already.
    return json.dumps(to_json(arguments), allow_nan=False, check_circular=False, separators=(",", ":"))


def _same(value: Any) -> Any:
    return value


# A path never changes and is slow to build, and an editor gets the same ones at each keystroke.
_path = lru_cache(maxsize=4096)(Path)


@cache
def decoder(hint: Any) -> Decoder:
    """The function that turns the core's JSON into a value of the type `hint`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Path:
        return _path
    if hint is bytes:
        return bytes
    if LateDataclass in getattr(origin or hint, "__mro__", ()):
        return _record_decoder(origin or hint, arguments)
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
    """A function that gets its real code at its first call, so that a type may hold itself and costs nothing unused."""

    def at_first(members: Value) -> Any:
        decode.__code__ = _compile_decoder(cls, type_arguments, scope)
        return decode(members)

    scope: dict[str, Any] = {"cls": cls, "new": object.__new__, "assign": object.__setattr__, "at_first": at_first}
    decode: types.FunctionType = eval("lambda members: at_first(members)", scope)
    return decode


def _compile_decoder(cls: Any, type_arguments: tuple[Any, ...], scope: dict[str, Any]) -> types.CodeType:
    """One function per class, as in `dataclasses`: a loop over the fields takes twice as long."""
    # Without locals, a field cannot hide the type of the same name.
    hints = typing.get_type_hints(cls, localns={})
    # The parsed object becomes the record's `__dict__`, so only what differs in name or type is touched.
    lines = ["def decode(members):"]
    for index, field in enumerate(_fields(cls)):
        convert = scope[f"convert{index}"] = decoder(_substitute(hints[field.name], type_arguments))
        scope[f"default{index}"] = field.default
        own = f"members[{field.name!r}]"
        read = own if field.key == field.name else f"members.pop({field.key!r})"
        value = read if convert is _same else f"convert{index}({read})"
        absent = f" if {field.key!r} in members else default{index}()" if field.sparse else ""
        if value + absent != own:
            lines.append(f"{own} = {value}{absent}")
    exec("\n  ".join([*lines, "record = new(cls); assign(record, '__dict__', members); return record"]), scope)
    return typing.cast(types.CodeType, scope["decode"].__code__)


def _substitute(hint: Any, type_arguments: tuple[Any, ...]) -> Any:
    if isinstance(hint, typing.TypeVar):
        return type_arguments[0]
    return hint[type_arguments] if type_arguments and getattr(hint, "__parameters__", ()) else hint
