"""The kit for hook authors against the real CLI: the process that a hook gets, and what becomes of its output."""

import json
import re

import pytest

import kendex_copilot as copilot
import probe
from probe.hook_outputs.compare import compare_hook_outputs, observed, predicted
from probe.hook_outputs.scenes import CREATE, SCENES, TASK

DENY = '{"permissionDecision":"deny"}'
CAP = 10 << 20
# Variables that the CLI may withhold. It passes on the last three.
SECRETS = (
    "ANTHROPIC_API_KEY AZURE_OPENAI_API_ENDPOINT AZURE_OPENAI_API_KEY CAPI_HMAC_KEY COPILOT_GITHUB_TOKEN "
    "COPILOT_PROVIDER_API_KEY GITHUB_COPILOT_API_TOKEN GITHUB_COPILOT_GITHUB_TOKEN GITHUB_MCP_SERVER_TOKEN "
    "GITHUB_PERSONAL_ACCESS_TOKEN GITHUB_TOKEN OPENAI_API_KEY OPENAI_BASE_URL OTEL_SERVICE_NAME "
    "COPILOT_OTEL_SOURCE_NAME GH_TOKEN NPM_TOKEN AWS_SECRET_ACCESS_KEY"
)


def reporting(label):
    """A command that saves what its own shell was started with."""
    save = f"for part in cmdline environ; do cat /proc/$$/$part >$ROOT/out/{label}.$part; done"
    return f": HOOK_{label} '${{PLUGIN_ROOT}}' '${{COPILOT_PLUGIN_DATA}}'; {save}; pwd -P >$ROOT/out/{label}.cwd; :"


def hooks(label, event="sessionStart"):
    names = ["COPILOT_CLI", "COPILOT_CLI_BINARY_VERSION", "COPILOT_HOOK_DIR", "COPILOT_PROJECT_DIR", "PLUGIN_ROOT"]
    env = {"OWN": "${CLAUDE_PLUGIN_ROOT}/$HOME", "GITHUB_TOKEN": "own", **dict.fromkeys(names, "own")}
    entries = [
        {"type": "command", "bash": reporting(f"{label}_plain")},
        {"type": "command", "bash": reporting(f"{label}_placed"), "cwd": "sub", "env": env},
        {"type": "command", "exec": "/bin/sh", "args": ["-c", reporting(f"{label}_exec"), "${CLAUDE_PROJECT_DIR}"]},
    ]
    return {"hooks": {event: entries}}


def hook_file(label):
    return {"json": {"version": 1, **hooks(label)}}


def installed(name, marketplace, source=None):
    record = {"name": name, "marketplace": marketplace, "enabled": True, "installed_at": "2026-01-01T00:00:00Z"}
    return {**record, "cache_path": f"$ROOT/{name}", **({"source": source} if source else {})}


def plugins(*names):
    manifests = {f"{name}/plugin.json": {"json": {"name": name}} for name in names}
    return manifests | {f"{name}/hooks/hooks.json": hook_file(name) for name in names}


RECORDS = [
    installed("listed", "market"),
    installed("short", "", "owner/repo"),
    installed("github", "", {"source": "github", "repo": "o/r", "ref": "v1", "path": "p"}),
    installed("url", "", {"source": "url", "url": "https://example.com/r.git"}),
    installed("local", "", {"source": "local", "path": "/some/where"}),
]
AGENT = f"---\ndescription: Helps\nhooks: {json.dumps(hooks('agent', 'agentStop')['hooks'])}\n---\nHelp.\n"
TREES = {
    "files and settings": {
        "cwd": "repo/sub",
        "env": {**dict.fromkeys(SECRETS.split(), "t"), "MINE": "m"},
        "flags": ["--allow-all", "--secret-env-vars=MINE"],
        "files": {
            "repo/.github/hooks/deep/a.json": hook_file("project"),
            "repo/.claude/settings.json": {"json": hooks("claude", "SessionStart")},
            "home/.copilot/hooks/a.json": hook_file("user"),
            "home/.copilot/settings.json": {"json": hooks("inline")},
        },
    },
    "policy": {"env": {"GITHUB_TOKEN": "t"}, "files": {"policy/policy.d/a.json": hook_file("policy")}},
    "an added folder": {
        "flags": ["--allow-all", "--add-dir=$ROOT/other"],
        "env": {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.b", "GIT_CONFIG_VALUE_0": "c"},
        "files": {"other/.github/hooks/a.json": hook_file("added"), "other/sub": {}},
    },
    "a folder that a flag trusts": {
        "cwd": "repo/sub",
        "trusted": False,
        "flags": ["--allow-all", "--trust-folder"],
        "files": {"repo/sub/.github/hooks/a.json": hook_file("below"), "repo/sub/sub": {}},
    },
    "plugins": {
        "cwd": "repo/sub",
        "flags": ["--allow-all", "--plugin-dir=$ROOT/flag", "--plugin-dir=$ROOT/inline"],
        "files": {
            **plugins("flag", *(record["name"] for record in RECORDS)),
            "inline/plugin.json": {"json": {"name": "inline", **hooks("manifest")}},
            "home/.copilot/config.json": {"json": {"trustedFolders": ["$ROOT/repo"], "installedPlugins": RECORDS}},
        },
    },
    "an agent": {
        "cwd": "repo/sub",
        "turns": [{**TASK, "args": {**TASK["args"], "agent_type": "helper"}}],
        "files": {"repo/.github/agents/helper.agent.md": AGENT},
    },
}


@pytest.mark.parametrize("name", TREES)
def test_a_hook_gets_the_process_that_the_kit_describes(name):
    case = {**TREES[name], "files": {**TREES[name]["files"], "repo/sub": {}}}
    with probe.scratch_tree(case) as root:
        saved = probe.rewrite(probe.ask_at("run", case, root)["out"], "$ROOT", str(root))
        inherited, cwd = probe.environment(case, root, "unused"), root / case.get("cwd", "repo")
        flags = probe.rewrite(case.get("flags", []), "$ROOT", str(root))
        places = {"home": root / "home", "policy_dir": root / "policy"}
        options = copilot.Options(mode="prompt", env=inherited, cli_args=flags, **places)
        state = copilot.resolve(cwd, options)
        starts = [copilot.hook_invocation(cwd, hook, options) for hook in state.hooks + state.agent_hooks]

    assert starts and len(saved) == 3 * len(starts)
    for start in starts:
        label = re.search(r"HOOK_(\w+)", " ".join(start.args))[1]
        assert saved[f"{label}.cmdline"].split("\0")[:-1] == [start.program, *start.args]
        assert saved[f"{label}.cwd"] == f"{start.cwd}\n"
        environment = dict(pair.split("=", 1) for pair in saved[f"{label}.environ"].split("\0")[:-1])
        # These two tell of the CLI's own process, so only it knows them.
        del environment["COPILOT_LOADER_PID"], environment["COPILOT_CLI_RESOLVED_DIST_DIR"]
        kept = {name: value for name, value in inherited.items() if name not in start.unset}
        assert environment == kept | start.env, label


@pytest.mark.parametrize("event", SCENES)
def test_generated_outputs_in_sessions(event):
    assert compare_hook_outputs([event], range(1000, 1010), prompt_runs=False, record=False)


@pytest.mark.parametrize("event", SCENES)
def test_generated_outputs_in_prompt_runs(event):
    assert compare_hook_outputs([event], range(2000, 2002), prompt_runs=True, record=False)


def test_output_past_the_cap():
    texts = [
        f"« *{CAP - len(DENY)}»{DENY}",
        f"« *{CAP - len(DENY) + 1}»{DENY}",
        f"{DENY}« *{CAP}»",
        f"{DENY}« *{CAP}»\n",
        f"«x*{CAP + 9}»\n{DENY}",
        f"{DENY}\n«x*{CAP + 9}»",
        f"« *{CAP // 2}»\n" * 2 + DENY,
        f"«x*{CAP // 2}»\n{DENY}",
        f"{DENY}\n« *{CAP // 2}»\n«x*{CAP // 2}»\n",
        f"{DENY}\n" + f"« *{CAP // 2}»\n" * 2 + "x\n",
        f'{{"type":"progress","message":"«x*{CAP // 2}»"}}\n' * 2 + DENY,
    ]
    outputs = [{"spelling": "camel", "stdout": text, "stderr": "", "exitCode": 0} for text in texts]
    rows = observed("preToolUse", outputs, prompt_runs=False)
    assert [predicted("preToolUse", row) for row in rows] == [row["effect"] for row in rows]


def run_with(event, command, turns, **entry):
    hook = {"bash": f"touch $ROOT/out/ran; {command}", **entry}
    files = {"repo/.github/hooks/a.json": {"json": {"hooks": {event: [hook]}}}}
    run = probe.ask("run", {"files": files, "turns": turns, "flags": ["--allow-all"]})
    assert "ran" in run["out"]
    return run


@pytest.mark.parametrize("event", ["preToolUse", "permissionRequest"])
def test_a_timeout_is_no_answer(event):
    stdout = '{"permissionDecision":"deny","behavior":"deny"}'
    run = run_with(event, f"echo '{stdout}'; sleep 20", [CREATE], timeoutSec=1)
    assert "Created file" in run["modelRequests"][-1]["messages"][-1]["content"]
    assert copilot.interpret_hook_output(event, stdout, 0, timed_out=True).decision == "pass"


@pytest.mark.parametrize(("event", "turns"), [("sessionEnd", []), ("errorOccurred", [{"status": 400}])])
def test_an_answer_at_the_end_has_no_effect(event, turns):
    texts = dict.fromkeys(["additionalContext", "reason", "userNotification", "sessionSummary"], "MARKER")
    stdout = json.dumps({**texts, "decision": "block", "errorHandling": "retry", "retryCount": 3})
    run = run_with(event, f"echo '{stdout}'", turns)
    assert len(run["modelRequests"]) == 1 and "MARKER" not in json.dumps(run)
    assert copilot.interpret_hook_output(event, stdout, 0).ignored_keys == list(json.loads(stdout))
