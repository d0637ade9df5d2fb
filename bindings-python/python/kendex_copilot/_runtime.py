"""Calls the core on behalf of the generated functions."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _kept, _native
from ._codec import DEFAULT, decoder, dumps, to_json
from ._records import LateDataclass

if TYPE_CHECKING:
    from ._generated.error import ErrorCode


class KendexCopilotError(Exception):
    """The call itself could not be done. Bad configuration is never an error: it is a `Diagnostic`."""

    def __init__(self, code: ErrorCode, message: str, path: Path | None = None) -> None:
        super().__init__(code, message, path)
        self.code: ErrorCode = code
        """The stable kind of failure."""
        self.message = message
        """What went wrong, for people."""
        self.path = path
        """The file concerned, if there is one."""

    def __str__(self) -> str:
        return self.message


class Handle:
    """A stateful value that lives in the core. Threads may share it; their calls take turns."""

    _held: _native.Object

    def __repr__(self) -> str:
        return f"<kendex_copilot.{type(self).__name__}>"


H = TypeVar("H", bound=Handle)


def call(
    operation: str,
    result: Any,
    arguments: dict[str, object],
    handle: Handle | None = None,
    data: bytes | bytearray | memoryview | str = b"",
    kept: str | None = None,
) -> Any:
    """Runs an operation, and gives its answer as a value of the type `result`. The core keeps `kept`."""
    hidden = _native.Object() if kept == "result" else None
    if kept in arguments and (hidden := _kept.handle_of(arguments[kept])):
        del arguments[kept]
    try:
        text = dumps(arguments)
        payload = data.encode() if isinstance(data, str) else memoryview(data).tobytes()
    except RecursionError:
        raise KendexCopilotError("limit-exceeded", "the arguments nest too deeply, or hold themselves") from None
    except ValueError as error:
        raise KendexCopilotError("invalid-input", str(error)) from None
    answer = json.loads(_native.call(operation, text, handle._held if handle else None, payload, hidden))
    if failure := answer.get("error"):
        raise KendexCopilotError(failure["code"], failure["message"], decoder(Path | None)(failure["path"]))
    value = decoder(result)(answer["ok"])
    if hidden and kept == "result":
        _kept.remember(value, hidden)
    return value


def construct(
    operation: str, handle: H, arguments: dict[str, object], data: bytes | bytearray | memoryview | str = b""
) -> H:
    """Runs a constructor, whose value `handle` then holds."""
    handle._held = _native.Object()
    call(operation, None, arguments, handle, data)
    return handle


class Record(LateDataclass):
    """Plain data. Its `repr` passes the core's gate, since many hold exact values and end up in logs."""

    def __repr__(self: Any) -> str:
        names = [field.name for field in dataclasses.fields(self) if field.repr]
        fields = ", ".join(f"{name}={_shown(name, getattr(self, name))}" for name in names)
        return f"{type(self).__qualname__}({fields})"


def _shown(name: str, value: object) -> str:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else [value]
    # A record masks its own fields.
    if all(
        item is None or item is DEFAULT or isinstance(item, bool) or dataclasses.is_dataclass(item) for item in items
    ):
        return repr(value)
    try:
        exact = to_json(value)
        masked = call("mask_value", Any, {"value": {name: exact}})[name]
    except (KendexCopilotError, RecursionError, TypeError):
        return "..."
    return repr(value if masked == exact else masked)
