"""Built launches start the real CLI, and their streams decode."""

import base64
import json
import os
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

import kendex_copilot as copilot
import probe
from probe.model import message_text, offered_tools

CHECKOUT = Path(__file__).parents[2]
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


@pytest.fixture
def root():
    with probe.scratch_tree({"trusted": False}) as folder:
        yield folder


def start(root, command, stdin, turns=(), env=None):
    """The finished process and the model's requests."""

    def action(case, _):
        with probe.scripted_model(list(turns)) as (url, requests):
            variables = {**probe.environment(case, root, url), **(env or {})}
            done = subprocess.run(
                command, input=stdin.encode(), cwd=root / "repo", env=variables, capture_output=True, timeout=120
            )
            return done, requests

    return probe.isolated(action, {}, root)


def launch(root, turns=(), **options):
    built = copilot.build_launch("-p Hello", program=probe.binary(), cwd=root / "repo", **options)
    done, requests = start(root, [built.program, *built.args], built.stdin, turns, built.env)
    transcript = copilot.Transcript()
    transcript.feed(done.stdout)
    run = transcript.finish(done.returncode, done.stderr.decode())
    assert run.malformed_lines == 0 and transcript.take_text() == "\n\n".join(run.messages)
    return run, requests


def shell(command):
    return {"tool": "bash", "args": {"command": command, "description": "d"}}


def test_patterns_allow_and_deny_what_they_name(root, echo_server):
    (root / "mcp.json").write_text(json.dumps({"mcpServers": {"my.echo": echo_server}}))
    create = [
        {"tool": "create", "args": {"path": str(root / "repo" / name), "file_text": "x"}} for name in ("a.txt", "a.md")
    ]
    turns = [
        shell("touch a"),
        shell("mkdir b"),
        shell("git add a"),
        shell("git rm -f a"),
        *create,
        {"tool": "my-echo-a-b"},
    ]
    run, _ = launch(
        root,
        [*turns, {"text": "Done ✓"}],
        allow=[
            copilot.PermissionPatternShell(command="touch"),
            copilot.PermissionPatternShellPrefix(command="git"),
            copilot.PermissionPatternWrite(path="*.txt"),
            copilot.PermissionPatternUrl(url="example.com"),
            copilot.PermissionPatternMcp(server="my.echo", tool="a.b"),
        ],
        deny=[copilot.PermissionPatternShell(command="git rm")],
        mcp_config_files=[root / "mcp.json"],
        mcp_config=copilot.McpConfig(servers={"inline": copilot.McpServer(**echo_server)}),
    )
    assert (run.outcome, run.answer) == ("success", "Done ✓")
    assert [call.result.success for call in run.tool_runs] == [True, False, True, False, True, False, True]
    assert {server.name for server in run.mcp_servers if server.status == "connected"} == {"inline", "my.echo"}
    assert run.denials == run.tool_runs[1::2]
    assert (run.tool_runs[-1].mcp_server, run.tool_runs[-1].mcp_tool) == ("my.echo", "a.b")


def view(path):
    return {"tool": "view", "args": {"path": str(path)}}


def test_a_denied_read_keeps_the_file_from_the_file_tools_but_not_from_the_shell(root):
    (root / "repo/.env").write_text("TOKEN=hidden")
    (root / "repo/a.txt").write_text("open")
    search = {"tool": "grep", "args": {"pattern": "TOKEN", "paths": str(root / "repo/.env")}}
    turns = [view(root / "repo/.env"), search, view(root / "repo/a.txt"), shell("cat .env")]
    run, requests = launch(root, turns, allow_all_tools=True, deny=copilot.parse_permission_patterns("read(.env)"))
    assert run.denials == run.tool_runs[:2]
    assert ["hidden" in message_text(request) for request in requests[-2:]] == [False, True]


@pytest.mark.parametrize("pattern", ["Bash(touch:*)", "Shell(touch)", "bash", "shell(touch *)", "shell(*)"])
def test_a_refused_pattern_would_deny_nothing_and_its_fix_does(root, pattern):
    launch(root, [shell("touch a")], allow_all_tools=True, extra_args=[f"--deny-tool={pattern}"])
    with pytest.raises(copilot.KendexCopilotError) as refusal:
        copilot.parse_permission_patterns(pattern)
    fixed = copilot.parse_permission_patterns(re.search(r"Write `(.+?)`", str(refusal.value))[1])
    launch(root, [shell("touch b")], allow_all_tools=True, deny=fixed)
    assert ((root / "repo/a").exists(), (root / "repo/b").exists()) == (True, False)


@pytest.mark.parametrize(
    "flags",
    [
        ["--available-tools="],
        ["--excluded-tools=*,Bash,shell,shell(touch)"],
        ["--available-tools=bash,view", "--excluded-tools=bash"],
    ],
)
def test_lists_of_tools_that_hide_nothing(root, flags):
    _, requests = launch(root, extra_args=flags)
    assert "bash" in offered_tools(requests[0])


def test_no_tools_leaves_none_even_to_an_agent_with_servers(root, echo_server):
    (root / "repo/.github/agents").mkdir(parents=True)
    (root / "repo/.github/agents/a.md").write_text("---\ndescription: d\n---\nBody\n")
    servers = copilot.McpConfig(servers={"echo": copilot.McpServer(**echo_server)})
    run, requests = launch(root, [shell("touch a")], no_tools=True, allow_all_tools=True, agent="a", mcp_config=servers)
    assert (run.outcome, offered_tools(requests[0]), (root / "repo/a").exists()) == ("success", {}, False)


def test_an_autopilot_run_answers_with_its_summary(root):
    turns = [{"text": "Looking."}, {"tool": "task_complete", "args": {"summary": "All is well."}}]
    run, _ = launch(root, turns, extra_args=["--autopilot"])
    assert (run.outcome, run.prompt, run.answer) == ("success", "-p Hello", "All is well.")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_is_resumed_by_the_launchs_id(root, stop):
    built = copilot.build_launch(
        "FIRST", program=probe.binary(), session=copilot.LaunchSessionNew(), allow_all_tools=True
    )

    def run_until_a_command_prints(case, _):
        transcript, pipe = copilot.Transcript(), subprocess.PIPE
        with probe.scripted_model([shell("sleep 1; echo started; sleep 3")]) as (url, _):
            env = probe.environment(case, root, url)
            with subprocess.Popen(
                [built.program, *built.args], cwd=root / "repo", env=env, stdin=pipe, stdout=pipe
            ) as cli:
                cli.stdin.write(built.stdin.encode())
                cli.stdin.close()
                for line in cli.stdout:
                    if any(event.data.kind == "shell-output" for event in transcript.feed(line)):
                        cli.send_signal(stop)
        return transcript.finish(cli.returncode if cli.returncode >= 0 else None, "")

    stopped = probe.isolated(run_until_a_command_prints, {}, root)
    assert (stopped.outcome, stopped.session_id) == ("incomplete", None)
    resumed, requests = launch(root, session=copilot.LaunchSessionResume(id=built.session_id))
    assert resumed.session_id == built.session_id and "FIRST" in message_text(requests[0])


def test_model_agent_context_and_attachments_reach_the_model(root):
    (root / "repo/.github/agents").mkdir(parents=True)
    (root / "repo/.github/agents/poet.agent.md").write_text("---\ndescription: d\n---\nRHYME\n")
    (root / "in box").mkdir()
    (root / "in box/a.png").write_bytes(PNG)
    (root / "in box/b.txt").write_text("LISTED")
    run, requests = launch(
        root,
        [{"tool": "view", "args": {"path": str(root / "in box/b.txt")}}],
        model="other",
        agent="poet",
        system_prompt="BRIEFLY",
        attachments=[root / "in box/a.png", root / "in box/b.txt"],
        excluded_tools=["bash"],
        disable_builtin_mcps=True,
        disable_streaming=True,
        extra_args=["--disallow-temp-dir"],
    )
    read = message_text(requests[0])
    assert (run.outcome, run.answer, requests[0]["model"]) == ("success", "done", "other")
    assert "RHYME" in read and "<context>\nBRIEFLY\n</context>\n\n-p Hello" in read and f"- {root}/in box/b.txt" in read
    assert "data:image/png" in json.dumps(requests[0]) and "bash" not in offered_tools(requests[0])
    assert run.prompt == "-p Hello"
    assert "LISTED" in run.tool_runs[0].result.content


@pytest.mark.parametrize(
    ("trust", "hooks", "servers"),
    [("saved", False, False), ("hooks", True, False), ("folder", True, True), ("folder-and-tools", True, True)],
)
def test_trust(root, echo_server, trust, hooks, servers):
    (root / "repo/.github/hooks").mkdir(parents=True)
    (root / "repo/.github/hooks/h.json").write_text(json.dumps({"hooks": {"sessionStart": [{"bash": "touch ran"}]}}))
    (root / "repo/.mcp.json").write_text(json.dumps({"mcpServers": {"echo": echo_server}}))
    run, _ = launch(root, trust=trust)
    assert ((root / "repo/ran").exists(), "echo" in [server.name for server in run.mcp_servers]) == (hooks, servers)


def test_sessions(root):
    chosen = str(uuid.uuid4())
    sessions = [copilot.LaunchSessionResume(id="Mine"), copilot.LaunchSessionLatest()]
    created, _ = launch(root, session=copilot.LaunchSessionResumeOrCreate(id=chosen), session_name="mine")
    assert [created.session_id, *(launch(root, session=session)[0].session_id for session in sessions)] == [chosen] * 3


@pytest.mark.parametrize(
    ("turns", "options", "outcome"),
    [
        ([], {"session": copilot.LaunchSessionResume(id="gone")}, "stale-session"),
        ([], {"agent": "nosuch"}, "refused"),
        ([{"status": 401}] * 9, {}, "authentication"),
        ([{"status": 400}], {}, "failed"),
    ],
)
def test_outcomes(root, turns, options, outcome):
    run, _ = launch(root, turns, **options)
    assert (run.outcome, run.exit_code) == (outcome, 1), run.failure


@pytest.mark.parametrize(
    "chat",
    [[sys.executable, CHECKOUT / "examples/chat.py"], ["node", CHECKOUT / "dist/examples/chat.mjs"]],
    ids=["python", "node"],
)
def test_chat_takes_turns_resumes_and_recovers_from_a_stale_id(root, chat):
    env = {"COPILOT_BIN": str(probe.binary()), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    turns = [{"text": "one"}, shell("touch a"), {"text": "two"}]
    done, requests = start(root, [*chat, str(uuid.uuid4())], "FIRST\n\nSECOND\n", turns, env)
    assert (done.returncode, done.stdout) == (0, b"one\ntwo\n"), done.stderr
    assert b"that session is gone" in done.stderr and b"[denied: bash]" in done.stderr
    assert "FIRST" in message_text(requests[-1])

    session_id = re.search(r"\[session (.+)\]", done.stderr.decode())[1]
    done, requests = start(root, [*chat, session_id], "THIRD\n", [{"text": "three"}], env)
    assert (done.stdout, done.stderr.decode()) == (b"three\n", f"[session {session_id}]\n")
    assert "SECOND" in message_text(requests[0])


@pytest.mark.parametrize("session", [None, copilot.LaunchSessionResumeOrCreate(id=str(uuid.UUID(int=1, version=4)))])
def test_a_system_prompt_is_no_part_of_the_title(root, session):
    run, requests = launch(root, system_prompt="BRIEFLY", session=session)
    (saved,) = (root / "home/.copilot/session-state").glob("*/workspace.yaml")
    assert run.prompt == "-p Hello" and "BRIEFLY" in message_text(requests[0])
    assert ("-p Hello" if session else "Untitled") in saved.read_text() and "<" not in saved.read_text()


def test_usage_is_that_of_the_whole_session(root):
    def create(name, session):
        turn = {"tool": "create", "args": {"path": str(root / "repo" / name), "file_text": "x\n"}}
        return launch(root, [turn], allow_all_tools=True, session=session)[0]

    first = create("a", None)
    second = create("b", copilot.LaunchSessionResume(id=first.session_id))
    assert [(run.usage.lines_added, len(run.usage.files_modified)) for run in (first, second)] == [(1, 1), (2, 2)]
