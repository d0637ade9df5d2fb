"""The CLI's Windows build under Wine. It answers the cases whose `platform` is `windows`, in prompt runs."""

import atexit
import contextlib
import functools
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from windows import programs
from windows.registries import run, tool
from windows.toolchain import c_compiler
from windows.wine import SYSTEM_PATH, Wine, machine, set_up

from .case import Json, placed, working_directory
from .cli import MODEL, TIMEOUT_S, model_environment, private_network, version_of
from .windows_paths import POLICY_PLACES, for_cli

STOOD_IN_FOR = ("bash", "sh", "pwsh", "true")
REAL = {
    "real-bash": programs.bash,
    "real-node": programs.node,
    "real-pwsh": programs.powershell,
    "real-python": programs.python,
}


def stand_ins(folder: Path) -> None:
    for name in STOOD_IN_FOR:
        (folder / name).mkdir(parents=True)
        run(c_compiler(), Path(__file__).with_name("stand-in.c"), "-o", folder / name / f"{name}.exe")


def folder_of(program: str) -> Path:
    """A name in a case's `path`: a stand-in, or one of the real programs."""
    return REAL[program]().parent if program in REAL else tool("stand-ins", stand_ins) / program


@functools.cache
def wine() -> Wine:
    """Call it first on the main thread: that thread and all later ones get the private network of Wine's server."""
    programs.copilot(version_of({}))
    for fetched_while_online in (*STOOD_IN_FOR, *REAL):
        folder_of(fetched_while_online)
    set_up("probe")
    private_network()
    running = contextlib.ExitStack()
    atexit.register(running.close)
    return running.enter_context(machine("probe"))


def tree_environment(case: Json, root: Path) -> dict[str, str]:
    """What the CLI and the library both see."""
    folders = [wine().path(folder_of(program)) for program in case.get("path", STOOD_IN_FOR)]
    variables = {**MODEL, "PATH": ";".join([*folders, SYSTEM_PATH]), "USERPROFILE": wine().path(root / "home")}
    return {**variables, **for_cli(placed(case.get("env", {}), root), root)}


def deploy_policy(root: Path) -> None:
    """The machine has one policy, so the probe asks about one tree at a time."""
    for part, place in POLICY_PLACES.items():
        source, target = root / "policy" / part, wine().drive / place
        shutil.rmtree(target.parent, ignore_errors=True)
        if source.exists():
            target.parent.mkdir(parents=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, target)


def run_program(
    program: Path, words: list[str], case: Json, root: Path, variables: dict[str, str]
) -> subprocess.CompletedProcess[str]:
    """Runs it in the tree, with the case's prompt as its input."""
    deploy_policy(root)
    command, cwd = [program, *for_cli(words, root)], working_directory(case, root)
    return wine().run(command, cwd, tree_environment(case, root) | variables, case.get("prompt", "go"), TIMEOUT_S)


def run_cli(flags: list[str], case: Json, root: Path, model_url: str) -> subprocess.CompletedProcess[str]:
    return run_program(programs.copilot(version_of(case)), flags, case, root, model_environment(model_url))


def bare_runtime(version: str) -> Path:
    unpacked = wine().drive.glob(f"users/*/AppData/Local/copilot/pkg/*/{version}/prebuilds/*/copilot-runtime.exe")
    return next(unpacked, programs.copilot(version))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def connect(port: int, process: subprocess.Popen[bytes]) -> socket.socket:
    deadline = time.monotonic() + TIMEOUT_S
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), TIMEOUT_S)
        time.sleep(0.05)
    raise RuntimeError("the CLI exited before it answered")


@contextlib.contextmanager
def serving(program: Path | None, flags: list[str], case: Json, root: Path, model_url: str) -> Iterator[IO[bytes]]:
    """A connection to the CLI's JSON-RPC interface. It is on a port, since Node.js cannot use Wine's pipes."""
    port, variables = free_port(), tree_environment(case, root) | model_environment(model_url)
    command: list[str | Path] = [program or programs.copilot(version_of(case)), *flags, "--port", str(port)]
    deploy_policy(root)
    with (
        wine().started(command, working_directory(case, root), variables) as process,
        connect(port, process) as connection,
        connection.makefile("rwb") as stream,
    ):
        yield cast(IO[bytes], stream)
