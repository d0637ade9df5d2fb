"""The CLI's binary, its environment and the private network it runs in."""

import ctypes
import fcntl
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .case import Json, placed

PINNED = "1.0.102"
CACHE = Path(tempfile.gettempdir()) / "copilot-probe"
TIMEOUT_S = 120
CLONE_NEWNET = 0x40000000


def version_of(case: Json) -> str:
    return str(case.get("cli", PINNED))


def binary(version: str = PINNED) -> Path:
    """The path of a release, installed from npm on first use."""
    prefix = CACHE / version
    arch = "arm64" if platform.machine() in ("aarch64", "arm64") else "x64"
    path = prefix / f"node_modules/@github/copilot-{sys.platform}-{arch}/copilot"
    prefix.mkdir(parents=True, exist_ok=True)
    with (prefix / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a parallel job must not start a half-written binary
        if not path.exists():
            command = ["npm", "install", "--silent", "--prefix", str(prefix), f"@github/copilot@{version}"]
            subprocess.run(command, check=True, stdout=sys.stderr)
    return path


def tree_environment(case: Json, root: Path) -> dict[str, str]:
    """What the CLI and the library both see. It is bare, so no token reaches either."""
    return {"PATH": os.environ["PATH"], "HOME": str(root / "home"), **placed(case.get("env", {}), root)}


def environment(case: Json, root: Path, model_url: str) -> dict[str, str]:
    return {
        "XDG_CACHE_HOME": str(CACHE / version_of(case) / "cache"),
        "COPILOT_MODEL": "scripted",
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000",  # or a large tree's instructions fail the run
        **tree_environment(case, root),
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": model_url,
    }


def isolated(action: Callable[[Json, Path], Json], case: Json, root: Path) -> Json:
    """Run the action on a thread with a network of its own, so a case's URLs reach nothing."""
    binary(version_of(case))

    def job() -> Json:
        if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), "cannot make a private network; run under `unshare -r`")
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        return action(case, root)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()
