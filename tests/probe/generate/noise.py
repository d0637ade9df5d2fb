"""What hands and editors do to a file."""

import base64
import json
import re

from ..case import Json
from .draft import Dice

BOM = "\ufeff"
WRONG_TYPES: tuple[Json, ...] = (None, True, 3, "text", [], ["text"], [1], {}, {"key": 1}, "true", "")
ODD_SCALARS = (
    *("Use when: tests fail", "ends in a colon:", "a # comment", "C#-friendly", "'single ''quoted'''", '"double\\n"'),
    *('"bad \\d escape"', '"quoted" then more', "`code` first", "@mention", "*bold* text", "%percent", "!important x"),
    *(
        "&anchor text",
        "[file]",
        "[a] b",
        "{a: b}",
        "{{ template }}",
        "42",
        "1.5",
        "1e3",
        "0x1F",
        "007",
        "1_000",
        "true",
    ),
    *(
        "False",
        "yes",
        "no",
        "null",
        "~",
        "",
        '""',
        "' padded '",
        "2024-01-01",
        "12:30",
        "héllo → 世界 🚀",
        "- dash",
        "? q",
    ),
    *("|\n  line one\n  line two", ">\n  folded\n  text", ">-\n  folded\n\n  text", "|+\n  kept\n", "first\n  second"),
    *("\n  on the next line", "\n  - one\n  - two", "\n- one", "it's fine", "see https://example.test/a", "a,b , c"),
    *("trailing space  ", "a\tb", "“curly”", "'unclosed", "[a, b]", "[]", "!!str 5", "|2\n    indented", "a --- b"),
)
ODD_LINES = (
    *(
        "# a comment",
        "",
        "  ",
        "license: MIT",
        "version: 1.0",
        "metadata:\n  author: me\n  tags: [a, b]",
        "color: blue",
    ),
    *("metadata:\n\tauthor: me", "metadata:\n  a: 1\n  a: 2", "just some words", "key:value", " indented: 1", "1: one"),
    *("base: &base {a: 1}\nother: *base", "handoffs:\n  - label: Go\n    agent: x", "'quoted key': 1", "Name: Other"),
)
ODD_OPENINGS = ("--- \n", "\n---\n", " ---\n", "----\n", "", "<!-- note -->\n---\n", "---\n\n", "---\t\n", "+++\n")
ODD_CLOSINGS = ("--- \n", "---", "...\n", "----\n", "", " ---\n", "---text\n", "\n---\n\n", "---\n---\n")


def saved(dice: Dice, text: str, rate: float = 0.06) -> Json:
    if dice.chance(rate * 1.5):
        text = text.replace("\n", "\r\n")
    if dice.chance(rate):
        text = BOM + text
    if dice.chance(rate):
        text = text.rstrip()
    if dice.chance(rate / 5) and "$ROOT" not in text:
        data = dice.pick((text.encode("utf-16"), text.encode() + b"caf\xe9\n", b""))
        return {"base64": base64.b64encode(data).decode()}
    return text


def markdown(dice: Dice, lines: list[str], body: str) -> Json:
    lines = list(lines)
    if dice.chance(0.15):
        lines.append(dice.pick(ODD_LINES))
    if lines and dice.chance(0.02):
        lines.append(dice.pick(lines))
    if dice.chance(0.3):
        dice.random.shuffle(lines)
    opening, closing = dice.mostly("---\n", ODD_OPENINGS, 0.04), dice.mostly("---\n", ODD_CLOSINGS, 0.04)
    return saved(dice, opening + "".join(f"{line}\n" for line in lines) + closing + body)


def mistyped(dice: Dice, value: Json, rate: float) -> Json:
    """The object, now and then with one member of another type."""
    if value and dice.chance(rate):
        return {**value, dice.pick(list(value)): dice.pick(WRONG_TYPES)}
    return value


def json_file(dice: Dice, value: Json, rate: float = 0.12) -> Json:
    text = json.dumps(value, indent=dice.pick((2, 2, 4, "\t", None)), ensure_ascii=False) + "\n"
    slips = (
        f"// kept by the team\n{text}",
        text.replace("{", "{ /* note */", 1),
        re.sub(r"(\s*\}\s*)\Z", r",\1", text),
        re.sub(r"(\s*\])", r",\1", text, count=1),
        BOM + text,
        text.replace(",", "", 1),
        f"{text}}}\n",
        text.replace("{", '{"$schema": "https://example.test/schema.json", ', 1),
        "",
    )
    text = dice.mostly(text, slips, rate)
    return text.replace("\n", "\r\n") if dice.chance(0.08) else text
