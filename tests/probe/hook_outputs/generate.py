"""Outputs as hooks really print them: right answers, answers meant for another event or program, and slips."""

import json
from collections.abc import Callable
from random import Random

from ..case import Json
from .scenes import SCENES

TEXTS = ["", " ", "\n", " padded \n", "two\nlines", "é😀", "\ufeffmark\u0085", "<b>&\"'", '{"a":1}', "«x*12000»"]
WRONG_TYPES = [None, True, False, 0, 7, 1.5, [], ["a", 1, None], {}, {"a": "b"}]
NEW_ARGUMENTS = {"path": "other.txt", "file_text": "changed"}
WORDS: dict[str, list[Json]] = {
    "permissionDecision": ["allow", "deny", "deny", "ask", "ask", "Deny", "block", "approve", "defer", " deny"],
    "behavior": ["allow", "allow", "deny", "deny", "deny", "ask", "DENY"],
    "decision": ["block", "block", "block", "block", "allow", "approve", "deny", "Block"],
    "resultType": ["success", "success", "failure", "denied", "rejected"],
    "hookEventName": ["PreToolUse", "PostToolUse", "preToolUse"],
    "type": ["progress", "result"],
    "modifiedArgs": [NEW_ARGUMENTS, NEW_ARGUMENTS, json.dumps(NEW_ARGUMENTS), "no json"],
    "updatedInput": [NEW_ARGUMENTS, NEW_ARGUMENTS, json.dumps(NEW_ARGUMENTS)],
    "metaToUse": [{"trace": "t1"}, {"a": {"b": [1, None]}, "c": 2}],
    **{flag: [True, True, False, "true"] for flag in ("interrupt", "handled", "continue", "suppressOutput")},
}
CONTEXT = "additionalContext"
OWN_KEYS = {
    "sessionStart": [CONTEXT],
    "userPromptSubmitted": [CONTEXT, "modifiedPrompt", "decision reason", "handled responseContent"],
    "userPromptTransformed": ["modifiedTransformedPrompt"],
    "preToolUse": [*["permissionDecision permissionDecisionReason"] * 2, "modifiedArgs", CONTEXT],
    "permissionRequest": ["behavior message", "behavior interrupt"],
    "preMcpToolCall": ["metaToUse"],
    "postToolUse": [CONTEXT, "modifiedResult", "decision reason"],
    "postToolUseFailure": [CONTEXT],
    "agentStop": ["decision reason"],
    "subagentStart": [CONTEXT],
    "subagentStop": ["decision reason", "modifiedResponse"],
    "notification": [CONTEXT],
}
"""Keys that go together stand in one string."""
FOREIGN_KEYS = [
    *sorted({keys for own in OWN_KEYS.values() for keys in own}),
    *("continue stopReason", "systemMessage", "suppressOutput", "updatedInput", "updatedMCPToolOutput"),
    *("additional_context", "permission_decision", "type message"),
]
PROGRESS = '{"type":"progress","message":"working"}'
SLIPS: list[Callable[[str], str]] = [
    lambda text: f"Checking...\n{text}",
    lambda text: f"{text}\ndone\n",
    lambda text: f"{text}\n{text}\n",
    lambda text: f"{{}}\n{text}",
    lambda text: f"{PROGRESS}\n{text}\n",
    lambda text: f"{text}\r\n  {PROGRESS}",
    lambda text: f"{PROGRESS}{text}",
    lambda text: f"{PROGRESS}\r{text}",
    lambda text: f'{{"type":"progress"}}\n{text}',
    lambda text: f'{{"type":"progress","message":"m","temporary":1}}\n{text}',
    lambda text: f"\ufeff{text}\r\n",
    lambda text: f"\n\n \t{text}\u00a0\n\n",
    lambda text: f"{text}\0",
    lambda text: f"\x1b[0m{text}",
    lambda text: f"[{text}]",
    lambda text: f"// answer\n{text}",
    lambda text: json.dumps(text, ensure_ascii=False),
    lambda text: text[:-1],
    lambda text: f"{text[:-1]},}}",
    lambda text: text.replace('"', "'"),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("some", "so«ff»me"),
    lambda text: text.replace("some", "so\\ud83dme"),
    lambda text: text.replace("some", "so\nme"),
    lambda text: f'{text[:-1]},"n":1e999}}',
    lambda text: f'{text[:-1]},"n":{"[" * 140}{"]" * 140}}}',
    lambda text: f"{text[:-1]},{text[1:].replace('some', 'later').replace('deny', 'allow')}",
    lambda _: "",
    lambda _: "null",
    lambda _: "plain words\n",
]


def value_of(random: Random, key: str) -> Json:
    if random.random() < 0.15:
        return random.choice(WRONG_TYPES)
    if key == "modifiedResult":
        return members(random, ["textResultForLlm", "resultType"])
    if key in WORDS:
        return random.choice(WORDS[key])
    return random.choice(TEXTS) if random.random() < 0.3 else f"some {key}"


def members(random: Random, groups: list[str]) -> Json:
    keys = [key for group in groups for key in group.split() if random.random() < 0.9]
    return {key: value_of(random, key) for key in random.sample(keys, len(keys))}


def answer(random: Random, event: str) -> Json:
    def own() -> list[str]:
        return random.sample(OWN_KEYS[event], random.randint(1, min(3, len(OWN_KEYS[event]))))

    top = own() + random.sample(FOREIGN_KEYS, random.choice([0, 0, 1, 3]))
    if random.random() > (0.45 if event == "preToolUse" else 0.15):
        return members(random, top)
    nested = members(random, ["hookEventName", *(keys.replace("modifiedArgs", "updatedInput") for keys in own())])
    nested = random.choice(WRONG_TYPES) if random.random() < 0.1 else nested
    return {**members(random, random.choice([top, []])), "hookSpecificOutput": nested}


def generate(event: str, seed: int) -> Json:
    random = Random(f"{event} {seed}")
    stdout = json.dumps(answer(random, event), ensure_ascii=False, indent=random.choice([None, None, 2]))
    return {
        "spelling": random.choice(["camel", "pascal"]) if SCENES[event].pascal else "camel",
        "stdout": random.choice(SLIPS)(stdout) if random.random() < 0.25 else stdout + random.choice(["", "\n"]),
        "stderr": random.choice(["", "", "a complaint\n", " \n"]),
        "exitCode": random.choices([0, 2, 1, 3, 127, -9], [70, 20, 4, 2, 2, 2])[0],
    }
