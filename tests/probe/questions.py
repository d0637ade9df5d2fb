"""Answers to a case's `ask`, each taken from a real session."""

import html
import re

from .case import ROOT, Json, scratch_tree, texts
from .labels import HOOK, LOG, hook_events, logged
from .model import SKILL_LIST, message_text, offered_tools
from .permissions import decisions
from .programs import agent_servers
from .sessions import session_at

FRONTMATTER = re.compile(r"\A\ufeff?---.*?\n---[ \t\r]*\n", re.S)
# Arguments with which a tool succeeds. The log serves as a file that is sure to exist.
ARGUMENTS: dict[str, Json] = {
    "bash": {"command": f"touch {ROOT}/repo/touched", "description": "touch"},
    "view": {"path": LOG},
    "create": {"path": f"{ROOT}/repo/created.txt", "file_text": "text"},
    "edit": {"path": f"{ROOT}/repo/created.txt", "old_str": "text", "new_str": "edited"},
    "grep": {"pattern": "text"},
    "glob": {"pattern": "*.txt"},
}


def hook_turns(case: Json) -> list[Json]:
    """One call of each tool asked about. Every turn marks the log, which tells the calls' hooks apart."""
    tools = {q["tool"]: q.get("args") for q in case.get("ask", {}).get("hooks", []) if "tool" in q}
    return [{"tool": tool, "args": args or ARGUMENTS.get(tool, {}), "mark": LOG} for tool, args in tools.items()]


def fired(case: Json, session: Json, question: Json) -> list[str]:
    log, events = logged(session), hook_events(case)
    if "tool" in question:
        tools = [turn["tool"] for turn in hook_turns(case)]
        log = log.split("TURN\n")[tools.index(question["tool"]) + 1]
    return [label for label in HOOK.findall(log) if events.get(label) == question["event"]]


def last_request(case: Json) -> Json:
    """On a tree of its own, since a session sends each text once and may change files."""
    with scratch_tree(case) as root:
        return session_at(case, root)["modelRequests"][-1]


def instructions_sent(case: Json, viewed: str) -> list[str]:
    """The Markdown files whose body the model has after viewing a path under repo/."""
    files = {f"repo/{viewed}": "viewed\n", **case["files"]}
    turn = {"tool": "view", "args": {"path": f"{ROOT}/repo/{viewed}"}}
    request = last_request(
        {**case, "files": files, "turns": [turn], "flags": [*case.get("flags", []), "--allow-all-paths"]}
    )
    sent = html.unescape(SKILL_LIST.sub("", message_text(request)))  # what follows a view is escaped
    bodies = {path: FRONTMATTER.sub("", text).strip() for path, text in texts(case) if path.lower().endswith(".md")}
    return sorted(path for path, body in bodies.items() if body and body in sent)


def agent_tools(case: Json, agent: str) -> list[str]:
    return sorted(offered_tools(last_request({**case, "flags": [*case.get("flags", []), f"--agent={agent}"]})))


def subagent_tools(case: Json, agents: list[str]) -> list[list[str]]:
    """One prompt run starts each agent in turn, so every second request is a subagent's."""
    calls = [
        {"agent_type": agent, "name": agent, "prompt": "go", "description": "d", "mode": "sync"} for agent in agents
    ]
    turns = [turn for args in calls for turn in ({"tool": "task", "args": args}, {"text": "done"})]
    with scratch_tree(case) as root:
        requests = session_at({**case, "mode": "prompt", "turns": turns}, root)["modelRequests"]
    return [sorted(offered_tools(request)) for request in requests[1::2]]


def answers(case: Json, session: Json) -> Json:
    """The session must have played `hook_turns`."""
    answer = {
        "hooks": lambda question: fired(case, session, question),
        "instructions": lambda viewed: instructions_sent(case, viewed),
        "agentServers": lambda agent: agent_servers(case, agent),
        "agentTools": lambda agent: agent_tools(case, agent),
    }
    answer_all = {"subagentTools": subagent_tools, "permissions": decisions}
    return {
        kind: answer_all[kind](case, questions) if kind in answer_all else list(map(answer[kind], questions))
        for kind, questions in case["ask"].items()
    }
