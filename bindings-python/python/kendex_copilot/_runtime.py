"""Calls the core on behalf of the generated functions."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._codec import Decoder, Value, decoder, dumps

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
    _last_findings: tuple[int | None, Sequence[object]] = (None, ())
    """Those of the last keystroke, after the serial number that the core gave them."""

    def __repr__(self) -> str:
        return f"<kendex_copilot.{type(self).__name__}>"


H = TypeVar("H", bound=Handle)


def call(
    operation: str,
    result: Any,
    arguments: dict[str, object],
    handle: Handle | None = None,
    data: bytes | bytearray | memoryview | str = b"",
) -> Any:
    """Runs an operation, and gives its answer as a value of the type `result`."""
    if handle and operation == "Workspace.diagnostics":
        return _spliced_findings(handle, decoder(result))
    try:
        text = dumps(arguments)
        payload = data.encode() if isinstance(data, str) else memoryview(data).tobytes()
    except RecursionError:
        raise KendexCopilotError("limit-exceeded", "the arguments nest too deeply, or hold themselves") from None
    except ValueError as error:
        raise KendexCopilotError("invalid-input", str(error)) from None
    answer = json.loads(_native.call(operation, text, handle._held if handle else None, payload))
    if failure := answer.get("error"):
        raise KendexCopilotError(failure["code"], failure["message"], decoder(Path | None)(failure["path"]))
    return decoder(result)(answer["ok"])


def _spliced_findings(workspace: Handle, decode: Decoder) -> list[object]:
    """A keystroke changes one stretch of the findings, so the core sends only that. See `bridge/splice.rs`."""
    serial, known = workspace._last_findings
    splice = call("Workspace.diagnostics.splice", Value, {"known": serial}, workspace)
    findings = [*known[: splice["head"]], *decode(splice["between"]), *known[len(known) - splice["tail"] :]]
    workspace._last_findings = (splice["serial"], tuple(findings))
    return findings


def construct(
    operation: str, handle: H, arguments: dict[str, object], data: bytes | bytearray | memoryview | str = b""
) -> H:
    """Runs a constructor, whose value `handle` then holds."""
    handle._held = _native.Object()
    call(operation, None, arguments, handle, data)
    return handle
