"""The npm packages: one with each platform's addon, and the main package, for which npm picks among them."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from .platforms import PLATFORMS, Platform
from .project import NAME, NPM_MANIFEST, ROOT, VERSION, run

OF_A_LOCAL_BUILD = (".node", "/built-addon.js")


def package_name(platform: Platform) -> str:
    return f"{NAME}-{platform.npm_suffix}"


def pack_main_package(out: Path) -> None:
    """The checkout's package.json builds an addon, as an install from git must. This one depends on prebuilt addons."""
    manifest = {key: value for key, value in NPM_MANIFEST.items() if key not in ("scripts", "devDependencies")}
    manifest["files"] = [pattern for pattern in manifest["files"] if not pattern.endswith(OF_A_LOCAL_BUILD)]
    manifest["optionalDependencies"] = {package_name(platform): VERSION for platform in PLATFORMS}
    sources = [path for pattern in [*manifest["files"], "README.md"] for path in ROOT.glob(pattern)]
    pack(manifest, {path.relative_to(ROOT).as_posix(): path for path in sources}, out)


def pack_addon(platform: Platform, libraries: Path, out: Path) -> None:
    addon = f"{NAME}.{platform.npm_suffix}.node"
    manifest = {
        **{key: NPM_MANIFEST[key] for key in ("version", "license", "engines", "keywords")},
        "name": package_name(platform),
        "description": f"The addon of {NAME} for {platform.name}. Install {NAME}, and npm adds this package.",
        "main": addon,
        "os": [platform.system],
        "cpu": [platform.cpu],
        **({"libc": ["musl" if platform.is_musl else "glibc"]} if platform.system == "linux" else {}),
    }
    pack(
        manifest,
        {addon: libraries / platform.shared_library("kendex_copilot_node"), "README.md": ROOT / "README.md"},
        out,
    )


def pack(manifest: dict[str, Any], files: dict[str, Path], out: Path) -> None:
    # npm takes a package from a workflow only if it names that workflow's repository.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        manifest["repository"] = {"type": "git", "url": f"git+{os.environ['GITHUB_SERVER_URL']}/{repository}.git"}
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in {**files, "LICENSE": ROOT / "LICENSE"}.items():
            copy = Path(scratch, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy)
            else:
                shutil.copy(source, copy)
        Path(scratch, "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        run("npm", "pack", "--loglevel=warn", "--pack-destination", out, cwd=Path(scratch))
