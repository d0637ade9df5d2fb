"""For each event, a short session in which a hook runs once and gives a chosen output."""

import contextlib
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..case import Json, placed, portable
from ..cli import PINNED, bare_runtime
from ..model import scripted_model
from ..rpc import server
from ..sessions import run_at
from .notation import expanded

PROMPT, RESULT, REPLY = "the prompt", "the result", "the reply"
CREATE = {"tool": "create", "args": {"path": "$ROOT/repo/made.txt", "file_text": "original"}}
VIEW = {"tool": "view", "args": {"path": "$ROOT/repo/result.txt"}}
VIEW_NOTHING = {"tool": "view", "args": {"path": "$ROOT/repo/absent.txt"}}
TASK_ARGUMENTS = {"agent_type": "explore", "name": "n", "description": "d", "prompt": "the task", "mode": "sync"}
TASK = {"tool": "task", "args": TASK_ARGUMENTS}
IN_BACKGROUND = {"tool": "bash", "args": {"command": "sleep 0.05", "description": "d", "mode": "async"}}
# A notification comes between two turns, and nothing waits for its hook. So the model waits, before it and after it.
WAIT = {"tool": "bash", "args": {"command": "sleep 0.4", "description": "d"}}
ECHO_SERVER = {"command": sys.executable, "args": ["-IS", str(Path(__file__).parents[2] / "live/echo_server.py")]}


@dataclass(frozen=True)
class Scene:
    pascal: str | None
    turns: list[Json] = field(default_factory=list)
    tools_allowed: bool = True
    files: Json = field(default_factory=dict)


SCENES = {
    "sessionStart": Scene("SessionStart"),
    "userPromptSubmitted": Scene("UserPromptSubmit"),
    "userPromptTransformed": Scene(None),
    "preToolUse": Scene("PreToolUse", [CREATE], tools_allowed=False),
    "permissionRequest": Scene("PermissionRequest", [CREATE], tools_allowed=False),
    "preMcpToolCall": Scene(
        "PreMcpToolCall",
        [{"tool": "echo-a-b"}],
        files={"repo/.mcp.json": {"json": {"mcpServers": {"echo": ECHO_SERVER}}}},
    ),
    "postToolUse": Scene("PostToolUse", [VIEW], files={"repo/result.txt": RESULT}),
    "postToolUseFailure": Scene("PostToolUseFailure", [VIEW_NOTHING]),
    "agentStop": Scene("Stop"),
    "subagentStart": Scene("SubagentStart", [TASK, {"text": REPLY}]),
    "subagentStop": Scene("SubagentStop", [TASK, {"text": REPLY}]),
    "notification": Scene("Notification", [IN_BACKGROUND, WAIT, WAIT]),
}


@dataclass(frozen=True)
class Seen:
    """What a session showed."""

    requests: list[Json]
    events: list[Json]


def case_for(event: str, spelling: str) -> Json:
    scene = SCENES[event]
    hooks = {scene.pascal if spelling == "pascal" else event: [{"bash": ". $ROOT/say"}]}
    return {"files": {"repo/.github/hooks/say.json": {"json": {"hooks": hooks}}, **scene.files}}


def arm(root: Path, output: Json) -> None:
    """The hook empties its script, so that it is silent if it runs again."""
    (root / "stdout").write_bytes(expanded(output["stdout"]))
    for made in ("made.txt", "other.txt"):
        (root / "repo" / made).unlink(missing_ok=True)
    stderr, code = shlex.quote(output.get("stderr", "")), output["exitCode"]
    end = f"exit {code}" if code >= 0 else f"kill {code} $$"
    (root / "say").write_text(f": >{root}/say; cat {root}/stdout; printf %s {stderr} >&2; {end}")


def checked(root: Path, seen: Seen) -> Seen:
    if (root / "say").read_text():
        raise RuntimeError("the hook did not run")
    return seen


def in_prompt_run(event: str, root: Path, output: Json) -> Seen:
    """As a user starts the CLI."""
    scene = SCENES[event]
    arm(root, output)
    flags = ["--allow-all"] if scene.tools_allowed else []
    run = run_at({"prompt": PROMPT, "turns": scene.turns, "flags": flags}, root)
    return checked(root, Seen(run["modelRequests"], [event for event in run["events"] if isinstance(event, dict)]))


@contextlib.contextmanager
def in_sessions(event: str, root: Path) -> Iterator[Callable[[Json], Seen]]:
    """Sessions of one process of the CLI's runtime, which cost a small part of a prompt run each."""
    scene = SCENES[event]
    tools = sorted({turn["tool"] for turn in scene.turns if "tool" in turn})
    options = {"workingDirectory": str(root / "repo"), "enableConfigDiscovery": True, "availableTools": tools}

    def play(output: Json) -> Seen:
        arm(root, output)
        events = []
        with scripted_model(placed(scene.turns, root)) as (url, requests):
            provider = {"model": "scripted", "provider": {"type": "openai", "baseUrl": url}}
            session = {"sessionId": rpc.call("session.create", {**options, **provider})["sessionId"]}
            rpc.call("session.permissions.setApproveAll", {**session, "enabled": scene.tools_allowed})
            rpc.call("session.send", {**session, "prompt": PROMPT})
            for message in rpc.messages():
                if message.get("method") == "session.event" and message["params"]["sessionId"] == session["sessionId"]:
                    events.append(message["params"]["event"])
                    if events[-1]["type"] == "session.idle":
                        break
            rpc.call("session.destroy", session)
        return checked(root, Seen(portable(requests, root), portable(events, root)))

    with server({}, root, "http://127.0.0.1:1/v1", bare_runtime(PINNED)) as rpc:
        yield play
