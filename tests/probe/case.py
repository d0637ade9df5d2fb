"""A case as data, and as files on disk."""

import base64
import contextlib
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .windows_paths import for_cli

Json = Any
ROOT = "$ROOT"
CONFIG = "home/.copilot/config.json"
KINDS = (
    *("skills", "agents", "instructions", "hooks", "mcpServers", "plugins"),
    *("lspServers", "extensions", "imports", "listedSkills"),
)


def rewrite(value: Json, old: str, new: str) -> Json:
    """A copy of the value with one text replaced in every string and key."""
    return json.loads(json.dumps(value).replace(old, new))


def placed(value: Json, root: Path) -> Json:
    return rewrite(value, ROOT, str(root))


def portable(value: Json, root: Path) -> Json:
    return rewrite(value, str(root), ROOT)


def pretty(value: Json) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def load(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def save(path: Path, value: Json) -> None:
    path.write_text(pretty(value), encoding="utf-8")


def mode_of(case: Json) -> str:
    return str(case.get("mode", "prompt"))


def working_directory(case: Json, root: Path) -> Path:
    return root / str(case.get("cwd", "repo"))


def is_link(content: object) -> bool:
    return isinstance(content, dict) and "symlink" in content


def can_exist_on_windows(names: list[str]) -> bool:
    """Wine would let such names be written, and then find one of them at random."""
    paths = {str(path) for name in names for path in (Path(name), *Path(name).parents[:-1])}
    is_refused = any(re.search(r'[<>:"|?*\\\0-\37]|[. ]$', path) for path in paths)
    return not is_refused and len({path.lower() for path in paths}) == len(paths)


def in_any_case(path: Path) -> Path:
    """The path as it is spelt on the disk, where that differs only in letter case."""
    if path.exists() or path == path.parent:
        return path
    parent = in_any_case(path.parent)
    return next((sibling for sibling in parent.glob("*") if sibling.name.lower() == path.name.lower()), path)


def content_bytes(content: Json) -> bytes | None:
    """What a `files` value holds; None for a link or a directory."""
    if isinstance(content, str):
        return content.encode()
    if "json" in content:
        return (json.dumps(content["json"], indent=2) + "\n").encode()
    if "base64" in content:
        return base64.b64decode(content["base64"])
    return str(content["script"]).encode() if "script" in content else None


def texts(case: Json) -> Iterator[tuple[str, str]]:
    """Each regular file of the case, as its `$ROOT` path and its text."""
    for name, content in case.get("files", {}).items():
        if (data := content_bytes(content)) is not None:
            yield f"{ROOT}/{name}", data.decode(errors="replace")


def write_tree(case: Json, root: Path) -> None:
    """Write the case under root: home/ is $HOME, repo/ is a git checkout, trusted by default."""
    (root / "home/.copilot").mkdir(parents=True, exist_ok=True)
    (root / "repo").mkdir(exist_ok=True)
    if case.get("git", True):
        subprocess.run(["git", "init", "-q", "--template=", str(root / "repo")], check=True)
    files = dict(case.get("files", {}))
    if case.get("trusted", True):
        files.setdefault(CONFIG, {"json": {"trustedFolders": [f"{ROOT}/repo"]}})
    for name, content in for_cli(placed(files, root), root).items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if (data := content_bytes(content)) is not None:
            path.write_bytes(data)
            # Whatever the umask: the CLI rejects a policy file that its group may write.
            path.chmod(0o755 if isinstance(content, dict) and "script" in content else 0o644)
        elif "symlink" in content:
            path.symlink_to(content["symlink"])
        else:
            path.mkdir(exist_ok=True)
    for name, mode in case.get("chmod", {}).items():
        (root / name).chmod(int(mode, 8))
    working_directory(case, root).mkdir(parents=True, exist_ok=True)


def is_for_windows(case: Json) -> bool:
    return bool(case.get("platform") == "windows")


def scratch_folder(case: Json) -> Path | None:
    if not is_for_windows(case):
        return None
    from .on_windows import wine  # that module needs this one

    return wine().drive


@contextlib.contextmanager
def scratch_tree(case: Json) -> Iterator[Path]:
    root = Path(tempfile.mkdtemp(prefix="case-", dir=scratch_folder(case))).resolve()
    try:
        write_tree(case, root)
        yield root
    finally:
        shutil.rmtree(root, ignore_errors=True)
