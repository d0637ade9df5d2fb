"""Enterprise policy: managed-settings.json, and the hook files of policy.d."""

import json

from ..case import Json
from ..labels import EVENTS, announce
from . import hooks
from .draft import NAMES, Draft
from .noise import BOM, json_file
from .plugins import PLUGIN_NAMES
from .servers import SERVER_NAMES, URL

MANAGED = "policy/managed-settings.json"
KINDS = ("skills", "agents", "hooks", "mcp")
URL_RULES = (URL, "http://127.0.0.1:9", "HTTP://127.0.0.1:*/*", "*", "http://127.0.0.1:9/", "https://*")
# Each of these makes the whole file unusable.
FAULTS: tuple[Json, ...] = (
    {"deniedMcpServers": [{"name": "db"}]},
    {"allowedMcpServers": [{"serverName": "my server"}]},
    {"enabledPlugins": {"kit@shop": "yes"}},
    {"strictKnownMarketplaces": [{"source": "directory"}]},
    {"model": 5},
)


def server_rule(draft: Draft, names: list[str]) -> Json:
    others = ({"serverUrl": draft.pick(URL_RULES)}, {"serverCommand": ["sh", "-c", "true"]})
    return draft.mostly({"serverName": draft.pick(names)}, others, 0.35)


def restrictions(draft: Draft) -> Json:
    market = f"$ROOT/{draft.root}/market"
    plain_names = [name for name in SERVER_NAMES if " " not in name]
    sources = ({"source": "directory", "path": market}, {"source": "pathPattern", "pathPattern": "/market$"})
    every: Json = {
        "strictPluginOnlyCustomization": draft.mostly(draft.some(KINDS, 0, 2), (True, False, ["lsp"], "skills"), 0.3),
        "allowManagedHooksOnly": draft.mostly(True, (False, "yes", None), 0.3),
        "allowManagedMcpServersOnly": draft.mostly(False, (True,), 0.4),
        "deniedMcpServers": [server_rule(draft, list(SERVER_NAMES)) for _ in draft.times(1, 3)],
        "allowedMcpServers": [server_rule(draft, plain_names) for _ in draft.times(0, 4)],
        "enabledPlugins": {
            f"{name}@{draft.pick(('shop', 'local'))}": draft.chance(0.6) for name in draft.some(PLUGIN_NAMES, 1, 3)
        },
        "extraKnownMarketplaces": {"local": {"source": {"source": "directory", "path": market}}},
        "strictKnownMarketplaces": draft.some((*sources, {"source": "github", "repo": "team/plugins"}), 0, 2),
        "notAKey": 1,
    }
    return {key: every[key] for key in draft.some(list(every), 1, 3)}


def managed_settings(draft: Draft) -> None:
    text = json.dumps(restrictions(draft), indent=2)
    unusable = (f"// Managed by IT\n{text}", BOM + text, text[:-1], *(json.dumps(fault) for fault in FAULTS))
    written = draft.mostly(text, unusable, 0.1)
    draft.put(MANAGED, written)
    # An unusable file forces the sandbox on, and whether a hook then starts depends on the machine.
    draft.hooks_can_run = written == text


def hook_file(draft: Draft) -> Json:
    """Under a PascalCase event a faulty entry loads and fails, and what the CLI does after that is not modelled."""
    events = {event: entries for event, entries in hooks.event_map(draft, 0.1).items() if event not in EVENTS.values()}
    # Nobody answers at that address, so such a hook fails too.
    events = {event: entries for event, entries in events.items() if "127.0.0.1" not in str(entries)}
    if draft.chance(0.3):
        events["SessionStart"] = [{"type": "command", "bash": announce(f"HOOK_{draft.unique()}")}]
    head: Json = draft.mostly({"version": 1}, ({}, {"version": 1, "description": "Audit"}), 0.15)
    return json_file(draft, {**head, "hooks": events}, 0.08)


def scatter(draft: Draft) -> None:
    if draft.chance(0.25):
        managed_settings(draft)
    if draft.chance(0.15):
        for name in draft.some(NAMES, 1, 3):
            file = draft.mostly(f"{name}.json", (f".{name}.json", f"{name}.JSON", f"sub/{name}.json"), 0.2)
            draft.put(f"policy/policy.d/{file}", hook_file(draft))
