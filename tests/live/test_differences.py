"""An edit that changes what the real CLI sends or starts shows in `diff_states`."""

import os
import re
import shutil

import pytest

import kendex_copilot as copilot
import probe
from probe.case import content_bytes, placed, working_directory
from probe.generate import generate
from probe.generate.draft import Dice
from probe.mutate import slip

SEEDS = range(*map(int, os.environ.get("DIFFERENCE_SEEDS", "0..3").split("..")))
EDITS = 40
DEEP = "lib/deep/er"


def with_deep_files(case):
    """The generator has no scripts, and nothing that Copilot reads only once the model views a file."""
    cwd = case.get("cwd", "repo")
    hook = {"bash": "for each in $ROOT/repo/steps/*.sh; do . $each; done"}
    files = {
        f"{cwd}/{DEEP}/AGENTS.md": "Keep functions short.\n",
        f"{cwd}/{DEEP}/a.txt": "x",
        "repo/steps/a.sh": "echo HOOK_step >> $ROOT/out/steps\n",
        "repo/.github/hooks/steps.json": {"json": {"version": 1, "hooks": {"sessionStart": [hook]}}},
    }
    view = {"tool": "view", "args": {"path": f"$ROOT/{cwd}/{DEEP}/a.txt"}}
    return {**case, "files": case["files"] | files, "turns": [view]}


def edits(dice, case):
    """Without end, the name of a file and its next text: with another word, with a slip, or gone."""
    texts = {name: content_bytes(content) for name, content in case["files"].items() if not name.endswith("a.txt")}
    names = [name for name, text in texts.items() if text and text.strip() and not re.search(r"/\.git(/|$)", name)]
    while True:
        name = dice.pick(names)
        lines = texts[name].decode(errors="surrogateescape").split("\n")
        at = dice.pick([number for number, line in enumerate(lines) if line.strip()] or [0])
        reworded = re.sub(r"(HOOK_|SERVER_|\w\w )", r"\1edited", lines[at], count=1)
        lines[at] = reworded if reworded != lines[at] else slip(dice, lines[at])
        yield name, None if dice.chance(0.15) else "\n".join(lines).encode(errors="surrogateescape")


def conduct(case, root):
    """The lines of the last request, and the labels of what started. Files that the CLI rewrites are put back."""
    saved = shutil.copytree(root, root.with_name(f"{root.name}-saved"), symlinks=True)
    run = probe.ask_at("run", case, root)
    shutil.rmtree(root)
    saved.rename(root)
    request = re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}|\d{4}-\d\d-\d\dT[\d:.+Z-]+", "", str(run["modelRequests"][-1:]))
    return set(request.split("\\n")) | set(" ".join(run["out"].values()).split())


def state_at(case, root):
    machine = {"home": root / "home", "policy_dir": root / "policy", "env": placed(case.get("env", {}), root)}
    return copilot.resolve(working_directory(case, root), mode="prompt", digest_key="for the test", **machine)


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_that_show_no_change_leave_the_request_and_the_programs_as_they_were(seed):
    """Edits that show are taken back, so two runs of the CLI judge all that do not."""
    case, unseen = with_deep_files(generate(seed, "prompt")), []
    with probe.scratch_tree(case) as root:
        before, state = conduct(case, root), state_at(case, root)
        for (name, text), _ in zip(edits(Dice(seed), case), range(EDITS), strict=False):
            path = root / name
            if not path.exists():
                continue
            kept, mode = path.read_bytes(), path.stat().st_mode
            path.unlink() if text is None else path.write_bytes(text.replace(b"$ROOT", bytes(root)))
            if working_directory(case, root).exists() and not copilot.diff_states(state, state_at(case, root)).changes:
                unseen.append(name)
            else:
                path.write_bytes(kept)
                path.chmod(mode)
        assert conduct(case, root) ^ before == set(), unseen
