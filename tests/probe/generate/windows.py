"""Makes a tree one that Windows can hold, with the spellings that only work there."""

import json
import re

from ..case import Json, can_exist_on_windows, rewrite
from .draft import Draft

# The names that Copilot looks for. On Windows, their letter case is the author's to choose.
FIXED_NAME = re.compile(
    r"\.github|\.claude|\.agents|skills|agents|hooks|instructions|rules|commands|extensions|SKILL\.md|AGENTS\.md"
    r"|CLAUDE\.md|copilot-instructions\.md|\.?mcp\.json|lsp\.json|settings(\.local)?\.json|plugin\.json|hooks\.json"
)


def respell(draft: Draft) -> None:
    """A folder has one spelling, however many files lie in it."""
    spellings: dict[str, str] = {}

    def spelt(path: str) -> str:
        parent, _, name = path.rpartition("/")
        if path.lower() not in spellings:
            is_free = FIXED_NAME.fullmatch(name) and path.startswith("repo/")
            name = draft.mostly(name, (name.upper(), name.lower(), name.title()), 0.08) if is_free else name
            spellings[path.lower()] = f"{spelt(parent)}/{name}" if parent else name
        return spellings[path.lower()]

    files: dict[str, Json] = {}
    for path, content in draft.files.items():
        if can_exist_on_windows([*files, spelt(path)]):
            files.setdefault(spelt(path), content)
    draft.files = files


def adapt(draft: Draft) -> None:
    # A hook for Linux alone would deny the calls through which the probe sees language servers.
    key = draft.pick(("windows", "powershell"))
    draft.files = rewrite(rewrite(draft.files, '"linux":', f'"{key}":'), json.dumps('"linux":')[1:-1], f'\\"{key}\\":')
    draft.files.pop("policy/managed-settings.json", None)  # under Wine the CLI refuses every one
    respell(draft)
