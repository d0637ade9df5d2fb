"""Plugins: the skill that a plugin brings reaches the model."""

from ..registry import slip
from ..setup import Item, Markdown, Setup


def plugin(setup: Setup, loaded: str | None = None, manifest: str | None = None) -> Item:
    item, name = setup.plugin(loaded, manifest), setup.name()
    header = {"name": name, "description": f"Use it for {setup.mark(name, 'listed')}"}
    setup.files[f"{item.base}/skills/{name}/SKILL.md"] = Markdown(header, "Be brief.")
    return item


@slip(plugin, loaded="install")
def trailing_comma(item: Item) -> None:
    item.replace('"\n}', '",\n}')


def listed(setup: Setup) -> Item:
    """A plugin's entry in its catalog."""
    item, file = plugin(setup, "marketplace"), "repo/.github/plugin/marketplace.json"
    catalog = setup.files[file]
    return Item(setup, item.name, item.place, item.base, file, catalog["plugins"][-1], catalog)


@slip(plugin)
def skills_written_another_way(item: Item) -> None:
    item.entry["skills"] = item.pick("skills", "./skills/", ["./skills"])


@slip(plugin, manifest=".claude-plugin/plugin.json", loaded=("flag", "install"))
def skills_from_the_manifests_folder(item: Item) -> None:
    item.entry["skills"] = "../skills/"


@slip(plugin)
def skills_from_the_root(item: Item) -> None:
    item.entry["skills"] = item.pick("/skills", f"./plugins/{item.name}/skills", "${CLAUDE_PLUGIN_ROOT}/skills")


@slip(plugin)
def skills_by_a_pattern(item: Item) -> None:
    item.entry["skills"] = [item.pick("./skills/*", "skills/**/SKILL.md", ".\\skills")]


@slip(plugin)
def skills_misspelt(item: Item) -> None:
    item.entry["skills"] = item.pick("./skill", "./Skills")


@slip(plugin)
def skill_by_its_file_or_name(item: Item) -> None:
    file = next(path for path in item.setup.files if path.startswith(f"{item.base}/skills/"))
    item.entry["skills"] = [item.pick(file.replace(item.base, "."), file.split("/")[-2])]


@slip(plugin, loaded="install", advice="string")
def skills_as_objects(item: Item) -> None:
    item.entry["skills"] = [{"name": "all", "path": "./skills"}]


@slip(plugin)
def details_of_other_types(item: Item) -> None:
    item.entry |= {"author": "Team", "repository": {"type": "git", "url": "https://example.com/kit"}}


@slip(listed)
def plugin_root_given_twice(item: Item) -> None:
    item.holder["metadata"] = {"pluginRoot": "./plugins"}


@slip(listed)
def source_from_the_wrong_folder(item: Item) -> None:
    item.entry["source"] = item.pick("../../plugins/", "/plugins/", "./", ".\\plugins\\", "./Plugins/") + item.name


@slip(listed)
def source_too_deep(item: Item) -> None:
    manifest = next(path for path in item.setup.files if path.startswith(item.base) and path.endswith("plugin.json"))
    item.entry["source"] = manifest.replace("repo", ".", 1)


@slip(listed, advice="Write `./plugins/")
def source_too_high(item: Item) -> None:
    item.entry["source"] = "./plugins"


@slip(listed, advice='"source": "github"')
def source_is_an_address(item: Item) -> None:
    item.entry["source"] = "https://example.com/team/kit.git"


@slip(listed)
def source_under_another_key(item: Item) -> None:
    item.rename("source", "path", "src", "Source")


@slip(listed)
def source_as_an_object(item: Item) -> None:
    item.entry["source"] = {item.pick("source", "type"): item.pick("local", "directory"), "path": item.entry["source"]}


@slip(listed)
def person_as_a_string(item: Item) -> None:
    item.pick(item.entry, item.holder).update({"author": "Team", "owner": "Team"})


@slip(listed, advice="Add `owner`")
def owner_missing(item: Item) -> None:
    del item.holder["owner"]


@slip(listed)
def catalog_misplaced(item: Item) -> None:
    item.move("repo/.github/marketplace.json", "repo/.copilot-plugin/marketplace.json")


@slip(listed, advice="in place of this catalog")
def catalog_hidden_by_another(item: Item) -> None:
    item.setup.files["repo/marketplace.json"] = {**item.holder, "plugins": []}
