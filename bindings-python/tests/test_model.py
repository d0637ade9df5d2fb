import dataclasses
import json
import pickle
from pathlib import Path

import pytest

import kendex_copilot as copilot

HOOKS = '{"version": 1, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "x"}]}]}}'
CATALOG = '{"name": "shop", "owner": {"name": "team"}, "plugins": [{"name": "one", "source": "./one"}]}'


@pytest.mark.parametrize(
    ("parse", "write", "text", "rest"),
    [
        (copilot.parse_agent, copilot.write_agent, "---\ndescription: d\ntools: [read]\nmy_key: 1\n---\nHi\n", []),
        (copilot.parse_skill, copilot.write_skill, "---\nname: s\ndescription: d\n---\nHi\n", []),
        (copilot.parse_command, copilot.write_skill, "---\ndescription: d\n---\nHi\n", []),
        (copilot.parse_instruction, copilot.write_instruction, "---\napplyTo: '**/*.py'\n---\nHi\n", []),
        (copilot.parse_hook_file, copilot.write_hook_file, HOOKS, []),
        (copilot.parse_mcp_config, copilot.write_mcp_config, '{"mcpServers": {"a": {"command": "x"}}}', ["project"]),
        (copilot.parse_plugin_manifest, copilot.write_plugin_manifest, '{"name": "one", "version": "1.0.0"}', []),
        (copilot.parse_plugin_catalog, copilot.write_plugin_catalog, CATALOG, []),
        (copilot.parse_allowed_models, copilot.write_allowed_models, "gpt-*\nfallback: gpt-5\n", []),
        (copilot.parse_settings, copilot.write_settings, '{"disableAllHooks": true}', ["user"]),
    ],
)
def test_each_document_survives_parse_write_and_pickle(parse, write, text, rest):
    document = parse(text, *rest).value
    assert dataclasses.is_dataclass(document)
    assert parse(write(pickle.loads(pickle.dumps(document))), *rest).value == document


def test_a_document_is_built_from_its_required_fields():
    agent = copilot.Agent(description="Reviews code")
    assert copilot.parse_agent(copilot.write_agent(agent)).value == agent
    with pytest.raises(dataclasses.FrozenInstanceError):
        agent.name = "reviewer"


def test_variants_are_classes_both_ways():
    events = [copilot.EventHooks(event="preToolUse", entries=[copilot.CommandHook(bash="./check", timeout_sec=5)])]
    text = copilot.write_hook_file(copilot.HookFile(hooks=copilot.Hooks(events=events)))
    match copilot.parse_hook_file(text).value.hooks.events[0].entries:
        case [copilot.CommandHook(kind="command", bash="./check", timeout_sec=5)]:
            pass
        case other:
            pytest.fail(repr(other))


def test_free_form_keys_and_values_pass_untouched():
    extra = {"snake_case": {"camelCase": [None, 1.5, 2**63, "😀\0"]}, "kind": "x"}
    text = copilot.write_mcp_config(copilot.McpConfig(extra=extra))
    assert json.loads(text) == {"mcpServers": {}, **extra}
    assert copilot.parse_mcp_config(text, "user").value.extra == extra


def test_a_repr_leaves_secrets_out():
    server = dataclasses.replace(copilot.McpServer.http("https://example.com"), headers={"Authorization": "hunter2"})
    assert "https://example.com" in repr(server)
    assert "hunter2" not in repr(server)


def test_merged_values_name_their_file():
    user = copilot.SettingsFile(layer="user", path=Path("/user.json"), text='{"model": "a"}')
    shared = copilot.SettingsFile(layer="shared", path="/shared.json", text='{"model": "b"}')
    model = copilot.merge_settings([shared, user]).values["model"]
    assert (model.value, model.path) == ("b", Path("/shared.json"))


def test_a_diagnostic_prints_as_compilers_do():
    (diagnostic,) = copilot.parse_hook_file("{\n  oops").diagnostics
    assert str(diagnostic).startswith("2:3: error[invalid-json]: ")
