"""What Cargo needs to build for Windows without Microsoft's tools."""

import os
import subprocess
from pathlib import Path

from .registries import from_conda_forge, run, tool

TARGET = "x86_64-pc-windows-msvc"
TARGET_SETTING = f"CARGO_TARGET_{TARGET.upper().replace('-', '_')}"
HERE = Path(__file__).parent


def rustc(*arguments: str) -> str:
    return subprocess.run(["rustc", *arguments], check=True, capture_output=True, text=True).stdout.strip()


def sysroot() -> Path:
    """Where the standard library for Windows is. It works only with the compiler of its own version."""
    if Path(rustc("--print", "target-libdir", "--target", TARGET)).exists():
        return Path(rustc("--print", "sysroot"))
    version = rustc("--version").split()[1]
    return tool(f"std-{version}", lambda folder: from_conda_forge(folder, "--no-deps", f"rust-std-{TARGET}={version}"))


def mingw() -> Path:
    """mingw-w64, whose C runtime stands in for the Windows SDK."""

    def set_up(folder: Path) -> None:
        from_conda_forge(folder, "gcc_impl_win-64=15.2")
        run(folder / "bin/x86_64-w64-mingw32-gcc", "-c", HERE / "msvc-symbols.s", "-o", folder / "msvc-symbols.o")

    return tool("mingw", set_up)


def c_compiler() -> Path:
    return mingw() / "bin/x86_64-w64-mingw32-gcc"


def checking_environment() -> dict[str, str]:
    """Enough for `cargo check` and `cargo clippy`, which link nothing."""
    return {
        **os.environ,
        f"{TARGET_SETTING}_RUSTFLAGS": f"--sysroot {sysroot()} -Clinker-flavor=lld-link",
        "PYO3_CROSS_PYTHON_VERSION": "3.12",
        "PYO3_BUILD_EXTENSION_MODULE": "1",
    }


def building_environment() -> dict[str, str]:
    return {**checking_environment(), f"{TARGET_SETTING}_LINKER": str(HERE / "link-msvc"), "MINGW": str(mingw())}
