"""Language servers: one starts, with its arguments, when the model asks about a file of its language."""

from ...case import ROOT
from ..json_text import SYNTAX_SLIPS
from ..registry import slip
from ..setup import HOME, PLUGIN, PROJECT, Item, Setup, rename
from ..stand_ins import LANGUAGE_SERVER
from .servers import FOLDERS


def language_server(setup: Setup, place: str | None = None) -> Item:
    name, place = setup.name(), setup.wish(place, PROJECT, PROJECT, HOME, PLUGIN)
    base = setup.base(place)
    setup.files[f"{base}/tools/{name}.sh"] = LANGUAGE_SERVER
    setup.files["repo/main.zig"] = "const a = 1;\n"
    args = [f"{FOLDERS[place]}/tools/{name}.sh", "--stdio", "--name", name]
    entry = {"command": "sh", "args": args, "fileExtensions": {".zig": "zig"}}
    names = {PROJECT: ".github/lsp.json", HOME: "lsp-config.json", PLUGIN: setup.pick("lsp.json", ".lsp.json")}
    servers = setup.document(file := f"{base}/{names[place]}", "lspServers")
    servers[name] = entry
    setup.mark(name)
    setup.call("lsp", operation="documentSymbol", file=f"{ROOT}/repo/main.zig")
    return Item(setup, name, place, base, file, entry, servers, name)


@slip(language_server)
def syntax(item: Item) -> None:
    item.pick(*SYNTAX_SLIPS)(item)


@slip(language_server, place=PROJECT)
def file_in_a_near_place(item: Item) -> None:
    # A file at the root is left out: it is as often a plugin's.
    paths = (".github/lsp-config.json", ".github/.lsp.json", ".github/lsp-servers.json")
    item.move(*(f"repo/{path}" for path in (*paths, ".github/copilot/lsp-config.json", ".copilot/lsp.json")))


@slip(language_server, place=HOME)
def personal_file_in_a_near_place(item: Item) -> None:
    item.move(*(f"{item.base}/{name}" for name in ("lsp.json", "lsp_config.json", ".lsp.json", "lsp-servers.json")))


@slip(language_server)
def in_claudes_shape(item: Item) -> None:
    item.rename("fileExtensions", "extensionToLanguage")
    item.write(item.holder)


@slip(language_server)
def wrapper_misnamed(item: Item) -> None:
    rename(item.content, "lspServers", item.pick("servers", "lsp", "languageServers", "lsp_servers", "mcpServers"))


@slip(language_server)
def extensions_misnamed(item: Item) -> None:
    item.rename("fileExtensions", "extensions", "extensionToLanguage", "fileExtension", "filetypes")


@slip(language_server, advice=r'"\.\w+": "')
def extensions_as_a_list(item: Item) -> None:
    item.entry["fileExtensions"] = item.pick([".zig"], ".zig")


@slip(language_server)
def extension_in_another_form(item: Item) -> None:
    item.entry["fileExtensions"] = item.pick({"zig": "zig"}, {"*.zig": "zig"}, {"**/*.zig": "zig"}, {"zig": ".zig"})


@slip(language_server)
def name_with_other_letters(item: Item) -> None:
    rename(item.holder, item.key, item.pick("zig ls", "zig.ls", "zig/ls"))


@slip(language_server)
def key_misnamed(item: Item) -> None:
    names = {"command": ("cmd", "executable", "comand"), "args": ("arguments", "arg")}
    key = item.pick(*names)
    item.rename(key, *names[key])


@slip(language_server)
def whole_line_in_command(item: Item) -> None:
    words = [item.entry["command"], *item.entry.pop("args")]
    item.entry["command"] = item.pick(words, " ".join(words))


@slip(language_server)
def several_arguments_in_one_string(item: Item) -> None:
    script, *options = item.entry["args"]
    item.entry["args"] = item.pick([script, " ".join(options)], " ".join(item.entry["args"]))


@slip(language_server, place=HOME)
def home_in_another_form(item: Item) -> None:
    item.entry["args"][0] = item.entry["args"][0].replace("${HOME}", item.pick("~", "$HOME", "${env:HOME}"))


@slip(language_server, place=PLUGIN)
def plugins_script_without_its_root(item: Item) -> None:
    item.entry["args"][0] = item.entry["args"][0].replace("${PLUGIN_ROOT}", item.pick(".", "${CLAUDE_PLUGIN_ROOT}"))


@slip(language_server, place=PROJECT)
def variable_for_the_project(item: Item) -> None:
    item.entry["args"][0] = item.entry["args"][0].replace(".", "${workspaceFolder}", 1)
