import pickle

import pytest

import kendex_copilot as copilot
from kendex_copilot import _runtime


def failure(action):
    with pytest.raises(copilot.KendexCopilotError) as caught:
        action()
    return caught.value


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return copilot.McpConfig(extra={"deep": value})


@pytest.mark.parametrize(
    ("action", "code", "words"),
    [
        (lambda: copilot.parse_agent(None), "invalid-input", "`text`"),
        (lambda: copilot.parse_agent("\ud800"), "invalid-input", "`text`"),
        (lambda: copilot.parse_settings("{}", "usr"), "invalid-input", "`user`"),
        (lambda: copilot.merge_settings([], cli_version="new"), "invalid-input", "not a CLI version"),
        (lambda: copilot.write_agent({"description": "d", "bdy": ""}), "invalid-input", "unknown field `bdy`"),
        (lambda: copilot.write_mcp_config(copilot.McpConfig(extra={"a": float("nan")})), "invalid-input", "float"),
        (lambda: copilot.write_mcp_config(nested(200)), "limit-exceeded", "nest"),
        (lambda: copilot.write_mcp_config(nested(100_000)), "limit-exceeded", "nest"),
        (lambda: copilot.parse_agent("x" * (65 << 20)), "limit-exceeded", "larger"),
    ],
)
def test_bad_arguments_are_named(action, code, words):
    error = failure(action)
    assert error.code == code
    assert words in str(error)


def test_the_deepest_document_that_parses_can_be_written_back():
    documents = (copilot.parse_mcp_config(copilot.write_mcp_config(nested(depth)), "user") for depth in range(140))
    deepest = [parsed.value for parsed in documents if parsed.value][-1]
    assert copilot.write_mcp_config(deepest).count("[") > 120


def test_an_error_crosses_processes():
    error = failure(lambda: copilot.parse_agent(None))
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.code, str(copy)) == (error.code, str(error))


def test_a_panic_is_an_ordinary_exception():
    error = failure(lambda: _runtime.call("panic", None, {}))
    assert (error.code, error.message) == ("internal", "panic panicked: a test asked for it")
    assert copilot.parse_instruction("Still here").value.body == "Still here"


def test_an_escape_counts_as_one_byte_of_the_limit():
    # Each of these characters takes six bytes in JSON. The call gets as far as the key that is no parameter.
    error = failure(lambda: _runtime.call("library_version", str, {"padding": "\x01" * (11 << 20)}))
    assert (error.code, error.message) == ("invalid-input", "no parameter `padding`")


def test_a_plan_may_pass_the_limit_of_other_arguments():
    error = failure(lambda: _runtime.call("apply_install", None, {"padding": "x" * (65 << 20)}))
    assert (error.code, error.message) == ("invalid-input", "`plan` is required")
