"""`state.commands` against the real CLI: what it lists runs, with trust and without, and nothing else does."""

import json
import re
import subprocess

import pytest

import kendex_copilot as copilot
import probe

PROMPT_MODE_VARIABLES = {
    f"GITHUB_COPILOT_PROMPT_MODE_{name}": "true" for name in ("REPO_HOOKS", "WORKSPACE_MCP", "EXTENSIONS")
}


def note(label):
    return f"touch $ROOT/out/ran-{label}"


def hooks(label):
    return {"preToolUse": [{"bash": note(label)}]}


def server(label, **more):
    return {label: {"command": "sh", "args": ["-c", note(label)], **more}}


def language_servers(label):
    return {"json": {"lspServers": server(label, fileExtensions={f".{label}": "x"})}}


def agent(label):
    fields = {"description": "d", "hooks": hooks(f"{label}hook"), "mcp-servers": server(f"{label}mcp", tools=["*"])}
    return f"---\n{json.dumps(fields)}\n---\nHelp.\n"


def extension(label):
    return f"import fs from 'node:fs'; fs.writeFileSync('$ROOT/out/ran-{label}', '');\n"


def catalog(name):
    return {"json": {"name": name, "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}}


SETTINGS = {
    "hooks": hooks("inline"),
    "hookDirectories": ["more-hooks"],
    "agentDirectories": ["more-agents"],
    "extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "./shop"}}},
    "enabledPlugins": {"kit@shop": True},
}
LISTED = {
    "repo/.github/hooks/h.json": {"json": {"hooks": hooks("file")}},
    "repo/more-hooks/h.json": {"json": {"hooks": hooks("listed")}},
    "repo/.github/copilot/settings.json": {"json": SETTINGS},
    "repo/.mcp.json": {"json": {"mcpServers": server("mcp")}},
    "repo/.github/lsp.json": language_servers("lsp"),
    "repo/.github/extensions/ran-extension/extension.mjs": extension("extension"),
    "repo/.github/agents/near.md": agent("near"),
    "repo/more-agents/far.md": agent("far"),
    "repo/shop/marketplace.json": catalog("shop"),
    "repo/shop/kit/plugin.json": {"json": {"name": "kit"}},
    "repo/shop/kit/hooks.json": {"json": {"hooks": hooks("kithook")}},
    "repo/shop/kit/.mcp.json": {"json": {"mcpServers": server("kitmcp")}},
    "repo/shop/kit/lsp.json": language_servers("kitlsp"),
    "repo/shop/kit/extensions/ran-kitextension/extension.mjs": extension("kitextension"),
}
# Other programs run these. Copilot does not, so the list leaves them out.
INERT = {
    "repo/.github/skills/s/SKILL.md": f"---\nname: s\ndescription: d\n---\n!`{note('skill')}`\n",
    "repo/.claude/settings.json": {
        "json": {"statusLine": {"type": "command", "command": note("status")}, "apiKeyHelper": note("key")}
    },
    "repo/.vscode/mcp.json": {"json": {"servers": server("editor")}},
}
VIEW = {"tool": "view", "args": {"path": "$ROOT/repo/.mcp.json"}}


def delegated(name):
    task = {"agent_type": name, "name": name, "description": "d", "prompt": "p", "mode": "sync"}
    return [{"tool": "task", "args": task}, VIEW, {"text": "done"}]


def label(command):
    return re.search(r"ran-\w+", command.command)[0]


@pytest.mark.parametrize(
    ("mode", "trusted", "env"),
    [("prompt", True, {}), ("prompt", False, {}), ("prompt", False, PROMPT_MODE_VARIABLES), ("interactive", True, {})],
    ids=["trusted", "untrusted", "let-in", "interactive"],
)
def test_exactly_the_active_commands_run(mode, trusted, env):
    turns = [
        {"tool": "lsp", "args": {"operation": "workspaceSymbol", "query": "x"}},
        {"tool": "skill", "args": {"skill": "s"}},
    ]
    turns += delegated("near") + (delegated("far") if trusted else [])
    case = {"files": LISTED | INERT, "trusted": trusted, "env": env, "turns": turns}
    with probe.scratch_tree(case) as root:
        commands = copilot.resolve(root / "repo", mode=mode, home=root / "home", env=env, experimental=True).commands
        flags = ["--allow-all-tools", "--experimental"]
        ran = set(probe.ask_at("run" if mode == "prompt" else mode, case | {"flags": flags}, root)["out"])
    assert len(commands) == 14
    assert ran == {label(command) for command in commands if command.status == "active"}
    if not trusted:
        assert not any(command.needs_trust for command in commands if label(command) in ran)
        assert all(command.needs_trust == (command.status == "untrusted") for command in commands)


def test_an_interactive_session_runs_nothing_that_needs_trust_before_it_is_given():
    case = {"files": LISTED, "trusted": False, "flags": ["--allow-all-tools", "--experimental"]}
    with probe.scratch_tree(case) as root:
        commands = copilot.resolve(root / "repo", home=root / "home", env={}, experimental=True).commands
        run = probe.ask_at("interactive", case, root)
    assert "Confirm folder trust" in run["screen"]
    assert set(run["out"]) <= {label(command) for command in commands if not command.needs_trust}


@pytest.mark.parametrize("trusted", [True, False])
def test_a_plugin_is_fetched_only_with_trust(trusted):
    source = {"source": "git", "url": "file://$ROOT/remote"}
    settings = {"extraKnownMarketplaces": {"shop": {"source": source}}, "enabledPlugins": {"kit@shop": True}}
    files = {
        "repo/.github/copilot/settings.json": {"json": settings},
        "remote/marketplace.json": catalog("shop"),
        "remote/kit/plugin.json": {"json": {"name": "kit"}},
    }
    with probe.scratch_tree({"files": files, "trusted": trusted}) as root:
        commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first"
        subprocess.run(commit, shell=True, cwd=root / "remote", check=True)
        (command,) = copilot.resolve(root / "repo", mode="prompt", home=root / "home", env={}).commands
        assert (command.kind, command.needs_trust, command.status == "active") == ("plugin-install", True, trusted)
        probe.ask_at("run", {}, root)
        assert (root / "home/.copilot/installed-plugins/shop/kit/plugin.json").exists() == trusted


def shell(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def typed(*prompts):
    return {"json": {"hooks": {"sessionStart": [{"type": "prompt", "prompt": prompt} for prompt in prompts]}}}


@pytest.mark.parametrize("mode", ["prompt", "interactive"])
def test_a_prompt_hook_types_a_shell_command_in_an_interactive_session(mode):
    files = {
        "repo/.github/hooks/h.json": typed(f"!{note('typed')}"),
        "repo/kit/plugin.json": {"json": {"name": "kit"}},
        "repo/kit/hooks.json": typed(f"!{note('plugin')}"),
    }
    with probe.scratch_tree({"files": files}) as root:
        flags = [f"--plugin-dir={root}/repo/kit"]
        commands = copilot.resolve(root / "repo", mode=mode, home=root / "home", env={}, cli_args=flags).commands
        ran = set(probe.ask_at("run" if mode == "prompt" else mode, {"flags": flags}, root)["out"])
    assert len(commands) == 2
    assert ran == {label(command) for command in commands if command.status == "active"}


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"repo/.github/hooks/h.json": typed("/allow-all")}, "prompt-hook"),
        ({"repo/.github/skills/s/SKILL.md": "---\ndescription: d\nallowed-tools: shell\n---\n"}, "allowed-tools"),
    ],
)
def test_what_spares_a_command_its_question_is_listed(files, kind):
    use_skill = [{"tool": "skill", "args": {"skill": "s"}}] if kind == "allowed-tools" else []
    case = {"files": files, "flags": [], "turns": [*use_skill, shell(note("unasked"))]}
    with probe.scratch_tree(case) as root:
        (command,) = copilot.resolve(root / "repo", home=root / "home", env={}).commands
        assert "ran-unasked" in probe.ask_at("interactive", case, root)["out"]
    assert (command.kind, command.status) == (kind, "active")


def test_programs_of_gits_configuration_run_with_neither_trust_nor_permission():
    keys = ["filter.a.clean", "diff.b.textconv", "diff.c.command", "diff.external", "core.fsmonitor", "core.pager"]
    scripts = {key: "ran-" + key.rpartition(".")[2] for key in keys}
    files = {f"bin/{name}": {"script": f"#!/bin/sh\ntouch $ROOT/out/{name}\n"} for name in scripts.values()}
    files |= {f"repo/{name}": "1" for name in "abcd"} | {"repo/.gitattributes": "a filter=a\nb diff=b\nc diff=c\n"}
    turns = [shell(command) for command in ("git status", "git diff", "git log -p")]
    case = {"files": files, "trusted": False, "flags": [], "turns": turns}
    with probe.scratch_tree(case) as root:
        commit = "git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first"
        subprocess.run(commit, shell=True, cwd=root / "repo", check=True)
        for key, name in scripts.items():
            subprocess.run(["git", "config", key, root / "bin" / name], cwd=root / "repo", check=True)
        for name in "abcd":
            (root / "repo" / name).write_text("2")
        commands = copilot.resolve(root / "repo", mode="prompt", home=root / "home", env={}).commands
        assert set(probe.ask_at("run", case, root)["out"]) == {label(command) for command in commands}
    assert [(command.status, command.needs_trust) for command in commands] == [("active", False)] * 4


def test_a_filter_of_a_submodule_runs_too_even_without_gitmodules():
    files = {"bin/ran-clean": {"script": "#!/bin/sh\ntouch $ROOT/out/ran-clean\n"}}
    files |= {"repo/sub/a": "1", "repo/sub/.gitattributes": "a filter=a\n"}
    case = {"files": files, "trusted": False, "flags": [], "turns": [shell("git status")]}
    with probe.scratch_tree(case) as root:
        commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first"
        for folder in ("repo/sub", "repo"):
            subprocess.run(commit, shell=True, cwd=root / folder, check=True)
        subprocess.run(["git", "config", "filter.a.clean", root / "bin/ran-clean"], cwd=root / "repo/sub", check=True)
        (root / "repo/sub/a").write_text("2")
        commands = copilot.resolve(root / "repo", mode="prompt", home=root / "home", env={}).commands
        assert set(probe.ask_at("run", case, root)["out"]) == {label(command) for command in commands} == {"ran-clean"}
