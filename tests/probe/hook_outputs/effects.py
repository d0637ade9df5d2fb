"""Reads a hook's effect off a session, in the words of `interpret_hook_output`. What did not happen is left out."""

import contextlib
import json
import re
from collections.abc import Callable

from ..case import Json
from .scenes import CREATE, PROMPT, REPLY, RESULT, TASK_ARGUMENTS, Seen

UNSEEN = "pass or allow"
"""A call whose new arguments are invalid fails before any permission is asked."""
TIME = re.compile(r"\A<current_datetime>.*?</current_datetime>(\n\n)?")


def said(request: Json, role: str) -> list[str]:
    return [TIME.sub("", message["content"] or "") for message in request["messages"] if message["role"] == role]


def of_events(seen: Seen, kind: str, key: str) -> list[Json]:
    return [event["data"][key] for event in seen.events if event["type"] == kind]


def matched(pattern: str, text: str) -> Json:
    """The named groups. A text of another form is an effect that nobody has described yet."""
    found = re.fullmatch(pattern, text, re.S)
    return found.groupdict() if found else {"unexpected": text}


def later_message(seen: Seen, heading: str) -> Json:
    later = said(seen.requests[-1], "user")[1:]
    return matched(f"{heading}\n(?P<context>.*)", "\n".join(later)) if later else {}


def session_start(seen: Seen) -> Json:
    before_prompt = said(seen.requests[0], "user")[:-1]
    return {"context": "\n".join(before_prompt)} if before_prompt else {}


def user_prompt_submitted(seen: Seen) -> Json:
    if not seen.requests:
        if responses := of_events(seen, "assistant.message", "content"):
            return {"decision": "respond", "replacement": responses[0]}
        return {"decision": "block", "reason": of_events(seen, "session.warning", "message")[-1]}
    (text,) = said(seen.requests[0], "user")
    effect = matched(r"(?P<replacement>.*?)((\n\n|\A)<system_reminder>\n(?P<context>.*)\n</system_reminder>)?", text)
    return effect | ({"replacement": None} if effect["replacement"] == PROMPT else {})


def user_prompt_transformed(seen: Seen) -> Json:
    (text,) = said(seen.requests[0], "user")
    return {} if text == PROMPT else {"replacement": text}


def decision_on_create(seen: Seen, denials: dict[str, str]) -> Json:
    """No permission was given, so the file is made only if the hook allows it."""
    (result,) = said(seen.requests[-1], "tool")
    for pattern, decision in denials.items():
        if found := re.fullmatch(pattern, result, re.S):
            return {"decision": decision, "reason": found[1]}
    if result.startswith("Created file"):
        return {"decision": "allow"}
    if result.startswith("Invalid input"):
        return {"decision": UNSEEN}
    return {} if re.match("Permission denied (and could not|because no)", result) else {"unexpected": result}


def pre_tool_use(seen: Seen) -> Json:
    denials = {
        r"Denied by preToolUse hook: (.*)": "deny",
        r'Denied by preToolUse hook from ".*" \((hook errored)\)': "deny",
        r"Denied by preToolUse hook \(unable to ask user for confirmation\): (.*)": "ask",
    }
    (call,) = [call for message in seen.requests[-1]["messages"] for call in message.get("tool_calls") or []]
    arguments = call["function"]["arguments"]
    with contextlib.suppress(ValueError):
        arguments = arguments if arguments == "null" else json.loads(arguments)
    return {
        **decision_on_create(seen, denials),
        **later_message(seen, "Additional context from preToolUse hook:"),
        "arguments": None if arguments == CREATE["args"] else arguments,
    }


def permission_request(seen: Seen) -> Json:
    if len(seen.requests) == 1:
        (error,) = of_events(seen, "tool.execution_complete", "error")
        return {"decision": "deny", "endsTurn": True, **matched(".*? hook: (?P<reason>.*)", error["message"])}
    return decision_on_create(seen, {"Permission denied by a PermissionRequest hook: (.*)": "deny"})


def pre_mcp_tool_call(seen: Seen) -> Json:
    (request,) = said(seen.requests[-1], "tool")
    meta = {key: value for key, value in json.loads(request)["_meta"].items() if key != "progressToken"}
    return {"meta": meta or None}


def post_tool_use(seen: Seen) -> Json:
    (result,) = said(seen.requests[-1], "tool")
    if result.startswith("Tool result blocked: "):
        return {"decision": "block", "reason": result.removeprefix("Tool result blocked: ")}
    heading = 'Tool "view" succeeded. Additional guidance from postToolUse hooks:'
    effect = matched(f"(?P<replacement>.*?)((\n\n)?{heading}\n(?P<context>.*))?", result)
    return effect | ({"replacement": None} if effect["replacement"] == RESULT else {})


def post_tool_use_failure(seen: Seen) -> Json:
    return later_message(seen, 'Tool "view" failed. Additional guidance from postToolUseFailure hooks:')


def continuation(request: Json) -> Json:
    prompts = said(request, "user")[1:]
    return {"decision": "continue", "reason": "\n".join(prompts)} if prompts else {}


def agent_stop(seen: Seen) -> Json:
    return continuation(seen.requests[-1])


def subagent_start(seen: Seen) -> Json:
    (text,) = said(seen.requests[1], "user")
    return matched(f"((?P<context>.*)\n\n)?{TASK_ARGUMENTS['prompt']}", text)


def subagent_stop(seen: Seen) -> Json:
    *_, of_subagent, of_parent = seen.requests
    (response,) = said(of_parent, "tool")
    return continuation(of_subagent) or ({} if response == REPLY else {"replacement": response})


def notification(seen: Seen) -> Json:
    prompts = [text for text in said(seen.requests[-1], "user")[1:] if not text.startswith("<system_notification>")]
    return {"context": "\n".join(prompts)} if prompts else {}


READERS: dict[str, Callable[[Seen], Json]] = {
    "sessionStart": session_start,
    "userPromptSubmitted": user_prompt_submitted,
    "userPromptTransformed": user_prompt_transformed,
    "preToolUse": pre_tool_use,
    "permissionRequest": permission_request,
    "preMcpToolCall": pre_mcp_tool_call,
    "postToolUse": post_tool_use,
    "postToolUseFailure": post_tool_use_failure,
    "agentStop": agent_stop,
    "subagentStart": subagent_start,
    "subagentStop": subagent_stop,
    "notification": notification,
}


def effect_of(event: str, seen: Seen) -> Json:
    return {key: value for key, value in READERS[event](seen).items() if value is not None}
