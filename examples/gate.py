"""A CI gate: fails when Copilot would not do what a checkout's customizations say, with GitHub annotations.

Usage: python examples/gate.py [DIR] [--mode interactive|prompt]
"""

import argparse
import os
import sys
from pathlib import Path

import kendex_copilot as copilot

LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def escape(text: str, characters: str) -> str:
    """Keeps a file's own text from ending the annotation or starting another command."""
    return "".join(f"%{ord(each):02X}" if each in characters else each for each in text)


def annotation(diagnostic: copilot.Diagnostic, workspace: Path) -> str:
    path = diagnostic.path and os.path.relpath(diagnostic.path, workspace)
    place = {
        "file": path and copilot.printable(path),
        "line": diagnostic.line,
        "col": diagnostic.column,
        "title": diagnostic.code,
    }
    properties = ",".join(f"{key}=" + escape(str(value), "%\r\n:,") for key, value in place.items() if value)
    message = "\n".join(filter(None, [diagnostic.message, diagnostic.fix]))
    return f"::{LEVELS[diagnostic.severity]} {properties}::" + escape(message, "%\r\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", nargs="?", type=Path, default=Path())
    parser.add_argument("--mode", choices=["interactive", "prompt"], default="interactive")
    arguments = parser.parse_args()
    try:
        # Judge the checkout alone, as a teammate who trusts it would see it.
        state = copilot.resolve(
            arguments.dir, mode=arguments.mode, home=None, env={}, policy_dir=None, trust_folder=True
        )
    except copilot.KendexCopilotError as error:
        print(f"::error title={error.code}::" + escape(error.message, "%\r\n"))
        return 2
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    for diagnostic in state.diagnostics:
        print(annotation(diagnostic, workspace))
    return int(any(diagnostic.severity != "info" for diagnostic in state.diagnostics))


if __name__ == "__main__":
    sys.exit(main())
