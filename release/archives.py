"""The archive for C: the header, and the shared and the static library."""

import shutil
import tempfile
from pathlib import Path

from .platforms import Platform
from .project import NAME, ROOT, VERSION


def archive_name(platform: Platform) -> str:
    return f"{NAME}-c-{VERSION}-{platform.name}"


def pack_c_archive(platform: Platform, libraries: Path, out: Path) -> None:
    on_windows = platform.system == "win32"
    linked_against = ["kendex_copilot.lib", "kendex_copilot.dll.lib"] if on_windows else ["libkendex_copilot.a"]
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, archive_name(platform))
        shutil.copytree(ROOT / "include", contents / "include")
        shutil.copy(ROOT / "LICENSE", contents)
        (contents / "lib").mkdir()
        for name in [platform.shared_library("kendex_copilot"), *linked_against]:
            shutil.copy(libraries / name, contents / "lib")
        shutil.make_archive(str(out / contents.name), "zip" if on_windows else "gztar", scratch, contents.name)
