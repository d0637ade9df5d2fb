"""The platforms that have prebuilt packages, and what each tool calls them."""

import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    system: str
    """Node's `process.platform`."""
    cpu: str
    """Node's `process.arch`."""
    target: str
    """Rust's name."""
    wheel_tag: str
    """With glibc, auditwheel replaces it with the oldest manylinux on which the module loads."""
    oldest_macos: str | None = None

    @property
    def is_musl(self) -> bool:
        return self.target.endswith("-musl")

    @property
    def name(self) -> str:
        return f"{self.system}-{self.cpu}" + ("-musl" if self.is_musl else "")

    @property
    def npm_suffix(self) -> str:
        """As napi-rs names a platform's package. bindings-node/addon.js has the same names."""
        return self.name if self.is_musl else self.name + {"linux": "-gnu", "win32": "-msvc"}.get(self.system, "")

    @property
    def program(self) -> str:
        return "kendex-copilot.exe" if self.system == "win32" else "kendex-copilot"

    def shared_library(self, name: str) -> str:
        return {"linux": f"lib{name}.so", "darwin": f"lib{name}.dylib", "win32": f"{name}.dll"}[self.system]


PLATFORMS = (
    Platform("linux", "x64", "x86_64-unknown-linux-gnu", "linux_x86_64"),
    Platform("linux", "x64", "x86_64-unknown-linux-musl", "musllinux_1_2_x86_64"),
    Platform("linux", "arm64", "aarch64-unknown-linux-gnu", "linux_aarch64"),
    Platform("darwin", "x64", "x86_64-apple-darwin", "macosx_11_0_x86_64", oldest_macos="11.0"),
    Platform("darwin", "arm64", "aarch64-apple-darwin", "macosx_11_0_arm64", oldest_macos="11.0"),
    Platform("win32", "x64", "x86_64-pc-windows-msvc", "win_amd64"),
)
THIS_MACHINE = f"{sys.platform}-{'arm64' if platform.machine().lower() in ('aarch64', 'arm64') else 'x64'}"


def named(name: str) -> Platform:
    """By Node's name for it, or with `macos` or `windows` in place of `darwin` or `win32`."""
    wanted = name.replace("macos", "darwin").replace("windows", "win32")
    for candidate in PLATFORMS:
        if candidate.name == wanted:
            return candidate
    sys.exit(f"`{name}` is no platform. Choose from {', '.join(known.name for known in PLATFORMS)}.")
