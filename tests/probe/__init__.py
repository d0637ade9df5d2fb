"""Asks the real GitHub Copilot CLI what it does with a tree of files: offline, with no account.

docs/contributing/conformance.md describes the case format and the verbs of `python3 -m probe`.
"""

from .case import Json, rewrite, scratch_tree, write_tree
from .cli import PINNED, binary, environment, isolated
from .model import scripted_model
from .verbs import ask, ask_at

__all__ = [
    "PINNED",
    "Json",
    "ask",
    "ask_at",
    "binary",
    "environment",
    "isolated",
    "rewrite",
    "scratch_tree",
    "scripted_model",
    "write_tree",
]
