"""Delta debugging of a case."""

from collections.abc import Callable

from .case import Json


def reduced(items: list[str], holds: Callable[[list[str]], bool]) -> list[str]:
    """Drop ever smaller runs of items while the property holds."""
    size = len(items)
    while size > 1:
        size, start = (size + 1) // 2, 0
        while start < len(items):
            rest = items[:start] + items[start + size :]
            if holds(rest):
                items = rest
            else:
                start += size
    return items


def shrink(case: Json, clue: str, disagrees: Callable[[Json], bool]) -> Json:
    """The case with only the files and variables that the disagreement needs."""

    def only(key: str, names: list[str]) -> Json:
        return {**case, key: {name: value for name, value in case[key].items() if name in names}}

    # Each try costs a start of the CLI, so guess first: the files that the clue names, and the configuration.
    guess = only("files", [name for name in case["files"] if name in clue or not name.endswith(".md")])
    if disagrees(guess):
        case = guess
    case = only("files", reduced(list(case["files"]), lambda names: disagrees(only("files", names))))
    if case.get("env") and disagrees(only("env", [])):
        case = only("env", [])
    return case
