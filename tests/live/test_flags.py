"""The library's table of flags, and its verdicts on command lines, against the CLI's own."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

import kendex_copilot as copilot
import probe

LINES = [row.split("\t") for row in (Path(__file__).parents[1] / "command_lines.tsv").read_text().splitlines()[1:]]
FILES = {
    "repo/.github/agents/review.md": "---\ndescription: d\n---\nBody\n",
    "repo/.mcp.json": {"json": {"mcpServers": {}}},
    "repo/a.png": "",
}


@pytest.mark.parametrize(("verdict", "line"), LINES)
def test_a_command_line_starts_or_is_refused(verdict, line):
    # A refusal by the model ends any run. One in plan mode would else go on asking for a plan.
    run = probe.ask("run", {"files": FILES, "flags": shlex.split(line), "turns": [{"status": 400}]})
    assert bool(run["modelRequests"]) == (verdict == "starts"), run["stderr"]


def test_the_library_knows_every_flag_and_whether_it_takes_a_value():
    """The CLI's completion script lists its hidden flags too."""

    def complete(case, root):
        env = probe.environment(case, root, "http://127.0.0.1")
        return subprocess.run([probe.binary(), "completion", "fish"], env=env, capture_output=True, text=True).stdout

    with probe.scratch_tree({}) as root:
        script = probe.isolated(complete, {}, root)
        _functions, *completions = script.split("\ncomplete ")
        lines = [line for line in completions if "needs_command" in line and " -l " in line]
        assert len(lines) > 100
        for line in lines:
            flag, takes_value = "--" + re.search(r" -l (\S+)", line)[1], bool(re.search(r" -r(\s|$)", line))
            state = copilot.resolve(root / "repo", home=None, cli_args=[f"{flag}=1"])
            refusal = state.startup_error.message if state.startup_error else ""
            assert "has no flag" not in refusal and ("takes no value" in refusal) != takes_value, flag
