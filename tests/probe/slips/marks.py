"""Which marks a set-up leaves, from one prompt run of the real CLI."""

import hashlib
import json
import re
import uuid
from pathlib import Path

from ..case import Json, load, placed, save, scratch_tree
from ..cli import CACHE, PINNED, isolated
from ..model import is_of_main_agent, message_text, offered_tools
from ..sessions import run_at, run_cli
from .stand_ins import remote_server

ANSWERS = CACHE / "slips"
AGENT_BODY = re.compile(r"MARK_(\w+)_agent")


def run(case: Json, root: Path) -> Json:
    for arguments in placed(case["subcommands"], root):
        run_cli(arguments, case, root, "http://127.0.0.1:1/v1")  # a subcommand asks no model
    with remote_server():
        # A list of tools that the CLI has kept would show the marks of a server that no longer starts.
        return run_at({**case, "env": {**case["env"], "COPILOT_MCP_TOOL_CACHE": "false"}}, root)


def traces(case: Json) -> str:
    """What reached the model, what programs logged, the files that calls made, and the tools of each agent."""
    with scratch_tree(case) as root:
        session = isolated(run, case, root)
        made = [f"MARK_{path.name}_made" for path in (root / "repo/made").glob("*")]
    requests = session["modelRequests"]
    of_agents = [
        f"MARK_{agent}_has_{tool}."
        for request in requests
        if not is_of_main_agent(request, requests)
        for agent in AGENT_BODY.findall(message_text(request))
        for tool in offered_tools(request)
    ]
    return "\n".join([json.dumps(requests), *session["out"].values(), *made, *of_agents])


def without_layout(content: Json) -> Json:
    try:
        return ["json", json.loads(content, object_pairs_hook=lambda members: {"members": members})]
    except (TypeError, ValueError):
        return content


def lost_marks(case: Json) -> list[str]:
    """The marks that are missing, and the banned ones that show. Answers are kept, so a second pass starts no CLI."""
    files = {path: without_layout(content) for path, content in case["files"].items()}
    key = json.dumps([PINNED, {**case, "files": files}], sort_keys=True)
    path = ANSWERS / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    if not path.exists():
        seen = traces(case)
        lost = [mark for mark in case["marks"] if mark not in seen]
        lost += [f"the ban on {mark}" for mark in case["banned"] if mark in seen]
        ANSWERS.mkdir(parents=True, exist_ok=True)
        save(draft := path.with_suffix(f".{uuid.uuid4().hex}"), lost)
        draft.rename(path)
    return list(load(path))
