"""The `install` example, from a manifest to the real CLI and back."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import probe
from probe.model import message_text, offered_agents, offered_skills, offered_tools

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")) / "debug/examples/install"
TABLES = ["agents.reviewer", "skills.lint", "hooks.guard", "mcp-servers.db"]
FILES = {
    "repo/kendex.toml": '[sources.s]\npath = "catalog"\n' + "".join(f'[{table}]\nsource = "s"\n' for table in TABLES),
    "repo/catalog/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews\ntools: Read\n---\nBe kind.\n",
    "repo/catalog/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\n",
    "repo/catalog/hooks/guard.sh": "# ---\n# event: PreToolUse\n# matcher: Bash\n# ---\necho NOT_HERE >&2\nexit 2\n",
}


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(("flags", "folder"), [([], "repo/.github"), (["--global"], "home/.copilot")])
def test_a_manifest_is_previewed_installed_verified_and_removed(flags, folder, echo_server):
    server = "".join(f"{key} = {json.dumps(value)}\n" for key, value in echo_server.items())
    turn = {"tool": "bash", "args": {"command": "true", "description": "d"}}
    case = {"files": {**FILES, "repo/catalog/mcp/db.toml": server}, "turns": [turn]}
    with probe.scratch_tree(case) as root:

        def install(*more):
            env = {"HOME": str(root / "home")}
            done = subprocess.run([PROGRAM, *flags, *more], cwd=root / "repo", env=env, capture_output=True, text=True)
            return done.returncode, done.stdout

        before = files_in(root / "repo")
        status, preview = install("--dry-run")
        assert status == 0 and "+description: Reviews\n" in preview
        assert [install("--verify")[0], install()[0], install("--verify")[0]] == [1, 0, 0]

        first, *_, last = probe.ask_at("run", case, root)["modelRequests"]
        assert [agent["displayName"] for agent in offered_agents(first)] == ["reviewer"]
        assert [skill["name"] for skill in offered_skills(first)] == ["lint"]
        assert any(name.startswith("db-") for name in offered_tools(first))
        assert "Denied by preToolUse hook: NOT_HERE" in message_text(last)

        agent = root / folder / "agents/reviewer.agent.md"
        agent.write_text("mine")
        assert "agent reviewer: edited" in install("--verify")[1]
        assert [install()[0], install("--remove")[0], agent.read_text()] == [1, 1, "mine"]
        assert install("--remove", "--overwrite")[0] == 0
        assert not agent.exists() and files_in(root / "repo") == before
