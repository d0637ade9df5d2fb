"""Finds the samples in the README and the manual. tests/manual/README.md describes how a page marks them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
PROGRAMS = ("rust", "python", "ts", "c")
# Fences of any other language are refused, so that a sample cannot escape its test as `py` or `rust,ignore`.
DATA = ("sh", "text", "json", "jsonc", "yaml", "toml", "markdown", "diff", "powershell", "lua", "js")
MARKS = ("tree", "args", "stdin", "exit", "copilot", "sessions", "run", "excerpt")

FENCE = re.compile(r"^(?P<ticks>```+)(?P<language>[^\n]*)\n(?P<text>.*?)^(?P=ticks)$", re.M | re.S)
MARK = re.compile(r"<!-- sample: (\w+) ?(.*?) -->")
FILE_LABEL = re.compile(r"^`([^`\n]+)`:\s*\Z", re.M)
OUTPUT_LABEL = re.compile(r"\s*([^\n]*prints:)?\s*")


@dataclass
class Sample:
    page: Path
    line: int
    language: str
    code: str
    marks: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)
    output: str | None = None

    @property
    def place(self) -> str:
        return f"{self.page.relative_to(CHECKOUT)}:{self.line}"

    @property
    def identifier(self) -> str:
        return re.sub(r"\W", "_", self.place).lower()


def path_in_tree(label: str) -> str:
    """Where a case's tree has the file that a page calls by this name."""
    for shown, folder in (("~/", "home/"), ("/etc/github-copilot/", "policy/")):
        if label.startswith(shown):
            return folder + label.removeprefix(shown)
    return f"repo/{label}"


def samples_of(page: Path, text: str) -> Iterator[Sample]:
    files: dict[str, str] = {}
    row: list[Sample] = []  # the samples that come just before this block, with no prose between them
    end = 0
    for fence in FENCE.finditer(text):
        prose, end = text[end : fence.start()], fence.end()
        language, line = fence["language"], text.count("\n", 0, fence.start()) + 1
        marks = dict(MARK.findall(prose))
        label = FILE_LABEL.search(prose)  # a file is no sample, so it may be in any language
        if (not label and language not in (*PROGRAMS, *DATA)) or not set(marks) <= set(MARKS):
            raise ValueError(f"{page}:{line}: unknown language `{language}`, or an unknown mark among {list(marks)}")
        before, row = row, []
        if label:
            files[path_in_tree(label[1])] = fence["text"]
        elif language in PROGRAMS or "run" in marks:
            sample = Sample(page, line, language, fence["text"], marks, dict(files))
            row = [sample] if MARK.sub("", prose).strip() else [*before, sample]
            yield sample
        elif language == "text" and OUTPUT_LABEL.fullmatch(prose):
            for sample in before:
                sample.output = fence["text"]


SAMPLES = [sample for page in PAGES for sample in samples_of(page, page.read_text(encoding="utf-8"))]
