import pytest

import kendex_copilot as copilot


def write_skill(folder):
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\ndescription: d\n---\n")


def test_skills_are_routed(tmp_path):
    for folder in (".squad/skills/Lint", ".github/skills/lint", ".github/skills/test"):
        write_skill(tmp_path / folder)
    routing = copilot.route_skills(tmp_path, home=None)
    assert [(skill.key, skill.loaded_by_copilot) for skill in routing.skills] == [("lint", False), ("test", True)]
    assert routing.skipped[0].reason.path == routing.skills[0].path
    assert [skill.name for skill in copilot.route_skills(tmp_path, [".github/skills"]).skills] == ["lint", "test"]
    with pytest.raises(copilot.KendexCopilotError, match="Windows"):
        copilot.routing_key("nul")


def test_sdk_directories_change_over_time(tmp_path):
    write_skill(tmp_path / "vendor/lint")
    session = copilot.SdkDirectories(tmp_path, skill_directories=["vendor", "none"], hook_directories=["old"])
    older, newer = session.update(hook_directories=["older"]), session.update(hook_directories=[])
    assert session.update(working_directory="vendor", skill_directories=None) is None
    assert session.accept_hooks(newer.id)
    session.abandon_hooks(older.id)
    assert list(session.options().hook_directories) == []
    state = copilot.resolve(session.working_directory(), sdk=session.options(), home=None)
    assert copilot.sdk_skill_grants(state) == [tmp_path / "vendor"]
