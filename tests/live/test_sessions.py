"""What is read from logs, and what is said to be in a request, agrees with the real CLI."""

import pytest

from probe import prompt_trial, session_trial


@pytest.mark.parametrize("seed", range(3))
def test_the_logs_give_the_models_own_counts(seed):
    truth, _, faults = session_trial.trial(seed)
    assert truth.tokens and not faults


@pytest.mark.parametrize("mode", ["prompt", "interactive"])
def test_the_parts_stand_in_the_request(mode):
    assert prompt_trial.try_prompts(range(7, 10), mode, jobs=1)
