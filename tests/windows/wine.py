"""Wine 10, unpacked into a folder, and programs run under it."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from . import snapshots
from .registries import from_conda_forge, from_debian, run, tool
from .toolchain import c_compiler

# Wine 8 of Debian 12 lacks a library that Rust's programs load, so Wine comes from Debian 13 with its own C library.
PACKAGES = ("libwine", "wine64", "wine", "libc6", "libunwind8", "liblzma5", "libz-mingw-w64", "libgcc-s1")
PROGRAMS = "usr/lib/wine"
LIBRARIES = "usr/lib/x86_64-linux-gnu"
SYSTEM_PATH = r"C:\windows\system32;C:\windows"


def unpack(folder: Path) -> None:
    from_debian(folder, "trixie", *PACKAGES)
    patchelf = tool("patchelf", lambda prefix: from_conda_forge(prefix, "patchelf")) / "bin/patchelf"
    for program in (folder / PROGRAMS / "wine64", folder / PROGRAMS / "wineserver64"):
        run(patchelf, "--set-interpreter", folder / LIBRARIES / "ld-linux-x86-64.so.2", program)
        run(patchelf, "--force-rpath", "--set-rpath", folder / LIBRARIES, program)
    (folder / PROGRAMS / "wineserver").unlink(missing_ok=True)
    (folder / PROGRAMS / "wineserver").symlink_to("wineserver64")
    (folder / "usr/share/wine/wine").symlink_to(".")  # where the server looks for its code pages

    built_in = folder / LIBRARIES / "wine/x86_64-windows"
    # Debian's install script marks this library as one of Wine's own.
    zlib = bytearray((folder / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (built_in / "zlib1.dll").write_bytes(zlib)
    snapshots.forward_from(built_in / "kernel32.dll")


@dataclass(frozen=True)
class Wine:
    """One Windows machine: a prefix, and the server that runs its programs."""

    programs: Path
    prefix: Path

    @property
    def drive(self) -> Path:
        return self.prefix / "drive_c"

    def path(self, path: Path) -> str:
        """How a Windows program names a file of this machine."""
        if path.is_relative_to(self.drive):
            return str(PureWindowsPath("C:/", path.relative_to(self.drive)))
        return str(PureWindowsPath("Z:", path))

    def environment(self, switched_off: str = "mshtml,winedbg.exe") -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "WINEPREFIX": str(self.prefix),
            "WINESERVER": str(self.programs / "wineserver64"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{switched_off}=",
            "LC_ALL": "C.UTF-8",
        }

    def server(self, flag: str) -> None:
        """`-p` starts it, `-k` ends it with all its programs, and `-w` waits until it has ended."""
        silent = subprocess.DEVNULL
        subprocess.run([self.programs / "wineserver64", flag], env=self.environment(), stdout=silent, stderr=silent)

    def command(self, arguments: Sequence[str | Path], variables: Mapping[str, str]) -> list[str]:
        """Wine sets PATH and USERPROFILE by itself, so the variables go through a program of ours."""
        settings = [f"{name}={value}" for name, value in variables.items()]
        words = [self.path(word) if isinstance(word, Path) else word for word in arguments]
        return [str(self.programs / "wine64"), "with-variables.exe", *settings, "--", *words]

    def run(
        self,
        arguments: Sequence[str | Path],
        cwd: Path,
        variables: Mapping[str, str] | None = None,
        stdin: str = "",
        timeout: float | None = None,
    ) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as folder:
            streams = Path(folder)
            (streams / "stdin").write_text(stdin, encoding="utf-8")
            with self.started(arguments, cwd, variables or {}, streams) as process:
                code = process.wait(timeout)
            stdout, stderr = ((streams / name).read_text("utf-8", "replace") for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(process.args, code, stdout, stderr)

    @contextlib.contextmanager
    def started(
        self, arguments: Sequence[str | Path], cwd: Path, variables: Mapping[str, str], streams: Path | None = None
    ) -> Iterator[subprocess.Popen[bytes]]:
        """The three standard streams are files in the folder `streams`, since Node.js fails to start on a Unix pipe."""
        with contextlib.ExitStack() as stack:
            folder = streams or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (folder / "stdin").touch()
            modes = {"stdin": "rb", "stdout": "wb", "stderr": "wb"}
            stdin, stdout, stderr = (stack.enter_context((folder / name).open(mode)) for name, mode in modes.items())
            command = self.command(arguments, variables)
            process = subprocess.Popen(
                command, cwd=cwd, env=self.environment(), stdin=stdin, stdout=stdout, stderr=stderr
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            yield process

    def boot(self) -> None:
        self.prefix.mkdir()
        # With these two switched on, the first start offers to download them.
        environment = self.environment(switched_off="mscoree,mshtml")
        subprocess.run([self.programs / "wine64", "wineboot", "--init"], env=environment, check=True)
        self.server("-w")
        system, here = self.drive / "windows/system32", Path(__file__).parent
        run(c_compiler(), "-shared", here / "snapshots.c", "-o", system / f"{snapshots.LIBRARY}.dll")
        run(c_compiler(), "-municode", here / "with-variables.c", "-o", system / "with-variables.exe")
        # Wine's own powershell.exe does nothing and succeeds, so a hook that should fail would pass.
        shutil.rmtree(system / "WindowsPowerShell")


def set_up(name: str) -> Wine:
    programs = tool("wine", unpack) / PROGRAMS
    return Wine(programs, tool(f"machine-{name}", lambda prefix: Wine(programs, prefix).boot()))


@contextlib.contextmanager
def machine(name: str) -> Iterator[Wine]:
    """A running Wine. Its server opens the programs' sockets, so they have the network of the caller's thread."""
    wine = set_up(name)
    wine.server("-k")
    wine.server("-w")
    wine.server("-p")
    try:
        wine.run(["cmd.exe", "/c", "exit"], wine.drive)  # the first program starts Wine's services
        yield wine
    finally:
        wine.server("-k")
