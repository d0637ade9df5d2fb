"""A scripted model, and what its requests show."""

import contextlib
import html
import http.server
import json
import re
import threading
from collections.abc import Iterator

from .case import Json

SKILL_LIST = re.compile(r"<available_skills>.*?</available_skills>", re.S)
SKILL = re.compile(r"<name>(.*?)</name>\s*<description>(.*?)</description>\s*<location>(.*?)</location>", re.S)
AGENT = re.compile(r"^- \*\*(.*?)\*\*: (.*)$", re.M)


def completion(turn: Json, request: Json, number: int) -> tuple[int, str, str]:
    """The status, content type and body that play one turn."""
    if "status" in turn:
        return turn["status"], "application/json", '{"error":{"message":"scripted failure"}}'
    message: Json = {"role": "assistant", "content": turn.get("text")}
    if "tool" in turn:
        function = {"name": turn["tool"], "arguments": json.dumps(turn.get("args", {}))}
        message["tool_calls"] = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
    choice = {"index": 0, "finish_reason": "tool_calls" if "tool" in turn else "stop"}
    tokens = turn.get("tokens", 1)
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    head = {"id": f"reply_{number}", "created": 0, "model": request["model"], "usage": usage}
    if request.get("stream"):
        chunk = {**head, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
        return 200, "text/event-stream", f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
    whole = {**head, "object": "chat.completion", "choices": [{**choice, "message": message}]}
    return 200, "application/json", json.dumps(whole)


def is_of_main_agent(request: Json, requests: list[Json]) -> bool:
    """A subagent's conversation starts with another prompt than the session's."""
    return bool(request["messages"][1:2] == requests[0]["messages"][1:2])


@contextlib.contextmanager
def scripted_model(turns: list[Json], afterwards: Json = None) -> Iterator[tuple[str, list[Json]]]:
    """An OpenAI-style endpoint on loopback: its URL and its requests. Plays the turns, then says "done".

    A turn's `before` is called before it is played, and `afterwards` is a turn to play in place of "done".
    """
    pending = list(turns)
    requests: list[Json] = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            is_due = pending and (is_of_main_agent(request, requests) or not pending[0].get("ofMainAgent"))
            turn = pending.pop(0) if is_due else afterwards or {"text": "done"}
            turn.get("before", lambda: None)()
            if "mark" in turn:
                with open(turn["mark"], "a") as log:
                    log.write("TURN\n")
            status, kind, text = completion(turn, request, len(requests))
            with contextlib.suppress(ConnectionError):  # the CLI may have been killed
                self.reply(status, kind, text)

        def reply(self, status: int, kind: str, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
    finally:
        server.shutdown()
        server.server_close()


def message_text(request: Json) -> str:
    contents = (message.get("content") or "" for message in request["messages"])
    return "\n".join(c if isinstance(c, str) else "\n".join(part.get("text", "") for part in c) for c in contents)


def offered_tools(request: Json) -> dict[str, Json]:
    """Tools by runtime name. Each sits under a key named after its type."""
    return {tool[tool["type"]]["name"]: tool[tool["type"]] for tool in request.get("tools", [])}


def offered_skills(request: Json) -> list[Json]:
    return [
        {"name": html.unescape(name), "description": html.unescape(description)}
        for name, description, location in SKILL.findall(message_text(request))
        if location != "builtin"
    ]


def offered_agents(request: Json) -> list[Json]:
    custom = offered_tools(request)["task"]["description"].partition("User-provided custom agents:")[2]
    return [{"displayName": name, "description": description} for name, description in AGENT.findall(custom)]
