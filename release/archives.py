"""The release files: the lone program, and for C the header with the shared and the static library."""

import shutil
import tempfile
from pathlib import Path

from .platforms import Platform
from .project import NAME, ROOT, VERSION


def archive_name(platform: Platform) -> str:
    return f"{NAME}-c-{VERSION}-{platform.name}"


def program_archive_name(platform: Platform) -> str:
    return f"{NAME}-{VERSION}-{platform.name}"


def pack_c_archive(platform: Platform, libraries: Path, out: Path) -> None:
    on_windows = platform.system == "win32"
    linked_against = ["kendex_copilot.lib", "kendex_copilot.dll.lib"] if on_windows else ["libkendex_copilot.a"]
    files = {f"lib/{name}": libraries / name for name in [platform.shared_library("kendex_copilot"), *linked_against]}
    files |= {f"include/{header.name}": header for header in (ROOT / "include").iterdir()}
    pack(platform, files, out / archive_name(platform))


def pack_program(platform: Platform, built: Path, out: Path) -> None:
    files = {platform.program: built / platform.program, "README.md": ROOT / "README.md"}
    pack(platform, files, out / program_archive_name(platform))


def pack(platform: Platform, files: dict[str, Path], archive: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in {**files, "LICENSE": ROOT / "LICENSE"}.items():
            copy = Path(scratch, archive.name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
        shutil.make_archive(str(archive), "zip" if platform.system == "win32" else "gztar", scratch, archive.name)
