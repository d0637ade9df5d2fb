"""Builds the prebuilt packages. Run it as `make dist`."""

import argparse
import sys

from . import libraries, platforms
from .archives import pack_c_archive, pack_program
from .npm import pack_addon, pack_main_package
from .project import DIST, refuse_other_version
from .wheels import pack_sdist, pack_wheel


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m release", description=__doc__)
    parser.add_argument("platforms", nargs="*", type=platforms.named, metavar="PLATFORM", help="the default is all")
    parser.add_argument("--profile", default="dist", help="Cargo's profile")
    parser.add_argument("--system-linker", action="store_true", help="link with this machine's own tools")
    parser.add_argument("--check-tag", metavar="TAG", help="build nothing, and fail unless every version is this tag's")
    arguments = parser.parse_args()
    if arguments.check_tag is not None:
        return refuse_other_version(arguments.check_tag)

    DIST.mkdir(exist_ok=True)
    pack_sdist(DIST)
    pack_main_package(DIST)
    for platform in arguments.platforms or platforms.PLATFORMS:
        print(f"Building for {platform.name}", file=sys.stderr, flush=True)
        built = libraries.build(platform, arguments.profile, arguments.system_linker)
        pack_wheel(platform, built, DIST)
        pack_addon(platform, built, DIST)
        pack_c_archive(platform, built, DIST)
        pack_program(platform, built, DIST)

    for package in sorted(DIST.glob("kendex?copilot-*")):
        print(f"{package.stat().st_size / 1e6:6.1f} MB  {package.name}")


if __name__ == "__main__":
    main()
