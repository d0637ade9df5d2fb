"""One prompt against the scripted model: in a prompt run, on a terminal, or through the SDK's interface.

Hooks and servers may leave files in $ROOT/out; each kind of session hands them back.
"""

import contextlib
import fcntl
import json
import os
import re
import select
import shutil
import signal
import socket
import struct
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, cast

from . import on_windows
from .case import Json, mode_of, placed, portable, working_directory
from .cli import TIMEOUT_S, binary, environment, version_of
from .model import scripted_model
from .rpc import Rpc, server
from .windows_paths import for_cli, from_cli, is_on_windows

ALLOW_TOOLS = "--allow-all-tools"
UI_PORT = 4321  # always free: the network is private
# After any of these the CLI waits for a person, and never sends its prompt.
STALLED = re.compile(b"Confirm folder trust|Failed to start MCP Servers|Fix the file before using Copilot models")
LOGS = "cli-logs"
PLUGINS_LOADED = re.compile(r"\[DEBUG\] Plugins loaded: (\[.*\])$", re.M)


def all_flags(case: Json, root: Path, *fixed: str) -> list[str]:
    logging = ["--log-level=debug", f"--log-dir={root / LOGS}"]
    return ["--no-color", *logging, *fixed, *placed(case.get("flags", [ALLOW_TOOLS]), root)]


def command(case: Json, root: Path, *fixed: str) -> list[str]:
    return [str(binary(version_of(case))), *all_flags(case, root, *fixed)]


@contextlib.contextmanager
def scripted(case: Json, root: Path) -> Iterator[tuple[str, list[Json]]]:
    (root / "out").mkdir(exist_ok=True)
    shutil.rmtree(root / LOGS, ignore_errors=True)
    turns = placed(case.get("turns", []), root)
    with scripted_model([{**turn, "args": for_cli(turn.get("args", {}), root)} for turn in turns]) as model:
        yield model


def left_files(root: Path) -> dict[str, str]:
    return {path.name: path.read_text(errors="replace") for path in sorted((root / "out").iterdir()) if path.is_file()}


def cli_log(root: Path) -> str:
    return "".join(path.read_text(errors="replace") for path in sorted((root / LOGS).glob("*.log")))


def loaded_plugins(root: Path) -> list[str]:
    """The plugins of a prompt run. No event names them, but its log does."""
    return [label for labels in PLUGINS_LOADED.findall(cli_log(root))[-1:] for label in json.loads(labels)]


def is_reading_plugins(root: Path) -> bool:
    """A session on a terminal reads its plugins again in the background, and may still do so after the first turn."""
    log = cli_log(root)
    return log.rfind("Plugin reconciliation queued") > log.rfind("Plugin reconciliation queue drained")


def wait_while(is_busy: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while is_busy():
        if time.monotonic() > deadline:
            raise RuntimeError("the session did not come to rest")
        time.sleep(0.05)


def run_cli(flags: list[str], case: Json, root: Path, model_url: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [binary(version_of(case)), *flags],
        input=case.get("prompt", "go"),
        cwd=working_directory(case, root),
        env=environment(case, root, model_url),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
    )


def run_at(case: Json, root: Path) -> Json:
    run = on_windows.run_cli if is_on_windows(root) else run_cli
    with scripted(case, root) as (url, requests):
        done = run(all_flags(case, root, "--output-format=json", "--no-ask-user"), case, root, url)
    result = {
        "exit": done.returncode,
        "stderr": done.stderr,
        "events": [json.loads(line) if line.startswith("{") else line for line in done.stdout.split("\n") if line],
        "modelRequests": requests,
        "out": left_files(root),
        "plugins": loaded_plugins(root),
    }
    return portable(from_cli(result, root), root)


@contextlib.contextmanager
def on_terminal(argv: list[str], cwd: Path, env: dict[str, str]) -> Iterator[tuple[subprocess.Popen[bytes], bytearray]]:
    """The process and all it has drawn. A thread keeps reading, as a full terminal would block the CLI."""
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
    screen, stop = bytearray(), threading.Event()

    def read() -> None:
        while not stop.is_set():
            if select.select([ours], [], [], 0.05)[0]:
                screen.extend(os.read(ours, 65536))

    env = {**env, "TERM": "xterm-256color"}
    process = subprocess.Popen(
        argv, cwd=cwd, env=env, start_new_session=True, stdin=theirs, stdout=theirs, stderr=theirs
    )
    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield process, screen
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        stop.set()
        reader.join()
        os.close(ours)
        os.close(theirs)


def foreground_listings(case: Json, root: Path) -> Json:
    """Waits until the turn is over, with the hooks that end it."""
    wait_while(lambda: is_reading_plugins(root))
    with socket.create_connection(("127.0.0.1", UI_PORT), TIMEOUT_S) as connection, connection.makefile("rwb") as file:
        stream = cast(IO[bytes], file)
        rpc = Rpc(stream, stream)
        session_id = rpc.call("session.getForeground")["sessionId"]
        rpc.call("session.resume", {"sessionId": session_id, "disableResume": True})  # attaches; reloads nothing
        wait_while(lambda: rpc.call("session.metadata.isProcessing", {"sessionId": session_id})["processing"])
        left = {"out": left_files(root)}  # before a listing can add to it
        return {**left, "listings": rpc.session_listings(session_id), "discovered": rpc.discovered(case, root)}


def interactive_at(case: Json, root: Path) -> Json:
    """Ends once the model has played its turns, or when the CLI exits or stalls."""
    argv = command(case, root, "--ui-server", f"--port={UI_PORT}", f"--interactive={case.get('prompt', 'go')}")
    with (
        scripted(case, root) as (url, requests),
        on_terminal(argv, working_directory(case, root), environment(case, root, url)) as (process, screen),
    ):
        deadline, result = time.monotonic() + TIMEOUT_S, {}
        while time.monotonic() < deadline and process.poll() is None and not STALLED.search(bytes(screen)):
            if len(requests) > len(case.get("turns", [])):
                result = foreground_listings(case, root)
                break
            time.sleep(0.05)
        result = {"out": left_files(root), **result, "exit": process.poll(), "modelRequests": requests}
    return portable({"screen": screen.decode(errors="replace"), **result}, root)


def sdk_at(case: Json, root: Path) -> Json:
    """A session created with the case's `sdk` object as its options."""
    with scripted(case, root) as (url, requests), server(case, root, url) as rpc:
        options = {"workingDirectory": str(working_directory(case, root)), **placed(case.get("sdk", {}), root)}
        options = {"configDir" if key == "configDirectory" else key: value for key, value in options.items()}
        provider = {"model": "scripted", "provider": {"type": "openai", "baseUrl": url}}
        session_id = rpc.call("session.create", {**provider, **options})["sessionId"]
        rpc.call("session.send", {"sessionId": session_id, "prompt": case.get("prompt", "go")})
        next(m for m in rpc.messages() if m.get("params", {}).get("event", {}).get("type") == "session.idle")
        result = {"out": left_files(root), "listings": rpc.session_listings(session_id), "modelRequests": requests}
    return portable(from_cli(result, root), root)


def session_at(case: Json, root: Path) -> Json:
    """The kind of session that the case is about. Its `flags` come on top of leave to use every tool."""
    start = sdk_at if "sdk" in case else interactive_at if mode_of(case) == "interactive" else run_at
    return start({**case, "flags": [ALLOW_TOOLS, *case.get("flags", [])]}, root)
