"""Session logs: copies of a recording, with ids of their own."""

import re
import uuid
from pathlib import Path

RECORDING = Path(__file__).resolve().parents[2] / "tests/samples/sessions/everything/session-state"
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CALLS = 9


def session_id(number: int) -> str:
    return str(uuid.UUID(int=number))


def write_sessions(config: Path, root: Path, count: int, padding: int) -> None:
    """`padding` is the bytes of prompt text in each log, which the recording lacks."""
    (recorded,) = RECORDING.iterdir()
    for file in recorded.iterdir():
        text = file.read_text(encoding="utf-8").replace("$ROOT", root.as_posix())
        text = text.replace("[cut]", 'A line of \\"text\\".\\n' * (padding // 21 // max(text.count("[cut]"), 1)))
        pieces, ids = UUID.split(text), UUID.findall(text)
        for number in range(count):
            own = [session_id(number) if old == recorded.name else f"{number:08x}{old[8:]}" for old in ids]
            copy = config / "session-state" / session_id(number) / file.name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text("".join(map(str.__add__, pieces, [*own, ""])), encoding="utf-8")
