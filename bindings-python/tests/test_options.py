import pytest

import kendex_copilot as copilot

AGENT = {".github/agents/a.agent.md": "---\ndescription: d\ntools: []\n---\n"}
OPTIONS = copilot.Options(mode="prompt", home=None, env={}, policy_dir=None, in_memory=True, overlay=AGENT)


def test_an_options_object_stands_for_its_keywords():
    by_keyword = copilot.resolve(
        "/repo", mode="prompt", home=None, env={}, policy_dir=None, in_memory=True, overlay=AGENT
    )
    assert by_keyword.agents
    assert copilot.resolve("/repo", OPTIONS) == copilot.Workspace("/repo", options=OPTIONS).state() == by_keyword


def test_a_keyword_wins_over_the_object_even_with_the_fields_default():
    state = copilot.resolve("/repo", OPTIONS, mode="interactive")
    assert state.mode == "interactive"
    as_subagent = copilot.AgentRun(subagent=True)
    assert state.agent_tools("a", as_subagent) != state.agent_tools("a")
    assert state.agent_tools("a", as_subagent, subagent=False) == state.agent_tools("a")


def test_other_objects_are_refused():
    with pytest.raises(TypeError, match="not a str"):
        copilot.resolve("/repo", "prompt")
    with pytest.raises(copilot.KendexCopilotError, match="unknown field `subagent`"):
        copilot.resolve("/repo", copilot.AgentRun())
