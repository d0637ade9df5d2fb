"""The command line: `python3 -m probe VERB`."""

import argparse
import contextlib
import functools
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from .agreement import differences_at
from .case import KINDS, Json, load, pretty, scratch_tree, write_tree
from .cli import CACHE, PINNED, binary, isolated
from .differential import Differential
from .generate import generate
from .hook_outputs.compare import compare_hook_outputs
from .hook_outputs.scenes import SCENES
from .mutate import mutate
from .on_windows import wine
from .permission_differential import compare_permissions
from .recording import recheck, record
from .speed import median_seconds
from .verbs import VERBS, ask, ask_at

VERB_HELP = {
    "active": "what is live in a session there",
    "discover": "the raw replies of the CLI's discovery calls",
    "run": "one prompt run: its events, the model's requests, the files left in $ROOT/out",
    "interactive": "the same prompt on a terminal",
    "sdk": "the same prompt in a session made with the case's `sdk` options",
}


def seed_range(text: str) -> range:
    first, _, end = text.partition("..")
    return range(int(first), int(end) if end else int(first) + 1)


def absolute(text: str) -> Path:
    return Path(text).resolve()


def add_session_options(verb: argparse.ArgumentParser) -> None:
    verb.add_argument("--mode", choices=("prompt", "interactive"), default="prompt")
    verb.add_argument("--cli", metavar="VERSION", default=PINNED)


def add_platform_option(verb: argparse.ArgumentParser) -> None:
    verb.add_argument("--platform", choices=("linux", "windows"), default="linux", help="Windows runs under Wine")


def add_differential_options(verb: argparse.ArgumentParser) -> None:
    library = verb.add_mutually_exclusive_group(required=True)
    library.add_argument("--inspect", type=absolute, metavar="PROGRAM", help="the built `inspect` example")
    library.add_argument("--record-only", action="store_true", help="only fill the cache")
    verb.add_argument("--seeds", type=seed_range, required=True, metavar="A..B", help="B is left out; or one seed")
    add_session_options(verb)
    verb.add_argument("--jobs", type=int, default=1)
    verb.add_argument("--cache", type=Path, default=CACHE / "answers", metavar="DIR")
    verb.add_argument("--cached-only", action="store_true", help="skip trees that the CLI has not answered yet")
    verb.add_argument("--shrink", action="store_true", help="cut each disagreeing tree down to a small case")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python3 -m probe", description="Ask the real Copilot CLI, offline.")
    verbs = top.add_subparsers(dest="verb", required=True)
    for name in VERBS:
        verbs.add_parser(name, help=VERB_HELP[name]).add_argument("case", type=Path)

    verb = verbs.add_parser("tree", help="only write a case's files")
    verb.add_argument("case", type=Path)
    verb.add_argument("folder", type=Path)

    verbs.add_parser("binary", help="the CLI's path; installs it on first use").add_argument("--cli", default=PINNED)
    verb = verbs.add_parser("record", help="store the CLI's answer in each case")
    verb.add_argument("cases", type=Path, nargs="+")
    add_platform_option(verb)

    verb = verbs.add_parser("recheck", help="ask again, and fail if a recording no longer holds")
    verb.add_argument("--cli", metavar="VERSION", help="report what this release changed")
    verb.add_argument("--jobs", type=int, default=1)
    verb.add_argument("cases", type=Path, nargs="*", help="default: all recorded cases")
    add_platform_option(verb)

    verb = verbs.add_parser("differential", help="generated trees: the library against the CLI")
    add_differential_options(verb)
    add_platform_option(verb)
    verb.add_argument("--focused", action="store_true", help="each tree makes a few rare choices often")
    verb.add_argument("--flags", action="store_true", help="each tree comes with flags of the run")
    verb.add_argument("--plugins", action="store_true", help="each tree has many plugins, with clashing names")
    add_differential_options(
        verbs.add_parser("permissions", help="generated rules and calls: the library against the CLI")
    )
    verb = verbs.add_parser("hook-outputs", help="generated outputs of hooks: the Python package against the CLI")
    verb.add_argument("--seeds", type=seed_range, required=True, metavar="A..B", help="each gives one for every event")
    verb.add_argument("--event", action="append", choices=list(SCENES), help="default: all whose answer has an effect")
    verb.add_argument("--prompt-runs", action="store_true", help="start the whole CLI for each output")
    verb.add_argument("--record", action="store_true", help="replace the recordings that the Rust tests replay")
    verb = verbs.add_parser("slips", help="working set-ups with one slip: the Python package against the CLI")
    verb.add_argument("--seeds", type=seed_range, default=range(1), metavar="A..B", help="each draws one slip")
    verb.add_argument("--kind", action="append", default=[], metavar="NAME", help="a slip's name, or its start")
    verb.add_argument("--each", action="store_true", help="try every kind of slip with each seed")
    verb.add_argument("--verbose", action="store_true", help="show the findings of those that pass too")
    verb.add_argument("--jobs", type=int, default=1)
    prompts = verbs.add_parser("prompts", help="generated trees: `prompt_parts` against the CLI's first request")
    prompts.add_argument("--mode", choices=("prompt", "interactive"), default="prompt")
    for verb in (
        prompts,
        verbs.add_parser("sessions", help="generated sessions: their logs against the model's counts"),
    ):
        verb.add_argument("--seeds", type=seed_range, required=True, metavar="A..B")
        verb.add_argument("--jobs", type=int, default=1)
    mutating = verbs.add_parser("mutate", help="a corpus's frontmatter, mutated: the library against the CLI")
    add_differential_options(mutating)
    comparing = verbs.add_parser("compare", help="a corpus as it is: the library against the CLI")
    timing = verbs.add_parser("speed", help="time inspect, a plain read and the CLI's discovery on a corpus")
    comparing.add_argument("--inspect", type=absolute, metavar="PROGRAM", required=True)
    timing.add_argument("--program", type=absolute, required=True, help="the program kendex-copilot")
    add_session_options(comparing)
    for verb in (mutating, comparing, timing):
        verb.add_argument("--corpus", type=absolute, metavar="DIR", required=True, help="the folder that has .github")
    return top


def differential(args: argparse.Namespace) -> bool:
    def make(seed: int) -> Json:
        if args.verb == "mutate":
            tree = mutate(args.corpus, seed)
        else:
            shape = {"focused": args.focused, "with_flags": args.flags, "crowded": args.plugins}
            tree = generate(seed, args.mode, **shape, for_windows=args.platform == "windows")
        return {**tree, "mode": args.mode, "cli": args.cli}

    name = f"{args.verb}-{args.mode}-{args.cli}"
    return Differential(args.inspect, args.cache, args.cached_only, args.shrink).run(name, make, args.seeds, args.jobs)


@contextlib.contextmanager
def copy_of(corpus: Path, case: Json) -> Iterator[Path]:
    """A copy, because the folder's hooks run and may write to it."""
    with scratch_tree(case) as root:
        shutil.copytree(corpus, root / "repo", True, shutil.ignore_patterns(".git"), dirs_exist_ok=True)
        yield root


def speed(args: argparse.Namespace) -> None:
    with copy_of(args.corpus, {}) as root:
        medians = isolated(functools.partial(median_seconds, args.program), {}, root)
    for name, seconds in medians.items():
        print(f"{name}: {seconds * 1000:.1f} ms ({seconds / medians['inspect --json']:.2f} times inspect)")


def compare(args: argparse.Namespace) -> bool:
    case = {"mode": args.mode, "cli": args.cli}
    with copy_of(args.corpus, case) as root:
        expect = ask_at("active", case, root)
        found = differences_at(args.inspect, case, expect, root)
    counts = ", ".join(f"{len(expect.get(kind, []))} {kind}" for kind in KINDS)
    print(*found, f"{len(found)} disagreements; live in the CLI: {counts}", sep="\n")
    return not found


def main(args: argparse.Namespace) -> bool:
    if getattr(args, "platform", None) == "windows":
        if getattr(args, "jobs", 1) > 1 or getattr(args, "mode", "prompt") != "prompt":
            sys.exit("Under Wine the probe makes only prompt runs, and one at a time.")
        wine()
    match args.verb:
        case "tree":
            write_tree(load(args.case), args.folder.resolve())
        case "binary":
            print(binary(args.cli))
        case "record":
            for path in args.cases:
                record(path, args.platform)
        case "recheck":
            return recheck(args.cases, args.cli, args.jobs, args.platform)
        case "differential" | "mutate":
            return differential(args)
        case "permissions":
            return compare_permissions(
                args.inspect, args.seeds, {"mode": args.mode, "cli": args.cli}, args.cache, args.jobs
            )
        case "hook-outputs":
            return compare_hook_outputs(args.event or SCENES, args.seeds, args.prompt_runs, args.record)
        case "slips":
            from .slips.trial import try_slips  # only these verbs need the built package at import

            return try_slips(args.seeds, args.kind, args.each, args.verbose, args.jobs)
        case "prompts":
            from .prompt_trial import try_prompts

            return try_prompts(args.seeds, args.mode, args.jobs)
        case "sessions":
            from .session_trial import try_sessions

            return try_sessions(args.seeds, args.jobs)
        case "speed":
            speed(args)
        case "compare":
            return compare(args)
        case verb:
            print(pretty(ask(verb, load(args.case))), end="")
    return True


if __name__ == "__main__":
    sys.exit(0 if main(parser().parse_args()) else 1)
