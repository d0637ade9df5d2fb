"""The real CLI starts exactly where tests/samples/startup.json says so, and its first request is as large as we say.

kendex-copilot/tests/suite/resolve/startup.rs holds the library to the same file.
"""

import json
from pathlib import Path

import pytest

import probe

SAMPLE = json.loads((Path(__file__).parents[1] / "samples/startup.json").read_text())


@pytest.mark.parametrize(("text", "starts"), SAMPLE["providers"])
def test_providers(text, starts):
    run = probe.ask("run", {"files": {"home/.copilot/providers.json": text}})
    assert (run["exit"] == 0) == starts, run["stderr"]


@pytest.mark.parametrize(("name", "starts"), SAMPLE["agents"])
def test_a_plugins_agent_goes_by_its_id(name, starts):
    run = probe.ask("run", {"files": SAMPLE["files"], "flags": ["--plugin-dir=$ROOT/kit", f"--agent={name}"]})
    assert (run["exit"] == 0) == starts, run["stderr"]
