"""Skills: the model is offered the description, and gets the body when it asks."""

from ..registry import bystander, slip
from ..setup import HOME, PLUGIN, PROJECT, Item, Markdown, Setup


@bystander
def skill(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, HOME, PLUGIN)
    base = setup.base(place)
    folder = f"{base}/{setup.pick('.github', '.agents', '.claude')}" if place == PROJECT else base
    header = {"name": name, "description": f"Use it for {setup.mark(name, 'listed')}"}
    file = f"{folder}/skills/{name}/SKILL.md"
    setup.files[file] = Markdown(header, f"Follow {setup.mark(name)}.")
    setup.call("skill", skill=name)
    return Item(setup, name, place, base, file, header)


@slip(skill)
def file_in_lower_case(item: Item) -> None:
    item.move(item.file.replace("SKILL.md", "skill.md"))
