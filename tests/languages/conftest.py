"""Builds C programs against the library that `make c-library` left."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def built():
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"


@pytest.fixture(scope="session")
def compile_c(built, tmp_path_factory):
    def compile_c(source, static=False):
        program = tmp_path_factory.mktemp("c") / source.stem
        shared = [f"-L{built}", "-lkendex_copilot", f"-Wl,-rpath,{built}"]
        library = [built / "libkendex_copilot.a", "-lpthread", "-ldl", "-lm"] if static else shared
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        subprocess.run(["cc", *strict, f"-I{ROOT}/include", source, *library, "-o", program], check=True)
        return program

    return compile_c
