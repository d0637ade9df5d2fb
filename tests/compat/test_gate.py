"""The gate fails on one break of each sort, and passes on additions. xtask/tests/caller.rs shows the same for Rust."""

from pathlib import Path

import pytest

from compat.languages import BINDINGS, copy_shipped
from compat.surface import breaks

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = "bindings-python/python/kendex_copilot"
DIAGNOSTIC_PY = f"{PYTHON}/_generated/diagnostic.py"
RESOLVE_PY = f"{PYTHON}/_generated/resolve.py"
DIAGNOSTIC_TS = "bindings-node/generated/diagnostic.d.ts"
RESOLVE_TS = "bindings-node/generated/resolve.d.ts"
OPERATIONS = "include/operations.txt"
HEADER = "include/kendex_copilot.h"

# For each language: the file, an edit of it, and what the gate must say.
BREAKS = {
    "python": [
        (f"{PYTHON}/__init__.py", '"to_json"', "", "`to_json` is gone"),
        (DIAGNOSTIC_PY, "    offset: int", "    at: int", "`Position.offset` is gone"),
        (DIAGNOSTIC_PY, '"invalid-json",', "", "`DiagnosticCode[invalid-json]` is gone"),
        (DIAGNOSTIC_PY, "    utf16_column: int", "    utf16_column: str", "`Position.utf16_column` changed its type"),
        (DIAGNOSTIC_PY, "    end: Position", "    end: Position\n    more: int", "`Span.more` is new and required"),
        (RESOLVE_PY, "def resolve(\n    dir:", "def resolve(\n    folder:", "`resolve(dir)` is gone"),
        (RESOLVE_PY, "subject: str | None = None", "subject: str | None", "hooks_for(subject)` was optional"),
        (RESOLVE_PY, "def set_text(self,", "def set_text(self, first: int,", "set_text(path)` changed from position"),
    ],
    "node": [
        (RESOLVE_TS, "function resolveAsync(", "function resolveLater(", "`resolveAsync` is gone"),
        ("bindings-node/generated/resolve.js", "  resolve,\n", "", "`the value resolve` is gone"),
        (DIAGNOSTIC_TS, "  offset: number", "  at: number", "`Position.offset` is gone"),
        (DIAGNOSTIC_TS, '"invalid-json"', '"bad-json"', "`DiagnosticCode[invalid-json]` is gone"),
        (DIAGNOSTIC_TS, "utf16Column: number", "utf16Column?: number", "`Position.utf16Column` changed its type"),
        (RESOLVE_TS, "trustFolder?: boolean", "trustFolder: boolean", "`Options.trustFolder` was optional"),
        (RESOLVE_TS, "interface Options {", "interface Options { more: string;", "`Options.more` is new and required"),
        (RESOLVE_TS, "setText(path: string, text: string", "setText(path: string, text: string, v: number", "is new"),
    ],
    "c": [
        (HEADER, "kendex_copilot_object_new(void)", "kendex_copilot_new(void)", "`kendex_copilot_object_new` is gone"),
        (HEADER, "size_t length)", "int length)", "`kendex_copilot_call_with` changed"),
        (OPERATIONS, "Guard.targets {", "Guard.all {", "`Guard.targets` is gone"),
        (OPERATIONS, "Guard.fail {message:", "Guard.fail {text:", "`Guard.fail(message)` is gone"),
        (OPERATIONS, "Guard.new {phase: string", "Guard.new {phase: number", "`Guard.new(phase)` changed its type"),
        (OPERATIONS, "\nresolve {", "\nresolve {depth: number, ", "`resolve(depth)` is new and required"),
    ],
}
ADDITIONS = {
    "python": [
        (DIAGNOSTIC_PY, '"invalid-json",', '"invalid-json", "added",'),
        (DIAGNOSTIC_PY, "    end: Position", "    end: Position\n    more: int = 0"),
        (RESOLVE_PY, "subject: str | None = None", "subject: str | bytes | None = None, more: int = 0"),
    ],
    "node": [
        (DIAGNOSTIC_TS, '"invalid-json"', '"invalid-json" | "added"'),
        (RESOLVE_TS, "interface Options {", "interface Options { more?: string;"),
        (RESOLVE_TS, "interface State {", "interface State { more: string;"),
        (RESOLVE_TS, "export function resolve(", "export function added(a: string): void;\nexport function resolve("),
    ],
    "c": [
        (OPERATIONS, "\nresolve {", "\nadded {a: string} -> string\nresolve {depth: number | null, "),
        (HEADER, "size_t length)", "size_t size)"),
    ],
}


def breaks_after(language, edits, copy):
    copy_shipped(CHECKOUT, copy)
    before = BINDINGS[language](copy)
    for name, old, new, *_ in edits:
        text = (copy / name).read_text()
        assert old in text, f"{name} no longer has the text that this test edits"
        (copy / name).write_text(text.replace(old, new))
    return list(breaks(before, BINDINGS[language](copy)))


@pytest.mark.parametrize("language", BINDINGS)
def test_each_sort_of_break_is_named(language, tmp_path):
    found = "\n".join(breaks_after(language, BREAKS[language], tmp_path))
    assert [expected for *_, expected in BREAKS[language] if expected not in found] == []


@pytest.mark.parametrize("language", BINDINGS)
def test_additions_pass(language, tmp_path):
    assert breaks_after(language, ADDITIONS[language], tmp_path) == []
