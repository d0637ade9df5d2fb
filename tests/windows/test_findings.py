"""The library says that a guard denies every call on Windows exactly when the CLI's Windows build does."""

import pytest

DENIES_ALL = [
    "if [ -f x ]; then exit 0; fi",
    '[ -z "${COPILOT_PROJECT_DIR-}" ] || exit 0; exit 2',
    '"$CLAUDE_PROJECT_DIR"/guard.sh',
    "node guard.js < guard.js",
    "echo checked >&2",
    "STRICT=1 node guard.js",
    "export STRICT",
    "node guard.js 2>/dev/null",
    'node "$CLAUDE_PROJECT_DIR/guard.js"',
    "bash guard.sh",
]
WORKS = [
    "node guard.js",
    "node guard.js && node guard.js 2>&1",
    'node "$env:CLAUDE_PROJECT_DIR/guard.js"',
    "if (Test-Path x) { exit 2 }",
]


def guarded(machine, entry, path):
    hooks = {"version": 1, "hooks": {"preToolUse": [entry]}}
    return machine({"repo/.github/hooks/a.json": {"json": hooks}, "repo/guard.js": "", "repo/guard.sh": ""}, path)


@pytest.mark.parametrize("command", DENIES_ALL + WORKS)
def test_a_command_that_powershell_gets(machine, command):
    windows = guarded(machine, {"command": command}, ["real-pwsh", "real-node"])
    denies = command in DENIES_ALL
    assert windows.findings() == (["hook-denies-all"] if denies else [])
    assert (windows.creating("notes.txt") != [None]) == denies


@pytest.mark.parametrize("has_bash", [False, True])
def test_a_guard_with_only_a_bash_command(machine, has_bash):
    windows = guarded(machine, {"bash": "exit 0"}, ["real-pwsh", "real-bash"] if has_bash else ["real-pwsh"])
    assert windows.findings() == ([] if has_bash else ["hook-denies-all"])
    assert (windows.creating("notes.txt") == [None]) == has_bash
