"""Generated sessions on the real CLI: what is read from their logs, against the scripted model's own counts."""

import contextlib
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import kendex_copilot as copilot

from .case import Json, scratch_tree
from .cli import PINNED, TIMEOUT_S, binary, environment, isolated
from .model import scripted_model
from .rpc import server

RELEASES = (PINNED, "1.0.85", "1.0.40")
HOOKS = {
    "postToolUse": [{"type": "command", "bash": "echo oops >&2; exit 1", "matcher": "view"}],
    "preToolUse": [{"type": "command", "bash": "sleep 3", "timeoutSec": 1, "matcher": "glob"}],
}
ECHO_SERVER = Path(__file__).resolve().parents[1] / "live/echo_server.py"
FILES = {
    "repo/a.ts": "",
    "repo/.github/skills/lint/SKILL.md": "---\nname: lint\ndescription: Lints\n---\nLint.\n",
    "repo/.github/skills/idle/SKILL.md": "---\nname: idle\ndescription: Is never used\n---\nRest.\n",
    "repo/.github/agents/scout.agent.md": "---\nname: Scout\ndescription: Looks\n---\nLook.\n",
    "repo/.github/hooks/faulty.json": {"json": {"version": 1, "hooks": HOOKS}},
    "home/.copilot/mcp-config.json": {
        "json": {"mcpServers": {"notes": {"command": sys.executable, "args": [str(ECHO_SERVER)], "tools": ["*"]}}}
    },
}
TASK = {"agent_type": "Scout", "name": "look", "description": "Look", "prompt": "Look around", "mode": "sync"}
# Each with the item that it uses.
CALLS: list[tuple[Json, str | None]] = [
    ({"tool": "skill", "args": {"skill": "lint"}}, "lint"),
    ({"tool": "task", "args": TASK}, "scout"),
    ({"tool": "notes-a-b", "args": {}}, "notes"),
    ({"tool": "view", "args": {"path": "a.ts"}}, None),
    ({"tool": "glob", "args": {"pattern": "*.ts"}}, None),
]


@dataclass
class Truth:
    """What the model and the script know."""

    tokens: list[int] = field(default_factory=list)
    """The input of each call that the model has answered."""
    uses: Counter[str] = field(default_factory=Counter)
    steps: list[str] = field(default_factory=list)


@dataclass
class Player:
    draw: random.Random
    case: Json
    root: Path
    truth: Truth = field(default_factory=Truth)

    def machine(self) -> copilot.Options:
        return copilot.Options(home=self.root / "home", env={}, policy_dir=None)

    def turn(self, **more: Json) -> Json:
        tokens = self.draw.randrange(200, 9000)
        return {"tokens": tokens, "before": lambda: self.truth.tokens.append(tokens), **more}

    def run(self, session: str | None, end: str) -> None:
        """`end` is `answer`, `error` or `kill`."""
        turns, processes = [], list[subprocess.Popen[bytes]]()
        for call, item in self.draw.sample(CALLS, self.draw.randrange(3)):
            turns += [self.turn(**call), *([self.turn(text="Seen")] if item == "scout" else [])]
            self.truth.uses.update([item] if item else [])

        def kill() -> None:
            time.sleep(1)  # as a model takes its time, the log has what came before
            subprocess.run(["kill", "-KILL", "--", f"-{processes[0].pid}"], check=True)

        turns.append({"answer": self.turn(text="Done"), "error": {"status": 400}, "kill": {"before": kill}}[end])
        flags = ["--prompt=go", "--allow-all-tools", "--log-level=none", *([f"--resume={session}"] if session else [])]
        with scripted_model(turns, self.turn(text="More")) as (url, _):
            place = {"cwd": self.root / "repo", "env": environment(self.case, self.root, url)}
            quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
            command = [binary(self.case["cli"]), *flags]
            processes.append(subprocess.Popen(command, start_new_session=True, **place, **quiet))  # type: ignore[call-overload]
            processes[0].wait(TIMEOUT_S)

    def through_the_sdk(self, session: str, step: str) -> None:
        """No flag forks or compacts."""
        summary = self.turn(text="<overview>A summary</overview>")
        with scripted_model([], summary) as (url, _), server(self.case, self.root, url) as rpc:
            if step == "fork":
                reply = rpc.call("sessions.fork", {"sessionId": session})
            else:
                provider = {"model": "scripted", "provider": {"type": "openai", "baseUrl": url}}
                rpc.call("session.resume", {"sessionId": session, **provider})
                reply = rpc.call("session.history.compact", {"sessionId": session})
                with contextlib.suppress(RuntimeError):
                    rpc.call("session.destroy", {"sessionId": session})
            time.sleep(0.3)
        if "error" in reply:
            self.truth.steps[-1] += " (refused)"

    def play(self) -> Truth:
        for number in range(self.draw.randint(2, 4)):
            known = sorted(copilot.list_sessions(self.machine()), key=lambda session: session.started or "")
            step = self.draw.choice(["new", "resume", "resume", "fork", "compact"]) if number else "new"
            end = self.draw.choice(["answer", "answer", "answer", "kill", "error"]) if number else "answer"
            self.truth.steps.append(f"{step} to {end}" if step in ("new", "resume") else step)
            if step in ("new", "resume"):
                self.run(known[-1].id if step == "resume" else None, end)
            else:
                self.through_the_sdk(known[-1].id, step)
        return self.truth


def faults_of(player: Player, truth: Truth) -> tuple[bool, list[str]]:
    """Whether the usage says that it is a lower bound, and what is wrong."""
    usage, faults = copilot.session_usage(player.machine()), []
    ours, theirs = (usage.model_calls, usage.input_tokens), (len(truth.tokens), sum(truth.tokens))
    is_below = all(one <= other for one, other in zip(ours, theirs, strict=True))
    if ours != theirs and not (usage.is_lower_bound and is_below):
        faults.append(f"the library counts {ours}, and the model {theirs}")
    if usage.is_lower_bound and player.case["cli"] == PINNED:
        faults.append("a log with a record of each call is taken for a lower bound")
    uses = {row.name: row.uses for row in copilot.activity(player.root / "repo", player.machine()).items}
    if wrong := {name: uses[name] for name in ("lint", "idle", "scout", "notes") if uses[name] != truth.uses[name]}:
        faults.append(f"the library gives the uses {wrong}, and the script {dict(truth.uses)}")
    return usage.is_lower_bound, [f"{player.case['cli']}, {', '.join(truth.steps)}: {fault}" for fault in faults]


def trial(seed: int) -> tuple[Truth, bool, list[str]]:
    case = {"files": FILES, "cli": RELEASES[seed % len(RELEASES)]}
    with scratch_tree(case) as root:
        player = Player(random.Random(seed), case, root)
        truth = isolated(lambda *_: player.play(), case, root)
        return truth, *faults_of(player, truth)


def try_sessions(seeds: range, jobs: int) -> bool:
    failed = bounded = calls = 0
    steps = Counter[str]()
    with ThreadPoolExecutor(jobs) as pool:
        for seed, (truth, is_lower_bound, faults) in zip(seeds, pool.map(trial, seeds), strict=True):
            failed, bounded, calls = failed + bool(faults), bounded + is_lower_bound, calls + len(truth.tokens)
            steps.update(truth.steps)
            for fault in faults:
                print(f"seed {seed}: {fault}", flush=True)
    print(f"{len(seeds) - failed} of {len(seeds)} agree, with {calls} calls; {bounded} say that they are a lower bound")
    print(", ".join(f"{count} {step}" for step, count in sorted(steps.items())))
    return not failed
