"""Agents: the model is offered the description, and the agent that it starts has its body and just its tools."""

from ..registry import bystander, slip
from ..setup import HOME, PLUGIN, PROJECT, Item, Markdown, Setup


@bystander
def agent(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, HOME, PLUGIN)
    base = setup.base(place)
    header = {"description": f"Use it for {setup.mark(name, 'listed')}", "tools": "['read', 'execute']"}
    file = f"{base}{'/.github' * (place == PROJECT)}/agents/{name}.agent.md"
    setup.files[file] = Markdown(header, f"You are {setup.mark(name, 'agent')}.")
    setup.mark(name, "has_view.")
    setup.mark(name, "has_bash.")
    setup.ban(name, "has_create.")
    agent_id = f"{base.rpartition('/')[2]}:{name}" if place == PLUGIN else name
    setup.call("task", agent_type=agent_id, name=name, prompt="Work", description="Starts it", mode="sync")
    return Item(setup, name, place, base, file, header)


@slip(agent)
def description_misspelt(item: Item) -> None:
    item.rename("description", "descripton", "desciption")
