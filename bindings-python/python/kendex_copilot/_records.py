"""Dataclasses that are built at their first use. To build one takes half a millisecond, and a hook uses few."""

import dataclasses
from threading import RLock
from typing import TYPE_CHECKING, Any

_unbuilt: dict[type, dict[str, bool]] = {}
_building = RLock()

if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:

    def dataclass(**settings: bool) -> Any:
        """Like the standard one, for a subclass of `LateDataclass`."""

        def put_off(cls: type) -> type:
            _unbuilt[cls] = settings
            return cls

        return put_off


class LateDataclass:
    """Has a stand-in for each member that `dataclasses` adds. Once a subclass is built, its own members hide these."""


class _StandIn:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, record: object, cls: type) -> Any:
        with _building:
            for base in cls.__mro__:
                if settings := _unbuilt.pop(base, None):
                    dataclasses.dataclass(**settings)(base)
        member = next(vars(base)[self.name] for base in cls.__mro__ if self._is_real_in(base))
        return member.__get__(record, cls) if callable(member) else member

    def _is_real_in(self, base: type) -> bool:
        if base is object and self.name not in vars(base):
            raise AttributeError(self.name)
        return vars(base).get(self.name, self) is not self


_METHODS = ("__init__", "__eq__", "__hash__", "__setattr__", "__delattr__", "__replace__")
for _name in (*_METHODS, "__match_args__", "__dataclass_fields__", "__dataclass_params__"):
    setattr(LateDataclass, _name, _StandIn(_name))
