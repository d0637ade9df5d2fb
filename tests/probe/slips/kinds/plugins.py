"""Plugins: the skill that a plugin brings reaches the model."""

from ..registry import slip
from ..setup import Item, Markdown, Setup


def plugin(setup: Setup, loaded: str | None = None, manifest: str | None = None) -> Item:
    item, name = setup.plugin(loaded, manifest), setup.name()
    header = {"name": name, "description": f"Use it for {setup.mark(name, 'listed')}"}
    setup.files[f"{item.base}/skills/{name}/SKILL.md"] = Markdown(header, "Be brief.")
    return item


@slip(plugin, loaded=("flag", "install"))
def trailing_comma(item: Item) -> None:
    item.replace('"\n}', '",\n}')
