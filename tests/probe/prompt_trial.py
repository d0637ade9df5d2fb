"""Generated trees: `prompt_parts` against the first request of the real CLI, byte for byte and with nothing missing."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import kendex_copilot as copilot

from .case import Json, placed, portable, scratch_tree, working_directory
from .cli import isolated, tree_environment
from .generate import generate
from .model import offered_tools
from .sessions import session_at

WORDS = ("plain", "a|b", "<b>", "R&D", 'say "hi"', "it's", "é😀", "back\\slash", "`code`", "two  spaces", "$HOME")
ENDINGS = ("", "\n", "\n\n  \n", "\r\n", "\t")
# What stands once in a request for each part of a kind.
MARKS = {
    "instructions": r"<custom_instruction>\n",
    "imports": r"<imported_custom_instruction source=",
    "rows": r"(?m)^\| .* \| '.*' \| ",
    "skills": r"<location>(?!builtin)",
}


def awkward_files(seed: int) -> Json:
    """The trees' own texts are plain, so these come on top."""
    draw = random.Random(seed)

    def phrase() -> str:
        return " ".join(draw.sample(WORDS, 2))

    def text(*mentions: str) -> str:
        lines = [phrase(), *(f"See {mention}{draw.choice(['', '.', ' and more'])}" for mention in mentions), phrase()]
        return draw.choice(["", "", "\ufeff"]) + draw.choice(["\n", "\r\n"]).join(lines) + draw.choice(ENDINGS)

    def described(*keys: str) -> str:
        description = draw.choice([f"|\n  {phrase()}\n  {phrase()}", f">-\n  {phrase()}", "' padded '"])
        return "\n".join(["---", *keys, f"description: {description}", "---", phrase(), ""])

    def scoped() -> str:
        return described("applyTo: " + draw.choice(["'**/*.ts'", "'a/**, b|c/*.{x,y}'", "[src/**, '*.md']"]))

    files = {
        draw.choice(["repo/AGENTS.md", "repo/CLAUDE.md"]): text("@odd/one.md", "@odd/t&wo.md", "@odd/one.md"),
        "repo/odd/one.md": text("@t&wo.md"),
        "repo/odd/t&wo.md": text(),
        "repo/.github/instructions/odd always.instructions.md": text(),
        "repo/.github/instructions/odd/scoped.instructions.md": scoped(),
        "home/.copilot/instructions/odd.instructions.md": scoped(),
        "repo/.github/skills/odd/SKILL.md": described("name: odd"),
        "home/.copilot/agents/odd.agent.md": described(f"name: Odd {draw.choice(WORDS[:4])}"),
    }
    return {path: content for path, content in files.items() if draw.random() < 0.8}


def fits(path: str, tree: Json) -> bool:
    """A tree may have a link or a file where a folder would be needed."""
    return not any(f"{path}/".startswith(f"{other}/") and tree[other] != {} for other in tree)


def faults_of(parts: list[copilot.PromptPart], texts: list[str], request: Json) -> list[str]:
    system = request["messages"][0]["content"]
    system = system if isinstance(system, str) else "".join(piece["text"] for piece in system)
    agents = offered_tools(request).get("task", {}).get("description", "").partition("User-provided custom agents:")[2]
    faults, done = [], dict.fromkeys(copilot.PromptPartKind.__args__, 0)  # type: ignore[attr-defined]
    for part, text in zip(parts, texts, strict=True):
        whole, order = (
            (agents if part.kind == "agent" else system),
            "instructions" if part.kind == "import" else part.kind,
        )
        if (at := whole.find(text, done[order])) >= 0:
            done[order] = at + len(text)
        else:
            near = whole[max(whole.find(text[:24]), 0) :][: len(text) + 40] if text[:24] in whole else "nothing like it"
            faults.append(
                f"{'out of order' if text in whole else 'not there'}: {text[:300]!r}; the CLI has {near[:340]!r}"
            )
    ours = "\n".join(texts)
    for name, mark in MARKS.items():
        if (theirs := len(re.findall(mark, system))) != len(re.findall(mark, ours)):
            faults.append(f"the request has {theirs} {name}, and the parts {len(re.findall(mark, ours))}")
    if agents.count("\n- **") != sum(part.kind == "agent" for part in parts):
        faults.append("the request has other agents")
    return faults


def trial(seed: int, mode: copilot.Mode) -> tuple[int, list[str]] | None:
    """How many parts there are, and what is wrong. None if the CLI does not get as far as a request."""
    case = {**generate(seed, mode), "mode": mode}
    case["files"] |= {path: text for path, text in awkward_files(seed).items() if fits(path, case["files"])}
    with scratch_tree(case) as root:
        parts = copilot.prompt_parts(
            working_directory(case, root),
            mode=mode,
            home=root / "home",
            env=tree_environment(case, root),
            policy_dir=root / "policy",
            cli_args=placed(case.get("flags", []), root),
        )
        requests = isolated(session_at, case, root)["modelRequests"]
        texts = portable([part.text for part in parts], root)
    return (len(parts), faults_of(parts, texts, requests[0])) if requests else None


def try_prompts(seeds: range, mode: copilot.Mode, jobs: int) -> bool:
    compared = failed = parts = 0
    with ThreadPoolExecutor(jobs) as pool:
        for seed, result in zip(seeds, pool.map(lambda seed: trial(seed, mode), seeds), strict=True):
            count, faults = result or (0, [])
            compared, failed, parts = compared + (result is not None), failed + bool(faults), parts + count
            for fault in faults:
                print(f"seed {seed}: {fault}", flush=True)
    print(f"{compared - failed} of {compared} trees agree, with {parts} parts; {len(seeds) - compared} sent no request")
    return compared > 0 and not failed
