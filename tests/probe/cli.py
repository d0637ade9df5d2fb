"""The CLI's binary, its environment, and the private network and policy folder that it runs with."""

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
from .windows_paths import is_on_windows

PINNED = "1.0.102"
CACHE = Path(tempfile.gettempdir()) / "copilot-probe"
TIMEOUT_S = 120
CLONE_NEWNET = 0x40000000
CLONE_NEWNS = 0x00020000
POLICY_FOLDER = Path("/etc/github-copilot")
# A case's `env` may replace these. With fewer tokens, a large tree's instructions fail the run.
MODEL = {"COPILOT_MODEL": "scripted", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000"}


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


def bare_runtime(version: str) -> Path:
    """A program that answers discovery calls as the release does, at a tenth of the CPU time of the whole CLI.

    The CLI unpacks it on its first start. Only the pinned release's answers were compared, so others start whole.
    """
    unpacked = (CACHE / version / "cache/copilot/pkg").glob(f"*/{PINNED}/prebuilds/*/copilot-runtime")
    return next(unpacked, binary(version))


def tree_environment(case: Json, root: Path) -> dict[str, str]:
    """What the CLI and the library both see. It is bare, so no token reaches either."""
    return {"PATH": os.environ["PATH"], "HOME": str(root / "home"), **placed(case.get("env", {}), root)}


def model_environment(model_url: str) -> dict[str, str]:
    """What makes the CLI run offline, against the scripted model."""
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": model_url,
    }


def environment(case: Json, root: Path, model_url: str) -> dict[str, str]:
    cache = {"XDG_CACHE_HOME": str(CACHE / version_of(case) / "cache")}
    return {**cache, **MODEL, **tree_environment(case, root), **model_environment(model_url)}


def unshare(flag: int, what: str) -> None:
    """Give this thread, and the processes that it starts, a namespace of their own."""
    if ctypes.CDLL(None, use_errno=True).unshare(flag) != 0:
        raise OSError(ctypes.get_errno(), f"cannot make {what}; run under `unshare -r`")


def private_network() -> None:
    unshare(CLONE_NEWNET, "a private network")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def mount_policy(root: Path) -> None:
    """Show the tree's policy/ as the machine's policy folder, to this thread and its children alone."""
    unshare(CLONE_NEWNS, "a private mount namespace")
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    # The mount point is made in a layer over /etc, so that the real /etc is never written.
    layer = root / "etc-layer"
    layer.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", layer], check=True)
    (layer / POLICY_FOLDER.name).mkdir()
    subprocess.run(["mount", "-t", "overlay", "overlay", "-o", f"lowerdir={layer}:/etc", "/etc"], check=True)
    subprocess.run(["mount", "--bind", root / "policy", POLICY_FOLDER], check=True)


def isolated(action: Callable[[Json, Path], Json], case: Json, root: Path) -> Json:
    """Run the action on a thread with a network of its own, so a case's URLs reach nothing."""
    if is_on_windows(root):
        return action(case, root)  # all of Wine is in such a network
    binary(version_of(case))

    def job() -> Json:
        private_network()
        if (root / "policy").exists():
            mount_policy(root)
        return action(case, root)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()
