import copy
import dataclasses
import json
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kendex_copilot as copilot
from kendex_copilot import _kept, _native

AGENT = ".github/agents/review.agent.md"
HOOKS = {
    "version": 1,
    "hooks": {"preToolUse": [{"command": "echo checked", "matcher": "bash|powershell"}]},
}
FILES = {
    "home/.copilot/skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets\n---\n",
    f"repo/{AGENT}": "---\ndescription: Reviews\ntools: [read]\n---\nReview it.\n",
    "repo/.github/hooks/check.json": json.dumps(HOOKS),
    "repo/.git/HEAD": "ref: refs/heads/main\n",
    "repo/.github/instructions/python.instructions.md": "---\napplyTo: '**/*.py'\n---\nUse types.\n",
}
GATE = Path(__file__).parents[2] / "examples/gate.py"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    trust = {"home/.copilot/config.json": json.dumps({"trustedFolders": [str(tmp_path / "repo")]})}
    for name, text in (FILES | trust).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path / "home"))
    monkeypatch.delenv("COPILOT_HOME", raising=False)
    return tmp_path / "repo"


def test_options_left_out_come_from_the_process(repo):
    state = copilot.resolve(repo, mode="prompt")
    assert (state.mode, state.skills[0].name) == ("prompt", "greet")
    assert state.agents[0].path == repo / AGENT
    assert "display_name='review'" in repr(state.agents[0])
    assert copilot.resolve(str(repo), home=None).skills == []


def test_a_state_answers_questions_even_after_pickling(repo):
    state = pickle.loads(pickle.dumps(copilot.resolve(repo)))
    assert state.hooks_for("preToolUse", "bash") == state.hooks_for("preToolUse") == state.hooks != []
    assert state.hooks_for("preToolUse", "view") == []
    assert state.agent_tools("review", subagent=True).tools == ["view"]
    assert [each.apply_to for each in state.instructions_for(repo / "src/main.py")] == [["**/*.py"]]
    assert state.instructions_for("src/main.rs") == []


def test_a_question_does_not_send_the_state_back(repo, monkeypatch):
    states, sent, call = [copilot.resolve(repo), copilot.Workspace(repo).state()], [], _native.call
    monkeypatch.setattr(_native, "call", lambda *arguments: sent.append(arguments[1]) or call(*arguments))
    assert all(state.hooks_for("preToolUse") == state.hooks != [] for state in states)
    assert [set(json.loads(text)) for text in sent] == [{"event", "subject"}] * 2


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.hooks.clear(),
        lambda state: state.hooks.append(state.hooks[0]),
        lambda state: state.hooks[0].args.append("--more"),
        lambda state: object.__setattr__(state.hooks[0], "command", "other"),
        lambda state: object.__setattr__(state, "hooks", []),
        lambda state: copy.copy(state).hooks.pop(),
    ],
)
def test_a_state_that_was_changed_in_place_answers_for_what_it_now_holds(repo, change):
    state = copilot.resolve(repo)
    before = state.hooks_for("preToolUse")
    change(state)
    assert state.hooks_for("preToolUse") == state.hooks != before


def test_a_copy_of_a_state_answers_for_itself(repo):
    state = copilot.resolve(repo)
    assert dataclasses.replace(state, hooks=[]).hooks_for("preToolUse") == []
    deep = copy.deepcopy(state)
    deep.hooks.clear()
    assert (deep.hooks_for("preToolUse"), len(state.hooks_for("preToolUse"))) == ([], 1)


def test_a_handle_is_freed_with_its_state(repo):
    state = copilot.resolve(repo)
    key = id(state)
    assert key in _kept._entries
    del state
    assert key not in _kept._entries


def test_a_missing_folder_is_an_error_with_its_path(repo):
    with pytest.raises(copilot.KendexCopilotError) as caught:
        copilot.resolve(repo / "nowhere")
    assert (caught.value.code, caught.value.path) == ("not-found", repo / "nowhere")


def test_a_workspace_equals_a_resolve_with_the_same_overlay(repo):
    workspace = copilot.Workspace(repo)
    workspace.set_text(AGENT, "no frontmatter")
    assert workspace.state().agents[0].status == "invalid"
    assert workspace.state() == copilot.resolve(repo, overlay={Path(AGENT): "no frontmatter"})
    workspace.close(AGENT)
    assert workspace.state() == copilot.resolve(repo)


def test_other_threads_run_during_a_call():
    text = "[" + "1," * 150_000 + "1]"
    worker = threading.Thread(target=copilot.parse_hook_file, args=[text])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(60)  # From here on, only a call that releases the GIL lets this thread back in.
    try:
        worker.start()
        came_back_early = worker.is_alive()
    finally:
        sys.setswitchinterval(interval)
    worker.join()
    assert came_back_early


def run_gate(repo):
    env = {**os.environ, "GITHUB_WORKSPACE": str(repo)}
    return subprocess.run([sys.executable, GATE, repo], env=env, capture_output=True, text=True)


def test_the_gate_passes_a_healthy_checkout(repo):
    done = run_gate(repo)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_gate_annotates_what_will_not_load(repo):
    (repo / ".github/agents/a,b.agent.md").write_text("---\ndescription: Note: be kind\n---\n")
    done = run_gate(repo)
    assert done.returncode == 1
    (line,) = (line for line in done.stdout.splitlines() if not line.startswith("::notice"))
    assert line.startswith("::error file=.github/agents/a%2Cb.agent.md,line=2,col=")
    assert "title=invalid-yaml::" in line


def test_a_launch_is_resolved_and_asked_about_a_call(tmp_path):
    launch = copilot.build_launch("Go", deny=copilot.parse_permission_patterns("read(.env)"))
    state = copilot.resolve(tmp_path, home=None, env={}, policy_dir=None, cli_args=launch.args)
    answer = state.permission_for("view", {"path": ".env"})
    assert (state.mode, answer.decision, answer.rule.key) == ("prompt", "deny", "--deny-tool")


def test_threads_that_share_a_workspace_each_get_whole_findings(repo):
    workspace = copilot.Workspace(repo)
    for name in "abc":
        workspace.set_text(f".github/agents/{name}.agent.md", "---\ndescription: a: b\n---\n")
    expected = workspace.state().diagnostics
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: workspace.diagnostics(), range(200)))
    assert len(expected) >= 3
    assert all(answer == expected for answer in answers)


def test_no_repr_shows_a_secret() -> None:
    servers = '{"mcpServers": {"db": {"command": "serve", "args": ["--token", "hunter2"]}}}'
    options = copilot.Options(
        in_memory=True, overlay={"/repo/.mcp.json": servers}, cli_args=["--model", "API_KEY=hunter2"]
    )
    exact = copilot.resolve_with_secrets("/repo", options)
    assert exact.mcp_servers[0].args == ["--token", "hunter2"]
    assert copilot.resolve("/repo", options).mcp_servers[0].args == ["--token", "***(masked)***"]
    assert "hunter2" not in repr([options, exact, copilot.parse_mcp_config(servers, "project")])
    assert "command='serve'" in repr(exact)
