"""The quick form of tests/live/test_shipping.py.

A stand-in starts each command as docs/reference/copilot/commands.md says.
"""

import json
import os
import re
import subprocess

import pytest

import kendex_copilot as copilot
from shipping.trial import hold


def expanded(text, variables):
    return re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], found[0]), text)


def start(words, cwd, variables, entry, root):
    """`variables` are those that Copilot replaces in the entry itself."""
    own = {name: expanded(value, variables) for name, value in (entry.get("env") or {}).items()}
    # An agent's server does not get them in its environment.
    env = {"PATH": os.environ["PATH"], "HOME": str(root / "home"), **({} if "of_agent" in entry else variables), **own}
    words = [expanded(word, variables) for word in words]
    subprocess.run(words, cwd=cwd, env=env, stdin=subprocess.DEVNULL, timeout=60, check=True)


def start_hooks(hooks, root, plugin, variables):
    for listed in hooks.events if hooks else []:
        for entry in listed.entries:
            for hook in getattr(entry, "hooks", [entry]):
                words = [hook.exec, *(hook.args or [])] if hook.exec else ["bash", "-c", hook.bash or hook.command]
                cwd = root / "repo" / expanded(hook.cwd, variables) if hook.cwd else plugin or root / "repo"
                start(words, cwd, variables | {"COPILOT_PROJECT_DIR": str(root / "repo")}, {"env": hook.env}, root)


def start_server(entry, default_folder, variables, root):
    words = ["bash", "-c", entry["bash"]] if entry.get("bash") else [entry["command"], *(entry.get("args") or [])]
    start(words, default_folder / expanded(entry.get("cwd") or ".", variables), variables, entry, root)


def stand_in(installed):
    root = installed.root
    for folder in [root / "repo/.github", root / "home/.copilot", *installed.plugins]:
        plugin = folder if folder in installed.plugins else None
        variables = dict.fromkeys(["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"], str(plugin)) if plugin else {}
        for path in (folder / "hooks").rglob("*.json"):
            hooks = copilot.parse_hook_file(path.read_text()).value.hooks
            start_hooks(hooks, root, plugin, variables | {"COPILOT_HOOK_DIR": str(path.parent)})
        for path in (folder / "agents").glob("*.md"):
            agent = copilot.parse_agent(path.read_text()).value
            start_hooks(agent.hooks, root, plugin, variables)
            for server in agent.mcp_servers.values():
                entry = {key: getattr(server, key) for key in ("command", "args", "cwd", "env")}
                start_server(entry | {"of_agent": True}, root / "repo/sub", variables, root)
        for path in folder.glob("*[ms][cp]*.json"):
            document = json.loads(path.read_text())
            for entry in document.get("mcpServers", {}).values():
                start_server(entry, plugin or root / "repo/sub", variables, root)
            for entry in document.get("lspServers", {}).values():
                start_server(entry, root / "repo", variables, root)


@pytest.mark.parametrize("seed", range(30))
def test_each_hook_and_server_leaves_its_mark_in_every_scope_or_is_refused(seed, tmp_path):
    assert hold([seed], stand_in, tmp_path).total() > 0
