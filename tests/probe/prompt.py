"""What the first request says beyond the items themselves: imported files, and how each skill is listed.

The library keeps both inside other rows, so `of_state` lays them out as kinds of their own.
"""

import html
import re

from .case import Json
from .model import message_text, offered_skills

IMPORT = re.compile(r'<imported_custom_instruction source="([^"]*)">')
NAMES = re.compile(r"^Additional skills available \(invoke by name\): (.*?)(?:\.\.\. and \d+ more)?$", re.M)
BUILT_IN_SKILLS = ("customize-cloud-agent", "github-pr-media")


def named_skills(request: Json) -> list[str]:
    line = NAMES.search(message_text(request))
    return [name for name in (line[1].split(", ") if line else []) if name and name not in BUILT_IN_SKILLS]


def of_request(request: Json) -> Json:
    """Skills are listed only if some are not described."""
    named = [{"name": name, "listing": "named"} for name in named_skills(request)]
    described = [{"name": skill["name"], "listing": "described"} for skill in offered_skills(request)]
    return {
        "imports": [{"path": html.unescape(path)} for path in IMPORT.findall(message_text(request))],
        "listedSkills": described + named if named else [],
    }


def of_state(state: Json) -> Json:
    sent = [row for row in state["instructions"] if row["status"] == "active"]
    listed = [row for row in state["skills"] if row["listing"] in ("described", "named")]
    return {
        "imports": [{"path": path, "status": "active"} for row in sent for path in row["imports"]],
        "listedSkills": listed if any(row["listing"] == "named" for row in listed) else [],
    }
