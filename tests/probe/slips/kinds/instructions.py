"""Instructions: the body reaches the model, at the start or once it has viewed a file that the glob matches."""

from ...case import ROOT
from ..registry import bystander, slip
from ..setup import HOME, PROJECT, Item, Markdown, Setup


@bystander
def instructions(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, HOME)
    base = setup.base(place)
    header = {"applyTo": f'"{name}/**/*.ts"'}
    file = f"{base}{'/.github' * (place == PROJECT)}/instructions/{name}.instructions.md"
    setup.files[file] = Markdown(header, f"Follow {setup.mark(name)}.")
    setup.files[f"repo/{name}/src/main.ts"] = "export {};\n"
    setup.call("view", path=f"{ROOT}/repo/{name}/src/main.ts")
    return Item(setup, name, place, base, file, header)


@slip(instructions)
def suffix_in_the_singular(item: Item) -> None:
    item.move(item.file.replace(".instructions.md", ".instruction.md"))
