"""What the library's Windows build writes works with the CLI's Windows build."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

import probe
from probe import on_windows
from probe.cli import model_environment
from probe.model import message_text
from windows import programs
from windows.build import BUILT

DENIED = "Denied by preToolUse hook: "
INSTALL = """
more = {"scope": given.get("scope", "project"), "allow_unstartable": given.get("anyway", False)}
request = copilot.InstallRequest(dir=".", owner="tests", declarations=declarations, **more)
plan = copilot.plan_install(request, mode="prompt")
copilot.apply_install(plan)
result = all(item.live for item in plan.items) and copilot.verify_install(request, mode="prompt").clean
"""
AS_SCRIPT = """
registration = copilot.HookRegistration(event="preToolUse", matcher="create", timeout_sec=120)
hook = copilot.HookDeclaration(name="guard", registrations=[registration], script=given["script"])
declarations = copilot.Declarations(hooks=[hook])
"""
REASON = "Not \"that\" file.\n\nIt's $HOME's, für immer."
# Under Wine, bash starts with a warning of its own on stderr.
WARNING_OF_BASH = re.compile(r"Cygwin WARNING:.*?problems[.]html\n+", re.DOTALL)
# It uses only built-ins, since bash cannot fork under Wine.
SCRIPT = f"""#!/bin/bash
IFS= read -r -d '' payload
case $payload in *.env*) echo {shlex.quote(REASON)} >&2; exit 2;; esac
"""


def assert_only_the_secret_is_denied(windows):
    denied, passed = windows.creating(".env", "notes.txt")
    assert (WARNING_OF_BASH.sub("", denied), passed) == (DENIED + REASON, None)


def test_an_installed_guard_blocks_with_its_reason(machine):
    windows = machine(path=["real-pwsh"])
    program = windows.root / "it's a $guard; x.exe"
    shutil.copy(BUILT / "examples/guard.exe", program)
    declare = "declarations = copilot.Declarations(hooks=[copilot.declare_guard('guard', given['command'])])"
    assert windows.python(declare + INSTALL, command=[on_windows.wine().path(program)])
    denied, passed = windows.creating(".GitHub/Hooks/mine.json", "notes.txt")
    assert denied.startswith(DENIED) and denied.endswith("is Copilot's own configuration.")
    assert passed is None


@pytest.mark.parametrize("scope", ["project", "global"])
def test_a_script_blocks_with_its_reason(machine, scope):
    windows = machine(cwd="repo/a folder")
    assert windows.python(AS_SCRIPT + INSTALL, script=SCRIPT, scope=scope)
    assert_only_the_secret_is_denied(windows)


def test_a_plugins_script_blocks_with_its_reason(machine):
    windows = machine(flags=["--plugin-dir=$ROOT/a plugin"])
    assert windows.python(AS_SCRIPT + INSTALL.replace('dir="."', 'dir="../a plugin"'), script=SCRIPT, scope="plugin")
    assert_only_the_secret_is_denied(windows)


def test_a_script_finds_the_bash_beside_git(machine):
    windows = machine(path=["real-pwsh"])
    git = windows.root / "Program Files/Git"
    shutil.copytree(programs.bash().parent, git / "bin")
    (git / "cmd").mkdir()
    (git.parent / "tmp").mkdir()  # or bash complains on stderr
    shutil.copy(on_windows.folder_of("true") / "true.exe", git / "cmd/git.exe")
    search_path = on_windows.tree_environment(windows.case, windows.root)["PATH"]
    windows.case["env"] = {"PATH": f"{on_windows.wine().path(git / 'cmd')};{search_path}"}
    assert windows.python(AS_SCRIPT + INSTALL, script=SCRIPT)
    assert_only_the_secret_is_denied(windows)


def test_without_bash_a_script_is_not_live_and_says_what_it_needs(machine):
    windows = machine(path=["real-pwsh"])
    assert not windows.python(AS_SCRIPT + INSTALL, script=SCRIPT, anyway=True)
    assert windows.creating("notes.txt") == [f"{DENIED}guard.sh needs bash, which comes with Git for Windows"]


def test_a_hook_imported_from_claude_code_blocks_with_its_reason(machine):
    check = f"if (/[.]env/.test(fs.readFileSync(0))) {{ console.error({json.dumps(REASON)}); process.exit(2); }}"
    hook = {"type": "command", "command": "node", "args": ["-e", check]}
    windows = machine({"source": {"json": {"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [hook]}]}}}})
    assert windows.python("declarations = copilot.read_declarations('../source', 'claude-hooks')" + INSTALL)
    assert_only_the_secret_is_denied(windows)


def test_a_hook_for_claude_code_stands_aside(machine):
    windows = machine(path=["real-pwsh"])
    commands = ['[ -f "$x" ] || exit 2', "if true; then\n  echo '#>' </dev/null\nfi\nexit 2"]
    skipping = windows.python("result = [copilot.skip_under_copilot(line) for line in given['all']]", all=commands)
    group = {"matcher": "Write", "hooks": [{"type": "command", "command": command} for command in skipping]}
    (windows.root / "repo/.claude").mkdir()
    (windows.root / "repo/.claude/settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [group]}}))
    assert (windows.creating("notes.txt"), windows.findings()) == ([None], [])
    assert [subprocess.run(["bash", "-c", command]).returncode for command in skipping] == [2, 2]


@pytest.mark.parametrize("through_cmd", [False, True], ids=["exe", "cmd"])
def test_a_built_launch_starts(machine, through_cmd):
    windows, wine = machine(), on_windows.wine()
    name, prompt = "a & b | 100%PATH% ^(c)", 'Say "héllo" & stop'
    program = wine.path(programs.copilot(probe.PINNED))
    if through_cmd:  # as npm installs it
        (windows.root / "copilot.cmd").write_text(f'@"{program}" %*\r\n')
        program = wine.path(windows.root / "copilot.cmd")
    start = """
import os, subprocess
launch = copilot.build_launch(given["prompt"], program=given["program"], session_name=given["name"], no_tools=True)
command = "cmd.exe " + copilot.quote_for_cmd(launch) if given["through_cmd"] else [launch.program, *launch.args]
done = subprocess.run(command, input=launch.stdin.encode(), env=os.environ | launch.env, capture_output=True)
transcript = copilot.Transcript()
transcript.feed(done.stdout)
result = transcript.finish(done.returncode, done.stderr.decode())
"""
    with probe.scripted_model([{"text": "Done ✓"}]) as (url, requests):
        windows.case["env"] = model_environment(url)
        run = windows.python(start, prompt=prompt, program=program, name=name, through_cmd=through_cmd)
    assert run["messages"] == ["Done ✓"] and prompt in message_text(requests[0])
    assert name in next(windows.root.glob("home/.copilot/session-state/*/workspace.yaml")).read_text()


def test_a_checkout_on_a_network_share_is_read_and_installed_into(machine):
    windows = machine(
        {"repo/.github/instructions/a.instructions.md": "Be brief.\n", "repo/AGENTS.md": "@a.md", "repo/a.md": "A"}
    )
    share = on_windows.wine().prefix / "dosdevices/unc/server/share"
    share.parent.mkdir(parents=True, exist_ok=True)
    share.unlink(missing_ok=True)
    share.symlink_to(windows.root)
    code = """
folder = given["folder"]
agent = copilot.AgentDeclaration(name="helper", description="Helps", body="Help.")
request = copilot.InstallRequest(dir=folder, owner="tests", declarations=copilot.Declarations(agents=[agent]))
copilot.apply_install(copilot.plan_install(request))
state = copilot.resolve(folder)
result = [[row.path, row.status] for row in state.instructions + state.agents] + state.diagnostics
"""
    # Wine gives the share's real path, which is on a drive. files/disk.rs tests the paths that Windows gives.
    real = on_windows.wine().path(windows.root / "repo")
    names = (r"\AGENTS.md", r"\.github\instructions\a.instructions.md", r"\.github\agents\helper.agent.md")
    assert windows.python(code, folder=r"\\server\share\repo") == [[real + name, "active"] for name in names]
