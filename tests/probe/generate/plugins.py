"""Plugins: installed directly, installed from a marketplace, and in a directory marketplace."""

from ..case import Json
from . import documents, hooks, servers
from .draft import Draft
from .noise import json_file, mistyped

PLUGIN_NAMES = ("kit", "bell", "drum")
MANIFESTS = ("plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")
CATALOGS = tuple(name.replace("plugin.json", "marketplace.json") for name in MANIFESTS)
DOCUMENTS = {"skills": documents.skill, "commands": documents.command, "agents": documents.agent}


def contents(draft: Draft, name: str, folder: str) -> None:
    draft.plugins.append(folder)
    manifest: Json = {"name": draft.mostly(name, ("other",), 0.05), "version": "1.0.0"}
    for part, write in DOCUMENTS.items():
        place = draft.mostly(part, (f"own/{part}",), 0.25)
        if place != part or draft.chance(0.1):
            manifest[part] = draft.pick((place, f"./{place}/", [f"./{place}"], [place, "missing"]))
        for _ in draft.times(0, 2 if part == "skills" else 1):
            write(draft, f"{folder}/{place}")
    if draft.chance(0.6):
        place = draft.pick(("hooks.json", "hooks/hooks.json", "own/hooks.json"))
        draft.put(f"{folder}/{place}", hooks.document(draft))
        if place.startswith("own") or draft.chance(0.15):
            manifest["hooks"] = draft.mostly(f"./{place}", (hooks.event_map(draft),), 0.4)
    if draft.chance(0.5):
        place = draft.pick((".mcp.json", ".mcp.json", ".github/mcp.json", "own/mcp.json"))
        draft.put(f"{folder}/{place}", servers.document(draft, 0.1))
        if place.startswith("own") or draft.chance(0.15):
            manifest["mcpServers"] = draft.mostly(f"./{place}", (servers.server_map(draft, 0.1),), 0.4)
    if draft.chance(0.92):
        draft.put(f"{folder}/{draft.pick(MANIFESTS)}", json_file(draft, mistyped(draft, manifest, 0.06), 0.06))


def switch(draft: Draft, key: str, likely: float) -> None:
    for settings in draft.some([draft.user, draft.user, *draft.layers], draft.chance(likely), 2):
        settings.setdefault("enabledPlugins", {})[key] = draft.chance(0.8)


def installed(draft: Draft, name: str, marketplace: str) -> None:
    folder = f"{draft.config}/installed-plugins/{marketplace or '_direct'}/{name}"
    record = {"name": name, "marketplace": marketplace, "version": "1.0.0", "installed_at": "2026-01-01T00:00:00Z"}
    source = {} if marketplace else {"source": {"source": "local", "path": f"$ROOT/src/{name}"}}
    state = {"enabled": draft.chance(0.85), "cache_path": f"$ROOT/{folder}"}
    draft.state.setdefault("installedPlugins", []).append({**record, **state, **source})
    contents(draft, name, folder)
    if marketplace:
        switch(draft, f"{name}@{marketplace}", 0.5)


def directory_marketplace(draft: Draft, names: list[str]) -> None:
    folder = f"{draft.root}/market"
    entries = [
        {"name": name, "source": draft.mostly(f"./plugins/{name}", (f"plugins/{name}/",), 0.2)} for name in names
    ]
    catalog = {"name": "local", "owner": {"name": "Team"}, "plugins": entries}
    draft.put(f"{folder}/{draft.pick(CATALOGS)}", json_file(draft, mistyped(draft, catalog, 0.05), 0.05))
    source = {"source": "directory", "path": draft.mostly(f"$ROOT/{folder}", ("market", "./market"), 0.3)}
    draft.pick([draft.user, *draft.layers])["extraKnownMarketplaces"] = {"local": {"source": source}}
    for name in names:
        contents(draft, name, f"{folder}/plugins/{name}")
        switch(draft, f"{name}@local", 0.95)


def crowd(draft: Draft) -> None:
    """One name in several places at once, with records and marketplaces that were edited by hand."""
    for name in draft.some(PLUGIN_NAMES, 2, 3):
        for marketplace in draft.some(("", "shop", "local"), 1, 2):
            installed(draft, name, marketplace)
            draft.state["installedPlugins"][-1].pop(draft.mostly("", ("source", "cache_path", "version"), 0.25), None)
    for _ in draft.times(0, 2):
        directory_marketplace(draft, draft.some(PLUGIN_NAMES, 1, 3))


def scatter(draft: Draft) -> None:
    kinds = {name: draft.pick(("", "shop", "local")) for name in draft.some(PLUGIN_NAMES, 0, 3)}
    for name, marketplace in kinds.items():
        if marketplace != "local":
            installed(draft, name, marketplace)
    if local := [name for name, marketplace in kinds.items() if marketplace == "local"]:
        directory_marketplace(draft, local)
