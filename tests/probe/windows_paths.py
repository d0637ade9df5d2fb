"""A tree on Wine's drive has two names. The probe uses this machine's, and translates for the CLI."""

import re
from pathlib import Path
from typing import Any

Json = Any
DRIVE = "drive_c"
# Where the CLI reads each part of a tree's policy/ on Windows.
POLICY_PLACES = {
    "policy.d": "ProgramData/GitHub/Copilot/policy.d",
    "managed-settings.json": "Program Files/GitHubCopilot/managed-settings.json",
}


def is_on_windows(root: Path) -> bool:
    return root.parent.name == DRIVE


def each_text(value: Json, change: Any) -> Json:
    if isinstance(value, dict):
        return {change(key): each_text(member, change) for key, member in value.items()}
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def for_cli(value: Json, root: Path) -> Json:
    """With `/`, which needs no escape inside a file's JSON."""
    return each_text(value, lambda text: text.replace(str(root), f"C:/{root.name}")) if is_on_windows(root) else value


def from_cli(value: Json, root: Path) -> Json:
    if not is_on_windows(root):
        return value
    places = {root.name: str(root), **{place: f"{root}/policy/{part}" for part, place in POLICY_PLACES.items()}}
    either_separator = "|".join(re.escape(place).replace("/", r"[\\/]") for place in places)
    path = re.compile(rf'(?:\\\\\?\\|(?<=file://)/)?[Cc]:[\\/](?:{either_separator})[^"<>\n]*')

    def here(found: re.Match[str]) -> str:
        below_drive = found[0].replace("\\", "/").split(":/", 1)[1]
        place = next(place for place in places if below_drive.startswith(place))
        return places[place] + below_drive.removeprefix(place)

    return each_text(value, lambda text: path.sub(here, text))
