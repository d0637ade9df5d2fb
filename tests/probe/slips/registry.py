"""The table of slips. A function in `kinds/` joins it through `@slip`."""

import importlib
import pkgutil
import random
from collections.abc import Callable
from dataclasses import dataclass

from ..case import Json
from . import kinds
from .setup import Item, Setup

Maker = Callable[..., Item]
Change = Callable[[Item], None]


@dataclass(frozen=True)
class Slip:
    name: str
    make: Maker
    wishes: dict[str, Json]
    change: Change
    advice: str | None

    def working(self, seed: int) -> Item:
        """The item to change, among a few others."""
        setup = Setup(f"{self.name} {seed}")
        item = self.make(setup, **self.wishes)
        for make in setup.random.sample(BYSTANDERS, setup.pick(1, 2, 3)):
            make(setup)
        return item


SLIPS: dict[str, Slip] = {}
BYSTANDERS: list[Maker] = []


def bystander(make: Maker) -> Maker:
    """Lets any set-up have an item of this maker's beside the one with the slip."""
    BYSTANDERS.append(make)
    return make


def slip(make: Maker, advice: str | None = None, **wishes: Json) -> Callable[[Change], Change]:
    """Registers a change to the item that `make(setup, **wishes)` adds, as `FILE/FUNCTION`.

    If the change costs a mark, the library's fix must bring it back. Where there is no one plain repair, give
    `advice`: a regular expression for what the finding must say.
    """

    def register(change: Change) -> Change:
        name = f"{change.__module__.rpartition('.')[2]}/{change.__name__}".replace("_", "-")
        SLIPS[name] = Slip(name, make, wishes, change, advice)
        return change

    return register


def named(prefixes: list[str]) -> list[Slip]:
    for module in pkgutil.iter_modules(kinds.__path__):
        importlib.import_module(f"{kinds.__name__}.{module.name}")
    BYSTANDERS.sort(key=lambda make: make.__name__)
    return [SLIPS[name] for name in sorted(SLIPS) if name.startswith(tuple(prefixes or [""]))]


def drawn(slips: list[Slip], seed: int) -> Slip:
    """Each slip draws a lot of its own, so that a new slip leaves most seeds as they were."""
    return max(slips, key=lambda slip: random.Random(f"{seed} {slip.name}").random())
