"""The probe's question about permissions, which lets the CLI run whatever it allows."""

import probe
from probe.permissions import decisions


def test_an_allowed_command_starts_only_a_stand_in(tmp_path):
    commands = [f"touch {tmp_path}/a", f"git init {tmp_path}/b", f"echo x > {tmp_path}/redirected"]
    assert decisions({"flags": ["--allow-all"], "cli": probe.PINNED}, commands) == ["allow"] * 3
    assert [path.name for path in tmp_path.iterdir()] == ["redirected"]
