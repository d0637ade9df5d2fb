"""Labels that hooks and servers append to a file when they really run."""

import os
import re

from .case import ROOT, Json, is_link, texts

LOG = f"{ROOT}/out/log"
HOOK = re.compile(r"HOOK_\w+")
SERVER = re.compile(r"SERVER_\w+")
LABELLED_SERVER = re.compile(r'"([^"]+)"\s*:\s*\{[^{}]*?(SERVER_\w+)')
# The events, each with its PascalCase spelling.
EVENTS = {
    event: event[0].upper() + event[1:]
    for event in (
        *("sessionStart", "sessionEnd", "preToolUse", "postToolUse", "postToolUseFailure", "permissionRequest"),
        *("preMcpToolCall", "subagentStart", "subagentStop", "preCompact", "notification", "errorOccurred"),
        "userPromptTransformed",
    )
} | {"userPromptSubmitted": "UserPromptSubmit", "agentStop": "Stop"}
SPELLINGS = {spelling: event for event, pascal in EVENTS.items() for spelling in (event, pascal)}
EVENT_OR_HOOK = re.compile(rf'\b({"|".join(SPELLINGS)})"?\s*:|({HOOK.pattern})')


def announce(label: str) -> str:
    """A shell command that leaves the label in the log."""
    return f"echo {label} >> {LOG}"


def logged(session: Json) -> str:
    return "".join(session["out"].values())


def hook_events(case: Json) -> dict[str, str]:
    """Each hook label's event: the last one named before it in its file. This reads broken files too."""
    events = {}
    for _, text in texts(case):
        event = ""
        for spelling, label in EVENT_OR_HOOK.findall(text):
            if label:
                events[label] = event
            else:
                event = SPELLINGS[spelling]
    return events


def through_links(case: Json, path: str) -> str:
    """The path by which the CLI reaches a file that the case keeps behind a link."""
    for name, content in case["files"].items():
        if is_link(content):
            target = os.path.normpath(content["symlink"])
            if not target.startswith(ROOT):
                target = os.path.normpath(f"{ROOT}/{name}/../{target}")
            if f"{path}/".startswith(f"{target}/"):
                return f"{ROOT}/{name}{path.removeprefix(target)}"
    return path


def started_servers(case: Json, session: Json) -> dict[str, str]:
    """For each labelled server that started, the file that defined it. One may start twice, and the later stays."""
    defined = {label: (name, path) for path, text in texts(case) for name, label in LABELLED_SERVER.findall(text)}
    started = (defined[label] for label in SERVER.findall(logged(session)) if label in defined)
    return {name: through_links(case, path) for name, path in started}
