"""Loads each area of the package at its first use, since a hook pays for its imports at every call."""

from collections.abc import Callable
from importlib import import_module


def lazy_exports(
    namespace: dict[str, object], exports: dict[str, list[str]]
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__all__`, `__getattr__` and `__dir__`, from the names that each module gives."""
    homes = {name: module for module, names in exports.items() for name in names}

    def load(name: str) -> object:
        if name == "__version__":
            return import_module("._generated.version", __package__).library_version()
        if name not in homes:
            raise AttributeError(f"module {__package__!r} has no attribute {name!r}")
        return namespace.setdefault(name, getattr(import_module(homes[name], __package__), name))

    return sorted(homes), load, lambda: sorted(homes)
