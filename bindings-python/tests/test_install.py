import dataclasses
import os
import pickle

import pytest

import kendex_copilot as copilot

SKILL = [
    copilot.InstallFile(path="SKILL.md", content="---\nname: lint\ndescription: Lints\n---\n"),
    copilot.InstallFile(path="logo.png", content="/wA=", base64=True),
]
GUARD = copilot.HookDeclaration(
    name="guard", registrations=[copilot.HookRegistration(event="PreToolUse", matcher="Bash")], script="exit 2\n"
)
DECLARATIONS = copilot.Declarations(
    agents=[copilot.AgentDeclaration(name="Team/Reviewer", description="Reviews", allow_tools=["Read"])],
    skills=[copilot.SkillDeclaration(name="lint", files=SKILL)],
    hooks=[GUARD],
    mcp_servers=[copilot.McpServerDeclaration(name="db", command="serve", env={"api_TOKEN": "$TOKEN"})],
)


@pytest.fixture
def machine(tmp_path):
    return {"home": tmp_path / "home", "env": {"COPILOT_ALLOW_ALL": "true"}}


@pytest.fixture
def wanted(tmp_path):
    (tmp_path / "repo").mkdir()
    return copilot.InstallRequest(dir=tmp_path / "repo", owner="tests", declarations=DECLARATIONS)


def test_each_kind_renders_alone():
    agent = copilot.AgentDeclaration(name="a", description="d", model="haiku")
    assert "model: mini\n" in copilot.render_agent(agent, model_bindings={"fast": "mini"}).files[0].content
    assert copilot.render_hook(GUARD, scope="global").files[1].path == ".copilot/hooks/guard.sh"
    assert copilot.render_skill(DECLARATIONS.skills[0]).files[1].base64
    assert '"api_TOKEN": "$TOKEN"' in copilot.render_mcp_server(DECLARATIONS.mcp_servers[0]).files[0].content
    assert copilot.skip_under_copilot("./check").endswith("|| exit 0; ./check")
    assert {row.support for row in copilot.install_capabilities() if row.kind == "output-style"} == {"unsupported"}


def test_a_plan_is_applied_verified_and_removed(wanted, machine):
    plan = pickle.loads(pickle.dumps(copilot.plan_install(wanted, **machine)))
    assert [(item.state, item.live) for item in plan.items] == [("missing", True)] * 4
    assert copilot.apply_install(plan).changed == [change.path for change in plan.changes]
    assert (wanted.dir / ".agents/skills/lint/logo.png").read_bytes() == b"\xff\0"
    assert copilot.verify_install(wanted, **machine).clean

    outcome = copilot.apply_install(
        copilot.plan_install(copilot.InstallRequest(dir=wanted.dir, owner="tests"), **machine)
    )
    assert list(wanted.dir.iterdir()) == []
    assert (outcome.trash / ".github/hooks/guard.sh").read_text() == "exit 2\n"


def test_a_hand_edit_raises_a_conflict_until_it_is_overwritten(wanted, machine):
    copilot.apply_install(copilot.plan_install(wanted, **machine))
    script = wanted.dir / ".github/hooks/guard.sh"
    script.write_text("mine")
    with pytest.raises(copilot.KendexCopilotError) as raised:
        copilot.apply_install(copilot.plan_install(wanted, **machine))
    assert (raised.value.code, script.read_text()) == ("conflict", "mine")
    copilot.apply_install(copilot.plan_install(dataclasses.replace(wanted, overwrite=True), **machine))
    assert script.read_text() == "exit 2\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pipes among its files")
def test_a_source_that_is_a_pipe_costs_only_its_item(wanted, machine):
    manifest = wanted.dir / "kendex.toml"
    manifest.write_text('[sources.s]\npath = "."\n[agents.good]\nsource = "s"\n[agents.pipe]\nsource = "s"\n')
    (wanted.dir / "agents").mkdir()
    (wanted.dir / "agents/good.md").write_text("---\ndescription: Good\n---\n")
    os.mkfifo(wanted.dir / "agents/pipe.md")
    request = dataclasses.replace(wanted, declarations=copilot.read_declarations(manifest, "kendex"))
    good, pipe = copilot.plan_install(request, **machine).items
    assert (good.live, pipe.blocked, pipe.diagnostics[0].code) == (True, True, "unreadable")


def test_a_large_skill_that_is_not_ascii_installs(wanted, machine):
    # As JSON with ASCII escapes, the request and its diffs would pass 64 MiB.
    page = "Правила проекта описаны в этом файле подробно.\n" * 1200
    files = [SKILL[0], *(copilot.InstallFile(path=f"page{number}", content=page) for number in range(125))]
    declarations = copilot.Declarations(skills=[copilot.SkillDeclaration(name="lint", files=files)])
    copilot.apply_install(copilot.plan_install(dataclasses.replace(wanted, declarations=declarations), **machine))
    assert (wanted.dir / ".agents/skills/lint/page124").read_text(encoding="utf-8") == page


def test_a_single_edit_is_applied_or_given_as_edits_for_a_buffer(wanted, machine):
    request = copilot.EditRequest(dir=wanted.dir, edit=copilot.ConfigEditSetSetting(key="beep", value=False))
    plan = pickle.loads(pickle.dumps(copilot.plan_edit(request, **machine)))
    (settings,) = copilot.apply_edits(plan).changed
    assert plan.takes_effect and settings.read_text() == '{\n  "beep": false\n}\n'

    buffer = '{"model": "é", "beep": true}'
    (edit,) = copilot.plan_edit(request, overlay={settings: buffer}, **machine).edits
    assert edit.apply_to(buffer) == '{"model": "é", "beep": false}'


def test_the_fix_of_a_finding_is_applied_and_undone(wanted, machine):
    (wanted.dir / "a").write_text("text")
    move = copilot.FileEdit(path=wanted.dir / "a", move_to=wanted.dir / "b")
    finding = copilot.Diagnostic(
        code="unread-file", rule="unread-file", severity="warning", message="m", path=move.path, edits=[move]
    )
    plan = copilot.plan_fixes(copilot.FixRequest(dir=wanted.dir, diagnostics=[finding], unsafe_fixes=True), **machine)
    trash = copilot.apply_edits(plan).trash
    assert (os.listdir(wanted.dir), (trash / "a").read_text()) == (["b"], "text")
    assert copilot.undo(wanted.dir, **machine).undone and os.listdir(wanted.dir) == ["a"]


def test_text_is_masked_and_made_printable():
    assert copilot.mask_secrets("a.json", '{"env": {"K": "abc"}}') == '{"env": {"K": "***"}}'
    assert copilot.mask_secrets("a.json", "{") is None
    assert copilot.printable("a\x1bb") == "a\ufffdb"


def test_a_folder_is_shipped_as_a_plugin_and_listed_in_a_marketplace(tmp_path, machine):
    (tmp_path / "team/agents").mkdir(parents=True)
    agent = b"---\r\ndescription: Hides\r\ndisable-model-invocation: true\r\n---\r\n"
    (tmp_path / "team/agents/C# Expert.agent.md").write_bytes(agent)
    declared = copilot.merge_declarations([copilot.read_declarations(tmp_path / "team", "copilot"), DECLARATIONS])
    plugin = tmp_path / "market/tools"
    request = copilot.InstallRequest(dir=plugin, owner="tests", declarations=declared, scope="plugin")
    copilot.apply_install(copilot.plan_install(request, **machine))
    assert (plugin / "agents/C# Expert.agent.md").read_bytes() == agent

    removal = dataclasses.replace(request, declarations=copilot.Declarations())
    removal = dataclasses.replace(removal, remove=[copilot.ItemName(kind="mcp-server", name="db")])
    copilot.apply_install(copilot.plan_install(removal, **machine))
    listed = copilot.list_installed(plugin, "plugin", **machine)
    assert [item.name for item in listed] == ["C# Expert", "team-reviewer", "lint", "guard", "plugin"]
    assert {(item.owner, item.state, item.live) for item in listed} == {("tests", "current", True)}

    copilot.apply_edits(copilot.plan_marketplace(copilot.MarketplaceRequest(dir=plugin.parent), **machine))
    assert '"source": "./tools"' in (plugin.parent / ".github/plugin/marketplace.json").read_text()
    assert copilot.check(plugin.parent).passed


def test_a_plan_that_was_changed_is_applied_as_it_is_now(wanted, machine):
    plan = copilot.plan_install(wanted, **machine)
    with pytest.raises(copilot.KendexCopilotError, match="another scope"):
        copilot.apply_install(dataclasses.replace(plan, request=dataclasses.replace(plan.request, scope="global")))
    last = plan.changes.pop(0)
    with pytest.raises(copilot.KendexCopilotError, match="plan again"):
        copilot.apply_install(plan)
    plan.changes.insert(0, last)
    assert len(copilot.apply_install(plan).changed) == len(plan.changes)
