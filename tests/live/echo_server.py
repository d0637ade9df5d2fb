"""An MCP server with one tool, `a.b`, which answers with the request that it got."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params", {})
    results = {
        "initialize": {
            "protocolVersion": params.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "echo", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "a.b", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": json.dumps(params)}]},
    }
    if "id" in request:
        result = results.get(request.get("method"), {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
