"""What the first request is made of beside the items themselves: `@path` imports, and the budget for skills."""

from .documents import SINGLE_FILES
from .draft import Draft

TARGETS = ("style.md", "docs/guide.md", "docs/more/deep.md", "notes.txt", "AGENTS.md", "Makefile")
PHRASES = ("@{}", "See @{}.", "(@{})", "Read @{}, too", "@./{}", "`@{}`", "mail@{}", "<!-- @{} -->", "```\n@{}\n```")


def importing_text(draft: Draft) -> str:
    paths = [draft.mostly(path, (f"../{path}", "missing.md", f"{path}#top"), 0.2) for path in draft.some(TARGETS, 0, 3)]
    return "\n".join([f"Rule {draft.unique()} holds.", *(draft.pick(PHRASES).format(path) for path in paths), ""])


def imports(draft: Draft) -> None:
    """The imported files import in turn, which gives chains, repeats and loops."""
    importer = draft.mostly(
        f"{draft.folder()}/{draft.pick(SINGLE_FILES)}", (f"{draft.config}/copilot-instructions.md",)
    )
    draft.put(importer, importing_text(draft))
    for target in draft.some(TARGETS, 3, 6):
        draft.put(f"{draft.mostly(importer.rpartition('/')[0], (draft.root,), 0.2)}/{target}", importing_text(draft))


def scatter(draft: Draft) -> None:
    for _ in draft.times(0, 2):
        imports(draft)
    if draft.chance(0.3):
        draft.env["SKILL_CHAR_BUDGET"] = str(draft.random.randrange(100, 1200))
