"""A tree in the making, and the dice that shape it."""

import random
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from ..case import Json

T = TypeVar("T")
# Few, so that they clash.
NAMES = ("lint", "deploy", "review", "docs", "db", "db-old", "Lint", "test", "v9", "v10", "release", "triage")


class Dice:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.serial = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def mostly(self, usual: T, odd: Sequence[T], rate: float = 0.12) -> T:
        return self.pick(odd) if self.chance(rate) else usual

    def some(self, options: Sequence[T], least: int, most: int) -> list[T]:
        return self.random.sample(options, min(len(options), self.random.randint(least, most)))

    def times(self, least: int, most: int) -> Iterator[int]:
        return iter(range(self.random.randint(least, most)))

    def unique(self) -> int:
        self.serial += 1
        return self.serial


class Draft(Dice):
    def __init__(self, seed: int, mode: str) -> None:
        super().__init__(seed)
        self.mode = mode
        self.files: dict[str, Json] = {}
        self.env: dict[str, str] = {}
        self.git = self.hooks_can_run = True
        self.has_language_servers = self.has_extensions = False
        self.plugins: list[str] = []  # their folders
        self.root = self.cwd = "repo"
        self.config = "home/.copilot"
        self.state: Json = {}  # config.json
        self.user: Json = {}  # the user's settings.json
        self.layers: list[Json] = [{}, {}, {}, {}]  # the repository's four settings files, lowest first

    def put(self, name: str, content: Json) -> None:
        """The first to take a path keeps it, and nothing goes below a file or a link."""
        parents = {str(parent) for parent in PurePosixPath(name).parents}
        if not any(other == name or other in parents or other.startswith(f"{name}/") for other in self.files):
            self.files[name] = content

    def folder(self) -> str:
        """Mostly the root or a folder on the way to the working directory; now and then one off the way."""
        cwd = PurePosixPath(self.cwd)
        way = [str(folder) for folder in (cwd, *cwd.parents)][:-1]
        return self.mostly(self.pick([self.root, *way]), ("repo", f"{self.root}/other", f"{self.cwd}/below", "home"))

    def case(self) -> Json:
        return {"cwd": self.cwd, "git": self.git, "trusted": False, "env": self.env, "files": self.files}


class FocusedDraft(Draft):
    """Each tree makes a few rare choices often, so that they meet each other and every layer."""

    def __init__(self, seed: int, mode: str) -> None:
        super().__init__(seed, mode)
        self.seed = seed

    def taste(self, choice: object) -> random.Random:
        """The same throughout one tree for the same choice."""
        return random.Random(f"{self.seed} {choice!r}")

    def chance(self, probability: float) -> bool:
        liked = probability < 0.3 and self.taste(probability).random() < 0.25
        return super().chance(min(0.7, probability * 6) if liked else probability)

    def pick(self, options: Sequence[T]) -> T:
        return self.taste(options).choice(options) if self.random.random() < 0.4 else super().pick(options)

    def mostly(self, usual: T, odd: Sequence[T], rate: float = 0.12) -> T:
        liked = self.taste(odd).random() < 0.25
        return self.pick(odd) if self.random.random() < (min(0.7, rate * 5) if liked else rate) else usual
