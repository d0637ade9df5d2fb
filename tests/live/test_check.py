"""`kendex-copilot check --fix` turns a tree of common slips into one that the real CLI loads whole."""

import json
import os
import subprocess
import sys

import pytest

import probe
from probe import fix_trial

HOOK = '[{"type": "command", "bash": "true"}]'
SLIPS = {
    "repo/.github/agents/colon.agent.md": "---\ndescription: Note: be kind\n---\nBody\n",
    "repo/.github/agents/misspelt.agent.md": "---\ndescripton: Reviews\n---\nBody\n",
    "repo/.github/agents/late.agent.md": "\n---\ndescription: Plans\n---\nBody\n",
    "repo/.github/agents/flag.agent.md": "---\ndescription: Hides\nuser-invokable: true\n---\nBody\n",
    "repo/.github/skills/lower/skill.md": "---\nname: lower\ndescription: Lints\n---\n",
    "repo/.github/skills/colon/SKILL.md": "---\nname: colon\ndescription: Use when: deploying\n---\n",
    "repo/.copilot/skills/astray/SKILL.md": "---\nname: astray\ndescription: Tests\n---\n",
    "repo/.github/hooks/comma.json": f'{{"version": 1, "hooks": {{"sessionStart": {HOOK},}}}}\n',
    "repo/.github/hooks/event.json": f'{{"version": 1, "hooks": {{"sesionEnd": {HOOK}}}}}\n',
    "repo/.github/hooks/matcher.json": '{"version": 1, "hooks": {"preToolUse": [{"bash": ":", "matcher": "Bash"}]}}\n',
    "repo/.github/copilot_instructions.md": "Be brief.\n",
    "repo/.mcp.json": '{"servers": {"db": {"command": "true", "args": []}}}\n',
}
WHOLE = {"agents": 4, "skills": 3, "instructions": 1, "hooks": 3, "mcpServers": 1}


def test_a_dozen_slips_are_repaired_and_everything_loads():
    case = {"files": SLIPS}
    with probe.scratch_tree(case) as root:

        def check(*flags):
            command = [sys.executable, "-m", "kendex_copilot", "check", "--format=json", *flags]
            env = {"HOME": str(root / "home"), "PYTHONPATH": os.path.abspath(os.environ["PYTHONPATH"])}
            done = subprocess.run(command, cwd=root / "repo", env=env, capture_output=True, text=True)
            return done.returncode, json.loads(done.stdout)["diagnostics"]

        status, found = check()
        assert status == 1 and len({finding["path"] for finding in found}) == len(SLIPS)
        status, left = check("--fix", "--unsafe-fixes")
        assert status == 0, left
        loaded = probe.ask_at("active", case, root)
    assert {kind: len(loaded.get(kind, [])) for kind in WHOLE} == WHOLE


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("FIX_SEEDS", "0..12").split(".."))))
def test_nothing_that_worked_stops_working_and_undo_restores_every_byte(seed, record_property):
    record_property("trial", fix_trial.run(seed, fix_trial.real_cli))
