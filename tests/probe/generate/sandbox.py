"""Seeded sandboxes and hooks, to lay over generated rules of permission."""

import json

from ..case import Json
from ..cli import CACHE, PINNED
from ..sandbox import SEARCH_PATHS
from .draft import Dice

PATHS = (".env", "docs", "src", "src/lib/", "./tests", "README.md", "$ROOT/repo/src/lib", "$ROOT/other", "../other",
         "$ROOT/tmp", "~", "*.md", "src/**", "$HOME/notes", "missing", "", " docs")  # fmt: skip
SWITCHES = ("allowBypass", "allowDevToolAccess", "sandboxMcpServers")
CLI_CACHE = str(CACHE / PINNED / "cache")
ANSWERS = {
    "preToolUse": [{"permissionDecision": word} for word in ("allow", "deny", "ask")],
    "permissionRequest": [{"behavior": word} for word in ("allow", "deny")],
    "postToolUse": [{"additionalContext": "seen"}],
}
MATCHERS = ("bash", "view", "edit", "create|edit", "grep|glob", "notes.*")


def sandbox(dice: Dice, enabled: float) -> Json:
    lists = {
        key: dice.some(PATHS, 1, 3) for key in ("deniedPaths", "readonlyPaths", "readwritePaths") if dice.chance(0.6)
    }
    if dice.chance(0.6):
        lists.setdefault("readonlyPaths", []).append(CLI_CACHE)  # the search tools need it
    switches = {key: dice.chance(0.3) for key in SWITCHES if dice.chance(0.3)}
    switches |= {"addCurrentWorkingDirectory": False} if dice.chance(0.05) else {}
    return {"enabled": dice.chance(enabled), **switches, "userPolicy": {"filesystem": lists}}


def add_sandbox(dice: Dice, case: Json) -> None:
    documents = {"home/.copilot/settings.json": sandbox(dice, 0.85)}
    if dice.chance(0.25):
        documents["policy/managed-settings.json"] = sandbox(dice, 0.6)
    for name, value in documents.items():
        case["files"].setdefault(name, {"json": {}})["json"]["sandbox"] = value
    case["flags"] += [flag for flag, share in (("--sandbox", 0.25), ("--no-sandbox", 0.08)) if dice.chance(share)]
    case["env"] |= {"PATH": SEARCH_PATHS[dice.mostly("whole", ("no network", "none"), 0.3)]}
    case["env"] |= {"XDG_CACHE_HOME": CLI_CACHE}


def add_hooks(dice: Dice, case: Json) -> None:
    """Silent hooks leave each call to the rules, which shows whether `otherwise` is right."""
    case["silentHooks"] = dice.chance(0.4)
    hooks: Json = {}
    for _ in dice.times(1, 3):
        event = dice.pick(tuple(ANSWERS))
        command = "true" if case["silentHooks"] else f"echo '{json.dumps(dice.pick(ANSWERS[event]))}'"
        matcher = {"matcher": dice.pick(MATCHERS)} if dice.chance(0.75) else {}
        hooks.setdefault(event, []).append({"type": "command", "bash": command, **matcher})
    folder = dice.pick(("repo/.github/hooks", "home/.copilot/hooks"))
    case["files"][f"{folder}/hooks.json"] = {"json": {"version": 1, "hooks": hooks}}
