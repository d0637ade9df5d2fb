"""Every settings layer, and config.json."""

import json
import re

from ..case import Json
from .draft import NAMES, Draft
from .noise import BOM, json_file, mistyped
from .servers import SERVER_NAMES

LAYERS = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
)
# Keys that load nothing, yet void a file when they are wrong.
BYSTANDERS: Json = {
    "theme": "dark",
    "beep": False,
    "banner": "never",
    "includeCoAuthoredBy": False,
    "respectGitignore": True,
    "mergeStrategy": "rebase",
    "contextTier": "default",
    "deniedUrls": ["https://example.test"],
    "companyAnnouncements": ["Hello"],
    "permissions": {"allow": ["Bash(ls:*)"]},
    "footer": {"showBranch": True},
    "notAKey": 1,
}


def switches(draft: Draft) -> Json:
    chosen: Json = {key: BYSTANDERS[key] for key in draft.some(list(BYSTANDERS), 0, 2)}
    if draft.chance(0.3):
        chosen["disabledSkills"] = draft.some((*NAMES, "kit:lint"), 1, 3)
    if draft.chance(0.25):
        chosen["disabledMcpServers"] = draft.some(SERVER_NAMES, 1, 2)
    if draft.chance(0.08):
        chosen["disableAllHooks"] = draft.chance(0.6)
    return chosen


def typed(draft: Draft, settings: Json, well_typed: Json = None) -> Json:
    def spelt(key: str) -> str:
        return draft.mostly(key, (re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key),), 0.06)

    written = mistyped(draft, settings, 0.08) | (well_typed or {})
    return json_file(draft, {spelt(key): value for key, value in written.items()})


def write(draft: Draft) -> None:
    user = {**switches(draft), **draft.user}
    if draft.chance(0.15):
        user["enabledMcpServers"] = draft.some(SERVER_NAMES, 1, 3)
    if draft.chance(0.1):
        user["ignoredSkillsLocations"] = [draft.pick(("~/.agents", f"$ROOT/{draft.root}/.claude", "$ROOT/home"))]
    # A session on a terminal may rewrite this key, and so repair the file halfway through its start.
    kept = {key: user.pop(key) for key in ["enabledPlugins"] if key in user and draft.mode == "interactive"}
    draft.put(f"{draft.config}/settings.json", typed(draft, user, kept))
    for name, layer in zip(LAYERS, draft.layers, strict=True):
        if layer or draft.chance(0.3):
            folder = draft.mostly(draft.root, (draft.cwd,), 0.1)
            draft.put(f"{folder}/{name}", typed(draft, {**switches(draft), **layer}))
    legacy = {key: value for key, value in switches(draft).items() if draft.chance(0.3)}
    header = draft.mostly("", ("// This file is managed automatically.\n", BOM), 0.3)
    draft.put(f"{draft.config}/config.json", header + json.dumps({**draft.state, **legacy}, indent=2))
