"""Each kind of answer, built by the library, has on the real CLI the effect that its type promises."""

import json
import shlex

import pytest

import kendex_copilot as copilot
import probe
from probe.model import message_text

TOUCH = {"tool": "bash", "args": {"command": "touch $ROOT/out/ran; echo OUT$((40 + 2))", "description": "d"}}
TASK = {
    "tool": "task",
    "args": {"agent_type": "explore", "name": "n", "description": "d", "prompt": "p", "mode": "sync"},
}
ALLOW, DENY = ["--allow-all"], ["--allow-all-paths", "--deny-tool=shell"]


def answered(event, output, turns=(), flags=ALLOW, **more):
    """A run in which a hook gives this output, the first time that it is called."""
    once = f"mkdir $ROOT/once 2>/dev/null || exit 0; printf %s {shlex.quote(output.stdout)}; exit {output.exit_code}"
    files = {"repo/.github/hooks/answer.json": {"json": {"hooks": {event: [{"bash": once}]}}}, **more.pop("files", {})}
    run = probe.ask("run", {"prompt": "ORIGINAL", "files": files, "turns": list(turns), "flags": flags, **more})
    run["ran"], run["read"] = "ran" in run["out"], [message_text(request) for request in run["modelRequests"]]
    return run


@pytest.mark.parametrize("event", ["preToolUse", "PreToolUse"])
def test_deny_stops_the_call_with_its_reason_and_context(event):
    run = answered(
        event, copilot.answer_pre_tool_use(copilot.PreToolUseAnswerDeny(reason="WHY", context="NOTE")), [TOUCH]
    )
    assert not run["ran"]
    assert "Denied by preToolUse hook: WHY" in run["read"][-1] and "NOTE" in run["read"][-1]


def test_ask_denies_where_there_is_no_user():
    run = answered("preToolUse", copilot.answer_pre_tool_use(copilot.PreToolUseAnswerAsk(reason="WHY")), [TOUCH])
    assert not run["ran"] and "(unable to ask user for confirmation): WHY" in run["read"][-1]


def test_allow_beats_a_deny_rule_and_pass_does_not():
    allow, leave = copilot.PreToolUseAnswerAllow(), copilot.PreToolUseAnswerPass(context="NOTE")
    assert answered("preToolUse", copilot.answer_pre_tool_use(allow), [TOUCH], DENY)["ran"]
    run = answered("preToolUse", copilot.answer_pre_tool_use(leave), [TOUCH], DENY)
    assert not run["ran"] and "NOTE" in run["read"][-1]


def test_new_arguments_replace_the_old():
    answer = copilot.PreToolUseAnswerPass(arguments={"command": "touch $ROOT/out/other", "description": "d"})
    assert list(answered("preToolUse", copilot.answer_pre_tool_use(answer), [TOUCH])["out"]) == ["other"]


def test_a_failed_guard_denies_with_its_reason():
    run = answered("preToolUse", copilot.Guard("pre", b"{").decide([]), [TOUCH])
    assert not run["ran"] and "could not judge this call: the text is not JSON" in run["read"][-1]


def test_a_denial_with_a_huge_reason_still_denies():
    output = copilot.answer_pre_tool_use(copilot.PreToolUseAnswerDeny(reason="x" * 11_000_000))
    assert not answered("preToolUse", output, [TOUCH])["ran"]


def test_permission_request():
    def run_with(answer, flags):
        return answered("permissionRequest", copilot.answer_permission_request(answer), [TOUCH], flags)

    assert run_with(copilot.PermissionRequestAnswerAllow(), DENY)["ran"]
    denied = run_with(copilot.PermissionRequestAnswerDeny(reason="WHY"), ALLOW)
    assert not denied["ran"] and "PermissionRequest hook: WHY" in denied["read"][-1]
    interrupted = run_with(copilot.PermissionRequestAnswerInterrupt(reason="WHY"), ALLOW)
    assert not interrupted["ran"] and len(interrupted["read"]) == 1


@pytest.mark.parametrize(
    ("answer", "keeps_result"),
    [
        (copilot.PostToolUseAnswerAppend(context="NOTE"), True),
        (copilot.PostToolUseAnswerReplace(text="NOTE"), False),
        (copilot.PostToolUseAnswerBlock(reason="NOTE"), False),
    ],
)
def test_post_tool_use(answer, keeps_result):
    read = answered("postToolUse", copilot.answer_post_tool_use(answer), [TOUCH])["read"][-1]
    assert "NOTE" in read and ("OUT42" in read) == keeps_result


@pytest.mark.parametrize(
    ("event", "output", "turns", "request_number", "keeps_prompt"),
    [
        ("sessionStart", copilot.answer_session_start("MARKER"), [], 0, True),
        (
            "userPromptSubmitted",
            copilot.answer_user_prompt_submitted(copilot.UserPromptSubmittedAnswerAppend(context="MARKER")),
            [],
            0,
            True,
        ),
        (
            "userPromptSubmitted",
            copilot.answer_user_prompt_submitted(copilot.UserPromptSubmittedAnswerReplace(prompt="MARKER")),
            [],
            0,
            False,
        ),
        ("userPromptTransformed", copilot.answer_user_prompt_transformed("MARKER"), [], 0, False),
        ("postToolUseFailure", copilot.answer_post_tool_use_failure("MARKER"), [{"tool": "nosuch"}], 1, True),
        ("agentStop", copilot.answer_agent_stop("MARKER"), [], 1, True),
        ("subagentStart", copilot.answer_subagent_start("MARKER"), [TASK], 1, False),
        (
            "subagentStop",
            copilot.answer_subagent_stop(copilot.SubagentStopAnswerContinue(prompt="MARKER")),
            [TASK],
            2,
            False,
        ),
        (
            "subagentStop",
            copilot.answer_subagent_stop(copilot.SubagentStopAnswerReplace(response="MARKER")),
            [TASK],
            2,
            True,
        ),
    ],
)
def test_text_reaches_the_model_in_its_place(event, output, turns, request_number, keeps_prompt):
    read = answered(event, output, turns)["read"]
    assert ["MARKER" in text for text in read].index(True) == request_number
    assert ("ORIGINAL" in read[request_number]) == keeps_prompt


def test_a_prompt_can_be_blocked_or_answered_without_the_model():
    def run_with(answer):
        return answered("userPromptSubmitted", copilot.answer_user_prompt_submitted(answer))

    blocked = run_with(copilot.UserPromptSubmittedAnswerBlock(reason="WHY"))
    assert (blocked["exit"], blocked["read"]) == (1, [])
    responded = run_with(copilot.UserPromptSubmittedAnswerRespond(text="REPLY"))
    transcript = copilot.Transcript()
    transcript.feed("\n".join(map(json.dumps, responded["events"])))
    assert (transcript.finish(responded["exit"], "").answer, responded["read"]) == ("REPLY", [])


def test_a_notification_becomes_a_prompt():
    background = {"tool": "bash", "args": {"command": "sleep 1", "description": "d", "mode": "async"}}
    wait = {"tool": "bash", "args": {"command": "sleep 4", "description": "d"}}
    assert "MARKER" in answered("notification", copilot.answer_notification("MARKER"), [background, wait])["read"][-1]


def test_meta_reaches_the_mcp_server(echo_server):
    files = {"repo/.mcp.json": {"json": {"mcpServers": {"echo": echo_server}}}}
    run = answered(
        "preMcpToolCall", copilot.answer_pre_mcp_tool_call({"k": "MARKER"}), [{"tool": "echo-a-b"}], files=files
    )
    assert '"_meta":{"k":"MARKER"' in run["read"][-1]
