"""The `inspect` example as a person sees it."""

import json
import os
import pty
import subprocess

import pytest

from probe import scratch_tree

SKILL = "---\ndescription: Lints\n---\n"


@pytest.fixture
def inspect(built):
    def inspect(files, *arguments, stdout=subprocess.PIPE):
        with scratch_tree({"files": files}) as root:
            command = [built / "examples/inspect", *arguments]
            environment = {"HOME": str(root / "home")}
            return subprocess.run(command, cwd=root / "repo", env=environment, stdout=stdout, text=True, check=False)

    return inspect


def test_it_says_what_is_off_and_why(inspect):
    files = {
        "repo/.github/skills/lint/SKILL.md": SKILL,
        "home/.copilot/settings.json": '{\n"disabledSkills": ["lint"]}',
    }
    done = inspect(files)
    assert done.returncode == 0
    assert "Skills (0 of 1 active)" in done.stdout
    assert "disabled: `disabledSkills` lists `lint` (~/.copilot/settings.json:2)" in done.stdout
    assert "\x1b" not in done.stdout


def test_an_error_has_a_snippet_and_exits_1(inspect):
    done = inspect({"repo/.github/agents/a.md": "---\ndescription: Note: this\n---\n"})
    assert done.returncode == 1
    assert "2 | description: Note: this\n  |                  ^^^^^^" in done.stdout
    assert inspect({}, "--mode", "other").returncode == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", '{"a": {"command": 1, "env": {"K": "hunter2"}}}'),
        (".mcp.json", '{"a": {"command": "x",\n  "env": {\n    "K": "hunter2",\n  }\n}}'),
        (".mcp.json", '{"a": {"url": "https://x.test", "headers": {\n"K": "hunter2" "L": 1}}}'),
        (".mcp.json", '{"a": {\n"command": "x",\n"env": {\n"NODE_ENV": "dev",\n"K": "hunter2",\n}}}'),
        (".github/agents/a.md", "---\ndescription: d\nmcp-servers: {a: {command: 1, env: {K: hunter2}}}\n---\n"),
    ],
)
def test_snippets_mask_secrets(inspect, name, text):
    shown = inspect({f"repo/{name}": text}).stdout
    assert "*******" in shown
    assert "hunter2" not in shown


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (".mcp.json", '{"a": {"env": {"K": hunter2}}}', 1),
        (".github/agents/a.md", "---\nmcp-servers:\n  a:\n    env:\n      K: hunter2: hunter2\n---\n", 5),
    ],
)
def test_a_file_that_does_not_parse_shows_no_secret(inspect, name, text, line):
    shown = inspect({f"repo/{name}": text}).stdout
    assert f"{name}:{line}" in shown and "hunter2" not in shown


def test_names_and_lines_from_files_are_printed_inert(inspect, built):
    name = "x\x1b[2J\n::error::boom\u202e"
    shown = inspect({f"repo/.github/agents/{name}.md": "---\ndescription: a: \x1b[2J\n---\n"}).stdout
    manifest = f'schema = 5\n[sources.t]\npath = "."\n[agents.{json.dumps(name)}]\nsource = "t"\n'
    with scratch_tree({"files": {"repo/kendex.toml": manifest}}) as root:
        for flags in (["--dry-run"], []):
            command, environment = [built / "examples/install", *flags], {"HOME": str(root / "home")}
            done = subprocess.run(command, cwd=root / "repo", env=environment, capture_output=True, text=True)
            assert "boom" in done.stdout
            shown += done.stdout + done.stderr
    assert not any(active in shown for active in ("\x1b", "\n::error::", "\u202e"))


def test_a_terminal_gets_colour(inspect):
    ours, theirs = pty.openpty()
    inspect({"repo/.github/skills/lint/SKILL.md": SKILL}, stdout=theirs)
    os.close(theirs)
    assert "\x1b[32m✓" in os.read(ours, 4096).decode()
    os.close(ours)
