"""Writes each target's first inputs to a folder, from the recorded cases and samples."""

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

from probe.case import ROOT, load, texts

TESTS = Path(__file__).parent.parent / "tests"
WORDS = (
    "cat <<'END' | tee -a one \"two\" 2>&1 >> three\nbody\nEND\nsed -i s/a/b/ four; cp five six",
    "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Add File: c\n+z\n*** End Patch\n",
    "shell(git:*), write(a.txt), url(example.test), notes(read)",
    "# models\ngpt-*\nfallback: gpt-5\n",
)
DECLARATIONS = (
    "#!/bin/bash\n# ---\n# name: a\n# event: PreToolUse\n# matcher: Bash|mcp__db__*\n# timeout: 5\n# ---\nexit 0\n",
    'command = "serve"\nargs = ["${HOME}"]\n[env]\nKEY = "$KEY"\n',
    'schema = 5\n[sources.s]\npath = ".."\n[agents.a]\nsource = "s"\n[[custom-hooks]]\nevent = "Stop"\ncommand = "x"\n',
    '{"servers": {"a": {"command": "${workspaceFolder}/x", "env": {"A": "${env:A}"}}}}',
)


def seeds() -> Iterator[tuple[str, bytes]]:
    for path in sorted(TESTS.glob("cases/*/*.json")):
        files = {name.removeprefix(f"{ROOT}/"): text.replace(ROOT, "") for name, text in texts(load(path))}
        yield "tree", "\f".join(f"{name}\n{text}" for name, text in files.items()).encode()
        for name, text in files.items():
            targets = ("frontmatter",) if name.endswith(".md") else ("json", "edit")
            yield from ((target, text.encode()) for target in (*targets, "declarations"))
    yield from (("payload", path.read_bytes()) for path in TESTS.glob("samples/hook-payloads/*"))
    yield from (("stream", path.read_bytes()) for path in TESTS.glob("samples/streams/*"))
    yield from (("words", text.encode()) for text in WORDS)
    yield from (("declarations", text.encode()) for text in DECLARATIONS)


if __name__ == "__main__":
    for target, content in seeds():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / hashlib.sha256(content).hexdigest()).write_bytes(content)
