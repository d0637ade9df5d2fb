"""Prints what `import kendex_copilot` offers. It runs as a process of its own, and needs no built native module."""

from __future__ import annotations

import dataclasses
import inspect
import sys
import types
import typing
from typing import Any

from .surface import Entry, Surface, alternatives, dumps

PUBLIC_DUNDERS = ("__init__", "__str__")


def describe(package: Any) -> Surface:
    surface: Surface = {}
    for name in package.__all__:
        value = getattr(package, name)
        surface[name] = Entry(written=True)
        if inspect.isfunction(value):
            describe_function(surface, name, value)
        elif typing.get_origin(value) in (typing.Literal, typing.Union, types.UnionType):
            for choice in typing.get_args(value):
                surface[f"{name}[{getattr(choice, '__name__', choice)}]"] = Entry(name)
        elif inspect.isclass(value) and value.__module__.startswith(package.__name__):
            describe_class(surface, name, value)
    return surface


def describe_class(surface: Surface, name: str, cls: type) -> None:
    for base in cls.__mro__[1:]:
        if not base.__name__.startswith("_") and base is not object:
            surface[f"{name} is a {base.__name__}"] = Entry(name)
    is_data = dataclasses.is_dataclass(cls)
    if dataclasses.is_dataclass(cls):
        for field in dataclasses.fields(cls):
            has_default = not (field.default is field.default_factory is dataclasses.MISSING)
            hint = alternatives(str(field.type))
            surface[f"{name}.{field.name}"] = Entry(name, hint, written=True, read=True, optional=has_default)
    if tag := getattr(cls, "_tag", None):
        surface[f"{name}.{tag}"] = Entry(name, fixed=repr(getattr(cls, tag)))
    for member, function in inspect.getmembers(cls, inspect.isfunction):
        is_public = not member.startswith("_") or member in PUBLIC_DUNDERS
        if is_public and not (is_data and member == "__init__"):
            surface[f"{name}.{member}"] = Entry(name, written=True, optional=True)
            describe_function(surface, f"{name}.{member}", function)
    if issubclass(cls, Exception):
        for attribute in vars(cls("io", "message")):
            surface[f"{name}.{attribute}"] = Entry(name)


def describe_function(surface: Surface, name: str, function: Any) -> None:
    signature = inspect.signature(function)
    surface[f"{name}()"] = Entry(name, alternatives(str(signature.return_annotation)), read=True)
    for position, parameter in enumerate(signature.parameters.values()):
        surface[f"{name}({parameter.name})"] = Entry(
            name,
            [] if parameter.annotation is parameter.empty else alternatives(str(parameter.annotation)),
            written=True,
            optional=parameter.default is not parameter.empty,
            fixed="" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}",
        )


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    sys.modules["kendex_copilot._native"] = types.ModuleType("_native")
    print(dumps(describe(__import__("kendex_copilot"))), end="")
