"""The programs that the CLI's sandbox needs on Linux, unpacked from Debian's packages on first use."""

import fcntl
import subprocess
import sys
import sysconfig
from pathlib import Path

from .cli import CACHE

FOLDER = CACHE / "sandbox"
PACKAGES = ("bubblewrap", "slirp4netns", "libslirp0", "iptables", "libip4tc2", "libip6tc2", "libxtables12",
            "libnftnl11", "libnetfilter-conntrack3", "libnfnetlink0")  # fmt: skip
NETWORK_PROGRAMS = {
    "slirp4netns": "bin/slirp4netns",
    "iptables": "sbin/iptables-nft",
    "ip6tables": "sbin/ip6tables-nft",
    "iptables-restore": "sbin/iptables-nft-restore",
    "ip6tables-restore": "sbin/ip6tables-nft-restore",
}
SYSTEM = "/usr/bin:/bin:/usr/sbin"
# The `PATH` of a machine that has all of the programs, only bubblewrap, or none.
SEARCH_PATHS = {
    "whole": f"{FOLDER}/bubblewrap:{FOLDER}/network:{SYSTEM}",
    "no network": f"{FOLDER}/bubblewrap:{SYSTEM}",
    "none": SYSTEM,
}


def write_starter(path: Path, program: str) -> None:
    libraries = FOLDER / "unpacked/usr/lib" / sysconfig.get_config_var("MULTIARCH")
    variables = f"LD_LIBRARY_PATH={libraries} XTABLES_LIBDIR={libraries}/xtables"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\n{variables} exec {FOLDER}/unpacked/usr/{program} "$@"\n')
    path.chmod(0o755)


def install_programs() -> None:
    """Call it before the network is made private."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (FOLDER / "bubblewrap/bwrap").exists():
            return
        subprocess.run(["apt-get", "download", "-qq", *PACKAGES], cwd=FOLDER, check=True, stdout=sys.stderr)
        for package in FOLDER.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, FOLDER / "unpacked"], check=True)
        for name, program in NETWORK_PROGRAMS.items():
            write_starter(FOLDER / "network" / name, program)
        write_starter(FOLDER / "bubblewrap/bwrap", "bin/bwrap")
