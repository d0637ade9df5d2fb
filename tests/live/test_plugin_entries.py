"""What the paths in a catalog's entry do for a plugin that has no manifest."""

import subprocess
from pathlib import Path

import pytest

from probe.case import Json, scratch_tree
from probe.cli import isolated
from probe.sessions import run_cli

# Git takes this address for the tree's own folder, so nothing is fetched.
ADDRESS = "https://127.0.0.1:1/repo"
ENTRY = {"name": "kit", "source": "./", "strict": False, "skills": ["./more/tidy"]}
FILES = {
    "home/.gitconfig": '[url "file://$ROOT/"]\n  insteadOf = https://127.0.0.1:1/\n',
    "repo/.claude-plugin/marketplace.json": {"json": {"name": "shop", "owner": {"name": "o"}, "plugins": [ENTRY]}},
    "repo/more/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nBody\n",
}


def install(case: Json, root: Path) -> str:
    commit = ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Add a plugin"]
    for arguments in (["init", "-q"], ["add", "."], commit):
        subprocess.run(["git", *arguments], cwd=root / "repo", check=True)
    run_cli(["plugin", "marketplace", "add", case["marketplace"] or str(root / "repo")], case, root, ADDRESS)
    return run_cli(["plugin", "install", "kit@shop"], case, root, ADDRESS).stdout


@pytest.mark.parametrize(("marketplace", "has_skill"), [(ADDRESS, True), (None, False)])
def test_the_paths_of_an_entry_count_only_from_git(marketplace: str | None, has_skill: bool) -> None:
    case = {"files": FILES, "marketplace": marketplace}
    with scratch_tree(case) as root:
        said = isolated(install, case, root)
    assert "installed successfully" in said
    assert ("Installed 1 skill" in said) == has_skill
