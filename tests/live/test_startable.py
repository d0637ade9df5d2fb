"""The real CLI starts exactly the commands of tests/samples/startable.json that have no finding.

kendex-copilot/tests/suite/resolve/startable.rs holds the library to the same file.
"""

import json
from pathlib import Path

import probe

SAMPLE = json.loads((Path(__file__).parents[1] / "samples/startable.json").read_text())


def document(path, entries):
    """The file that holds these entries, which are given by their labels."""
    if path.endswith("mcp.json"):
        return {"json": {"mcpServers": entries}}
    if path.endswith("lsp.json"):
        servers = {label: entry | {"fileExtensions": {f".{label}": "x"}} for label, entry in entries.items()}
        return {"json": {"lspServers": servers}}
    if path.endswith(".md"):
        servers = {label: entry | {"tools": ["*"]} for label, entry in entries.items()}
        return f"---\n{json.dumps({'description': 'd', 'mcp-servers': servers})}\n---\n"
    return {"json": {"hooks": {"sessionStart": list(entries.values())}}}


def test_a_command_starts_unless_it_has_a_finding():
    files, described, expected = dict(SAMPLE["files"]), {}, set()
    for path, entries in SAMPLE["entries"].items():
        labelled = {}
        for entry, finding in entries:
            label = f"n{len(described)}"
            described[label] = f"{path}: {entry}"
            labelled[label] = probe.rewrite(entry, "LABEL", label)
            expected |= set() if finding else {described[label]}
        files[path] = document(path, labelled)
    flags = ["--allow-all", "--plugin-dir=$ROOT/p", *(["--agent=a"] if "repo/.github/agents/a.md" in files else [])]
    wake_language_servers = {"tool": "lsp", "args": {"operation": "workspaceSymbol", "query": "x"}}
    run = probe.ask("run", {"files": files, "flags": flags, "turns": [wake_language_servers]})
    assert {described[label] for label in run["out"]["started"].split()} == expected


def test_a_hook_with_no_time_to_answer_is_passed_over():
    def ran_despite_a_denial(seconds):
        hooks = {"preToolUse": [{"bash": "python3 -c 'exit(2)'", "timeoutSec": seconds}]}
        turn = {"tool": "bash", "args": {"command": "touch $ROOT/out/ran", "description": "d"}}
        case = {"files": {"repo/.github/hooks/h.json": {"json": {"hooks": hooks}}}, "turns": [turn]}
        return "ran" in probe.ask("run", case | {"flags": ["--allow-all"]})["out"]

    assert (ran_despite_a_denial(0.001), ran_despite_a_denial(30)) == (True, False)
