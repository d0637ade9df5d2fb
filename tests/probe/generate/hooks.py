"""Hook files and inline hooks. Only a command that would run on Linux carries a label."""

from ..case import Json
from ..labels import EVENTS, announce
from .documents import listed
from .draft import NAMES, Dice, Draft
from .noise import WRONG_TYPES, json_file

ODD_MEMBERS: tuple[Json, ...] = (
    *({"timeoutSec": value} for value in (30, 30, 0, "30", -1, 20.5, None)),
    *({"matcher": value} for value in ("bash", "Bash|Edit", "", "*", "(", ".*", 5, None, "(?i)bash")),
    *({"env": {"A": "1"}}, {"env": {"A": 1}}, {"env": []}),
    *({"cwd": value} for value in (".", 3)),
    *({"type": value} for value in ("Command", "shell", None)),
    *({"timeout": 30}, {"enabled": False}, {"comment": "why"}, {"powershell": "exit 0"}, {"exec": "true"}),
)
GROUP_MATCHERS: tuple[Json, ...] = tuple({"matcher": value} for value in ("Bash", "startup", "*", "", None))
UNLABELLED: tuple[Json, ...] = (
    *({"powershell": "exit 0"}, {"type": "command"}, {"bash": ""}, "true", None, {"type": "http"}),
    *({"type": "http", "url": url} for url in ("https://127.0.0.1:9/", "http://127.0.0.1:9/", "not a url")),
)


def entry(dice: Dice, faults: float) -> Json:
    command = announce(f"HOOK_{dice.unique()}")
    shapes: tuple[Json, ...] = ({"bash": command}, {"command": command}, {"linux": command})
    shape = dice.mostly(dice.pick(shapes), ({"exec": "sh", "args": ["-c", command]},))
    whole = {**dice.mostly({"type": "command"}, ({},), 0.3), **shape, **dice.mostly({}, ODD_MEMBERS, faults)}
    return dice.mostly(whole, UNLABELLED, faults / 4)


def event_map(draft: Draft, faults: float = 0.25) -> Json:
    # The probe sees language servers through a tool call, which a failing hook of these events would deny.
    denying = ("preToolUse", "permissionRequest") if draft.has_language_servers else ()
    events: Json = {}
    for _ in draft.times(1, 3):
        event = draft.mostly("sessionStart", [event for event in EVENTS if event not in denying], 0.4)
        spelling = draft.mostly(
            draft.pick((event, event, EVENTS[event])), ("sessionstart", "session_start", "Setup"), 0.05
        )
        entries = [entry(draft, faults) for _ in draft.times(1, 2)]
        if draft.chance(0.25):
            entries = [{**draft.mostly({}, GROUP_MATCHERS, 0.5), "hooks": entries}]
        events[spelling] = draft.mostly(entries, (entries[0], []), faults / 8)
    return events


def document(draft: Draft) -> Json:
    odd: tuple[Json, ...] = ({}, {}, {}, {"version": 2}, {"version": "1"}, {"version": 1.0}, {"disableAllHooks": True})
    head = draft.mostly({"version": 1}, (*odd, {"disableAllHooks": draft.pick(WRONG_TYPES)}), 0.2)
    events = event_map(draft)
    return json_file(draft, draft.mostly({**head, "hooks": events}, (events,), 0.03), 0.08)


def scatter(draft: Draft) -> None:
    for _ in draft.times(2, 5):
        others = (f"{draft.config}/hooks", f"{draft.config}/hooks", f"{draft.folder()}/.github/hooks")
        folder = (
            listed(draft, "hook") if draft.chance(0.12) else draft.mostly(f"{draft.root}/.github/hooks", others, 0.4)
        )
        name = draft.pick(NAMES)
        odd = (f"sub/{name}.json", f"{name}/hooks.json", f"a/b/{name}.json", f".{name}.json", f"{name}.JSON")
        draft.put(f"{folder}/{draft.mostly(f'{name}.json', odd, 0.3)}", document(draft))
    for settings in (draft.user, *draft.layers):
        if draft.chance(0.3):
            settings["hooks"] = event_map(draft, 0.08)  # here one bad entry voids the file
