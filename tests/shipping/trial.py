"""Installs generated folders in all three scopes, lets a judge start what was installed, and compares the marks."""

import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import kendex_copilot as copilot
import probe

from .folders import generate

SCOPES = ["project", "global", "plugin"]


@dataclass
class Installed:
    """What a judge has to start. The tree has home/, repo/ and out/."""

    root: Path
    plugins: list[Path] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)
    language_servers: list[str] = field(default_factory=list)


def hold(seeds, judge, scratch):
    """Counts the programs that left their mark and those that were refused, and fails on any other outcome."""
    installed = Installed(scratch.resolve() / "it's a tree")
    root, requests, expected, counts = installed.root, [], set(), Counter()
    root.mkdir()
    probe.write_tree({"files": {"repo/sub/notes.txt": "x", "out": {}}}, root)
    machine = {"home": root / "home", "env": {"PATH": probe.environment({}, root, "")["PATH"]}, "policy_dir": None}
    # The project and the plugins are built in one place and used in another, as clones are.
    (root / "repo").rename(root / "built")
    for seed in seeds:
        for scope in SCOPES:
            tag = f"{scope[:2]}{seed}"
            folder = generate(seed, tag)
            declared = read(folder, root / "source")
            place = root / "made" / tag if scope == "plugin" else root / "built"
            request = copilot.InstallRequest(dir=place, owner=tag, declarations=declared, scope=scope, partial=True)
            plan = copilot.plan_install(request, **machine)
            copilot.apply_install(plan)
            working = accepted(folder, plan)
            expected |= {program.label for program in working}
            counts.update(marked=len(working), refused=len(folder.programs) - len(working))
            note(installed, scope, tag, {program.item for program in working})
            requests.append((tag, scope, declared))
    (root / "built").rename(root / "repo")
    (root / "made").mkdir(exist_ok=True)
    (root / "made").rename(root / "the plugins")

    judge(installed)
    marks = root / "out/marks"
    assert expected - set(marks.read_text().split() if marks.exists() else []) == set()
    for tag, scope, declared in requests:
        place = root / "the plugins" / tag if scope == "plugin" else root / "repo"
        verify_and_remove({"dir": place, "owner": tag, "scope": scope}, declared, machine)
    left = [
        path
        for folder in ("repo/.github", "home/.copilot/hooks", "home/.copilot/shipped", "the plugins")
        for path in (root / folder).rglob("*")
    ]
    assert [path for path in left if path.is_file()] == []
    return counts


def read(folder, source):
    """The source is gone by the time that anything runs."""
    source.mkdir()
    probe.write_tree(
        {"files": {f"team/{path}": content for path, content in folder.files.items()}, "git": False}, source
    )
    declared = copilot.read_declarations(source / "team", "copilot")
    shutil.rmtree(source)
    return declared


def accepted(folder, plan):
    items = {(item.kind, item.name): item for item in plan.items}
    doubtful = {program.item for program in folder.programs if program.is_doubtful}
    for key in {program.item for program in folder.programs}:
        item = items[key]
        assert not item.blocked or (item.state == "refused" and key in doubtful), (key, item.diagnostics)
    return [program for program in folder.programs if not items[program.item].blocked]


def note(installed, scope, tag, items):
    if scope == "plugin" and items:
        installed.plugins.append(installed.root / "the plugins" / tag)
    manifest_prefix = f"{tag}:" if scope == "plugin" else ""
    installed.agents += [manifest_prefix + name for kind, name in items if kind == "agent"]
    installed.language_servers += [name for kind, name in items if kind == "lsp-server"]


def verify_and_remove(where, declared, machine):
    """To have run is no hand edit."""
    verified = copilot.verify_install(copilot.InstallRequest(declarations=declared, **where), **machine)
    for item in verified.items:
        assert item.owner is None or (item.state == "current" and item.live), (item.name, item.state, item.reason)
    copilot.apply_install(copilot.plan_install(copilot.InstallRequest(**where), **machine))
