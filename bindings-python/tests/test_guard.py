import json
import subprocess
import sys
from pathlib import Path

import pytest

import kendex_copilot as copilot

CHECKOUT = Path(__file__).parents[2]


def payload(tool, arguments):
    return json.dumps({"sessionId": "s", "cwd": "/repo", "toolName": tool, "toolArgs": arguments}).encode()


def test_every_sample_payload_is_typed():
    paths = list((CHECKOUT / "tests/samples/hook-payloads").iterdir())
    payloads = [copilot.parse_hook_payload(path.stem.split("-")[0], path.read_bytes()) for path in paths]
    assert len({type(payload.details) for payload in payloads}) == 15
    assert not any(payload.extra for payload in payloads)


def test_the_caller_judges_each_target():
    guard = copilot.Guard("pre", payload("web_fetch", {"url": "a", "href": "b"}))
    assert [(target.kind, target.value) for target in guard.targets()] == [("url", "a"), ("url", "b")]
    asked = guard.decide([copilot.VerdictAllow(), copilot.VerdictAsk(reason="b?")])
    assert asked == copilot.answer_pre_tool_use(copilot.PreToolUseAnswerAsk(reason="b?"))
    assert guard.decide([copilot.VerdictAllow()]).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "stdin", "exit_code", "reason"),
    [
        (["pre"], payload("bash", {"command": "ls"}), 0, None),
        (["pre"], payload("bash", {"command": "rm -rf x"}), 0, "rm -rf"),
        (["pre"], payload("create", {"path": ".github/hooks/é😀.json"}), 0, "é😀.json is Copilot's own"),
        (["pre"], payload("create", {"path": "a/" * 200}), 2, "a path is over"),
        (["pre"], b"\xff", 2, "not UTF-8"),
        (["pre"], b" " * 17 * 2**20, 2, "larger than"),
        ([], payload("view", {"path": "a"}), 2, "phase"),
        (["post"], b"{", 0, None),
    ],
    ids=range(8),
)
def test_the_example_fails_closed(arguments, stdin, exit_code, reason):
    done = subprocess.run(
        [sys.executable, CHECKOUT / "examples/guard.py", *arguments], input=stdin, capture_output=True
    )
    assert done.returncode == exit_code
    assert reason in json.loads(done.stdout)["permissionDecisionReason"] if reason else done.stdout == b""
