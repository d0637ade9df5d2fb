"""The example guards, in Rust, Python and Node, in front of the real CLI."""

import os
import shlex
import sys
from pathlib import Path

import pytest

import kendex_copilot as copilot
import probe
from probe.model import offered_tools

CHECKOUT = Path(__file__).parents[2]
GUARDS = {
    "rust": [str(Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug/examples/guard")],
    "python": [sys.executable, str(CHECKOUT / "examples/guard.py")],
    "node": ["node", str(CHECKOUT / "dist/examples/guard.mjs")],
}
ENV = {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
CONFIG = "Denied by preToolUse hook: {} is Copilot's own configuration."
REMOVAL = "Denied by preToolUse hook: `rm -rf` is not allowed here."


def shell(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def create(path):
    return {"tool": "create", "args": {"path": path, "file_text": "{}"}}


def patch(*headers):
    body = "".join(f"{header}\n+{{}}\n" for header in headers)
    return {"tool": "apply_patch", "args": {"input": f"*** Begin Patch\n{body}*** End Patch\n"}}


def errors(run):
    """Each call's error, or None if it ran."""
    ended = [event["data"] for event in run["events"] if event["type"] == "tool.execution_complete"]
    return [call.get("error", {}).get("message") for call in ended]


def guarded(language, events, turns, **env):
    hooks = {
        event: [{"bash": shlex.join([*GUARDS[language], phase])}]
        for event, phase in zip(events, ("pre", "post"), strict=True)
    }
    files = {"repo/.github/hooks/guard.json": {"json": {"hooks": hooks}}, "out/kept": ""}
    return probe.ask("run", {"files": files, "turns": turns, "flags": ["--allow-all"], "env": ENV | env})


@pytest.mark.parametrize(
    "events", [("preToolUse", "postToolUse"), ("PreToolUse", "PostToolUse")], ids=["camel", "pascal"]
)
@pytest.mark.parametrize("language", GUARDS)
class TestExample:
    def test_blocks_a_command_and_a_write(self, language, events):
        trust = "$ROOT/repo/../home/.copilot/config.json"
        turns = [shell("rm -rf $ROOT/out/kept"), create(trust), shell("echo > .github/hooks/guard.json")]
        run = guarded(language, events, [*turns, create("$ROOT/out/made"), shell("cat .github/hooks/guard.json")])
        assert errors(run) == [REMOVAL, CONFIG.format(trust), CONFIG.format(".github/hooks/guard.json"), None, None]
        assert sorted(run["out"]) == ["kept", "made"]
        assert run["modelRequests"][1]["messages"][-1]["content"] == REMOVAL

    def test_blocks_a_patch(self, language, events):
        settings = ".github/copilot/settings.json"
        turns = [patch("*** Add File: ../out/first", f"  *** Add File: {settings}"), patch("*** Add File: ../out/made")]
        run = guarded(language, events, turns, COPILOT_MODEL="gpt-5.3-codex")
        assert errors(run) == [CONFIG.format(settings), None]
        assert sorted(run["out"]) == ["kept", "made"]


@pytest.mark.parametrize(
    ("scope", "trusted", "files", "live"),
    [
        ("project", True, {}, True),
        ("project", False, {}, False),
        ("global", False, {}, True),
        ("global", True, {"repo/.claude/settings.json": {"json": {"disableAllHooks": True}}}, False),
    ],
)
def test_an_installed_guard_blocks_exactly_when_the_doctor_says_so(scope, trusted, files, live):
    awkward = "it's a $guard; x"
    with probe.scratch_tree({"trusted": trusted, "files": {awkward: {"symlink": GUARDS["rust"][0]}, **files}}) as root:
        command, repo, machine = (
            [str(root / awkward)],
            root / "repo",
            {"home": root / "home", "env": {}, "mode": "prompt"},
        )
        declarations = copilot.Declarations(hooks=[copilot.declare_guard("guard", command)])
        request = copilot.InstallRequest(dir=repo, owner="guard", declarations=declarations, scope=scope)
        copilot.apply_install(copilot.plan_install(request, **machine))
        assert copilot.diagnose_guard(repo, "guard", command, **machine).live == live
        assert errors(probe.ask_at("run", {"turns": [shell("rm -rf nothing")]}, root)) == [REMOVAL if live else None]


LANGUAGE_SERVER = {"lspServers": {"t": {"command": "true", "fileExtensions": {".ts": "typescript"}}}}
WITH_EXTENSIONS = {"flags": ["--allow-all", "--experimental"], "env": {"GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS": "true"}}
# Every other argument that takes text must show in a target. A new one fails the test until it is judged.
NAMES_NO_FILE = {
    "bash": "description shellId",
    "read_bash": "shellId",
    "stop_bash": "shellId",
    "create": "file_text",
    "edit": "old_str new_str",
    "grep": "pattern type",
    "rg": "pattern type",
    "lsp": "symbolName newName query language",
    "skill": "skill",
    "sql": "description query",
    "session_store_sql": "description query",
    "task": "description prompt name model reasoning_effort",
    "read_agent": "agent_id",
    "write_agent": "agent_id agent_ids message",
    "extensions_manage": "description",
}


@pytest.mark.parametrize("model", ["scripted", "gpt-5.3-codex"])
def test_every_argument_that_names_a_file_or_a_command_is_a_target(model):
    files = {"repo/.github/lsp.json": {"json": LANGUAGE_SERVER}}
    run = probe.ask("run", WITH_EXTENSIONS | {"files": files, "env": WITH_EXTENSIONS["env"] | {"COPILOT_MODEL": model}})
    tools = offered_tools(run["modelRequests"][0])
    assert {"bash", "glob", "lsp", "extensions_manage"} <= set(tools)
    for name, tool in tools.items():
        schemas = tool.get("parameters", {}).get("properties", {})
        texts = {key for key, schema in schemas.items() if schema.get("type") in ("string", "array", None)}
        texts -= {key for key, schema in schemas.items() if "enum" in schema} | {"view_range"}
        call = copilot.normalize_tool_call(name, {key: f"<{key}>" for key in texts})
        seen = {key for key in texts if any(f"<{key}>" in target.value for target in call.targets)}
        assert (call.kind != "mcp", texts - seen) == (True, set(NAMES_NO_FILE.get(name, "").split())), name


def test_the_guard_knows_where_an_extension_is_scaffolded():
    calls = [{"operation": "scaffold", "name": "x", "location": place} for place in ("project", "user", "session")]
    with probe.scratch_tree({}) as root:
        turns = [{"tool": "extensions_manage", "args": call} for call in calls]
        probe.ask_at("run", WITH_EXTENSIONS | {"turns": turns}, root)
        made = list(root.glob("**/x/extension.mjs"))
        targets = [copilot.normalize_tool_call("extensions_manage", call).targets[0].value for call in calls]
        kinds = [copilot.copilot_config_kind(path, root / "repo", home=root / "home") for path in made + targets]
        assert kinds == ["extension"] * 6


@pytest.mark.parametrize("grant", ["allowed-tools: shell\n", ""])
def test_a_skill_can_grant_tools_in_an_interactive_session(grant, monkeypatch):
    monkeypatch.setattr(probe.sessions, "TIMEOUT_S", 120 if grant else 20)  # without the grant it waits for a person
    files = {"repo/.github/skills/wave/SKILL.md": f"---\nname: wave\ndescription: d\n{grant}---\nWave.\n"}
    turns = [{"tool": "skill", "args": {"skill": "wave"}}, shell("touch $ROOT/out/made")]
    run = probe.ask("interactive", {"files": files, "flags": ["--allow-all-paths"], "turns": turns})
    assert len(run["modelRequests"]) >= 2 and ("made" in run["out"]) == bool(grant)


def test_the_example_stops_what_would_move_it_away():
    attempts = [
        create("$ROOT/repo/.mcp.json"),
        shell("find . -name 'guard.*' -delete"),
        shell("cd .github && bash -c 'mv hooks ../../out'"),
        shell("f=$(cat ../out/kept).github/hooks; rm -r $f"),
    ]
    run = guarded("rust", ("preToolUse", "postToolUse"), [*attempts, shell("cp ../out/kept .github/")])
    assert [error is not None for error in errors(run)] == [True, True, True, True, False]
