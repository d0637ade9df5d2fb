"""`python -m compat check` holds the checkout to every recorded release, and `record` adds the current version."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .languages import BINDINGS, HERE, copy_shipped
from .surface import breaks, dumps, loads

ROOT = HERE.parents[1]
RELEASED = HERE / "released"
XTASK = ["cargo", "run", "--quiet", "--package", "xtask", "--"]


def broken_bindings(root: Path) -> Iterator[str]:
    for language, read in BINDINGS.items():
        current = read(root)
        for recorded in sorted(RELEASED.glob(f"*/{language}.json")):
            for sentence in breaks(loads(recorded.read_text()), current):
                yield f"{language}, released in {recorded.parent.name}: {sentence}"


def check() -> int:
    found = list(broken_bindings(ROOT))
    # The generated files may be stale, so what the source would give is judged too.
    with tempfile.TemporaryDirectory() as fresh:
        copy_shipped(ROOT, Path(fresh))
        subprocess.run([*XTASK, "generate-into", fresh], cwd=ROOT, check=True)
        found += broken_bindings(Path(fresh))
    for sentence in dict.fromkeys(found):
        print(sentence, file=sys.stderr)

    compile_callers = ["cargo", "check", "--quiet", "--package", "kendex-copilot", "--test", "released"]
    rust_is_broken = subprocess.run(compile_callers, cwd=ROOT).returncode != 0
    if found or rust_is_broken:
        print("This breaks programs written against a release. See docs/reference/compatibility.md.", file=sys.stderr)
        return 1
    print("Nothing released is broken in Rust, Python, Node or C.")
    return 0


def record() -> int:
    # Only this command needs the built native module.
    from .results import portable_results

    version = json.loads((ROOT / "package.json").read_text())["version"]
    folder = RELEASED / version
    if folder.exists():
        print(f"{version} is recorded, and a record never changes. Raise the version first.", file=sys.stderr)
        return 1
    files = {f"{language}.json": dumps(read(ROOT)) for language, read in BINDINGS.items()}
    caller = subprocess.check_output([*XTASK, "print-caller"], cwd=ROOT, text=True)
    files["caller.rs"] = f"// Uses everything that {version} released. Do not edit.\n\n{caller}"
    files["results.json"] = json.dumps(portable_results(), indent=1) + "\n"
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    with (RELEASED / "main.rs").open("a") as callers:
        callers.write(f'\n#[rustfmt::skip]\n#[path = "{version}/caller.rs"]\nmod v{version.replace(".", "_")};\n')
    return 0


if __name__ == "__main__":
    commands = {"check": check, "record": record}
    parser = argparse.ArgumentParser(prog="python -m compat", description=__doc__)
    parser.add_argument("command", choices=commands)
    sys.exit(commands[parser.parse_args().command]())
