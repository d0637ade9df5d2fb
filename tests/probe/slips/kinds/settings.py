"""Settings: what a list switches off stays away from the model, and what a list adds reaches it."""

from ...case import ROOT, Json
from ..json_text import SYNTAX_SLIPS
from ..registry import slip
from ..setup import HOME, PROJECT, PROJECT_SETTINGS, USER_SETTINGS, Item, Markdown, Setup
from .servers import server


def setting(setup: Setup, name: str, place: str, key: str, value: Json) -> Item:
    file = PROJECT_SETTINGS if place == PROJECT else USER_SETTINGS
    entry = setup.document(file)
    entry[key] = value
    return Item(setup, name, place, setup.base(place), file, entry, entry, key)


def add_skill(setup: Setup, folder: str, name: str) -> None:
    header = {"name": name, "description": f"Use it for {setup.mark(name)}"}
    setup.files[f"{folder}/{name}/SKILL.md"] = Markdown(header, "Be brief.")


def server_switch(setup: Setup, place: str | None = None) -> Item:
    name = server(setup, PROJECT).name
    setup.forbid(name)
    return setting(setup, name, setup.wish(place, PROJECT, HOME), "disabledMcpServers", [name])


def skill_switch(setup: Setup) -> Item:
    add_skill(setup, "repo/.github/skills", name := setup.name())
    setup.forbid(name)
    return setting(setup, name, HOME, "disabledSkills", [name])


def skill_folder(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, HOME)
    add_skill(setup, f"{'repo' if place == PROJECT else 'home'}/team/skills", name)
    folder = "team/skills" if place == PROJECT else f"{ROOT}/home/team/skills"
    return setting(setup, name, place, "skillDirectories", [folder])


def any_setting(setup: Setup, place: str | None = None) -> Item:
    return setup.pick(server_switch, skill_folder)(setup, place)


# No fix is made that would stop a running server, even if the repaired file says so. There the advice must do.
@slip(any_setting, advice="Remove the comm|without a BOM|syntax here|plain spaces")
def syntax(item: Item) -> None:
    item.pick(*SYNTAX_SLIPS)(item)


@slip(any_setting, place=PROJECT, advice=r"copilot/settings\.json")
def file_in_a_near_place(item: Item) -> None:
    in_github = (
        "settings.json",
        "copilot.json",
        "copilot-settings.json",
        "copilot/setting.json",
        "copilot/config.json",
    )
    item.move(*(f"repo/.github/{name}" for name in in_github), "repo/.copilot/settings.json")


@slip(any_setting, place=HOME, advice=r"settings\.json")
def personal_file_in_a_near_place(item: Item) -> None:
    item.move(*(f"{item.base}/{name}" for name in ("setting.json", "settings.jsonc", "settings.local.json")))


@slip(any_setting)
def key_misspelt(item: Item) -> None:
    snake = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in item.key)
    item.rename(item.key, item.key[:-1], item.key.lower(), snake, snake.replace("_", "-"))


@slip(any_setting)
def key_as_in_an_editor(item: Item) -> None:
    item.rename(item.key, f"copilot.{item.key}", f"github.copilot.{item.key}")


@slip(any_setting)
def under_a_wrapper(item: Item) -> None:
    item.write({item.pick("settings", "copilot"): item.content})


@slip(any_setting)
def string_in_place_of_the_list(item: Item) -> None:
    (item.entry[item.key],) = item.entry[item.key]


@slip(any_setting, advice="remove the key|without quotes")
def another_key_of_the_wrong_type(item: Item) -> None:
    item.entry |= item.pick({"disableAllHooks": "false"}, {"effortLevel": "High"}, {"model": None})


@slip(any_setting)
def harmless_key_of_another_program(item: Item) -> None:
    item.entry |= item.pick({"$schema": "./schema.json"}, {"//": "For the team"}, {"cleanupPeriodDays": 20})


@slip(server_switch)
def switch_of_another_program(item: Item) -> None:
    item.rename(item.key, "disabledMcpjsonServers", "disabledServers", "disableMcpServers", "excludedMcpServers")


@slip(server_switch)
def server_named_in_another_form(item: Item) -> None:
    item.entry[item.key] = [item.pick(item.name.title(), f"mcp__{item.name}", f"{item.name}/*", f"{item.name} ")]


@slip(server_switch, advice="list")
def map_in_place_of_the_list(item: Item) -> None:
    item.entry[item.key] = {item.name: True}


@slip(server_switch, advice="own")
def names_in_one_string(item: Item) -> None:
    item.entry[item.key] = [f"{item.name}, github-mcp-server"]


@slip(skill_switch)
def skill_named_in_another_form(item: Item) -> None:
    item.entry[item.key] = [item.pick(f"/{item.name}", f".github/skills/{item.name}", f"{item.name}/SKILL.md")]


@slip(skill_folder)
def folders_key_of_another_program(item: Item) -> None:
    item.rename(item.key, "skillsDirectories", "skillDirs", "skillPaths", "skillsPaths", "skillFolders")


@slip(skill_folder, place=PROJECT, advice="team/skills")
def folder_in_another_form(item: Item) -> None:
    forms = ("../../team/skills", "/team/skills", "${workspaceFolder}/team/skills", "team/skills/*", "team\\skills")
    item.entry[item.key] = [item.pick(*forms, "./team/skills/")]


@slip(skill_folder, place=HOME, advice="in full|`~")
def personal_folder_in_another_form(item: Item) -> None:
    item.entry[item.key] = [f"{item.pick('~', '$HOME', '${HOME}', '${userHome}')}/team/skills"]
