"""What an agent's `tools` grant, where a recorded case cannot show it."""

import json
import re

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_tools


def test_web_aliases():
    """An offline run has no web tools, so an SDK session lends two tools of those names."""
    entries = ["web", "fetch", "web/fetch", "webfetch", "websearch", "x/web", "github-mcp-server/web_search"]
    lent = [{"name": name, "description": "d", "overridesBuiltInTool": True} for name in ("web_fetch", "web_search")]
    agents = [
        {"name": f"a{n}", "description": "d", "prompt": f"AGENT_{n}", "tools": [e]} for n, e in enumerate(entries)
    ]
    calls = [
        {"agent_type": agent["name"], "name": agent["name"], "prompt": "p", "description": "d"} for agent in agents
    ]
    turns = [turn for args in calls for turn in ({"tool": "task", "args": {**args, "mode": "sync"}}, {"text": "ok"})]
    session = probe.ask("sdk", {"turns": turns, "sdk": {"tools": lent, "customAgents": agents}})
    theirs = [
        sorted(offered_tools(sent)) for sent in session["modelRequests"] if re.search(r"AGENT_\d", message_text(sent))
    ]

    files = {
        f"/repo/.github/agents/a{n}.md": f"---\ndescription: d\ntools: {json.dumps([e])}\n---\n"
        for n, e in enumerate(entries)
    }
    state = copilot.resolve("/repo", overlay=files, in_memory=True, home=None)
    assert [list(state.agent_tools(agent["name"], subagent=True).tools) for agent in agents] == theirs
