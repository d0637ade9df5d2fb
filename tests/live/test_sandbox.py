"""What the sandbox breaks on a real machine, beside what the state says of it."""

import pytest

import kendex_copilot as copilot
import probe
from probe.case import placed
from probe.generate.permissions import SERVER
from probe.generate.sandbox import CLI_CACHE
from probe.permissions import decisions
from probe.sandbox import SEARCH_PATHS, install_programs

SETTINGS = "home/.copilot/settings.json"
CALLS = [
    {"tool": "view", "args": {"path": "$ROOT/repo/private/a"}},
    {"tool": "grep", "args": {"pattern": "x"}},
    {"tool": "bash", "args": {"command": "echo hello", "description": "d"}},
]


def sandbox(**lists):
    return {"enabled": True, "userPolicy": {"filesystem": {"deniedPaths": ["private"], **lists}}}


def case_with(settings, host="whole", flags=(), files=None):
    install_programs()
    return {
        "flags": ["--allow-all", *flags],
        "env": {"PATH": SEARCH_PATHS[host], "TMPDIR": "$ROOT/tmp", "XDG_CACHE_HOME": CLI_CACHE},
        "files": {"tmp/a": "x", "repo/private/a": "x", SETTINGS: {"json": {"sandbox": settings}}, **(files or {})},
    }


def state_at(case, root):
    given = {"env": placed(case["env"], root), "cli_args": placed(case["flags"], root)}
    return copilot.resolve(root / "repo", home=root / "home", policy_dir=root / "policy", mode="prompt", **given)


@pytest.mark.parametrize(
    ("settings", "host", "flags", "enforcement", "rule"),
    [
        (sandbox(readonlyPaths=[CLI_CACHE]), "whole", [], "enforced", None),
        (sandbox(), "whole", [], "enforced", "sandbox-breaks-search"),
        (sandbox(), "none", [], "ignored", "sandbox-unsupported"),
        (sandbox(), "none", ["--sandbox"], "broken", "sandbox-unsupported"),
        (sandbox(), "no network", [], "broken", "sandbox-unsupported"),
        ({"userPolicy": sandbox()["userPolicy"]}, "whole", [], "off", "sandbox-not-enabled"),
        (
            {
                "enabled": True,
                "filesystem": {"denyRead": ["private"]},
                "userPolicy": {"filesystem": {"readonlyPaths": [CLI_CACHE]}},
            },
            "whole",
            [],
            "enforced",
            "sandbox-key-ignored",
        ),
    ],
)
def test_calls_end_as_the_state_says(settings, host, flags, enforcement, rule):
    case = case_with(settings, host, flags)
    with probe.scratch_tree(case) as root:
        state = state_at(case, root)
        ours = [state.permission_for(call["tool"], call["args"]).decision for call in placed(CALLS, root)]
    assert state.sandbox.enforcement == enforcement
    assert [found.rule for found in state.diagnostics] == ([rule] if rule else [])
    assert ours == decisions(case, CALLS)


def test_a_hook_or_a_server_starts_unless_it_has_a_finding():
    hooks = {
        "repo/.github/hooks/h.json": ["repo/in-repo", "repo/private/denied", "home/scripts/in-home", "granted/open"],
        "home/.copilot/hooks/h.json": ["home/.copilot/hooks/beside", "home/scripts/of-user"],
        "policy/policy.d/h.json": ["other/of-policy"],
    }
    servers = ["repo/own-server", "repo/private/denied-server", "home/scripts/server", "home/.copilot/mcp/kept"]
    language_servers = ["repo/own-language", "home/scripts/language", "other/language"]
    scripts = [*servers, *language_servers, *(script for listed in hooks.values() for script in listed)]
    labels = {script: f"n{number}" for number, script in enumerate(scripts)}
    mark = {script: f"#!/bin/sh\ntouch $ROOT/out/{label}\n" for script, label in labels.items()}
    files = {script: {"script": mark[script] + (SERVER if script in servers else "")} for script in scripts}
    for path, listed in hooks.items():
        entries = [{"type": "command", "bash": f"$ROOT/{script}"} for script in listed]
        files[path] = {"json": {"version": 1, "hooks": {"sessionStart": entries}}}
    entries = {labels[script]: {"command": f"$ROOT/{script}"} for script in servers}
    files["home/.copilot/mcp-config.json"] = {"json": {"mcpServers": entries}}
    entries = {labels[s]: {"command": f"$ROOT/{s}", "fileExtensions": {f".{labels[s]}": "x"}} for s in language_servers}
    files["home/.copilot/lsp-config.json"] = {"json": {"lspServers": entries}}
    case = case_with(sandbox(readonlyPaths=["$ROOT/granted"], readwritePaths=["$ROOT/out"]), files=files)
    with probe.scratch_tree(case) as root:
        messages = " ".join(found.message for found in state_at(case, root).diagnostics)
    wake_language_servers = {"tool": "lsp", "args": {"operation": "workspaceSymbol", "query": "x"}}
    started = probe.ask("run", case | {"turns": [wake_language_servers]})["out"]
    assert {script for script in scripts if labels[script] in started} == {
        script for script in scripts if f"{script}`" not in messages
    }


@pytest.mark.parametrize("opened", [[], ["private"], ["."]])
def test_a_hook_fails_in_a_folder_that_the_sandbox_leaves_out(opened):
    hooks = {"json": {"version": 1, "hooks": {"preToolUse": [{"bash": "true"}]}}}
    lists = {"readonlyPaths": [CLI_CACHE, *opened]}
    settings = {"enabled": True, "addCurrentWorkingDirectory": False, "userPolicy": {"filesystem": lists}}
    case = case_with(settings, files={"repo/.github/hooks/h.json": hooks})
    with probe.scratch_tree(case) as root:
        is_reported = any("in which it starts" in found.message for found in state_at(case, root).diagnostics)
    assert is_reported == (decisions(case, ["echo hello"]) == ["deny"]) == (not opened)
