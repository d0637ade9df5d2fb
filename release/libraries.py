"""Compiles a platform's three native libraries and its program, from one build of the core."""

import os
import sys
from pathlib import Path

from .platforms import PLATFORMS, Platform
from .project import TARGET_FOLDER, TOOLS, run

PACKAGES = ("kendex-copilot-node", "kendex-copilot-python", "kendex-copilot-c", "kendex-copilot-cli")
OLDEST_GLIBC = "2.17"
# A standard library works only with the compiler of its own version, and conda-forge has this one for every target.
CROSS_RUST = "1.94.0"


def build(platform: Platform, profile: str, system_linker: bool) -> Path:
    """The folder in which Cargo leaves the libraries."""
    if system_linker:
        verb, target, env = ["cargo", "build"], platform.target, with_system_linker(platform)
    elif sys.platform != "linux":
        sys.exit("Only Linux can build for other platforms. Name this machine's platform, and pass --system-linker.")
    elif platform.system == "win32":
        # It locks files as Unix does, so it cannot be imported on Windows itself.
        from windows.toolchain import building_environment

        verb, target, env = ["cargo", "build"], platform.target, building_environment()
    else:
        target = f"{platform.target}.{OLDEST_GLIBC}" if platform.target.endswith("-gnu") else platform.target
        verb, env = ["cargo-zigbuild", "zigbuild"], with_rust_for(platform)

    # The module keeps to Python's stable ABI, so no interpreter has a say in it.
    env |= {"PYO3_NO_PYTHON": "1", "PYO3_BUILD_EXTENSION_MODULE": "1"}
    if platform.is_musl:
        # Rust links musl into everything by default, and then makes no shared library.
        env["RUSTFLAGS"] = "-Ctarget-feature=-crt-static"
    if platform.oldest_macos:
        env["MACOSX_DEPLOYMENT_TARGET"] = platform.oldest_macos
    packages = [f"--package={package}" for package in PACKAGES]
    run(*verb, "--locked", "--profile", profile, "--target", target, *packages, env=env)
    return TARGET_FOLDER / platform.target / {"dev": "debug"}.get(profile, profile)


def with_system_linker(platform: Platform) -> dict[str, str]:
    # Node does not bring Microsoft's C runtime, so the libraries do.
    flags = {"RUSTFLAGS": "-Ctarget-feature=+crt-static"} if platform.system == "win32" else {}
    return {**os.environ, **flags}


def with_rust_for(platform: Platform) -> dict[str, str]:
    """An environment whose Rust has the platform's standard library: the machine's own, or one from conda-forge."""
    if Path(run("rustc", "--print", "target-libdir", "--target", platform.target)).exists():
        return dict(os.environ)
    env = {**os.environ, "PATH": os.pathsep.join([str(cross_rust() / "bin"), os.environ["PATH"]])}
    # conda-forge has no standard library for musl, so Cargo builds one from its source.
    from_source = {"RUSTC_BOOTSTRAP": "1", "CARGO_UNSTABLE_BUILD_STD": "std,panic_unwind"}
    return env | from_source if platform.is_musl else env


def cross_rust() -> Path:
    from windows.registries import from_conda_forge, tool

    targets = [platform.target for platform in PLATFORMS if platform.system != "win32" and not platform.is_musl]
    packages = [f"{name}={CROSS_RUST}" for name in ("rust", "rust-src", *(f"rust-std-{target}" for target in targets))]
    return tool(f"rust-{CROSS_RUST}", lambda folder: from_conda_forge(folder, "--no-deps", *packages), TOOLS)
