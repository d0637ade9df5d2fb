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


@slip(skill)
def file_misnamed(item: Item) -> None:
    names = ("SKILLS.md", "SKILL.md.md", "SKILL.markdown", "SKILL.MD", f"{item.name}.md", f"{item.name}.skill.md")
    item.move(item.file.replace("SKILL.md", item.pick(*names)))


@slip(skill)
def file_without_a_folder(item: Item) -> None:
    item.move(item.file.replace("/SKILL.md", ".md"))


@slip(skill)
def folder_in_the_singular(item: Item) -> None:
    item.move(item.file.replace("/skills/", "/skill/"))


@slip(skill, place=PROJECT)
def folder_misplaced(item: Item) -> None:
    folder = item.pick(".copilot/skills", ".github/copilot/skills", ".github/Skills", ".github/copilot-skills")
    item.move(f"repo/{folder}/{item.name}/SKILL.md")


@slip(skill)
def in_a_category(item: Item) -> None:
    item.move(item.file.replace("/skills/", "/skills/team/"))


@slip(skill)
def hint_in_brackets(item: Item) -> None:
    item.entry["argument-hint"] = item.pick("[file]", "[file] [line]")


@slip(skill)
def name_with_a_mark(item: Item) -> None:
    item.entry["name"] = item.pick("/{}", "{}!", "“{}”").format(item.name)


@slip(skill, advice="Shorten")
def description_too_long(item: Item) -> None:
    item.entry["description"] += " and more" * 120


@slip(skill)
def keys_of_other_programs(item: Item) -> None:
    item.entry |= {"license": "MIT", "version": "1.0", "metadata": "\n  author: Team"}


@slip(skill, place=PROJECT, advice="core.symlinks")
def link_checked_out_as_text(item: Item) -> None:
    item.move(f"repo/shared/{item.name}/SKILL.md")
    taken = {path.rsplit("/", 2)[0] for path in item.setup.files}
    item.file = next(
        path for top in (".github", ".agents", ".claude", "") if (path := f"repo/{top}/skills") not in taken
    )
    item.write("../shared")
