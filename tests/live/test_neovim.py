"""The language server in real Neovim, set up with the lines of the guide."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import probe

GUIDE = Path(__file__).resolve().parents[2] / "docs/guides/editors.md"
BROKEN = "---\ndescription: Use when: asked\n---\nHelp.\n"


def neovim():
    """The one on the PATH, or else conda-forge's."""
    folder = Path(tempfile.gettempdir()) / "copilot-probe/neovim"
    if not (found := shutil.which("nvim") or shutil.which("nvim", path=folder / "bin")):
        subprocess.run(["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "nvim>=0.11"], check=True)
    return found or folder / "bin/nvim"


def test_broken_agents_in_every_part_are_flagged_and_one_is_mended():
    files = {
        "repo/kit/plugin.json": {"json": {"name": "kit"}},
        "repo/kit/agents/plugin.agent.md": BROKEN,
        "repo/web/.github/agents/nested.agent.md": BROKEN,
        "second/.github/agents/second.agent.md": BROKEN,
        "home/.copilot/agents/personal.agent.md": BROKEN,
        "bin/kendex-copilot": {"script": f'#!/bin/sh\nexec "{sys.executable}" -m kendex_copilot "$@"\n'},
        "init.lua": re.search(r"```lua\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.S)[1],
    }
    with probe.scratch_tree({"files": files}) as root:
        script = [Path(__file__).with_name("neovim.lua"), "kit/agents/plugin.agent.md", root / "second"]
        environment = {**os.environ, "HOME": str(root / "home"), "PATH": f"{root / 'bin'}:{os.environ['PATH']}"}
        command = [neovim(), "--headless", "-u", root / "init.lua", "-l", *script]
        seen = json.loads(subprocess.check_output(command, cwd=root / "repo", env=environment, timeout=180))
        assert "description: 'Use when: asked'" in (root / "repo/kit/agents/plugin.agent.md").read_text()

    assert "The agent `kit:plugin` loads." in seen.pop("hover")
    assert {step: [name.split(".")[0] for name in names] for step, names in seen.items()} == {
        "at_first": ["nested", "personal", "plugin"],
        "with_second_folder": ["nested", "personal", "plugin", "second"],
        "after_the_fix": ["nested", "personal", "second"],
        "after_a_change_on_disk": ["personal", "second"],
    }
