"""What is live in a session. No one listing of the CLI's is right for every kind: see docs/conformance.md."""

import json
import os
from pathlib import Path
from urllib.parse import unquote

from .case import Json, placed, portable, working_directory
from .cli import bare_runtime, version_of
from .labels import started_servers
from .model import offered_agents, offered_skills
from .questions import answers, hook_turns
from .rpc import discover_at
from .sessions import STALLED, session_at

BUILT_IN_PLUGINS = ("browser-use",)


class WaitsForUserError(RuntimeError):
    """A session on a terminal shows this question before it sends any prompt, so there is nothing to observe."""


def unobserved(case: Json) -> list[str]:
    """The kinds that have no rows in the answer, as discovery takes neither flags nor a session's options."""
    if case.get("mode") == "interactive" and "--no-custom-instructions" in case.get("flags", []):
        return ["instructions", "hooks"]  # the session still lists the files that it does not send
    # Outside git, discovery and a session on a terminal differ on the project's plugins.
    if "sdk" in case or (case.get("mode") == "interactive" and (case.get("flags") or case.get("git") is False)):
        return ["hooks"]
    return ["instructions", "hooks"] if case.get("flags") else []


def locate(name: str, bases: list[Path]) -> str | None:
    """The file behind a name that the CLI gave relative to one of the bases, in any letter case."""
    for path in (base / name for base in bases):
        if path.exists():
            return str(path)
        for sibling in path.parent.glob("*"):
            if sibling.name.lower() == path.name.lower():
                return str(sibling)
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


def server_rows(loaded: list[Json], discovered: Json, started: dict[str, str]) -> list[Json]:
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
        uri = twin.get("effectiveSource", {}).get("file", {}).get("uri", "")
        return {"transport": twin.get("type"), "path": unquote(uri.removeprefix("file://"))}

    return [
        {"name": server["name"], **{key: value for key, value in origin(server).items() if value}}
        for server in loaded
        if server["status"] != "disabled" and server.get("source") != "builtin"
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


def prompt_rows(case: Json, root: Path, session: Json, started: dict[str, str]) -> Json:
    events = {event["type"]: event.get("data", {}) for event in session["events"] if isinstance(event, dict)}
    servers = events.get("session.mcp_servers_loaded", {}).get("servers", [])
    plugins = logged_plugin_rows(session["plugins"])
    if case.get("flags"):
        request = session["modelRequests"][0]
        rows = {"skills": offered_skills(request), "agents": offered_agents(request)}
        return {**rows, "mcpServers": server_rows(servers, {}, started), "plugins": plugins}
    cwd, found = working_directory(case, root), placed(discover_at(case, root, bare_runtime(version_of(case))), root)
    listed = found["skills"].get("skills", [])
    off = {skill.get("path") for skill in listed if not skill["enabled"]}
    skills = events.get("session.skills_loaded", {"skills": listed})["skills"]
    return {
        "skills": skill_rows([skill for skill in skills if skill.get("path") not in off], cwd),
        "agents": agent_rows(found["agents"].get("agents", [])),
        "instructions": instruction_rows(found["sessionInstructions"].get("sources", []), cwd),
        "hooks": hook_rows(found, cwd),
        "mcpServers": server_rows(servers, found, started),
        "plugins": plugins,
    }


def listed_rows(case: Json, root: Path, session: Json, started: dict[str, str]) -> Json:
    """From the listings of the very session that ran."""
    cwd, listings = working_directory(case, root), session["listings"]
    found = {} if unobserved(case) else session["discovered"]
    return {
        "skills": skill_rows(listings["skills"]["skills"], cwd),
        "agents": agent_rows(listings["agents"]["agents"]),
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
    session = session_at({**case, "turns": hook_turns(case)}, root)
    if session.get("exit"):
        return {"startupError": session.get("stderr", session.get("screen")).strip()}
    if not session["modelRequests"]:
        if question := STALLED.search(session.get("screen", "").encode()):
            raise WaitsForUserError(question[0].decode())
        raise RuntimeError(f"the session never reached the model: {session.get('screen', '')[-600:]!r}")
    rows_of = listed_rows if "listings" in session else prompt_rows
    seen = rows_of(case, root, placed(session, root), started_servers(case, session))
    copies = installed_plugins(root) - given
    rows = portable({kind: without_copies(items, copies) for kind, items in seen.items()}, root)
    live: Json = {kind: sorted(items, key=json.dumps) for kind, items in rows.items() if items}
    return {**live, "answers": answers(case, session)} if "ask" in case else live
