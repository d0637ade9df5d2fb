"""Turns the selected samples into commands. Each compiler starts once, for all the samples of its language."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pages import CHECKOUT

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")) / "debug"


def build(*command):
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    if done.returncode:
        pytest.fail(f"{command[0]} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}", pytrace=False)
    return done.stdout


def rust_library(messages, name):
    artifacts = [message for message in messages if message.get("target", {}).get("name") == name]
    return next(file for artifact in artifacts for file in artifact.get("filenames", []) if file.endswith(".rlib"))


def rust_commands(samples, folder):
    """One program, in which each sample is a module and `SAMPLE` names the one to run."""
    modules, arms = "", ""
    for sample in samples:
        run = "pub fn run_sample() -> std::process::ExitCode { std::process::Termination::report(main()) }"
        (folder / f"{sample.identifier}.rs").write_text(f"{sample.code}\n{run}\n")
        modules += f"mod {sample.identifier};\n"
        arms += f'"{sample.identifier}" => {sample.identifier}::run_sample(),\n'
    choice = f'match std::env::var("SAMPLE").unwrap().as_str() {{ {arms} _ => unreachable!() }}'
    (folder / "main.rs").write_text(f"{modules}fn main() -> std::process::ExitCode {{ {choice} }}\n")

    # This is the build of `make examples`, so cargo has only to say where the libraries are.
    cargo = build("cargo", "build", "--package", "examples", "--examples", "--message-format=json")
    messages = [json.loads(line) for line in cargo.splitlines()]
    crates = [f"--extern={name}={rust_library(messages, name)}" for name in ("kendex_copilot", "serde_json")]
    options = ["--edition=2024", "--deny=warnings", "-Cstrip=debuginfo", f"-Ldependency={BUILT}/deps"]
    build("rustc", *options, *crates, folder / "main.rs", "-o", folder / "samples")
    return {sample.place: ["env", f"SAMPLE={sample.identifier}", folder / "samples"] for sample in samples}


def ts_commands(samples, folder):
    (folder / "node_modules").mkdir()
    (folder / "node_modules/kendex-copilot").symlink_to(CHECKOUT)
    for sample in samples:
        (folder / f"{sample.identifier}.mts").write_text(sample.code)
    options = ["--strict", "--target", "es2023", "--module", "nodenext", "--types", "node", "--skipLibCheck"]
    build("npx", "tsc", *options, *folder.glob("*.mts"))
    return {sample.place: ["node", folder / f"{sample.identifier}.mjs"] for sample in samples}


def c_commands(samples, folder):
    options = ["-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{CHECKOUT}/include"]
    library = [f"-L{BUILT}", "-lkendex_copilot", f"-Wl,-rpath,{BUILT}"]
    for sample in samples:
        (folder / f"{sample.identifier}.c").write_text(sample.code)
        build("cc", *options, folder / f"{sample.identifier}.c", *library, "-o", folder / sample.identifier)
    return {sample.place: [folder / sample.identifier] for sample in samples}


def python_commands(samples, folder):
    for sample in samples:
        (folder / f"{sample.identifier}.py").write_text(sample.code)
    return {sample.place: [sys.executable, "-Werror", folder / f"{sample.identifier}.py"] for sample in samples}


def sh_commands(samples, _folder):
    return {sample.place: ["sh", "-ec", sample.code] for sample in samples}


BUILDERS = {"rust": rust_commands, "ts": ts_commands, "c": c_commands, "python": python_commands, "sh": sh_commands}


@pytest.fixture(scope="session")
def command_of(request, tmp_path_factory):
    selected = [item.callspec.params["sample"] for item in request.session.items if "command_of" in item.fixturenames]
    commands, tried_together = {}, set()

    def command_of(sample):
        language, builder = sample.language, BUILDERS[sample.language]
        if language not in tried_together:
            tried_together.add(language)
            together = [other for other in selected if other.language == language]
            with contextlib.suppress(pytest.fail.Exception):  # then each is built alone, and only the bad one fails
                commands.update(builder(together, tmp_path_factory.mktemp(language)))
        return commands.get(sample.place) or builder([sample], tmp_path_factory.mktemp(language))[sample.place]

    return command_of


@pytest.fixture(scope="session")
def search_path(tmp_path_factory):
    """The PATH of a sample: the `kendex-copilot` program, the built examples and this Python come first."""
    programs = tmp_path_factory.mktemp("bin")
    (programs / "kendex-copilot").symlink_to(CHECKOUT / "bindings-node/cli.js")
    return os.pathsep.join(
        [str(programs), str(BUILT / "examples"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
