"""An npm registry on loopback that holds only our packages, so that npm picks an addon as it will for users."""

import contextlib
import http.server
import json
import tarfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


def manifest_of(tarball: Path) -> Any:
    with tarfile.open(tarball) as archive:
        manifest = archive.extractfile("package/package.json")
        assert manifest
        return json.load(manifest)


@contextlib.contextmanager
def npm_registry(tarballs: Iterable[Path]) -> Iterator[str]:
    """Its URL."""
    answers: dict[str, bytes] = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def do_GET(self) -> None:
            self.send_response(200 if self.path in answers else 404)
            self.end_headers()
            self.wfile.write(answers.get(self.path, b"{}"))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for tarball in tarballs:
            manifest = manifest_of(tarball) | {"dist": {"tarball": f"{url}/{tarball.name}"}}
            name, version = manifest["name"], manifest["version"]
            listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
            answers |= {f"/{name}": json.dumps(listing).encode(), f"/{tarball.name}": tarball.read_bytes()}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield url
        server.shutdown()
