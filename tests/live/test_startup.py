"""The real CLI starts exactly where tests/samples/startup.json says so, and its first request is as large as we say.

kendex-copilot/tests/suite/resolve/startup.rs holds the library to the same file.
"""

import json
import re
from pathlib import Path

import pytest

import kendex_copilot as copilot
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


def test_the_size_of_instructions_has_the_rows_of_scoped_files():
    always = "---\ndescription: Always\n---\nBe brief.\n"
    files = {
        "repo/.github/instructions/all.instructions.md": always,
        "repo/.github/instructions/web.instructions.md": "---\napplyTo: '*.ts,*.js'\ndescription: a|b\n---\nText\n",
        "repo/.github/instructions/c.instructions.md": "---\napplyTo: '*.c'\n---\nText\n",
    }
    with probe.scratch_tree({"files": files}) as root:
        size = copilot.resolve(root / "repo", mode="prompt", home=root / "home", env={}).prompt_size
        system = probe.ask_at("run", {}, root)["modelRequests"][0]["messages"][0]["content"]
    assert always in system
    assert size.instructions == len(always) + sum(map(len, re.findall(r"\| .*instructions\.md.*\n", system)))
