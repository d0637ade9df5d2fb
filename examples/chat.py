"""A chat with Copilot, one line of standard input to a turn: `python chat.py [SESSION_ID]`.

It prints the session's id when the input ends. Pass that id to go on later. COPILOT_BIN names the CLI if PATH does not.
"""

import contextlib
import dataclasses
import os
import shutil
import subprocess
import sys
import tempfile

import kendex_copilot as copilot


def note(text: str) -> None:
    """Names and reasons come from servers and files, so they must not be able to drive the terminal."""
    print(f"[{copilot.printable(text)}]", file=sys.stderr)


def ask(prompt: str, session_id: str | None) -> copilot.RunSummary:
    launch = copilot.build_launch(
        prompt,
        program=shutil.which(os.environ.get("COPILOT_BIN", "copilot")),
        system_prompt="Answer briefly.",
        session=copilot.LaunchSessionResume(id=session_id) if session_id else copilot.LaunchSessionNew(),
        allow=copilot.parse_permission_patterns("shell(git log), shell(git diff)"),
    )
    # npm installs the CLI on Windows as a batch file, which only cmd.exe can start.
    command = f"cmd.exe {copilot.quote_for_cmd(launch)}" if os.name == "nt" else [str(launch.program), *launch.args]
    transcript, pipe = copilot.Transcript(), subprocess.PIPE
    with (
        tempfile.TemporaryFile() as stderr,  # a pipe that nobody reads could fill up and block the CLI
        subprocess.Popen(command, env=os.environ | launch.env, stdin=pipe, stdout=pipe, stderr=stderr) as process,
    ):
        assert process.stdin and process.stdout
        with contextlib.suppress(BrokenPipeError), process.stdin:  # a refused launch reads no prompt
            process.stdin.write(launch.stdin.encode())
        while chunk := os.read(process.stdout.fileno(), 65536):
            for event in transcript.feed(chunk):
                if event.data.kind == "tool-start":
                    note(event.data.mcp_tool or event.data.tool_name)
            print(transcript.take_text(), end="", flush=True)
        exit_code = process.wait()
        stderr.seek(0)
        run = transcript.finish(exit_code if exit_code >= 0 else None, stderr.read().decode(errors="replace"))
    # A run that was stopped never prints its id.
    return dataclasses.replace(run, session_id=launch.session_id) if run.outcome == "incomplete" else run


def main() -> int:
    session_id, failed = sys.argv[1] if len(sys.argv) > 1 else None, False
    for prompt in filter(None, map(str.strip, sys.stdin)):
        run = ask(prompt, session_id)
        if run.outcome == "stale-session":
            note("that session is gone: starting a new one")
            session_id = None
            run = ask(prompt, session_id)
        print()
        for denial in run.denials:
            note(f"denied: {denial.tool_name}")
        if run.failure:
            note(f"{run.outcome}: {run.failure}")
            failed = True
        session_id = run.session_id or session_id
    if session_id:
        note(f"session {session_id}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
