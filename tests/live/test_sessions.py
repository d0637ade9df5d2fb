"""What is read from logs, and what is said to be in a request, agrees with the real CLI."""

import re

import pytest

import kendex_copilot as copilot
import probe
from probe import prompt_trial, session_trial


@pytest.mark.parametrize("seed", range(3))
def test_the_logs_give_the_models_own_counts(seed):
    truth, _, faults = session_trial.trial(seed)
    assert truth.tokens and not faults


@pytest.mark.parametrize("mode", ["prompt", "interactive"])
def test_the_parts_stand_in_the_request(mode):
    assert prompt_trial.try_prompts(range(7, 10), mode, jobs=1)


def test_instructions_behind_a_link_out_of_the_checkout_reach_the_model():
    folders = {"a": "repo/.github/instructions", "b": "repo/.claude/rules", "c": "env", "d": "repo/listed"}
    files = {"repo/.github/copilot/settings.json": {"json": {"instructionDirectories": ["listed"]}}}
    for name, folder in folders.items():
        files[f"outside/{name}.md"] = f"Rule {name} holds."
        files[f"{folder}/{name}.instructions.md"] = {"symlink": f"$ROOT/outside/{name}.md"}
    case = {"files": files, "env": {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": "$ROOT/env"}}
    with probe.scratch_tree(case) as root:
        env = {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": str(root / "env")}
        parts = copilot.prompt_parts(root / "repo", mode="prompt", home=root / "home", env=env)
        system = probe.ask_at("run", case, root)["modelRequests"][0]["messages"][0]["content"]
    sent = ["Rule a holds.", "Rule b holds.", "Rule c holds."]
    assert [part.text for part in parts] == re.findall(r"Rule . holds\.", system) == sent


def test_in_broken_yaml_a_blank_apply_to_leaves_the_scope_to_paths():
    texts = ["---\napplyTo: \npaths: *.go\n---\nBody\n", "---\napplyTo: ''\npaths: a.ts\nx: a: b\n---\nBody\n"]
    case = {"files": {f"repo/.github/instructions/{n}.instructions.md": text for n, text in enumerate(texts)}}
    with probe.scratch_tree(case) as root:
        parts = copilot.prompt_parts(root / "repo", mode="prompt", home=root / "home", env={})
        system = probe.ask_at("run", case, root)["modelRequests"][0]["messages"][0]["content"]
    assert [(part.kind, part.text in system) for part in parts] == [("scoped-instructions", True)] * 2
