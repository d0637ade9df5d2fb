"""Unpacks packages into the tools folder. Nothing is installed on the machine itself."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent.parent
TOOLS = Path(os.environ.get("KENDEX_WINDOWS_TOOLS", REPOSITORY / "target/windows-tools"))
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=sys.stderr)


def tool(name: str, set_up: Callable[[Path], None], within: Path = TOOLS) -> Path:
    """The tool's folder, which is filled on first use. A set-up that was cut short starts again."""
    folder, ready = within / name, within / f"{name}.ready"
    within.mkdir(parents=True, exist_ok=True)
    with (within / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not ready.exists():
            shutil.rmtree(folder, ignore_errors=True)
            set_up(folder)
            ready.touch()
    return folder


def from_conda_forge(folder: Path, *arguments: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("micromamba is not on PATH. It fetches the Windows tools; see docs/contributing/README.md.")
    options = ["--yes", "--quiet", "--root-prefix", str(TOOLS / "conda"), "--override-channels", "-c", "conda-forge"]
    run("micromamba", "create", *options, "--prefix", folder, *arguments)


def from_npm(folder: Path, package: str) -> None:
    folder.mkdir()
    run("npm", "pack", "--silent", package, cwd=folder)
    archive = next(folder.glob("*.tgz"))
    run("tar", "--extract", "--strip-components=1", "--file", archive, cwd=folder)
    archive.unlink()


def debian_mirror() -> str:
    """The one that this machine's apt uses."""
    sources = subprocess.run(["apt-get", "update", "--print-uris"], check=True, capture_output=True, text=True).stdout
    if found := re.search(r"'(\S+/debian)/dists/", sources):
        return found[1]
    sys.exit("apt names no Debian mirror, and Wine is taken from Debian 13. See docs/contributing/README.md.")


def from_debian(folder: Path, suite: str, *packages: str, architecture: str = "amd64") -> None:
    """With package lists of its own, so the suite may be newer than the machine's."""
    apt = folder / "apt"
    for part in ("lists/partial", "cache/archives/partial"):
        (apt / part).mkdir(parents=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text(f"deb [signed-by={DEBIAN_KEYS}] {debian_mirror()} {suite} main\n")
    places = {
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": Path(os.devnull),
        "Dir::State::Lists": apt / "lists",
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt / "cache",
    }
    options = [f"--option={key}={place}" for key, place in places.items()]
    options.append(f"--option=APT::Architecture={architecture}")
    run("apt-get", "--quiet", *options, "update")
    run("apt-get", "--quiet", *options, "download", "--target-release", suite, *packages, cwd=apt)
    for package in apt.glob("*.deb"):
        run("dpkg-deb", "--extract", package, folder)
    shutil.rmtree(apt)
