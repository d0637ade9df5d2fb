import json
import shutil
import subprocess
import warnings
from pathlib import Path

from probe import scratch_tree


def run_checked(*command, home=""):
    valgrind = shutil.which("valgrind")
    if not valgrind:
        warnings.warn("valgrind is not installed, so memory is not checked", stacklevel=1)
    checker = [valgrind, "--quiet", "--leak-check=full", "--error-exitcode=99"] if valgrind else []
    return subprocess.run([*checker, *command], env={"HOME": str(home)}, capture_output=True, text=True)


def test_the_interface_keeps_its_rules(compile_c):
    done = run_checked(compile_c(Path(__file__).with_name("interface.c")))
    assert done.returncode == 0, done.stderr


def test_the_example_asks_a_state_through_the_static_library(compile_c, checkout):
    program = compile_c(checkout / "examples/hooks_for.c", static=True)
    entries = [{"type": "command", "bash": f"echo {tool}", "matcher": tool} for tool in ("bash", "view")]
    hooks = {"json": {"version": 1, "hooks": {"preToolUse": entries}}}
    with scratch_tree({"files": {"repo/.github/hooks/check.json": hooks}}) as root:
        odd = root / 'repo/a "quoted\\\tname'
        odd.mkdir()
        found = run_checked(program, odd, "preToolUse", "bash", home=root / "home")
        refused = run_checked(program, odd, "preToolUze", "bash", home=root / "home")
    assert found.returncode == 0, found.stderr
    (hook,) = json.loads(found.stdout)
    assert "echo bash" in json.dumps(hook)
    assert refused.returncode == 1
    assert json.loads(refused.stderr)["error"]["code"] == "invalid-input"


def test_a_folder_is_shipped_as_a_plugin_and_listed_in_a_marketplace(compile_c):
    program = compile_c(Path(__file__).with_name("call.c"))
    agent = "---\r\ndescription: Hides\r\n---\r\n"
    with scratch_tree({"files": {"team/agents/A b.agent.md": agent}}) as root:

        def call(operation, **arguments):
            answer = subprocess.check_output([program, operation, json.dumps(arguments)], env={"HOME": root / "home"})
            return json.loads(answer)["ok"]

        declared = call("read_declarations", path=f"{root}/team", format="copilot")
        plugin = {"dir": f"{root}/repo/tools", "scope": "plugin"}
        request = {**plugin, "owner": "c", "declarations": call("merge_declarations", sets=[declared, declared])}
        call("apply_install", plan=call("plan_install", request=request))
        call("apply_edits", plan=call("plan_marketplace", request={"dir": f"{root}/repo"}))
        assert [(item["name"], item["live"]) for item in call("list_installed", **plugin)] == [
            ("A b", True),
            ("plugin", True),
        ]
        assert (root / "repo/tools/agents/A b.agent.md").read_bytes() == agent.encode()
        assert "./tools" in (root / "repo/.github/plugin/marketplace.json").read_text()
        assert [call("undo", dir=f"{root}/repo")["undone"] for _ in range(3)] == [True, True, False]
        assert [path.name for path in (root / "repo").iterdir()] == [".git"]
