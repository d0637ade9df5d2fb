"""Runs every sample of the README and the manual, each in a checkout and a home folder of its own."""

import re
import shlex
import subprocess
import sys

import pytest
from pages import CHECKOUT, PROGRAMS, SAMPLES

from probe import scratch_tree
from probe.case import load

RECORDED = CHECKOUT / "tests/samples"
EXCERPTS = [sample for sample in SAMPLES if "excerpt" in sample.marks]
RUNNABLE = [sample for sample in SAMPLES if "excerpt" not in sample.marks]


def tree_of(sample):
    case = load(CHECKOUT / f"tests/cases/{sample.marks['tree']}.json") if "tree" in sample.marks else {}
    shown = {path: {"script": text} if text.startswith("#!") else text for path, text in sample.files.items()}
    files = case.get("files", {}) | shown
    if "copilot" in sample.marks:
        stream = shlex.quote(str(RECORDED / sample.marks["copilot"]))
        files["bin/copilot"] = {"script": f"#!/bin/sh\ncat >/dev/null\ncat {stream}\n"}
    if "sessions" in sample.marks:
        folder = RECORDED / "sessions" / sample.marks["sessions"]
        files |= {f"home/.copilot/{log.relative_to(folder)}": log.read_text() for log in folder.glob("*/*/*")}
    return {**case, "files": files}


def as_pattern(shown):
    """In the output that a page shows, `…` stands for any text."""
    return ".*".join(map(re.escape, shown.split("…")))


@pytest.mark.parametrize("sample", RUNNABLE, ids=lambda sample: f"{sample.place}-{sample.language}")
def test_the_sample_runs_and_prints_what_the_page_shows(sample, command_of, search_path):
    command = [*command_of(sample), *shlex.split(sample.marks.get("args", ""))]
    stdin = (RECORDED / sample.marks["stdin"]).read_text() if "stdin" in sample.marks else ""
    with scratch_tree(tree_of(sample)) as root:
        env = {"HOME": f"{root}/home", "PATH": f"{root}/bin:{search_path}", "PYTHONUTF8": "1"}
        env["PYTHONPATH"] = str(CHECKOUT / "bindings-python/python")
        done = subprocess.run(
            command, cwd=root / "repo", env=env, input=stdin, capture_output=True, encoding="utf-8", timeout=120
        )
    if done.returncode != int(sample.marks.get("exit", 0)):
        pytest.fail(f"exit {done.returncode}\n{done.stdout}{done.stderr}", pytrace=False)
    printed = done.stdout.replace(str(root), "").rstrip()
    if sample.output is not None and not re.fullmatch(as_pattern(sample.output.rstrip()), printed, re.S):
        assert printed == sample.output.rstrip()


@pytest.mark.parametrize("excerpt", EXCERPTS, ids=lambda excerpt: excerpt.place)
def test_each_line_of_an_excerpt_is_in_the_source_that_it_names(excerpt):
    named = CHECKOUT / excerpt.marks["excerpt"]
    source = " ".join(" ".join(path.read_text().split()) for path in ([named] if named.is_file() else named.iterdir()))
    lines = [" ".join(line.split()) for line in excerpt.code.splitlines()]
    assert [line for line in lines if not line.startswith(("//", "# ")) and line not in source] == []


def test_the_python_samples_pass_strict_type_checking(tmp_path):
    samples = {tmp_path / f"{sample.identifier}.py": sample for sample in RUNNABLE if sample.language == "python"}
    for path, sample in samples.items():
        # The blank lines make mypy's line numbers those of the page.
        path.write_text("\n" * sample.line + sample.code, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", *samples]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


def test_every_language_has_a_sample():
    assert {sample.language for sample in RUNNABLE} >= set(PROGRAMS)
