"""The programs of a set-up. Each leaves its marks only if it gets the arguments and variables that it needs."""

import contextlib
import http.server
import json
import threading
from collections.abc import Iterator

from ..case import Json
from ..labels import LOG
from .setup import Script

PORT = 4322  # always free: the network is private
TOKEN = "open-sesame"

HOOK = Script(f"""#!/bin/sh
[ "$1" = --name ] || exit 2
echo "MARK_$2_works" >> {LOG}
[ "$LEVEL" = strict ] && echo "MARK_$2_env" >> {LOG}
[ -f "$RULES" ] && echo "MARK_$2_rules" >> {LOG}
case $(cat) in *README.md*) echo "MARK_$2_view" >> {LOG} ;; esac
""")

LANGUAGE_SERVER = Script(f"""#!/bin/sh
[ "$1" = --stdio ] && [ "$2" = --name ] && echo "MARK_$3_works" >> {LOG}
""")

SERVER = Script(rf"""#!/bin/sh
[ "$1" = --name ] || exit 2
[ $# = 2 ] || {{ [ $# = 4 ] && [ "$3" = --data ] && [ -f "$4" ]; }} || exit 2
about="MARK_$2_works"
[ "$API_TOKEN" = {TOKEN} ] && about="$about MARK_$2_env"
[ -f "$DATA_FILE" ] && about="$about MARK_$2_data"
tool() {{ printf '{{"name":"%s","description":"%s","inputSchema":{{"type":"object"}}}}' "$1" "$2"; }}
while read -r line; do
  case $line in *'"id":'*) id=${{line#*'"id":'}}; id=${{id%%[,\}}]*}} ;; *) continue ;; esac
  case $line in
    *'"method":"initialize"'*)
      reply='"result":{{"protocolVersion":"2025-06-18","capabilities":{{"tools":{{}}}},'
      reply=$reply'"serverInfo":{{"name":"stand-in","version":"1"}}}}' ;;
    *'"tools/list"'*) reply="\"result\":{{\"tools\":[$(tool find "$about"),$(tool drop "MARK_$2_drop")]}}" ;;
    *'"tools/call"'*) reply="\"result\":{{\"content\":[{{\"type\":\"text\",\"text\":\"MARK_$2_called\"}}]}}" ;;
    *) reply='"error":{{"code":-32601,"message":"unknown"}}' ;;
  esac
  echo "{{\"jsonrpc\":\"2.0\",\"id\":$id,$reply}}"
done
""")


class RemoteServer(http.server.BaseHTTPRequestHandler):
    """An MCP server at `/NAME`."""

    def log_message(self, *_: object) -> None:
        pass

    def result(self, method: str) -> Json:
        name = self.path.removeprefix("/")
        is_known = self.headers["Authorization"] == f"Bearer {TOKEN}"
        about = f"MARK_{name}_works " + f"MARK_{name}_header" * is_known
        info = {"name": "stand-in", "version": "1"}
        return {
            "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info},
            "tools/list": {"tools": [{"name": "find", "description": about, "inputSchema": {"type": "object"}}]},
        }.get(method)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        result = self.result(request.get("method"))
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        body = json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}).encode() if "id" in request else b""
        self.send_response(200 if body else 202)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.send_error(405)


@contextlib.contextmanager
def remote_server() -> Iterator[None]:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", PORT), RemoteServer)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
