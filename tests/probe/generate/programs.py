"""Language servers, extensions and an agent's own servers."""

import json

from ..case import Json
from ..labels import LOG, announce
from ..programs import NO_SERVER, SAMPLE
from .draft import Draft
from .noise import json_file
from .servers import SERVER_NAMES, URL

LANGUAGES = ("rust", "python", "go", "Rust")
ODD_MEMBERS: tuple[Json, ...] = (
    *({"disabled": value} for value in (True, True, False, "true")),
    *({"fileExtensions": value} for value in ({"rs": "rust"}, {}, [".rs"], None)),
    *({"env": {"A": "1"}}, {"env": {"A": 1}}, {"requestTimeoutMs": 5000}, {"comment": "why"}, {"args": "--stdio"}),
)
EXTENSION_NAMES = ("notes", "audit", "Audit")
AGENT = "with-servers"


def choose(draft: Draft) -> None:
    """What the rest of the tree must know beforehand."""
    draft.has_language_servers = draft.chance(0.3)
    draft.has_extensions = draft.chance(0.15)
    if not draft.has_extensions:
        return
    if draft.chance(0.85):
        draft.mostly(draft.user, draft.layers)["experimental"] = True
    if draft.chance(0.3):
        named = [f"{draft.pick(('user:', 'project:', ''))}{name}" for name in draft.some(EXTENSION_NAMES, 1, 2)]
        draft.user["extensions"] = draft.mostly({"disabledExtensions": named}, ({"mode": "disabled"},), 0.2)
    if draft.chance(0.5):
        draft.env["GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS"] = draft.mostly("true", ("false",))


def language_server(draft: Draft) -> Json:
    command = {"command": "sh", "args": ["-c", announce(f"LSP_{draft.unique()}")]}
    return {**command, "fileExtensions": {draft.pick((".rs", ".py")): "text"}, **draft.mostly({}, ODD_MEMBERS, 0.15)}


def language_servers(draft: Draft) -> None:
    for _ in draft.times(1, 4):
        of_plugins = [f"{plugin}/{name}" for plugin in draft.plugins for name in ("lsp.json", ".lsp.json")]
        others = (*[f"{draft.config}/lsp-config.json"] * 3, f"{draft.root}/lsp.json", *of_plugins)
        servers = {name: language_server(draft) for name in draft.some(LANGUAGES, 1, 2)}
        document = json_file(draft, draft.mostly({"lspServers": servers}, (servers,), 0.08))
        draft.put(draft.mostly(f"{draft.folder()}/.github/lsp.json", others, 0.5), document)
    for suffix in (NO_SERVER, "rs"):
        draft.put(f"{draft.cwd}/{SAMPLE}{suffix}", "text\n")


def extensions(draft: Draft) -> None:
    """Each only leaves its label, and ends."""
    for _ in draft.times(1, 3):
        folder = draft.pick((f"{draft.root}/.github", f"{draft.folder()}/.github", draft.config, *draft.plugins[:1]))
        file = draft.mostly("extension.mjs", ("extension.js", "extension.cjs", "index.mjs", "src/extension.mjs"), 0.3)
        name = draft.pick(EXTENSION_NAMES)
        script = f'process.getBuiltinModule("fs").appendFileSync("{LOG}", "EXT_{name}\\n");\n'
        draft.put(f"{folder}/extensions/{name}/{file}", script)


def agent_with_servers(draft: Draft) -> None:
    def server() -> Json:
        local = {"command": "sh", "args": ["-c", announce(f"SERVER_{draft.unique()}")], "tools": ["*"]}
        return draft.mostly(local, ({"type": "http", "url": URL, "tools": ["*"]},))

    servers = {name: server() for name in draft.some(SERVER_NAMES[:5], 1, 3)}
    folder = draft.pick((f"{draft.root}/.github", draft.config))
    draft.put(
        f"{folder}/agents/{AGENT}.md", f"---\ndescription: Has servers\nmcp-servers: {json.dumps(servers)}\n---\n"
    )


def scatter(draft: Draft) -> Json:
    """Returns the questions that the tree calls for."""
    if draft.has_language_servers:
        language_servers(draft)
    if draft.has_extensions:
        extensions(draft)
    if draft.chance(0.1):
        agent_with_servers(draft)
        return {"agentServers": [AGENT]}
    return {}
