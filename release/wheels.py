"""The Python packages. maturin writes their metadata, but would build the core again, so `wheel` does the packing."""

import shutil
import sys
import tempfile
from pathlib import Path

from .platforms import Platform
from .project import ROOT, run

BINDINGS = ROOT / "bindings-python"
STABLE_ABI = "cp310-abi3"
BUILT_IN_PLACE = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")


def pack_sdist(out: Path) -> None:
    run("maturin", "sdist", "--out", out, cwd=BINDINGS)


def pack_wheel(platform: Platform, libraries: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, "contents")
        package = shutil.copytree(
            BINDINGS / "python/kendex_copilot", contents / "kendex_copilot", ignore=BUILT_IN_PLACE
        )
        module = "_native.pyd" if platform.system == "win32" else "_native.abi3.so"
        shutil.copy(libraries / platform.shared_library("kendex_copilot_python"), package / module)
        write_metadata(contents, f"{STABLE_ABI}-{platform.wheel_tag}")

        run("wheel", "pack", contents, "--dest-dir", scratch)
        (wheel,) = Path(scratch).glob("*.whl")
        if platform.target.endswith("-gnu"):
            run("auditwheel", "repair", "--plat", "auto", "--wheel-dir", out, wheel)
        else:
            shutil.copy(wheel, out)


def write_metadata(contents: Path, tag: str) -> None:
    options = ["--metadata-directory", str(contents), "--interpreter", sys.executable]
    run("maturin", "pep517", "write-dist-info", *options, cwd=BINDINGS)
    (description,) = contents.glob("*.dist-info/WHEEL")
    # maturin has tagged it for this machine.
    untagged = [line for line in description.read_text().splitlines() if line and not line.startswith("Tag:")]
    description.write_text("\n".join([*untagged, f"Tag: {tag}", ""]))
