"""Trees of a corpus's real files, each with a slip or two in its frontmatter."""

import functools
import re
from pathlib import Path

from .case import Json
from .generate.draft import Dice
from .generate.noise import ODD_LINES, ODD_SCALARS, markdown

FILES_PER_KIND = 40
SOURCES = {
    "agents/*.md": "agents/a{}.agent.md",
    "skills/*/SKILL.md": "skills/s{}/SKILL.md",
    "instructions/*.md": "instructions/i{}.instructions.md",
}
FRONTMATTER = re.compile(r"---\r?\n(.*?)\r?\n---", re.S)
STRAY = (*":#'\"[]{},&*!|>-?@`%\\\t ", ": ", " #", "\n", "\n  ", "é", "\u00a0")


@functools.cache
def frontmatters(corpus: Path, pattern: str) -> list[str]:
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in sorted(corpus.glob(f".github/{pattern}")))
    return [found[1] for text in texts if (found := FRONTMATTER.match(text))]


def slip(dice: Dice, line: str) -> str:
    at = dice.random.randint(0, len(line))
    key, _, value = line.partition(":")
    return dice.pick(
        (
            line[:at] + dice.pick(STRAY) + line[at:],
            line[:at] + line[at + 1 :],
            line[:at],
            line + dice.pick(STRAY),
            re.sub("['\"]", "", line),
            line.replace("'", '"'),
            dice.pick((" ", "  ", "\t", "# ")) + line,
            line.lstrip(),
            f"{key}: {dice.pick(ODD_SCALARS)}",
            f"{key}: {dice.pick(('|', '>', '>-', ''))}\n {value}",
            f"{key.title()}:{value}",
            f"{line}\n{dice.pick(ODD_LINES)}",
        )
    )


def mutate(corpus: Path, seed: int) -> Json:
    dice, files = Dice(seed), {}
    for pattern, target in SOURCES.items():
        for text in dice.some(frontmatters(corpus, pattern), FILES_PER_KIND, FILES_PER_KIND):
            lines = text.splitlines() or [""]
            for _ in dice.times(1, 2):
                at = dice.random.randrange(len(lines))
                lines[at] = slip(dice, lines[at])
            number = dice.unique()
            files[f"repo/.github/{target.format(number)}"] = markdown(dice, ["\n".join(lines)], f"Body {number}.\n")
    return {"about": f"Mutated frontmatter, from seed {seed}", "files": files}
