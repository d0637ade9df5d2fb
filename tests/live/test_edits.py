"""Each single edit does on the real CLI what its plan says."""

import json

import kendex_copilot as copilot
import probe
from probe.labels import HOOK, announce, logged
from probe.model import message_text, offered_agents, offered_skills, offered_tools

USER, CONFIG = "home/.copilot/settings.json", "home/.copilot/config.json"
SHARED = "repo/.github/copilot/settings.json"


def skill(name):
    return f"---\nname: {name}\ndescription: d\n---\nBody\n"


def hooks(*labels):
    entries = [{"type": "command", "bash": announce(label)} for label in labels]
    return {"json": {"version": 1, "hooks": {"sessionStart": entries}}}


def machine(root, mode="prompt"):
    return {"home": root / "home", "env": {}, "mode": mode, "policy_dir": None}


def edit(root, *changes, layer=None, mode="prompt"):
    """Applies the edits one by one, and says of each whether its plan promised an effect."""
    promised = []
    for change in changes:
        request = copilot.EditRequest(dir=root / "repo", edit=change, layer=layer)
        plan = copilot.plan_edit(request, **machine(root, mode))
        copilot.apply_edits(plan)
        promised.append(plan.takes_effect)
    return promised


def session(root, verb="run"):
    """What a new session has: its skills, agents, servers and hooks by name, and its first request."""
    (root / "out/log").unlink(missing_ok=True)
    run = probe.ask_at(verb, {"mode": "interactive"} if verb == "interactive" else {}, root)
    first = run["modelRequests"][0]
    names = {each["name"] for each in offered_skills(first)} | {each["displayName"] for each in offered_agents(first)}
    servers = {name.split("-")[0] for name in offered_tools(first) if "-" in name}
    return names | servers | set(HOOK.findall(logged(run))), first


def installed(name, marketplace):
    """The files and the record of an installed plugin, whose one skill has its name."""
    folder = f"home/.copilot/installed-plugins/{marketplace or '_direct'}/{name}"
    files = {f"{folder}/plugin.json": {"json": {"name": name}}, f"{folder}/skills/{name}/SKILL.md": skill(name)}
    record = {"name": name, "marketplace": marketplace, "installed_at": "2026-01-01T00:00:00Z", "enabled": True}
    source = {} if marketplace else {"source": {"source": "local", "path": f"$ROOT/{folder}"}}
    return files, {**record, **source, "cache_path": f"$ROOT/{folder}"}


def test_a_skill_a_hook_and_a_server_go_off_and_on_again(echo_server):
    files = {
        "repo/.github/skills/lint/SKILL.md": skill("lint"),
        "repo/.github/skills/kept/SKILL.md": skill("kept"),
        "repo/.github/hooks/a.json": hooks("HOOK_switched", "HOOK_kept"),
        "repo/.mcp.json": {"json": {"db": echo_server}},
        USER: '// Mine.\n{\n  "beep": false,\n}\n',
    }
    with probe.scratch_tree({"files": files}) as root:
        key = copilot.resolve(root / "repo", **machine(root)).hooks[0].key

        def switch(enabled):
            return edit(
                root,
                copilot.ConfigEditSwitchSkill(name="lint", enabled=enabled),
                copilot.ConfigEditSwitchHook(key=key, enabled=enabled),
                copilot.ConfigEditSwitchMcpServer(name="db", enabled=enabled),
            )

        assert switch(False) == [True] * 3
        assert session(root)[0] == session(root, "interactive")[0] == {"kept", "HOOK_kept"}
        assert switch(True) == [True] * 3
        assert session(root)[0] == {"kept", "HOOK_kept", "lint", "HOOK_switched", "db"}
        assert (root / USER).read_text().startswith("// Mine.\n")


def test_a_server_goes_on_wherever_it_was_switched_off_except_in_a_plugins_own_file(echo_server):
    off = {**echo_server, "disabled": True}
    plugin_files, record = installed("direct", "")
    files = {
        **plugin_files,
        "home/.copilot/installed-plugins/_direct/direct/.mcp.json": {"json": {"mcpServers": {"plugged": off}}},
        CONFIG: {"json": {"trustedFolders": ["$ROOT/repo"], "installedPlugins": [record]}},
        "repo/.mcp.json": {"json": {"project": off, "listed": echo_server}},
        "home/.copilot/mcp-config.json": {"json": {"mcpServers": {"personal": off}}},
        USER: {"json": {"disabledMcpServers": ["listed", "plugged"]}},
        SHARED: {"json": {"disabledMcpServers": ["listed"]}},
    }
    names = ["project", "listed", "personal"]
    with probe.scratch_tree({"files": files}) as root:
        assert session(root)[0] == {"direct"}
        assert edit(root, *(copilot.ConfigEditSwitchMcpServer(name=name, enabled=True) for name in names)) == [True] * 3
        assert edit(root, copilot.ConfigEditSwitchMcpServer(name="plugged", enabled=True)) == [False]
        assert session(root)[0] == session(root, "interactive")[0] == {"direct", *names}


def test_a_plugin_goes_off_and_on_and_the_others_stay():
    plugins = [installed("one", "shop"), installed("other", "shop"), installed("direct", "")]
    files = {path: content for plugin_files, _ in plugins for path, content in plugin_files.items()}
    files[CONFIG] = {"json": {"trustedFolders": ["$ROOT/repo"], "installedPlugins": [record for _, record in plugins]}}
    with probe.scratch_tree({"files": files}) as root:
        for enabled, skills in ((False, {"other"}), (True, {"one", "other", "direct"})):
            switches = [copilot.ConfigEditSwitchPlugin(id=id, enabled=enabled) for id in ("one@shop", "direct")]
            assert edit(root, *switches) == [True, True]
            assert session(root)[0] == skills


def test_an_added_marketplace_offers_its_plugins_from_either_layer():
    def market(name):
        catalog = {"name": name, "owner": {"name": "o"}, "plugins": [{"name": name, "source": "./plugin"}]}
        return {
            f"repo/{name}/marketplace.json": {"json": catalog},
            f"repo/{name}/plugin/plugin.json": {"json": {"name": name}},
            f"repo/{name}/plugin/skills/{name}/SKILL.md": skill(name),
        }

    with probe.scratch_tree({"files": {**market("mine"), **market("team")}}) as root:
        for name, layer in (("mine", None), ("team", "shared")):
            added = copilot.ConfigEditAddMarketplace(name=name, source=f"./{name}")
            switched = copilot.ConfigEditSwitchPlugin(id=f"{name}@{name}", enabled=True)
            assert edit(root, added, switched, layer=layer) == [True, True]
        assert session(root)[0] == {"mine", "team"}


def test_added_directories_load_once_the_folder_is_trusted():
    files = {
        "repo/tools/skills/lint/SKILL.md": skill("lint"),
        "repo/tools/agents/reviewer.md": "---\ndescription: d\n---\n",
        "repo/tools/hooks/a.json": hooks("HOOK_listed"),
        "repo/tools/instructions/a.instructions.md": "HOUSE_RULES\n",
        "repo/mine/own/SKILL.md": skill("own"),
        "outside/personal/SKILL.md": skill("personal"),
    }
    kinds = ("skills", "agents", "hooks", "instructions")
    directories = [copilot.ConfigEditAddDirectory(holds=kind, path=f"tools/{kind}") for kind in kinds]
    with probe.scratch_tree({"files": files, "trusted": False}) as root:
        assert edit(root, *directories) == [False] * 4
        assert edit(root, copilot.ConfigEditAddDirectory(holds="skills", path=root / "outside")) == [True]
        assert session(root)[0] == {"personal"}  # This start also writes the CLI's own config.json.

        assert edit(root, copilot.ConfigEditTrustFolder(path="."), *directories) == [True] * 5
        assert edit(root, copilot.ConfigEditAddDirectory(holds="skills", path="mine"), layer="local") == [True]
        names, first = session(root)
        assert names == {"personal", "lint", "own", "reviewer", "HOOK_listed"}
        assert "HOUSE_RULES" in message_text(first)


def test_a_setting_is_set_over_the_repositorys_and_unset_everywhere():
    files = {"repo/.github/hooks/a.json": hooks("HOOK_a"), SHARED: {"json": {"disableAllHooks": True}}}
    allow = copilot.ConfigEditSetSetting(key="disableAllHooks", value=False)
    with probe.scratch_tree({"files": files}) as root:
        assert (edit(root, allow, layer="user"), session(root)[0]) == ([False], set())
        assert (edit(root, allow), session(root)[0]) == ([True], {"HOOK_a"})
        stop = copilot.ConfigEditSetSetting(key="disableAllHooks", value=True)
        assert (edit(root, stop, layer="local"), session(root)[0]) == ([True], set())
        assert (edit(root, copilot.ConfigEditUnsetSetting(key="disableAllHooks")), session(root)[0]) == (
            [True],
            {"HOOK_a"},
        )
        assert json.loads((root / SHARED).read_text()) == {}


def test_a_repositorys_switch_of_a_skill_counts_in_interactive_sessions_alone():
    switch = copilot.ConfigEditSwitchSkill(name="lint", enabled=False)
    with probe.scratch_tree({"files": {"repo/.github/skills/lint/SKILL.md": skill("lint")}}) as root:
        assert (edit(root, switch, layer="shared"), session(root)[0]) == ([False], {"lint"})
        assert (edit(root, switch, layer="shared", mode="interactive"), session(root, "interactive")[0]) == (
            [True],
            set(),
        )


def test_a_switched_agent_is_not_offered_to_the_model():
    files = {"repo/.github/agents/scout.agent.md": "---\nname: The Scout\ndescription: d\n---\nBody\n"}
    with probe.scratch_tree({"files": files}) as root:
        for enabled in (False, True):
            assert edit(root, copilot.ConfigEditSwitchAgent(id="scout", enabled=enabled)) == [True]
            assert ("The Scout" in session(root)[0]) == enabled


def test_a_plugins_agent_is_switched_by_its_id():
    agent = "---\nname: The Scout\ndescription: d\n---\nBody\n"
    flags = ["--plugin-dir=$ROOT/kit"]
    with probe.scratch_tree({"files": {"kit/plugin.json": '{"name": "kit"}', "kit/agents/scout.md": agent}}) as root:
        for enabled in (False, True):
            change = copilot.ConfigEditSwitchAgent(id="kit:scout", enabled=enabled)
            request = copilot.EditRequest(dir=root / "repo", edit=change)
            copilot.apply_edits(copilot.plan_edit(request, plugin_dirs=[root / "kit"], **machine(root)))
            task = offered_tools(probe.ask_at("run", {"flags": flags}, root)["modelRequests"][0])["task"]
            assert ("**kit:scout**" in task["description"]) == enabled
