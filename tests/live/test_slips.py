"""A slip that costs something on the real CLI gets a finding that cures it, and a harmless one gets none."""

import pytest

from probe.slips import registry, trial


@pytest.mark.parametrize("seed", range(8))
def test_the_findings_about_a_slip_agree_with_what_it_costs(seed):
    slip = registry.drawn(registry.named([]), seed)
    verdict = trial.judge(slip, seed)
    assert verdict.passed, (slip.name, verdict)
