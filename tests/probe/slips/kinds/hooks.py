"""Hooks: the script runs with its arguments and variables, and for no other tool than the matcher's."""

from ...case import ROOT, Json
from ..registry import bystander, slip
from ..setup import HOME, PLUGIN, PROJECT, PROJECT_SETTINGS, USER_SETTINGS, Item, Setup
from ..stand_ins import HOOK

TOOL_EVENTS = ("preToolUse", "postToolUse")
EVENTS = (*TOOL_EVENTS, "sessionStart", "sessionEnd", "userPromptSubmitted", "agentStop")
SCRIPTS = {PROJECT: "./scripts", HOME: "$HOME/.copilot/scripts", PLUGIN: "${PLUGIN_ROOT}/scripts"}


@bystander
def hook(
    setup: Setup, place: str | None = None, event: str | None = None, inline: bool | None = None, has: str = ""
) -> Item:
    """`has` asks for a `matcher` or an `env`."""
    name, place = setup.name(), setup.wish(place, PROJECT, PROJECT, HOME, PLUGIN)
    base, event = setup.base(place), setup.wish(event, *(TOOL_EVENTS if has == "matcher" else EVENTS))
    setup.files[f"{base}/scripts/{name}.sh"] = HOOK
    entry: Json = {"type": "command", "bash": f"{SCRIPTS[place]}/{name}.sh --name {name}"}
    entry |= setup.pick({}, {"timeoutSec": 30})
    setup.mark(name)
    if event in TOOL_EVENTS:
        setup.call("bash", command="echo hello", description="Greets")
        setup.call("view", path=f"{ROOT}/repo/README.md")
    if has == "matcher":
        entry["matcher"] = "bash"
        setup.ban(name, "view")
    if has == "env":
        entry["env"] = {"LEVEL": "strict"}
        setup.mark(name, "env")
    if place == PLUGIN:
        file = f"{base}/{setup.pick('hooks.json', 'hooks/hooks.json')}"
    elif setup.wish(inline, False, False, True):
        file = PROJECT_SETTINGS if place == PROJECT else USER_SETTINGS
    else:
        file = f"{base}{'/.github' * (place == PROJECT)}/hooks/{name}.json"
        setup.document(file)["version"] = 1
    events = setup.document(file, "hooks")
    events.setdefault(event, []).append(entry)
    return Item(setup, name, place, base, file, entry, events, event)


@slip(hook, has="matcher")
def matcher_in_claudes_spelling(item: Item) -> None:
    item.entry["matcher"] = "Bash"
