import json

import pytest

import kendex_copilot as copilot


def test_a_payload_is_built_in_either_spelling():
    payload = copilot.build_hook_payload("preToolUse", "/r", tool="bash", arguments={"a_b": 1}, spelling="pascal")
    assert json.loads(payload).items() >= {"tool_name": "Bash", "tool_input": {"a_b": 1}, "cwd": "/r"}.items()
    with pytest.raises(copilot.KendexCopilotError, match="needs the option `tool`"):
        copilot.build_hook_payload("preToolUse", "/r")


def test_a_listed_hook_says_how_it_starts_and_keeps_its_variables_out_of_its_repr():
    file = json.dumps({"hooks": {"sessionStart": [{"exec": "run", "args": ["a b"], "env": {"KEY": "secret"}}]}})
    options = copilot.Options(in_memory=True, home=None, overlay={"/r/.github/hooks/a.json": file})
    start = copilot.hook_invocation("/r", copilot.resolve("/r", options).hooks[0], options)
    assert (start.program, start.args, start.cwd.name, start.env["KEY"]) == ("run", ["a b"], "r", "secret")
    assert "secret" not in repr(start)


@pytest.mark.parametrize(("spelling", "decision"), [("camel", "pass"), ("pascal", "deny")])
def test_an_output_is_text_or_bytes(spelling, decision):
    stdout = '{"hookSpecificOutput": {"permissionDecision": "deny"}}'
    for given in (stdout, stdout.encode()):
        assert copilot.interpret_hook_output("preToolUse", given, 0, spelling=spelling).decision == decision
