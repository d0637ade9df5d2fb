from pathlib import Path

import pytest

import kendex_copilot as copilot

STREAMS = Path(__file__).parents[2] / "tests/samples/streams"


@pytest.mark.parametrize("path", sorted(STREAMS.iterdir()), ids=lambda path: path.stem)
def test_a_stream_decodes_in_pieces_with_nothing_lost(path):
    data, decoder = path.read_bytes(), copilot.StreamDecoder()
    events = [event for start in range(0, len(data), 97) for event in decoder.feed(data[start : start + 97])]
    assert [event.raw for event in events + decoder.finish()] == data.decode().splitlines()
    assert isinstance(events[-1].data, copilot.StreamDataResult)


def test_a_character_may_be_split_between_chunks():
    transcript = copilot.Transcript()
    for byte in '{"type":"assistant.message","data":{"messageId":"m","content":"é😀"}}\n'.encode():
        transcript.feed(bytes([byte]))
    assert (transcript.take_text(), transcript.take_text()) == ("é😀", "")


def test_a_transcript_joins_calls_to_results():
    transcript = copilot.Transcript()
    transcript.feed((STREAMS / "denied.jsonl").read_bytes())
    run = transcript.finish(0, "")
    assert (run.outcome, run.answer) == ("success", "Denied.")
    assert [call.tool_call_id for call in run.denials] == ["call_1", "call_3"]
    assert list(run.tool_runs) == transcript.tool_runs()


def test_an_endless_line_costs_only_itself():
    decoder = copilot.StreamDecoder()
    events = [event for _ in range(40) for event in decoder.feed(b"\xff" * 2**20)]
    events += decoder.feed(b'\n{"type":"assistant.idle"}\n')
    assert [event.data.kind for event in events] == ["malformed", "idle"]


def test_a_launch_is_built_or_refused(tmp_path):
    session = copilot.LaunchSessionResume(id="s")
    launch = copilot.build_launch(
        "Hi", session=session, allow=copilot.parse_permission_patterns("write"), attachments=[tmp_path / "a.png"]
    )
    assert list(launch.args[4:]) == ["--resume=s", "--allow-tool=write", f"--attachment={tmp_path / 'a.png'}"]
    assert '"--resume=s"' in copilot.quote_for_cmd(launch)
    with pytest.raises(copilot.KendexCopilotError, match="takes no session with trust"):
        copilot.build_launch("Hi", session=session, trust="folder")


def test_a_launch_keeps_a_servers_secrets_out_of_its_repr():
    server = copilot.McpServer(command="notes", env={"TOKEN": "hunter2"})
    launch = copilot.build_launch("Hi", mcp_config=copilot.McpConfig(servers={"notes": server}))
    assert "hunter2" in " ".join(launch.args)
    assert "hunter2" not in repr(launch)


def test_an_exit_code_may_be_unsigned_as_on_windows():
    assert copilot.Transcript().finish(0xC0000005, "").exit_code == 0xC0000005 - 2**32
    assert copilot.Transcript().finish(-9, "").exit_code == -9
    with pytest.raises(copilot.KendexCopilotError, match="32 bits"):
        copilot.Transcript().finish(2**32, "")
