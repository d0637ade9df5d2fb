import sys
from pathlib import Path

import pytest


@pytest.fixture
def echo_server():
    """The configuration of an MCP server whose one tool is `a.b`."""
    return {"command": sys.executable, "args": [str(Path(__file__).with_name("echo_server.py"))]}
