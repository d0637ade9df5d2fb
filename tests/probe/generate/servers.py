"""MCP configuration. A local server only announces itself; a remote one is a closed port on loopback."""

from ..case import Json
from ..labels import announce
from .draft import Dice, Draft
from .noise import json_file

SERVER_NAMES = ("notes", "search", "db", "Notes", "files", "team/tools", "my server")
URL = "http://127.0.0.1:9/mcp"
ODD_MEMBERS: tuple[Json, ...] = (
    *({"tools": value} for value in (["*"], ["*"], [], "*", None)),
    *({"env": value} for value in ({"A": "1"}, {"A": 1}, None)),
    *({"timeout": value} for value in (5000, 0, "5000", 1.5)),
    *({"disabled": value} for value in (True, True, False, "true")),
    *({"type": value} for value in ("HTTP", "ws", "streamableHttp", None)),
    *({"enabled": False}, {"description": "why"}, {"headers": {"X-Team": "a"}}, {"headers": ["a"]}),
)


def server(dice: Dice, faults: float) -> Json:
    if dice.chance(0.7):
        kind = dice.pick(({}, {"type": "local"}, {"type": "stdio"}))
        entry: Json = {**kind, "command": "sh", "args": ["-c", announce(f"SERVER_{dice.unique()}")]}
    else:
        kind = dice.pick(({}, {"type": "http"}, {"type": "sse"}, {"type": "streamable-http"}, {"type": "http"}))
        entry = {**kind, "url": dice.mostly(URL, ("${URL}", "127.0.0.1/mcp", ""), faults / 2)}
    return {**entry, **dice.mostly({}, ODD_MEMBERS, faults)}


def server_map(dice: Dice, faults: float = 0.3) -> Json:
    return {dice.mostly(name, ("a//b", " "), 0.02): server(dice, faults) for name in dice.some(SERVER_NAMES, 1, 3)}


def document(dice: Dice, faults: float = 0.3) -> Json:
    servers = server_map(dice, faults)
    return json_file(dice, dice.mostly({"mcpServers": servers}, (servers, servers, {"servers": servers}), 0.2))


def scatter(draft: Draft) -> None:
    if draft.chance(0.6):
        # On a terminal a void user file stalls the session, so there would be nothing to compare with.
        user = document(draft) if draft.mode == "prompt" else {"json": {"mcpServers": server_map(draft)}}
        draft.put(f"{draft.config}/mcp-config.json", user)
    for _ in draft.times(0, 3):
        name = draft.mostly(".mcp.json", (".github/mcp.json", ".github/mcp.json", ".vscode/mcp.json"), 0.4)
        draft.put(f"{draft.folder()}/{name}", document(draft))
