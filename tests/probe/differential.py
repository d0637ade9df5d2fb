"""Many trees against the CLI, whose answers are kept so that a second pass costs only the library's time."""

import hashlib
import json
import subprocess
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .agreement import differences
from .case import Json, load, save
from .recording import with_answer
from .shrink import shrink
from .verbs import ask


def category(difference: str) -> list[str]:
    return difference.split(": ")[:2]


@dataclass(frozen=True)
class Differential:
    program: Path | None  # None only fills the cache
    cache: Path
    cached_only: bool
    shrinks: bool

    def stored(self, case: Json) -> Path:
        """The case holds the tree, the CLI's version and the mode."""
        return self.cache / f"{hashlib.sha256(json.dumps(case).encode()).hexdigest()}.json"

    def answer(self, case: Json) -> Json:
        path = self.stored(case)
        if not path.exists():
            draft = path.with_suffix(f".{uuid.uuid4().hex}")  # another process may be reading this cache
            save(draft, ask("active", case))
            draft.rename(path)
        return load(path)

    def disagreements(self, case: Json) -> list[str]:
        expect = self.answer(case)
        return differences(self.program, case, expect) if self.program else []

    def still_shows(self, clue: str, case: Json) -> bool:
        try:
            return category(clue) in map(category, self.disagreements(case))
        except RuntimeError:  # without its trust, a session on a terminal gives no answer
            return False

    def keep(self, name: str, case: Json, clue: str) -> Path:
        """Write a disagreeing tree as a case file, shrunk around one disagreement if asked."""
        if self.shrinks:
            case = shrink(case, clue, lambda part: self.still_shows(clue, part))
        path = self.cache / "disagreements" / f"{name}{'-shrunk' * self.shrinks}.json"
        path.parent.mkdir(exist_ok=True)
        save(path, with_answer(case, self.answer(case)))
        return path

    def report(self, name: str, case: Json) -> list[str] | None:
        """None if there is no answer to compare with."""
        if self.cached_only and not self.stored(case).exists():
            return None
        try:
            found = self.disagreements(case)
            return [*found, f"kept as {self.keep(name, case, found[0])}"] if found else []
        except (RuntimeError, OSError, subprocess.TimeoutExpired) as error:
            return [f"the CLI gave no answer: {error}"]

    def run(self, name: str, make: Callable[[int], Json], seeds: range, jobs: int) -> bool:
        self.cache.mkdir(parents=True, exist_ok=True)
        compared = failed = 0
        with ThreadPoolExecutor(jobs) as pool:
            reports = pool.map(lambda seed: self.report(f"{name}-{seed}", make(seed)), seeds)
            for seed, lines in zip(seeds, reports, strict=True):
                compared += lines is not None
                failed += bool(lines)
                for line in lines or []:
                    print(f"seed {seed}: {line}", flush=True)
        print(f"{compared - failed} of {compared} trees {'agree' if self.program else 'recorded'}")
        return compared > 0 and not failed
