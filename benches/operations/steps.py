"""A call of each operation, as data that every interface can play."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from logs import session_id
from tree import Texts

STREAM = Path(__file__).resolve().parents[2] / "tests/samples/streams/shell-and-edit.jsonl"


class Step(NamedTuple):
    operation: str
    """As the table names it. What follows a space only tells two rows apart."""
    arguments: list[Any]
    """In the order of the bindings, and for a method with its receiver first."""


def call(operation: str, *arguments: Any) -> Step:
    return Step(operation, list(arguments))


def result(operation: str, *path: str | int) -> Any:
    """Stands for the result of an earlier step, or for a part of that."""
    return {"$result": [operation, *path]}


def raw(text: str) -> Any:
    return {"$bytes": text}


def reading(root: Path, texts: Texts, machine: Any) -> list[Step]:
    repo, state, report = str(root / "repo"), result("resolve"), result("check")
    agent, typed = f"{repo}/.github/agents/own0.agent.md", "---\ndescription: a: b\n---\n"
    skills = [f"{repo}/.github/skills/{name}/SKILL.md" for name in texts.names("own")]
    steps = [
        *(call(name, repo, machine) for name in ("resolve", "resolve_with_secrets", "prompt_parts", "activity")),
        *(call(name, machine) for name in ("list_sessions", "session_usage")),
        call("read_session", session_id(0), machine),
        call("State.items", state),
        call("State.why", state, "own0"),
        call("State.hooks_for", state, "preToolUse", "bash"),
        call("State.agent_tools", state, "own0"),
        call("State.permission_for", state, "bash", {"command": "cat " + " ".join(texts.names("src/f"))}),
        call("State.instructions_for", state, "src/a.ts"),
        call("sdk_skill_grants", state),
        call("diff_states", state, state),
        call("route_skills", repo, None, machine),
        call("document_kind", agent, machine),
        call("check", repo),
        *(call(f"format_report {form}", report, form) for form in ("text", "sarif")),
        call("format_findings", result("check", "diagnostics"), result("resolve", "roots")),
        call("Diagnostic.to_string", result("check", "diagnostics", 0)),
        call("FileEdit.apply_to", {"path": "a", "textEdits": []}, texts.prose(texts.count * 100)),
    ]
    for kind in ("Workspace", "RepositoryWorkspace"):
        workspace = result(f"{kind}.new")
        steps += [call(f"{kind}.new", repo, machine), call(f"{kind}.diagnostics at first", workspace)]
        steps += [call(f"{kind}.set_text", workspace, agent, typed), call(f"{kind}.diagnostics", workspace)]
    one, whole = result("Workspace.new"), result("RepositoryWorkspace.new")
    return [
        *steps,
        call("Workspace.state", one),
        call("Workspace.document_kind", one, agent),
        call("Workspace.instructions_for", one, "src/a.ts"),
        call("Workspace.is_affected_by", one, texts.names("src/f")),
        call("Workspace.refresh", one, skills),
        call("Workspace.close", one, agent),
        call("RepositoryWorkspace.watch", whole),
        call("RepositoryWorkspace.describe_position", whole, agent, 2, 3),
        call("RepositoryWorkspace.fix_all", whole, agent),
        call("RepositoryWorkspace.refresh", whole, skills),
        call("RepositoryWorkspace.close", whole, agent),
    ]


def writing(root: Path, machine: Any) -> list[Step]:
    repo, declarations = str(root / "repo"), result("read_declarations")
    request = {"dir": repo, "owner": "team", "declarations": declarations}
    switch = {"kind": "switch-skill", "name": "own0", "enabled": False}
    return [
        call("read_declarations", str(root / "team"), "copilot"),
        call("merge_declarations", [declarations]),
        call("plan_install", request, machine),
        call("apply_install", result("plan_install")),
        call("list_installed", repo, "project", machine),
        call("verify_install", request, machine),
        call("undo", repo, machine),
        call("plan_edit", {"dir": repo, "edit": switch, "dataFolder": str(root / "data")}, machine),
        call("apply_edits", result("plan_edit")),
        call("undo_from", repo, str(root / "data"), machine),
        call("plan_marketplace", {"dir": repo}, machine),
        call("plan_fixes", {"dir": repo, "diagnostics": result("check", "diagnostics")}, machine),
        call("check_and_fix", repo, machine),
    ]


def files(texts: Texts) -> list[Step]:
    names, long = texts.names("n"), texts.prose(texts.count * 100)
    document = texts.document(f"name: a\ntools: {json.dumps(names)}", texts.count * 10)
    servers = {name: {"command": "sh", "fileExtensions": {f".{name}": name}} for name in names}
    settings = json.dumps({"disabledSkills": names})
    places = {f"/{name}": {"tool_approvals": [{"kind": "commands", "commandIdentifiers": [name]}]} for name in names}
    parsed: dict[str, list[str]] = {
        **{kind: [document] for kind in ("agent", "skill", "instruction")},
        "hook_file": [texts.hooks(names)],
        "lsp_config": [json.dumps({"lspServers": servers}), "project"],
        "mcp_config": [texts.servers(), "project"],
        "plugin_manifest": [json.dumps({"name": "a", "keywords": names})],
        "plugin_catalog": [texts.catalog("plugins")],
        "allowed_models": ["".join(f"gpt-{name}\n" for name in names) + "fallback: gpt-n0\n"],
        "saved_permissions": [json.dumps({"locations": places})],
        "settings": [settings, "user"],
    }
    skill = {"name": "a", "files": [{"path": "SKILL.md", "content": document}]}
    return [
        *(call(f"parse_{kind}", *arguments) for kind, arguments in parsed.items()),
        *(call(f"write_{kind}", result(f"parse_{kind}", "value")) for kind in parsed),
        call("parse_command", document),
        call("merge_settings", [{"layer": "user", "path": "/settings.json", "text": settings}]),
        call("describe_position", "agent", document, 2, 3),
        call("mask_secrets", ".mcp.json", texts.servers()),
        call("mask_value", json.loads(texts.servers())),
        *(call(name, long) for name in ("printable", "user_text", "skip_under_copilot")),
        call("McpServer.stdio", "sh", names),
        *(call(f"McpServer.{kind}", "https://example.test") for kind in ("http", "sse")),
        call("render_agent", {"name": "a", "description": "d", "body": long}),
        call("render_skill", skill),
        call("render_hook", result("declare_guard")),
        call("render_mcp_server", {"name": "a", "command": "sh", "args": names}),
        *(call(name) for name in ("library_version", "known_events", "known_tools", "install_capabilities")),
        *(call(name, "agent") for name in ("known_keys", "json_schema")),
        *(call(name, "shadowed") for name in ("explain", "explain_code", "routing_key")),
    ]


def hooks(root: Path, texts: Texts, machine: Any) -> list[Step]:
    repo, long, guard = str(root / "repo"), texts.prose(texts.count * 100), result("Guard.new")
    line = " && ".join(f"cp a {name}" for name in texts.names("src/f"))
    payload = raw(json.dumps({"sessionId": "s", "cwd": repo, "toolName": "bash", "toolArgs": {"command": line}}))
    said = ["post_tool_use_failure", "session_start", "user_prompt_transformed", "agent_stop", "subagent_start"]
    return [
        call("Guard.new", "pre", payload),
        *(call(f"Guard.{name}", guard) for name in ("payload", "call", "targets")),
        call("Guard.writes", guard, result("Guard.targets", 0), machine),
        *(call(f"Guard.{name}", guard, [{"kind": "pass"}]) for name in ("decision", "decide")),
        *(call(f"Guard.{name}", guard, "failed") for name in ("decision_on_failure", "fail")),
        call("declare_guard", "guard", ["sh", "guard.sh"]),
        call("diagnose_guard", repo, "guard", ["sh", "guard.sh"], machine),
        call("parse_hook_payload", "preToolUse", payload),
        call("normalize_tool_call", "bash", {"command": line}),
        *(call(name, "src/a.ts", repo, machine) for name in ("is_copilot_config", "copilot_config_kind")),
        call("shell_writes", "bash", line, repo, machine),
        call("build_hook_payload", "sessionStart", repo),
        call("hook_invocation", repo, result("resolve", "hooks", 0), machine),
        call("interpret_hook_output", "sessionStart", raw(json.dumps({"additionalContext": long})), 0),
        *(call(f"answer_{event}", long) for event in (*said, "notification")),
        *(call(f"answer_{at}", {"kind": "deny", "reason": long}) for at in ("pre_tool_use", "permission_request")),
        *(call(f"answer_{at}", {"kind": "block", "reason": long}) for at in ("post_tool_use", "user_prompt_submitted")),
        call("answer_subagent_stop", {"kind": "continue", "prompt": long}),
        call("answer_pre_mcp_tool_call", {"note": long}),
    ]


def runs(root: Path, texts: Texts) -> list[Step]:
    stream = raw(STREAM.read_text(encoding="utf-8") * (texts.count // 10))
    decoder, transcript, sdk = (result(f"{kind}.new") for kind in ("StreamDecoder", "Transcript", "SdkDirectories"))
    return [
        call("build_launch", texts.prose(texts.count * 100)),
        call("quote_for_cmd", result("build_launch")),
        call("parse_permission_patterns", ", ".join(f"shell({name})" for name in texts.names("n"))),
        *(call(f"{kind}.new") for kind in ("StreamDecoder", "Transcript")),
        call("StreamDecoder.feed", decoder, stream),
        call("StreamDecoder.finish", decoder),
        call("Transcript.feed", transcript, stream),
        *(call(f"Transcript.{name}", transcript) for name in ("take_text", "tool_runs")),
        call("Transcript.finish", transcript, 0, ""),
        call("SdkDirectories.new", str(root / "repo")),
        call("SdkDirectories.update", sdk, {"hookDirectories": texts.names("/hooks")}),
        call("SdkDirectories.accept_hooks", sdk, result("SdkDirectories.update", "id")),
        call("SdkDirectories.update again", sdk, {"hookDirectories": []}),
        call("SdkDirectories.abandon_hooks", sdk, result("SdkDirectories.update again", "id")),
        *(call(f"SdkDirectories.{name}", sdk) for name in ("options", "working_directory")),
    ]


def all_steps(root: Path, texts: Texts) -> list[Step]:
    machine = {"home": str(root / "home"), "env": {"PATH": "/usr/bin:/bin"}, "policyDir": None}
    on_the_tree = [*reading(root, texts, machine), *hooks(root, texts, machine), *writing(root, machine)]
    return [*on_the_tree, *files(texts), *runs(root, texts)]
