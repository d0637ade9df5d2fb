"""What is live in a session.

No one listing of the CLI's is right for every kind: see docs/contributing/conformance.md.
"""

import json
import os
from pathlib import Path
from urllib.parse import unquote

from . import on_windows
from .case import Json, in_any_case, mode_of, placed, portable, rewrite, working_directory
from .cli import POLICY_FOLDER, bare_runtime, version_of
from .labels import started_servers
from .model import offered_agents, offered_skills
from .programs import extension_rows, lsp_rows, lsp_turns
from .prompt import named_skills, of_request
from .questions import answers, hook_turns
from .rpc import discover_at
from .sessions import STALLED, session_at
from .windows_paths import is_on_windows

BUILT_IN_PLUGINS = ("browser-use",)


class WaitsForUserError(RuntimeError):
    """A session on a terminal shows this question before it sends any prompt, so there is nothing to observe."""


def is_managed(case: Json) -> bool:
    return "policy/managed-settings.json" in case.get("files", {})


def unobserved(case: Json) -> list[str]:
    """The kinds for which no listing tells the truth in this case, and which so have no rows in the answer."""
    if "sdk" in case:
        # The session lists the user's plugins even if it loads none, and instructions that it is told to skip.
        return ["hooks", "plugins", *(["instructions"] if case["sdk"].get("skipCustomInstructions") else [])]
    flags, interactive = case.get("flags", []), mode_of(case) == "interactive"
    is_blind_to = {
        # A session on a terminal lists even the files that it is told not to send.
        "instructions": "--no-custom-instructions" in flags if interactive else flags,
        # Discovery knows neither flags nor managed settings, nor what a session on a terminal does outside git.
        "hooks": flags or is_managed(case) or (interactive and case.get("git") is False),
        # The session's list gives what the policy asks for, even where that has no effect. One release logs none.
        "plugins": is_managed(case) if interactive else version_of(case) == "1.0.85",
    }
    return [kind for kind, is_blind in is_blind_to.items() if is_blind]


def locate(name: str, bases: list[Path]) -> str | None:
    """The file behind a name that the CLI gave relative to one of the bases, in any letter case."""
    for base in bases:
        path = base / name
        if path.exists() or (path := in_any_case(base / name.replace("\\", "/"))).exists():
            return str(path)
    return None


def checkout_of(cwd: Path) -> Path:
    return next((folder for folder in (cwd, *cwd.parents) if (folder / ".git").exists()), cwd)


def skill_rows(skills: list[Json], cwd: Path) -> list[Json]:
    return [
        {"name": skill["name"], "path": str(cwd / skill["path"]), "description": skill["description"]}
        for skill in skills
        if skill["source"] != "builtin" and skill["enabled"]
    ]


def agent_rows(agents: list[Json]) -> list[Json]:
    return [
        {key: agent.get(key) for key in ("id", "path", "displayName", "description", "tools", "model")}
        for agent in agents
        if "general-purpose" not in (agent["id"], agent["displayName"])
    ]


def instruction_rows(sources: list[Json], cwd: Path) -> list[Json]:
    rows, checkout = [], checkout_of(cwd)
    for source in sources:
        bases = [cwd, checkout] if source["location"] == "working-directory" else [checkout, cwd]
        path = locate(source["sourcePath"].split(" + ")[0], bases)  # twins are listed as "A + B"
        rows.append({"path": path and os.path.realpath(path), "applyTo": source.get("applyTo")})
    return rows


def hook_rows(discovered: Json, cwd: Path) -> list[Json]:
    return [
        {"event": hook["hookType"], "source": locate(hook["source"], [checkout_of(cwd)]) or hook["source"]}
        for hook in discovered.get("hooks", {}).get("hooks", [])
        if hook["enabled"] and hook["source"] not in BUILT_IN_PLUGINS
    ]


def server_rows(
    loaded: list[Json], discovered: Json, started: dict[str, str], is_under_policy: bool = False
) -> list[Json]:
    listed = {server["name"]: server for server in discovered.get("mcp", {}).get("servers", [])}

    def origin(server: Json) -> Json:
        if server["name"] in started:
            return {"transport": "stdio", "path": started[server["name"]]}
        twin = listed.get(server["name"], {})
        source = server.get("source")  # a run names none for the user's servers
        if twin.get("source") == "workspace" if source is None else source != twin.get("source"):
            return {}  # discovery ranks the user's file otherwise than a prompt run does
        if source is None and twin.get("type") == "stdio" and "transport failure" in server.get("error", ""):
            return {}  # a remote one took the user's place: a run names no source for what a variable lets in, either
        if is_under_policy and source is None and twin.get("source") == "plugin":
            return {}  # discovery knows no policy, which may have switched that plugin off
        uri = twin.get("effectiveSource", {}).get("file", {}).get("uri", "")
        return {"transport": twin.get("type"), "path": unquote(uri.removeprefix("file://"))}

    return [
        {"name": server["name"], **{key: value for key, value in origin(server).items() if value}}
        for server in loaded
        if server["status"] not in ("disabled", "not_configured") and server.get("source") != "builtin"
    ]


def logged_plugin_rows(labels: list[str]) -> list[Json]:
    """The log names a directly installed plugin by where it came from, which tells only that it has no marketplace."""
    return [
        {"marketplace": None} if "/" in label else {"id": label} for label in labels if label not in BUILT_IN_PLUGINS
    ]


def listed_plugin_rows(plugins: list[Json]) -> list[Json]:
    return [
        {"id": f"{plugin['name']}@{plugin['marketplace']}" if plugin["marketplace"] else plugin["name"]}
        for plugin in plugins
        if plugin["enabled"] and plugin.get("source") != "builtin"
    ]


def discovery(case: Json, root: Path) -> Json:
    """The bare runtime is much cheaper, but cannot make a session where extensions are switched on."""
    runtime = on_windows.bare_runtime if is_on_windows(root) else bare_runtime
    found = discover_at(case, root, runtime(version_of(case)))
    return discover_at(case, root) if "error" in found["sessionInstructions"] else found


def prompt_rows(case: Json, root: Path, session: Json, started: dict[str, str]) -> Json:
    events = {event["type"]: event.get("data", {}) for event in session["events"] if isinstance(event, dict)}
    servers = events.get("session.mcp_servers_loaded", {}).get("servers", [])
    plugins = logged_plugin_rows(session["plugins"])
    request = session["modelRequests"][0]
    offered = offered_skills(request) + [{"name": name} for name in named_skills(request)]
    if case.get("flags"):
        rows = {"skills": offered, "agents": offered_agents(request)}
        return {**rows, "mcpServers": server_rows(servers, {}, started), "plugins": plugins}
    cwd, found = working_directory(case, root), placed(discovery(case, root), root)
    listed = found["skills"].get("skills", [])
    off = {skill.get("path") for skill in listed if not skill["enabled"]}
    skills = events.get("session.skills_loaded", {"skills": listed})["skills"]
    loaded = skill_rows([skill for skill in skills if skill.get("path") not in off], cwd)
    return {
        # A policy's plugins can delay the event past the run's end, and discovery knows no policy.
        "skills": offered if is_managed(case) and "session.skills_loaded" not in events else loaded,
        "agents": offered_agents(request) if is_managed(case) else agent_rows(found["agents"].get("agents", [])),
        "instructions": instruction_rows(found["sessionInstructions"].get("sources", []), cwd),
        "hooks": hook_rows(found, cwd),
        "mcpServers": server_rows(servers, found, started, is_managed(case)),
        "plugins": plugins,
    }


def listed_rows(case: Json, root: Path, session: Json, started: dict[str, str]) -> Json:
    """From the listings of the very session that ran."""
    cwd, listings = working_directory(case, root), session["listings"]
    found = {} if "hooks" in unobserved(case) else session["discovered"]
    of_host = {agent["name"] for agent in case.get("sdk", {}).get("customAgents", [])}  # they are in no file
    return {
        "skills": skill_rows(listings["skills"]["skills"], cwd),
        "agents": agent_rows([agent for agent in listings["agents"]["agents"] if agent["id"] not in of_host]),
        "instructions": instruction_rows(listings["instructions"]["sources"], cwd),
        "hooks": hook_rows(found, cwd),
        "mcpServers": server_rows(listings["mcp"]["servers"], found, started),
        "plugins": listed_plugin_rows(listings["plugins"].get("plugins", [])),
    }


def installed_plugins(root: Path) -> set[Path]:
    return set(root.glob("**/installed-plugins/*/*"))


def without_copies(rows: list[Json], copies: set[Path]) -> list[Json]:
    """A plugin that the session itself installs has no path in the tree as given."""

    def is_copy(key: str, value: Json) -> bool:
        return key == "path" and not copies.isdisjoint(Path(value or "").parents)

    return [{key: value for key, value in row.items() if not is_copy(key, value)} for row in rows]


def active_at(case: Json, root: Path) -> Json:
    given = installed_plugins(root)
    # The session goes first: a start may rewrite config.json, and only the first one sees the tree as given.
    session = session_at({**case, "turns": lsp_turns(case) + hook_turns(case)}, root)
    if session.get("exit"):
        return {"startupError": session.get("stderr", session.get("screen")).strip()}
    if not session["modelRequests"]:
        if question := STALLED.search(session.get("screen", "").encode()):
            raise WaitsForUserError(question[0].decode())
        raise RuntimeError(f"the session never reached the model: {session.get('screen', '')[-600:]!r}")
    rows_of = listed_rows if "listings" in session else prompt_rows
    seen = rows_of(case, root, placed(session, root), started_servers(case, session))
    beside = {"lspServers": lsp_rows(case, session), "extensions": extension_rows(case, session)}
    seen |= placed(beside | of_request(session["modelRequests"][0]), root)
    seen = rewrite(seen, f"{POLICY_FOLDER}/", f"{root}/policy/")
    copies = installed_plugins(root) - given
    rows = portable({kind: without_copies(seen[kind], copies) for kind in seen if kind not in unobserved(case)}, root)
    live: Json = {kind: sorted(items, key=json.dumps) for kind, items in rows.items() if items}
    return {**live, "answers": answers(case, session)} if "ask" in case else live
