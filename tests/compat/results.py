"""Results as a program would store them, so that a later release can be sent them back."""

from __future__ import annotations

from pathlib import Path

import kendex_copilot as copilot
from probe import Json, scratch_tree
from probe.case import portable

TREE: Json = {
    "files": {
        "repo/.github/agents/reviewer.agent.md": "---\ndescription: Reviews\ntools: [read]\n---\n",
        "repo/.github/agents/broken.agent.md": "---\ndescription: [\n---\n",
        "repo/.github/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\n",
        "repo/.github/instructions/rust.instructions.md": "---\napplyTo: '**/*.rs'\n---\nBe safe.\n",
        "repo/.github/hooks/check.json": {
            "json": {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "true", "matcher": "bash"}]}}
        },
        "repo/.mcp.json": {"json": {"mcpServers": {"db": {"command": "true", "args": []}}}},
        "repo/kendex.toml": '[sources.s]\npath = "catalog"\n[skills.deploy]\nsource = "s"\n',
        "repo/catalog/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys\n---\n",
        "home/.copilot/settings.json": {"json": {"disabledSkills": ["lint"]}},
        "plugin/plugin.json": {"json": {"name": "extra"}},
    }
}


def results_in(root: Path) -> Json:
    """What the library gives for `TREE`, written at `root`."""
    repo, home = root / "repo", root / "home"
    state = copilot.resolve(repo, home=home, env={}, policy_dir=None, plugin_dirs=[root / "plugin"])
    declarations = copilot.read_declarations(repo / "kendex.toml", "kendex")
    request = copilot.InstallRequest(dir=repo, owner="compat", declarations=declarations)
    plan = copilot.plan_install(request, home=home, env={}, policy_dir=None)
    return copilot.to_json({"state": state, "plan": plan, "launch": copilot.build_launch("hello")})


def portable_results() -> Json:
    with scratch_tree(TREE) as root:
        return portable(results_in(root), root)
