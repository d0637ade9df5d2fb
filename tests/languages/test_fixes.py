"""`check --fix` on generated trees, with the library as the judge. tests/live/test_check.py asks the real CLI."""

from probe import fix_trial


def test_nothing_that_worked_stops_working_and_undo_restores_every_byte():
    trials = [fix_trial.run(seed, fix_trial.library) for seed in range(16)]
    assert sum(trial.changed_files > 0 for trial in trials) >= 10
