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


@slip(agent)
def file_misnamed(item: Item) -> None:
    item.move(item.file.replace(".agent.md", item.pick(".agent.MD", ".agent", ".agent.md.txt", ".agent.mdx")))


@slip(agent)
def file_without_the_infix(item: Item) -> None:
    item.move(item.file.replace(".agent.md", ".md"))


@slip(agent, place=PROJECT)
def folder_misnamed(item: Item) -> None:
    folders = (
        ".github/agent",
        ".github/Agents",
        ".github/custom-agents",
        ".copilot/agents",
        ".github",
        ".claude/agent",
    )
    item.move(item.file.replace(".github/agents", item.pick(*folders)))


@slip(agent, place=PROJECT)
def chat_mode(item: Item) -> None:
    item.move(item.file.replace("agents", "chatmodes").replace(".agent.", ".chatmode."))


@slip(agent, place=PLUGIN, advice="up one level")
def in_a_subfolder_of_a_plugin(item: Item) -> None:
    item.move(item.file.replace("/agents/", "/agents/team/"))


@slip(agent)
def tools_under_another_key(item: Item) -> None:
    item.rename("tools", "Tools", "tool", "allowed-tools", "allowed_tools", "availableTools")


@slip(agent)
def tools_written_another_way(item: Item) -> None:
    item.entry["tools"] = item.pick("Read, Bash", "\n  - view\n  - shell", "[readFile, runInTerminal]")


@slip(agent)
def tools_without_commas(item: Item) -> None:
    item.entry["tools"] = item.pick("read execute", "read; execute", "[read execute]", "read | execute")


@slip(agent)
def tools_in_typographic_quotes(item: Item) -> None:
    item.entry["tools"] = item.pick("[“read”, “execute”]", "[\u2018read\u2019, \u2018execute\u2019]")


@slip(agent)
def list_of_tools_in_a_string(item: Item) -> None:
    item.entry["tools"] = item.pick('"[read, execute]"', "\"['read', 'execute']\"")


@slip(agent)
def tool_misspelt(item: Item) -> None:
    item.entry["tools"] = item.pick("[raed, execute]", "['#read', execute]", "[read, exeucte]")


@slip(agent, advice="list")
def tools_as_a_map(item: Item) -> None:
    item.entry["tools"] = "\n  read: true\n  bash: true"


@slip(agent, place=PLUGIN)
def tools_of_the_editor(item: Item) -> None:
    item.entry["tools"] = item.pick("[codebase, runCommands, problems]", "[read, run_in_terminal]")


@slip(agent, place=(PROJECT, HOME), advice="under `tools`")
def denied_tools_in_place_of_a_list(item: Item) -> None:
    item.rename("tools", "disallowedTools")
    item.entry["disallowedTools"] = "[Write, Edit]"


@slip(agent)
def denied_tools_beside_a_list(item: Item) -> None:
    item.entry["disallowedTools"] = "[Write, Edit]"


@slip(agent, advice="Merge")
def tools_in_a_second_block(item: Item) -> None:
    item.replace("\ntools:", "\n---\n---\ntools:")
