"""The CLI's JSON-RPC interface, the one its SDKs talk to."""

import contextlib
import json
import os
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from . import on_windows
from .case import Json, placed, portable, working_directory
from .cli import TIMEOUT_S, binary, environment, version_of
from .model import scripted_model
from .windows_paths import for_cli, from_cli, is_on_windows

SERVER_FLAGS = ["--headless", "--no-auto-update", "--no-auto-login", "--log-level=none"]


class Rpc:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer, self.last_id = reader, writer, 0

    def messages(self) -> Iterator[Json]:
        while header := self.reader.readline():
            if header.lower().startswith(b"content-length:"):
                while self.reader.readline().strip():
                    pass
                yield json.loads(self.reader.read(int(header.split(b":")[1])))
        raise RuntimeError("the CLI exited before it answered")

    def call(self, method: str, params: Json = None) -> Json:
        self.last_id += 1
        body = json.dumps({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params or {}}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.writer.flush()
        reply = next(m for m in self.messages() if m.get("id") == self.last_id and "method" not in m)
        return reply["result"] if "result" in reply else {"error": reply["error"]}

    def session_listings(self, session_id: str) -> Json:
        """What a running session says that it holds."""
        calls = {"skills": "skills.list", "agents": "agent.list", "mcp": "mcp.list", "plugins": "plugins.list"}
        calls |= {"instructions": "instructions.getSources", "extensions": "extensions.list"}
        return {kind: self.call(f"session.{method}", {"sessionId": session_id}) for kind, method in calls.items()}

    def discovered(self, case: Json, root: Path) -> Json:
        """The replies of the discovery calls, which need no session."""
        cwd, sdk = str(working_directory(case, root)), placed(case.get("sdk", {}), root)
        found = {}
        for kind in ("skill", "agent", "instruction", "hook"):
            key = f"{kind}Directories"
            params = {"projectPaths": [cwd], **({key: sdk[key]} if key in sdk else {})}
            found[f"{kind}s"] = self.call(f"{kind}s.discover", params)
        found["mcp"] = self.call("mcp.discover", {"workingDirectory": cwd, "includeEffectiveSource": True})
        found["plugins"] = self.call("plugins.list")
        return found


class WindowsRpc(Rpc):
    def __init__(self, stream: IO[bytes], root: Path) -> None:
        super().__init__(stream, stream)
        self.root = root

    def call(self, method: str, params: Json = None) -> Json:
        return from_cli(super().call(method, for_cli(params, self.root)), self.root)


@contextlib.contextmanager
def server(case: Json, root: Path, model_url: str, program: Path | None = None) -> Iterator[Rpc]:
    if is_on_windows(root):
        with on_windows.serving(program, SERVER_FLAGS, case, root, model_url) as stream:
            yield WindowsRpc(stream, root)
        return
    with subprocess.Popen(
        [program or binary(version_of(case)), *SERVER_FLAGS, "--stdio"],
        cwd=working_directory(case, root),
        env=environment(case, root, model_url),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdin and process.stdout
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.start()
        try:
            yield Rpc(process.stdout, process.stdin)
        finally:
            watchdog.cancel()
            process.kill()


@contextlib.contextmanager
def user_servers_hidden(env: dict[str, str], cwd: Path) -> Iterator[None]:
    """An unusable mcp-config.json fails an SDK session, though not a run, and would cost the list of instructions."""
    path = cwd / (env.get("COPILOT_HOME") or f"{env['HOME']}/.copilot") / "mcp-config.json"
    with contextlib.ExitStack() as restore:
        if os.path.lexists(path):
            restore.callback(path.rename(path.with_suffix(".hidden")).rename, path)
        yield


def discover_at(case: Json, root: Path, program: Path | None = None) -> Json:
    with scripted_model([]) as (url, _), server(case, root, url, program) as rpc:
        found = rpc.discovered(case, root)
        options = {"workingDirectory": str(working_directory(case, root)), "enableConfigDiscovery": True}
        with user_servers_hidden(environment(case, root, url), working_directory(case, root)):
            session = {"sessionId": rpc.call("session.create", options).get("sessionId")}
        found["sessionInstructions"] = rpc.call("session.instructions.getSources", session)
        for method, params in placed(case.get("rpc", []), root):
            found.setdefault("rpc", []).append(rpc.call(method, params))
    return portable(found, root)
