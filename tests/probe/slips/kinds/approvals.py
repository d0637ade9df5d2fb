"""Saved approvals: a call that would ask goes through in a run where nobody can answer."""

from ...case import ROOT
from ..json_text import SYNTAX_SLIPS
from ..registry import slip
from ..setup import HOME, Item, Setup, rename
from .servers import server

FILE = "home/.copilot/permissions-config.json"
CHECKOUT = f"{ROOT}/repo"


def approval(setup: Setup, kind: str | None = None) -> Item:
    """`holder` is the checkout's entry."""
    name, kind = setup.name(), setup.wish(kind, "commands", "write", "mcp")
    setup.files["repo/made/.keep"] = ""
    entry: dict[str, object] = {"kind": kind}
    if kind == "commands":
        entry["commandIdentifiers"] = ["touch"]
        setup.call("bash", command=f"touch made/{name}", description="Makes a file")
    elif kind == "write":
        setup.call("create", path=f"{CHECKOUT}/made/{name}", file_text="text")
    else:
        name = server(setup, HOME).name
        entry |= {"serverName": name, "toolName": setup.pick("find", None)}
        setup.call(f"{name}-find")
    setup.mark(name, "called" if kind == "mcp" else "made")
    location = setup.document(FILE, "locations", CHECKOUT)
    location["tool_approvals"] = [entry]
    return Item(setup, name, HOME, "home/.copilot", FILE, entry, location, "tool_approvals")


def set_checkout(item: Item, *paths: str) -> None:
    rename(item.content["locations"], CHECKOUT, item.pick(*paths))


@slip(approval)
def syntax(item: Item) -> None:
    item.pick(*SYNTAX_SLIPS)(item)


@slip(approval)
def file_with_a_near_name(item: Item) -> None:
    item.move(*(f"{item.base}/{name}.json" for name in ("permissions", "permission-config", "permissions_config")))


@slip(approval, advice=r"\$ROOT/repo")
def under_a_parent_folder(item: Item) -> None:
    set_checkout(item, ROOT, f"{ROOT}/")


@slip(approval, advice=r"\$ROOT/repo")
def under_a_pattern(item: Item) -> None:
    set_checkout(item, "*", f"{ROOT}/*", f"{CHECKOUT}/**", ".", "~/../repo")


@slip(approval)
def root_with_a_final_slash(item: Item) -> None:
    set_checkout(item, f"{CHECKOUT}/")


@slip(approval)
def without_the_wrapper(item: Item) -> None:
    item.write(item.content["locations"])


@slip(approval, advice="`locations`")
def without_a_location(item: Item) -> None:
    item.write(item.holder)


@slip(approval)
def list_misnamed(item: Item) -> None:
    rename(item.holder, item.key, item.pick("toolApprovals", "approvals", "tool_approval", "allowed_tools"))


@slip(approval)
def kind_under_another_key(item: Item) -> None:
    item.rename("kind", "type", "Kind")


@slip(approval, kind="commands")
def kind_by_the_tools_name(item: Item) -> None:
    item.entry["kind"] = item.pick("shell", "bash", "command")


@slip(approval, kind="commands")
def commands_misnamed(item: Item) -> None:
    item.rename("commandIdentifiers", "commands", "command_identifiers", "commandIdentifier")


@slip(approval, kind="commands")
def command_in_another_form(item: Item) -> None:
    item.entry["commandIdentifiers"] = item.pick(["shell(touch)"], ["Bash(touch:*)"], ["touch *"], ["touch:*"], "touch")


@slip(approval, kind="mcp", advice="null")
def all_tools_in_another_form(item: Item) -> None:
    del item.entry["toolName"]
    item.entry |= item.pick({}, {"toolName": "*"})
