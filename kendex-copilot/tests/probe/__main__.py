"""The command line: `python3 -m probe VERB`."""

import argparse
import sys
from pathlib import Path

from .case import load, pretty, write_tree
from .cli import PINNED, binary
from .recording import recheck, record
from .verbs import VERBS, ask

VERB_HELP = {
    "active": "what is live in a session there",
    "discover": "the raw replies of the CLI's discovery calls",
    "run": "one prompt run: its events, the model's requests, the files left in $ROOT/out",
    "interactive": "the same prompt on a terminal",
    "sdk": "the same prompt in a session made with the case's `sdk` options",
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python3 -m probe", description="Ask the real Copilot CLI, offline.")
    verbs = top.add_subparsers(dest="verb", required=True)
    for name in VERBS:
        verbs.add_parser(name, help=VERB_HELP[name]).add_argument("case", type=Path)

    verb = verbs.add_parser("tree", help="only write a case's files")
    verb.add_argument("case", type=Path)
    verb.add_argument("folder", type=Path)

    verbs.add_parser("binary", help="the CLI's path; installs it on first use").add_argument("--cli", default=PINNED)
    verbs.add_parser("record", help="store the CLI's answer in each case").add_argument("cases", type=Path, nargs="+")

    verb = verbs.add_parser("recheck", help="ask again, and fail if a recording no longer holds")
    verb.add_argument("--cli", metavar="VERSION", help="report what this release changed")
    verb.add_argument("--jobs", type=int, default=1)
    verb.add_argument("cases", type=Path, nargs="*", help="default: all recorded cases")
    return top


def main(args: argparse.Namespace) -> bool:
    match args.verb:
        case "tree":
            write_tree(load(args.case), args.folder.resolve())
        case "binary":
            print(binary(args.cli))
        case "record":
            for path in args.cases:
                record(path)
        case "recheck":
            return recheck(args.cases, args.cli, args.jobs)
        case verb:
            print(pretty(ask(verb, load(args.case))), end="")
    return True


if __name__ == "__main__":
    sys.exit(0 if main(parser().parse_args()) else 1)
