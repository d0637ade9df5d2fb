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


def scope(item: Item, *patterns: str) -> None:
    """`DIR` stands for the folder of the file that the model views."""
    item.entry["applyTo"] = item.pick(*patterns).replace("DIR", item.name)


@slip(instructions)
def suffix_wrong(item: Item) -> None:
    item.move(item.file.replace(".instructions.md", item.pick(".md", "-instructions.md", ".instructions.txt", ".mdc")))


@slip(instructions, place=PROJECT)
def folder_misnamed(item: Item) -> None:
    folder = item.pick(".github/instruction", ".github", ".github/copilot/instructions", ".copilot/instructions")
    item.move(item.file.replace(".github/instructions", folder))


@slip(instructions)
def scope_under_another_key(item: Item) -> None:
    scope(item, '"**/*.md"')
    item.setup.marks.remove(item.setup.ban(item.name, "works"))
    item.setup.turns[:] = [turn for turn in item.setup.turns if not turn["args"].get("path", "").endswith(".md")]
    item.rename("applyTo", "appliesTo", "apply_to", "applyto", "globs", "fileMatchPattern")


@slip(instructions)
def globs_written_another_way(item: Item) -> None:
    scope(item, "**/*.ts", "['**/*.js', '**/*.ts']", "'*.{js,ts}'", "./DIR/**", "'**/*.js, **/*.ts'")


@slip(instructions)
def globs_without_commas(item: Item) -> None:
    scope(item, *(f"'db/**{mark}DIR/**'" for mark in (";", "; ", " ", "|", "\uff0c")))


@slip(instructions)
def globs_without_commas_or_quotes(item: Item) -> None:
    scope(item, "**/*.js;**/*.ts", "**/*.js **/*.ts")


@slip(instructions)
def glob_in_typographic_quotes(item: Item) -> None:
    scope(item, "“**/*.ts”", "\u2018DIR/**\u2019", "“**/*.ts, **/*.js”")


@slip(instructions)
def glob_from_the_wrong_folder(item: Item) -> None:
    scope(item, "/DIR/**", "../../DIR/**", "${workspaceFolder}/DIR/**")


@slip(instructions)
def glob_with_backslashes(item: Item) -> None:
    scope(item, r"DIR\**\*.ts", r"DIR\src\main.ts", r"'\*\*/\*.ts'")


@slip(instructions)
def choices_in_other_brackets(item: Item) -> None:
    scope(item, "'**/*.(js|ts)'", "'**/*.[js,ts]'", "'**/*.{js, ts}'", "'[**/*.js, **/*.ts]'")


@slip(instructions)
def two_stars_within_a_name(item: Item) -> None:
    scope(item, "DIR/**.ts")


@slip(instructions)
def word_for_every_file(item: Item) -> None:
    scope(item, "all", "always")


@slip(instructions, advice="regular expression")
def regular_expression(item: Item) -> None:
    scope(item, r"'.*\.ts$'", "^DIR/")


@slip(instructions, place=PROJECT)
def folder_alone(item: Item) -> None:
    scope(item, "DIR", "DIR/", "DIR/src")


@slip(instructions, place=PROJECT)
def glob_in_another_case(item: Item) -> None:
    scope(item, "'**/*.TS'", "DIR/Src/**")


@slip(instructions, place=PROJECT)
def glob_too_shallow(item: Item) -> None:
    scope(item, "DIR/*.ts", "src/**", ".ts")


@slip(instructions)
def text_in_the_frontmatter(item: Item) -> None:
    item.entry["rules"] = item.content.body
    item.content.body = ""
