"""Slips in the text of any JSON file."""

import re

from .setup import Item, text_of

FIRST_KEY = re.compile(r'"(\w+)":')


def trailing_comma(item: Item) -> None:
    item.write(text_of(item.content).removesuffix("\n}\n") + ",\n}\n")


def comment(item: Item) -> None:
    item.replace("{\n", item.pick("{\n  // For the team\n", "/* For the team */\n{\n", "{\n  # For the team\n"))


def byte_order_mark(item: Item) -> None:
    item.replace("{", "\ufeff{")


def other_quotes(item: Item) -> None:
    item.write(
        FIRST_KEY.sub(item.pick(r"“\1”:", r"'\1':", r"\1:", r"”\1”:", "\u2018\\1\u2019:"), text_of(item.content), 1)
    )


def pasted_with_its_fence(item: Item) -> None:
    item.write(f"```json\n{text_of(item.content)}```\n")


def pasted_with_no_break_spaces(item: Item) -> None:
    item.replace("\n  ", "\n\u00a0\u00a0", -1)


def last_brace_missing_or_doubled(item: Item) -> None:
    item.write(text_of(item.content).removesuffix("}\n") + item.pick("", "}\n}\n"))


SYNTAX_SLIPS = (
    *(trailing_comma, comment, byte_order_mark, other_quotes),
    *(pasted_with_its_fence, pasted_with_no_break_spaces, last_brace_missing_or_doubled),
)
