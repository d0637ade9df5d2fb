"""Holds the library's findings about one slip to what the slip costs on the real CLI."""

import copy
import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import kendex_copilot as copilot

from ..case import Json, portable, save, scratch_tree
from ..cli import tree_environment
from .marks import ANSWERS, lost_marks
from .registry import Slip, drawn, named
from .setup import Item

FIX_ROUNDS = 4
FIXED, ADVISED, HARMLESS = "repaired by the fix", "explained", "harmless"


@dataclass
class Verdict:
    outcome: str
    details: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.outcome in (FIXED, ADVISED, HARMLESS)


@dataclass
class Tree:
    """A set-up on disk, as the library sees it."""

    root: Path
    case: Json
    item: Item

    @property
    def is_personal(self) -> bool:
        return self.item.file.startswith("home/")

    def options(self) -> copilot.Options:
        env = tree_environment(self.case, self.root)
        return copilot.Options(home=self.root / "home", env=env, policy_dir=None, mode="prompt")

    def findings(self) -> list[copilot.Diagnostic]:
        if self.is_personal:
            return list(copilot.resolve(self.root / "repo", self.options()).diagnostics)
        return list(copilot.check(self.root / "repo", mode="prompt").diagnostics)

    def is_on_item(self, finding: copilot.Diagnostic) -> bool:
        """A finding about a misplaced folder stands for the files in it."""
        path = Path(os.path.relpath(finding.path or self.root, self.root))
        return len(path.parts) > 1 and any(Path(file).is_relative_to(path) for file in self.item.blamed())

    def fix(self) -> bool:
        """Makes every fix, the unsafe ones too, and says whether there was one."""
        fix_once = self.fix_as_an_editor if self.is_personal else self.fix_as_check
        return next((done for done in range(FIX_ROUNDS) if not fix_once(alarms(self.findings()))), FIX_ROUNDS) > 0

    def fix_as_check(self, findings: list[copilot.Diagnostic]) -> bool:
        request = copilot.FixRequest(
            dir=self.root / "repo", diagnostics=findings, unsafe_fixes=True, data_folder=self.root / "data"
        )
        plan = copilot.plan_fixes(request, self.options())
        if plan.fixed:
            copilot.apply_edits(plan)
        return bool(plan.fixed)

    def fix_as_an_editor(self, findings: list[copilot.Diagnostic]) -> bool:
        """`--fix` leaves some personal files alone, so their owner takes the edits of one finding at a time."""
        edits = next((finding.edits for finding in findings if finding.edits), [])
        for edit in edits:
            path = Path(edit.path)
            for change in reversed(edit.text_edits):
                text, span = path.read_bytes(), change.span
                path.write_bytes(text[: span.start.offset] + change.new_text.encode() + text[span.end.offset :])
            if edit.move_to:
                os.renames(path, edit.move_to)
        return bool(edits)

    def as_case(self) -> Json:
        paths = [path for top in ("repo", "home") for path in (self.root / top).rglob("*") if path.is_file()]
        files = {
            str(path.relative_to(self.root)): {"script": text} if path.stat().st_mode & 0o100 else text
            for path in paths
            if ".git" not in path.parts
            for text in [path.read_bytes().decode()]
        }
        return {**self.case, "files": portable(files, self.root)}

    def shown(self, findings: list[copilot.Diagnostic]) -> list[str]:
        lines = [f"{one.path}: {one.severity}[{one.rule}]: {one.message} | {one.fix}" for one in findings]
        return list(portable(lines, self.root))


def alarms(findings: list[copilot.Diagnostic]) -> list[copilot.Diagnostic]:
    return [finding for finding in findings if finding.severity != "info"]


def judge_harmless(tree: Tree) -> Verdict:
    findings = tree.findings()
    false = alarms(findings) or [one for one in findings if tree.is_on_item(one) and "cannot" in one.message]
    return Verdict("FALSE ALARM", tree.shown(false)) if false else Verdict(HARMLESS)


def judge_loss(tree: Tree, lost: list[str], advice: str | None) -> Verdict:
    findings = tree.findings()
    details = [f"lost: {', '.join(lost)}", *tree.shown([one for one in findings if one.rule != "windows-hook"])]
    raised = alarms([finding for finding in findings if tree.is_on_item(finding)])
    if not raised:
        return Verdict("SILENT LOSS", details)
    if tree.fix():
        raised, lost = alarms(tree.findings()), lost_marks(tree.as_case())
        details += [f"lost after the fix: {', '.join(lost)}", *tree.shown(raised)]
        if not lost:
            return Verdict("ALARM AFTER THE FIX" if raised else FIXED, details)
        if not raised:
            return Verdict("WRONG FIX", details)
    if advice is None:
        return Verdict("NO FIX", details)
    words = portable([f"{finding.message} {finding.fix}" for finding in raised], tree.root)
    return Verdict(ADVISED if any(re.search(advice, one) for one in words) else "WRONG ADVICE", details)


def judge(slip: Slip, seed: int) -> Verdict:
    item = slip.working(seed)
    working = copy.deepcopy(item.setup.case())
    slip.change(item)
    case = item.setup.case()
    lost = lost_marks(case)
    with scratch_tree(case) as root:
        tree = Tree(root, case, item)
        verdict = judge_loss(tree, lost, slip.advice) if lost else judge_harmless(tree)
    # A fix that brings every mark back has shown that the set-up works.
    if lost and verdict.outcome != FIXED and (never_left := lost_marks(working)):
        verdict = Verdict("BROKEN SET-UP", [f"lost without the slip: {', '.join(never_left)}"])
    if not verdict.passed:
        save(kept := ANSWERS / f"{slip.name.replace('/', '-')}-{seed}.json", case)
        verdict.details.append(f"kept as {kept}")
    return verdict


def judge_in_time(trial: tuple[Slip, int]) -> Verdict:
    try:
        return judge(*trial)
    except subprocess.TimeoutExpired:
        return Verdict("NO ANSWER FROM THE CLI")


def try_slips(seeds: range, prefixes: list[str], each: bool, verbose: bool, jobs: int) -> bool:
    slips = named(prefixes)
    trials = [(slip, seed) for seed in seeds for slip in (slips if each or not slips else [drawn(slips, seed)])]
    outcomes: Counter[str] = Counter()
    passed = 0
    pool = ThreadPoolExecutor(jobs)
    for (slip, seed), verdict in zip(trials, pool.map(judge_in_time, trials), strict=True):
        outcomes[verdict.outcome] += 1
        passed += verdict.passed
        if verbose or not verdict.passed:
            print(f"seed {seed}, {slip.name}: {verdict.outcome}", *verdict.details, sep="\n    ", flush=True)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    print(f"{passed} of {len(trials)} pass, from {len(slips)} kinds of slip: {counts}")
    return 0 < passed == len(trials)
