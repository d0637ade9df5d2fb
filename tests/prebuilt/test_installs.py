"""Each package is installed in an empty folder with no Rust on PATH, and resolves a tree."""

import json
import os
import shutil
import sys
from pathlib import Path

import pip
import pytest
from machines import printed, run_without_rust

from release.archives import archive_name, program_archive_name
from release.npm import package_name
from release.project import DIST, ROOT

ACTIVE = ["Grüßt", "Reviews"]
CLEAN = "Checked 1 project (1 skill, 1 agent, 1 hook): no findings."
FROM_DIST = ["install", "--no-index", "--only-binary=:all:", "--no-compile", "--find-links", DIST, "kendex-copilot"]
PYTHON = """import json, sys, kendex_copilot
state = kendex_copilot.resolve(sys.argv[1], home=None)
print(json.dumps([item.description for item in state.skills + state.agents if item.status == "active"]))
"""
NODE = """require("kendex-copilot").resolveAsync(process.argv[2], { home: null }).then(({ skills, agents }) => {
  const active = [...skills, ...agents].filter((item) => item.status === "active");
  console.log(JSON.stringify(active.map((item) => item.description)));
});
"""
C = r"""#include <kendex_copilot.h>
#include <stdio.h>

int main(void) {
    char *answer = kendex_copilot_call("resolve", "{\"dir\": \".\", \"options\": {\"home\": null}}");
    puts(answer);
    kendex_copilot_string_free(answer);
    return 0;
}
"""
# The recipe of docs/reference/packages.md.
BUNDLE = ["--bundle", "--platform=node", "--external:vscode", "--loader:.node=copy", "--outdir=out"]


def test_pip_picks_the_wheel(machine, tree, tmp_path):
    # This machine's pip is pure Python, so each machine's own interpreter runs it and judges the wheels' tags.
    machine.output(tmp_path, machine.python, Path(pip.__file__).parent, "--isolated", *FROM_DIST, "--target", ".")
    (tmp_path / "main.py").write_text(PYTHON)
    assert json.loads(machine.output(tmp_path, machine.python, "main.py", tree)) == ACTIVE
    assert machine.output(tmp_path, machine.python, "-m", "kendex_copilot", "check", tree) == CLEAN


def test_npm_picks_the_addon(machine, npm_install, tree, tmp_path):
    assert npm_install(tmp_path, machine.platform) == ["kendex-copilot", package_name(machine.platform)]
    (tmp_path / "main.js").write_text(NODE)
    assert json.loads(machine.output(tmp_path, machine.node, "main.js", tree)) == ACTIVE
    program = "node_modules/kendex-copilot/bindings-node/cli.js"
    assert machine.output(tmp_path, machine.node, program, "check", tree) == CLEAN


@pytest.mark.parametrize("addons", ["one", "all"])
def test_a_bundle_runs_without_node_modules(addons, built, machine, npm_install, tree, tmp_path):
    others = ["--no-save", "--force", *map(package_name, built)] if addons == "all" else []
    npm_install(tmp_path, machine.platform, *others)
    (tmp_path / "extension.js").write_text(NODE)
    esbuild = shutil.which("esbuild", path=ROOT / "node_modules/.bin")
    bundling = run_without_rust([esbuild, "extension.js", *BUNDLE, "--log-level=warning"], tmp_path)
    assert (bundling.returncode, bundling.stderr) == (0, "")
    assert len(list(tmp_path.glob("out/*.node"))) == (len(built) if others else 1)
    shutil.rmtree(tmp_path / "node_modules")
    assert json.loads(machine.output(tmp_path, machine.node, "out/extension.js", tree)) == ACTIVE


def test_a_missing_addon_is_named(machine, npm_install, tmp_path):
    assert npm_install(tmp_path, machine.platform, "--omit=optional") == ["kendex-copilot"]
    (tmp_path / "main.js").write_text(NODE)
    done = machine.run([machine.node, "main.js"], tmp_path)
    assert done.returncode == 1 and f"needs the package {package_name(machine.platform)}" in done.stderr


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_a_c_program_links(linking, machine, tree, tmp_path):
    name, system = archive_name(machine.platform), machine.platform.system
    if (system, linking) == ("win32", "static"):
        pytest.skip("the static library needs Microsoft's linker")
    shutil.unpack_archive(next(DIST.glob(f"{name}.*")), tmp_path)
    libraries = tmp_path / name / "lib"
    if system == "win32":
        library = [libraries / "kendex_copilot.dll.lib"]
    elif linking == "shared":
        library = [f"-L{libraries}", "-lkendex_copilot", f"-Wl,-rpath,{libraries}"]
    else:
        # Zig, unlike GCC, adds no unwinder by itself.
        unwinder = ["-lunwind"] if "ziglang" in machine.c_compiler else []
        library = [libraries / "libkendex_copilot.a", "-lpthread", "-ldl", "-lm", *unwinder]

    (tmp_path / "main.c").write_text(C)
    program = libraries / "main.exe"  # Windows looks for a DLL beside the program
    printed(run_without_rust([*machine.c_compiler, f"-I{name}/include", "main.c", *library, "-o", program], tmp_path))
    state = json.loads(machine.output(tree, program))["ok"]
    assert [item["description"] for item in state["skills"] + state["agents"]] == ACTIVE


def test_the_wheel_brings_the_program(machine, tree, tmp_path):
    if machine.python != Path(sys.executable):
        pytest.skip("an emulated machine cannot start a script by its name")
    machine.output(tmp_path, machine.python, "-m", "venv", "--without-pip", "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    machine.output(tmp_path, programs / "python", Path(pip.__file__).parent, "--isolated", *FROM_DIST)
    assert machine.output(tmp_path, programs / "kendex-copilot", "check", tree) == CLEAN


def test_the_lone_program_runs(machine, tree, tmp_path):
    name = program_archive_name(machine.platform)
    shutil.unpack_archive(next(DIST.glob(f"{name}.*")), tmp_path)
    program = tmp_path / name / machine.platform.program
    assert machine.output(tmp_path, program, "check", tree) == CLEAN
    assert "Loads:      yes" in machine.output(tree, program, "why", "greet")
