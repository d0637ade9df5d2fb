"""Frontmatter: the slips in fences and YAML that agents, skills and instructions share."""

from ..registry import slip
from ..setup import HOME, PROJECT, Item, Setup
from .agents import agent
from .instructions import instructions
from .skills import skill


def definition(setup: Setup) -> Item:
    return setup.pick(agent, skill)(setup, setup.pick(PROJECT, PROJECT, HOME))


def document(setup: Setup) -> Item:
    return setup.pick(definition, definition, unviewed)(setup)


def unviewed(setup: Setup) -> Item:
    """Instructions for files that the model never views, so that it must not get them."""
    item = instructions(setup, PROJECT)
    setup.files["repo/tools/run.py"] = "\n"
    item.entry["applyTo"] = '"tools/*.py"'
    setup.marks.remove(setup.ban(item.name, "works"))
    return item


@slip(document)
def fences_escaped(item: Item) -> None:
    item.replace("---\n", item.pick("\\---\n", "\\---\n\n", "\\-\\-\\-\n"), 2)


@slip(document)
def fences_of_other_marks(item: Item) -> None:
    item.replace("---\n", item.pick("--\n", "----\n", "—--\n", "***\n", "+++\n"), 2)


@slip(document)
def fences_of_code(item: Item) -> None:
    item.replace("---\n", "```yaml\n")
    item.replace("---\n", "```\n")


@slip(document)
def opening_fence_missing(item: Item) -> None:
    item.replace("---\n", "", item.pick(1, 2))


@slip(document)
def first_key_on_the_fence(item: Item) -> None:
    item.replace("---\n", item.pick("---", "--- "))


@slip(document)
def something_before_the_fence(item: Item) -> None:
    item.write(
        item.pick("# Title\n\n", "\n", "<!-- Generated -->\n", "// filepath: a.md\n", "\u200b") + str(item.content)
    )


@slip(document)
def closing_fence_wrong(item: Item) -> None:
    item.replace("\n---\n", item.pick("\n  ---\n", "\n--\n", "\n...\n", "---\n", "\n"))


@slip(definition)
def closing_fence_missing_before_a_rule(item: Item) -> None:
    item.replace("\n---\n\n", "\n\n# Steps\n\nRead it all.\n\n---\n\n")


@slip(document)
def saved_on_windows(item: Item) -> None:
    item.write(item.pick("", "\ufeff") + str(item.content).replace("\n", "\r\n"))


@slip(document)
def space_after_the_fences(item: Item) -> None:
    item.replace("---\n", "--- \n", 2)


@slip(definition)
def colon_in_the_description(item: Item) -> None:
    item.entry["description"] = item.pick("Use when: ", "[Beta] ", "`x` ", "@team ") + item.entry["description"]


@slip(definition)
def hash_in_the_description(item: Item) -> None:
    item.entry["description"] = "Fixes #12. " + item.entry["description"]


@slip(definition)
def description_folded(item: Item) -> None:
    item.entry["description"] = item.pick(">", "|", ">-") + "\n  Use when: " + item.entry["description"]


@slip(definition)
def description_under_another_key(item: Item) -> None:
    item.rename("description", "Description", "desc")


@slip(definition, advice="twice|duplicate|already|more than once")
def key_given_twice(item: Item) -> None:
    item.replace("description:", "description: Helps\ndescription:")


@slip(definition)
def no_space_after_a_colon(item: Item) -> None:
    item.replace("description: ", "description:")


@slip(definition)
def flag_in_quotes(item: Item) -> None:
    item.entry["user-invocable"] = item.pick('"true"', "yes")


@slip(definition, advice="below the (second|frontmatter)")
def text_under_a_key(item: Item) -> None:
    item.entry[item.pick("prompt", "instructions")] = item.content.body
    item.content.body = ""
