"""`python3 -m windows lint` checks the code for Windows, and `python3 -m windows test` runs the tests under Wine."""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from . import programs
from .build import PYTHON_PACKAGES, build, lint
from .registries import REPOSITORY
from .wine import SYSTEM_PATH, Wine, machine

SUITES = ("rust", "python", "node", "cli")
# No registry at hand has a git for Windows that runs under Wine.
NEEDING_GIT = ("check::git::", "install::merges::")
# The longest run takes a few minutes. One that hangs under Wine is a failure.
SECONDS_FOR_ONE_RUN = 30 * 60


@dataclass
class Run:
    command: list[str | Path]
    cwd: Path = REPOSITORY
    variables: dict[str, str] = field(default_factory=dict)


def runs_of(suite: str, wine: Wine, rust_tests: list[Path]) -> Iterator[Run]:
    match suite:
        case "rust":
            flags = ("--quiet", *(f"--skip={module}" for module in NEEDING_GIT))
            yield from (Run([program, *flags], REPOSITORY / "kendex-copilot") for program in rust_tests)
        case "python":
            modules = {"PYTHONPATH": ";".join(map(wine.path, (PYTHON_PACKAGES, programs.pytest_folder())))}
            pytest = ("-m", "pytest", "-p", "no:cacheprovider", "bindings-python/tests")
            yield Run([programs.python(), *pytest], variables=modules)
        case "node":
            files = sorted(REPOSITORY.glob("bindings-node/tests/*.test.js"))
            yield from (Run([programs.node(), "--test-reporter=spec", file]) for file in files)


def passes_under_wine(suite: str, rust_tests: list[Path], arguments: list[str]) -> bool:
    with machine("tests") as wine:
        # As on a developer's machine, which has Git's bash and Node.js. A backtrace would crash under Wine.
        folders = (wine.path(program.parent) for program in (programs.bash(), programs.node()))
        variables = {"PATH": ";".join([SYSTEM_PATH, *folders]), "RUST_BACKTRACE": "0"}
        codes = []
        for run in runs_of(suite, wine, rust_tests):
            done = wine.run([*run.command, *arguments], run.cwd, variables | run.variables, timeout=SECONDS_FOR_ONE_RUN)
            print(done.stdout + done.stderr, flush=True)
            codes.append(done.returncode)
    return not any(codes)


def passes_with_the_cli(arguments: list[str]) -> bool:
    """In a process of its own, since the probe takes it off the network."""
    return subprocess.run([sys.executable, "-m", "pytest", Path(__file__).parent, *arguments]).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m windows", description=__doc__)
    parser.add_argument("verb", choices=("lint", "test"))
    parser.add_argument("--only", choices=SUITES, help="one suite, which gets all other arguments")
    options, arguments = parser.parse_known_args()
    if options.verb == "lint":
        return lint()
    rust_tests = build()
    failed = [
        suite
        for suite in ([options.only] if options.only else SUITES)
        if not (passes_with_the_cli(arguments) if suite == "cli" else passes_under_wine(suite, rust_tests, arguments))
    ]
    if failed:
        sys.exit(f"Failed under Wine: {', '.join(failed)}")


main()
