"""Which language servers and extensions a session has, and which of an agent's own servers start."""

import re

from .case import ROOT, Json, scratch_tree, texts
from .labels import LABELLED_SERVER, SERVER, logged
from .sessions import session_at

LSP = re.compile(r"LSP_\w+")
LABELLED_LSP = re.compile(r'"([^"]+)"\s*:\s*\{[^{}]*?(LSP_\w+)')
EXTENSION = re.compile(r"EXT_\w+")
SUPPORTED = re.compile(r"Supported languages: (.*)")
# A case with language servers has such files. The model asks about each, which starts the server for its extension.
SAMPLE = "lsp-sample."
NO_SERVER = "none"


def lsp_turns(case: Json) -> list[Json]:
    samples = [name for name in case["files"] if SAMPLE in name]
    return [{"tool": "lsp", "args": {"operation": "documentSymbol", "file": f"{ROOT}/{name}"}} for name in samples]


def lsp_rows(case: Json, session: Json) -> list[Json]:
    """The answer about `lsp-sample.none` names every server. The label of one that started names its file."""
    results = (message["content"] for message in session["modelRequests"][-1]["messages"] if message["role"] == "tool")
    names = next((found[1].split(", ") for result in results if (found := SUPPORTED.search(str(result)))), [])
    defined = {label: (name, path) for path, text in texts(case) for name, label in LABELLED_LSP.findall(text)}
    started = dict(defined[label] for label in LSP.findall(logged(session)) if label in defined)
    return [{"name": name, **({"path": started[name]} if name in started else {})} for name in names or started]


def extension_rows(case: Json, session: Json) -> list[Json]:
    """One that fails has been started too, unless it has a label `EXT_NAME` that it did not leave."""
    if "listings" in session:
        listed = session["listings"]["extensions"].get("extensions", [])
    else:
        events = [event for event in session["events"] if isinstance(event, dict)]
        loads = [event["data"]["extensions"] for event in events if event["type"] == "session.extensions_loaded"]
        listed = loads[-1] if loads else []
    labels = {label for _, text in texts(case) for label in EXTENSION.findall(text)}
    silent = labels - set(EXTENSION.findall(logged(session)))
    return [{"id": one["id"]} for one in listed if one["status"] != "disabled" and f"EXT_{one['name']}" not in silent]


def agent_servers(case: Json, agent: str) -> list[str]:
    """The labelled servers in Markdown files that start under `--agent`."""
    of_agents = (text for path, text in texts(case) if path.endswith(".md"))
    names = {label: name for text in of_agents for name, label in LABELLED_SERVER.findall(text)}
    with scratch_tree(case) as root:
        session = session_at({**case, "flags": [*case.get("flags", []), f"--agent={agent}"]}, root)
    return sorted({names[label] for label in SERVER.findall(logged(session)) if label in names})
