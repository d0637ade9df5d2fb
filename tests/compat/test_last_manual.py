"""The samples of the last release's manual still run, but for those that an upgrade step names."""

import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
import test_samples
from pages import CHECKOUT, samples_of

from manual.conftest import command_of, search_path  # noqa: F401

# Each sample that no longer works, by its page and line in that manual, with words of its upgrade step in CHANGELOG.md.
BROKEN: dict[str, str] = {}
# Samples that must still run, but that print a message which has since been reworded or corrected.
REWORDED: set[str] = set()

with tarfile.open(Path(__file__).with_name("last-manual.tar.gz")) as archive:
    PAGES = {page.name: archive.extractfile(page).read().decode() for page in archive if page.name.endswith(".md")}
SAMPLES = [sample for name, text in PAGES.items() for sample in samples_of(CHECKOUT / name, text)]
PROMISED = [sample for sample in SAMPLES if "excerpt" not in sample.marks and sample.place not in BROKEN]


@pytest.mark.parametrize("sample", PROMISED, ids=lambda sample: f"{sample.place}-{sample.language}")
def test_the_sample_still_runs(sample, command_of, search_path):  # noqa: F811
    expected = replace(sample, output=None) if sample.place in REWORDED else sample
    test_samples.test_the_sample_runs_and_prints_what_the_page_shows(expected, command_of, search_path)


def test_each_exception_is_a_sample_and_each_break_has_an_upgrade_step():
    assert {*BROKEN, *REWORDED} <= {sample.place for sample in SAMPLES}
    sections = (CHECKOUT / "CHANGELOG.md").read_text(encoding="utf-8").split("\n#")
    steps = " ".join(word for section in sections if section.startswith("## To upgrade") for word in section.split())
    assert [place for place, words in BROKEN.items() if words not in steps] == []
