"""A set-up that works, and the items in it. Each item leaves marks: texts that only a working item puts in a run."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ..case import ROOT, Json

T = TypeVar("T")
PROJECT, HOME, PLUGIN = "project", "home", "plugin"
USER_SETTINGS = "home/.copilot/settings.json"
PROJECT_SETTINGS = "repo/.github/copilot/settings.json"
WORDS = ("audit", "notes", "lint", "review", "docs", "release", "tidy", "triage", "schema", "search", "deploy", "style")


class Script(str):
    """The text of an executable file."""


@dataclass
class Markdown:
    """Each value of `header` is YAML as it is written."""

    header: dict[str, str]
    body: str

    def __str__(self) -> str:
        lines = "".join(f"{key}: {value}\n" for key, value in self.header.items())
        return f"---\n{lines}---\n\n{self.body}\n" if self.header else f"{self.body}\n"


def text_of(content: Json) -> str:
    if isinstance(content, (str, Markdown)):
        return str(content)
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def rename(mapping: dict[str, Json], old: str, new: str) -> None:
    """Keeps the key's place among the others."""
    members = [(new if key == old else key, value) for key, value in mapping.items()]
    mapping.clear()
    mapping.update(members)


class Setup:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        # By path under the tree's root: text, a Script, Markdown, or anything else as JSON.
        self.files: dict[str, Json] = {"repo/README.md": "A project\n"}
        self.marks: set[str] = set()  # a run must show each of these
        self.banned: set[str] = set()  # and none of these
        self.turns: list[Json] = []
        self.flags: list[str] = []
        self.env: dict[str, str] = {}
        self.subcommands: list[list[str]] = []  # run first, such as ["plugin", "install", "$ROOT/repo/kit"]
        self.names = self.random.sample(WORDS, len(WORDS))

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def wish(self, wished: T | tuple[T, ...] | None, *choices: T) -> T:
        """What a slip asks for, or one of several that it asks for, or else any of the choices."""
        return self.pick(*wished) if isinstance(wished, tuple) else self.pick(*choices) if wished is None else wished

    def name(self) -> str:
        return self.names.pop()

    def mark(self, name: str, what: str = "works") -> str:
        self.marks.add(mark := f"MARK_{name}_{what}")
        return mark

    def ban(self, name: str, what: str) -> str:
        self.banned.add(mark := f"MARK_{name}_{what}")
        return mark

    def forbid(self, name: str) -> None:
        """For an item that is switched off: its marks must not show."""
        self.marks -= (marks := {mark for mark in self.marks if mark.startswith(f"MARK_{name}_")})
        self.banned |= marks

    def call(self, tool: str, **args: Json) -> None:
        if (turn := {"tool": tool, "args": args, "ofMainAgent": True}) not in self.turns:
            self.turns.append(turn)

    def document(self, path: str, *keys: str) -> Json:
        """The object at these keys of a JSON file, which items may share."""
        found = self.files.setdefault(path, {})
        for key in keys:
            found = found.setdefault(key, {})
        return found

    def plugin(self, loaded: str | None = None, manifest: str | None = None) -> "Item":
        """An empty plugin, which is loaded by a `flag`, from a `marketplace`, or by an `install`."""
        name = f"{self.name()}-kit"
        folder = f"repo/plugins/{name}"
        place = self.wish(manifest, "plugin.json", ".claude-plugin/plugin.json", ".github/plugin/plugin.json")
        entry = self.files[f"{folder}/{place}"] = {"name": name, "description": "Helps the team", "version": "1.0.0"}
        match self.wish(loaded, "flag", "marketplace"):
            case "flag":
                self.flags.append(f"--plugin-dir={ROOT}/{folder}")
            case "install":
                self.subcommands.append(["plugin", "install", f"{ROOT}/{folder}"])
            case _:
                empty = {"name": "team", "owner": {"name": "Team"}, "plugins": []}
                catalog = self.files.setdefault("repo/.github/plugin/marketplace.json", empty)
                catalog["plugins"].append({"name": name, "source": f"./plugins/{name}"})
                source = {"source": {"source": "directory", "path": "."}}
                self.document(PROJECT_SETTINGS, "extraKnownMarketplaces")["team"] = source
                self.document(PROJECT_SETTINGS, "enabledPlugins")[f"{name}@team"] = True
        return Item(self, name, PLUGIN, folder, f"{folder}/{place}", entry)

    def base(self, place: str) -> str:
        """The folder of a project, of the user's configuration, or of a new plugin."""
        return self.plugin().base if place == PLUGIN else {PROJECT: "repo", HOME: "home/.copilot"}[place]

    def case(self) -> Json:
        files = {
            path: {"script": content} if isinstance(content, Script) else text_of(content)
            for path, content in self.files.items()
        }
        asked = {"turns": self.turns, "flags": self.flags, "env": self.env, "subcommands": self.subcommands}
        return {"files": files, **asked, "marks": sorted(self.marks), "banned": sorted(self.banned)}


@dataclass
class Item:
    """What a slip changes."""

    setup: Setup
    name: str
    place: str
    base: str
    file: str
    entry: Json  # its own part of the file: a JSON object, or the header of Markdown
    holder: Json = None  # the object that holds the entry, or its list, under `key`
    key: str = ""
    also_blamed: list[str] = field(default_factory=list)  # other files on which the finding may stand

    @property
    def content(self) -> Json:
        return self.setup.files[self.file]

    def pick(self, *choices: T) -> T:
        return self.setup.pick(*choices)

    def write(self, content: Json) -> None:
        self.setup.files[self.file] = content

    def rename(self, old: str, *new: str) -> None:
        """Gives a key of the entry one of these other names."""
        assert old in self.entry, f"{self.file} has no {old}"
        rename(self.entry, old, self.pick(*new))

    def replace(self, old: str, new: str, count: int = 1) -> None:
        """Edits the file as text, so it comes after every change to `entry`."""
        text = text_of(self.content)
        assert old in text, f"{self.file} has no {old!r}"
        self.write(text.replace(old, new, count))

    def move(self, *paths: str) -> None:
        """Moves the file to one of these paths."""
        path = self.pick(*paths)
        self.setup.files[path] = self.setup.files.pop(self.file)
        self.file = path

    def blamed(self) -> Sequence[str]:
        return [self.file, *self.also_blamed]
