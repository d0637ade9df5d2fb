"""Flags of the run that add or remove something."""

import json

from . import documents, hooks, plugins, servers
from .draft import Draft


def added_folder(draft: Draft) -> str:
    folder = draft.mostly("extra", (f"{draft.root}/other", draft.root, draft.cwd), 0.3)
    documents.skill(draft, f"{folder}/{draft.mostly('.github', ('.agents', '.claude'), 0.3)}/skills")
    documents.agent(draft, f"{folder}/{draft.mostly('.github', ('.claude',), 0.3)}/agents")
    draft.put(f"{folder}/.github/hooks/added.json", hooks.document(draft))
    draft.put(f"{folder}/.mcp.json", servers.document(draft))
    return f"--add-dir=$ROOT/{folder}"


def plugin_folder(draft: Draft) -> str:
    folder = f"loose/{draft.unique()}"
    plugins.contents(draft, draft.pick((*plugins.PLUGIN_NAMES, "solo")), folder)
    return f"--plugin-dir=$ROOT/{folder}"


def more_servers(draft: Draft) -> str:
    """In a file, where the probe can find a server's label. A bad entry stops the start, so there are few."""
    path = f"flagged/{draft.unique()}.json"
    draft.put(path, json.dumps({"mcpServers": servers.server_map(draft, 0.1)}))
    return f"--additional-mcp-config=@$ROOT/{path}"


def flag(draft: Draft) -> str:
    # The probe's way into a session on a terminal rules out --trust-folder.
    match draft.pick(("folder", "plugin", "servers", "off", *["trust"] * (draft.mode == "prompt"))):
        case "folder":
            return added_folder(draft)
        case "plugin":
            return plugin_folder(draft)
        case "servers":
            return more_servers(draft)
        case "off":
            return f"--disable-mcp-server={draft.pick(servers.SERVER_NAMES)}"
    return "--trust-folder"


def choose(draft: Draft) -> list[str]:
    return list(dict.fromkeys(flag(draft) for _ in draft.times(2, 4)))
