import kendex_copilot as copilot


def test_a_path_and_a_position_are_described(tmp_path):
    kind = copilot.document_kind(tmp_path / ".github/agents/a.md")
    here = copilot.describe_position(kind, "---\ntools: [read]\n---\n", 2, 10)
    assert (kind, list(here.path), here.help) == ("agent", ["tools", "0"], "Grants `view`.")
    assert copilot.json_schema(kind)["required"] == ["description"]
    assert any(event.name == "Stop" and event.event == "agentStop" for event in copilot.known_events())


def test_refresh_takes_paths_or_none(tmp_path):
    workspace = copilot.Workspace(tmp_path, home=tmp_path / "home", env={})
    assert not workspace.state().instructions
    (tmp_path / "AGENTS.md").write_text("Be brief.")
    assert workspace.is_affected_by(["AGENTS.md"]) and not workspace.is_affected_by(["src/deep/main.rs"])
    workspace.refresh([tmp_path / "AGENTS.md"])
    assert workspace.state().instructions
    (tmp_path / "AGENTS.md").unlink()
    workspace.refresh()
    assert not workspace.state().instructions
