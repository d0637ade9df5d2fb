"""Whether each of a list of tool calls runs, asks or is denied, from one session."""

import json
import os
import re
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from .case import ROOT, Json, mode_of, placed, scratch_tree, working_directory
from .cli import TIMEOUT_S, environment, isolated
from .rpc import Rpc
from .sessions import UI_PORT, command, on_terminal, run_at, scripted, wait_while

NOBODY_TO_ASK = "no interactive user response"
REFUSALS = ("Command blocked", "Command not executed", "' does not exist", "not available")
OF_SANDBOX = re.compile(
    "Is a sandbox denied path|Outside the sandbox's|sandbox policy denied|/rg: not found"
    "|Sandboxing is enabled but not supported|Cannot start sandboxed command"
)


def as_call(question: Json) -> Json:
    """A question is a call, or just the text of a shell command."""
    if isinstance(question, str):
        return {"tool": "bash", "args": {"command": question, "description": "d"}}
    return {"args": {}, **question}


def verdict(was_asked: bool, was_denied: bool, error: str, output: str) -> str:
    """A call that fails for a reason of its own, such as a missing file, was let through."""
    if was_asked:
        return "ask"
    if error.startswith("Unhandled error: Error: ENOENT"):
        return "fails"  # an earlier command has removed the file, and an edit then fails before Copilot decides
    if OF_SANDBOX.search(error + output):
        return "deny"
    return "deny" if was_denied or any(refusal in error for refusal in REFUSALS) else "allow"


def in_prompt_run(case: Json, root: Path, calls: list[Json]) -> list[str]:
    """Nobody can be asked there, so a call that would ask is refused in words of its own."""
    events = run_at({**case, "turns": calls}, root)["events"]
    ends = [event["data"] for event in events if event["type"] == "tool.execution_complete" and "agentId" not in event]
    scripted_ends = [end for end in ends if end["toolCallId"].startswith("call_")]  # the CLI adds calls of its own
    results = [{"code": "", "message": "", **end.get("result", {}), **end.get("error", {})} for end in scripted_ends]
    return [
        verdict(NOBODY_TO_ASK in one["message"], one["code"] == "denied", one["message"], one.get("content", ""))
        for one in results
    ]


class Terminal:
    """The session on a terminal, driven through its RPC port. It turns down every question."""

    def __init__(self, rpc: Rpc) -> None:
        self.rpc = rpc
        self.session = {"sessionId": rpc.call("session.getForeground")["sessionId"]}
        rpc.call("session.resume", {**self.session, "disableResume": True, "requestPermission": True})
        wait_while(lambda: rpc.call("session.metadata.isProcessing", self.session)["processing"])

    def send(self, method: str, params: Json) -> int:
        self.rpc.last_id += 1
        request = {"jsonrpc": "2.0", "id": self.rpc.last_id, "method": method, "params": {**self.session, **params}}
        body = json.dumps(request).encode()
        self.rpc.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.rpc.writer.flush()
        return self.rpc.last_id

    def attempt(self, call: Json) -> str:
        sent, was_asked = self.send("session.tools.execute", {"name": call["tool"], "arguments": call["args"]}), False
        for message in self.rpc.messages():
            event = message.get("params", {}).get("event", {})
            if event.get("type") == "permission.requested":
                was_asked = True
                refusal = {"requestId": event["data"]["requestId"], "result": {"kind": "user-not-available"}}
                self.send("session.permissions.handlePendingPermissionRequest", refusal)
            elif message.get("id") == sent and "method" not in message:
                break
        result = message.get("result", {"error": message.get("error", {}).get("message")})
        error, output = result.get("error") or "", result.get("textResultForLlm") or ""
        return verdict(was_asked, result.get("resultType") == "denied", error, output)


def on_a_terminal(case: Json, root: Path, calls: list[Json]) -> Iterator[str]:
    argv = command(case, root, "--ui-server", f"--port={UI_PORT}", "--interactive=go")
    with (
        scripted({}, root) as (url, requests),
        on_terminal(argv, working_directory(case, root), environment(case, root, url)) as (_, screen),
    ):
        deadline = time.monotonic() + TIMEOUT_S
        while not requests:
            if time.monotonic() > deadline:
                raise RuntimeError(f"the session never reached the model: {bytes(screen[-600:])!r}")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", UI_PORT), TIMEOUT_S) as port, port.makefile("rwb") as file:
            stream = cast(IO[bytes], file)
            yield from map(Terminal(Rpc(stream, stream)).attempt, placed(calls, root))


def write_stand_ins(folder: Path, calls: list[Json]) -> None:
    """A program that does nothing for every word of the commands.

    An empty PATH would not do, because the CLI appends the system's folders to it.
    """
    folder.mkdir()
    # An option is no program. A stand-in for the `sh` of `du -sh` would replace the shell of the sandbox.
    lines = [re.sub(r"\s-+\w+", " ", call["args"].get("command", "")) for call in calls]
    words = {word for line in lines for word in re.findall(r"\w[\w.+-]*", line)}
    for word in words - {"bash"}:
        (folder / word).write_text("#!/bin/sh\n")
        (folder / word).chmod(0o755)


def decisions(case: Json, questions: list[Json]) -> list[str]:
    """On a tree of its own, under the case's flags alone.

    Stand-ins take the place of the programs that the commands name. Builtins, redirections and programs that are
    given by their path really run.
    """
    calls = [as_call(question) for question in questions]
    path = f"{ROOT}/stand-ins{os.pathsep}{case.get('env', {}).get('PATH', os.environ['PATH'])}"
    case = {**case, "flags": case.get("flags", []), "env": {**case.get("env", {}), "PATH": path}}
    with scratch_tree(case) as root:
        write_stand_ins(root / "stand-ins", calls)
        session = on_a_terminal if mode_of(case) == "interactive" else in_prompt_run
        # Isolated again, so that the policy is this tree's.
        found: list[str] = isolated(lambda case, root: list(session(case, root, calls)), case, root)
    if len(found) != len(calls):
        raise RuntimeError(f"the session answered {len(found)} of {len(calls)} calls")
    return found
