use kendex_copilot::install::{EditRequest, apply_edits, plan_edit};
use kendex_copilot::{ItemKind, Status, resolve};

use super::{Machine, SKILL, assert_says};

const HOOKS: &str = r#"{"version": 1, "hooks": {"preToolUse": [
    {"bash": "true", "matcher": "view"},
    {"bash": "./scripts/guard.sh"}
]}}"#;

fn with(files: &[(&str, &str)]) -> Machine {
    let machine = Machine::project();
    files.iter().for_each(|(path, text)| machine.write(path, text));
    machine
}

#[track_caller]
fn assert_story(files: &[(&str, &str)], name: &str, exit_code: u8, phrases: &[&str]) {
    assert_says(&with(files).run(&["why", name, "@repo"]), exit_code, phrases);
}

#[test]
fn an_item_that_works_says_how_it_is_used() {
    let files = [("repo/.github/skills/linting/SKILL.md", "---\nname: lint\ndescription: Lints\n---\nLint.")];
    for name in ["lint", "/lint", "LINT", "linting", ".github/skills", ".github/skills/linting/SKILL.md"] {
        assert_story(&files, name, 0, &["✓ skill lint", "the project's", "`/lint`"]);
    }
}

#[test]
fn an_item_that_does_not_load_names_the_file_that_decided_and_the_cure() {
    let own = ("home/.copilot/skills/lint/SKILL.md", SKILL);
    let switch = ("home/.copilot/settings.json", r#"{"disabledSkills": ["lint"]}"#);
    assert_story(
        &[own, switch],
        "lint",
        1,
        &["it is disabled", "Decided by: ~/.copilot/settings.json:1", "Take it out of `disabledSkills`"],
    );
    let rival = ("repo/.github/skills/lint/SKILL.md", "---\ndescription: Ours\n---\nLint.");
    assert_story(
        &[own, rival],
        "lint",
        0,
        &["it is shadowed", "Decided by: .github/skills/lint/SKILL.md", "Rename or remove"],
    );
    let server = ("repo/.mcp.json", r#"{"mcpServers": {"db": {"url": "https://db.test"}}}"#);
    assert_story(&[server, ("home/.copilot/config.json", "{}")], "db", 1, &["it is untrusted", "`trustedFolders`"]);
    let broken = ("home/.copilot/agents/scout.agent.md", "---\ndescription: Note: this\n---\n");
    assert_story(&[broken], "scout", 1, &["it is invalid", "2 | description: Note: this", "fix: "]);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_hook_gets_only_its_own_findings() {
    let machine = with(&[("repo/.github/hooks/policy.json", HOOKS)]);
    let state = resolve(machine.path("repo"), &machine.options).unwrap();
    let works =
        |name| Vec::from_iter(state.why(name).unwrap().items.iter().map(|story| (story.item.line, story.works)));
    assert_eq!(works("policy"), [(Some(2), true), (Some(3), false)]);
    assert_eq!(works("guard.sh"), [(Some(3), false)]);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn no_hook_works_whose_missing_script_another_hook_has_the_warning_for() {
    let hooks = r#"{"hooks": {"sessionStart": [{"bash": "./a.sh start"}],
        "preToolUse": [{"bash": "./a.sh pre"}],
        "agentStop": [{"bash": "./a.sh stop"}]}}"#;
    for event in ["sessionStart", "preToolUse", "agentStop"] {
        assert_story(&[("repo/.github/hooks/a.json", hooks)], event, 1, &["`./a.sh` does not exist"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs names that differ only in letter case")]
fn an_unknown_name_gets_the_nearest_ones_and_the_files_that_are_not_read() {
    assert_story(&[("repo/.github/skills/deploy/SKILL.md", SKILL)], "depoly", 1, &["nothing called", "skill deploy"]);
    assert_story(&[("repo/skills/lint/SKILL.md", SKILL)], "lint", 1, &["skills/lint/SKILL.md", "`.github/skills`"]);
    assert_story(&[("repo/web/.github/skills/lint/SKILL.md", SKILL)], "lint", 1, &["Start Copilot in"]);
    assert_story(&[("home/.claude/skills/lint/SKILL.md", SKILL)], "lint", 1, &["~/.claude/skills/lint/SKILL.md"]);
    assert_story(&[("home/.copilot/skills/lint/skill.md", SKILL)], "lint", 1, &["`SKILL.md`"]);
    let plugin = [("repo/kit/plugin.json", r#"{"name": "tools"}"#), ("repo/kit/skills/lint/SKILL.md", SKILL)];
    for name in ["lint", "kit", "tools", "kit/plugin.json"] {
        assert_story(&plugin, name, 1, &["which is not installed"]);
    }
    let misspelt = ("home/.copilot/hooks/a.json", r#"{"hooks": {"preToolUs": [{"bash": "./mine.sh"}]}}"#);
    assert_story(&[misspelt], "mine.sh", 1, &["preToolUse"]);
    assert_story(
        &[("repo/.vscode/mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#)],
        "db",
        1,
        &[".vscode/mcp.json"],
    );
    let broken = ("home/.copilot/mcp-config.json", r#"{"mcpServers": {"db": {"command": "db"},,}}"#);
    assert_story(&[broken], "db", 1, &["~/.copilot/mcp-config.json:1"]);
}

#[test]
fn each_switch_of_the_list_of_items_turns_its_item_off_and_on() {
    let machine = with(&[
        ("repo/.github/skills/lint/SKILL.md", SKILL),
        ("repo/.github/hooks/policy.json", HOOKS),
        ("repo/.mcp.json", r#"{"mcpServers": {"db": {"url": "https://db.test"}}}"#),
        ("repo/AGENTS.md", "Be brief."),
    ]);
    let items = || resolve(machine.path("repo"), &machine.options).unwrap().items();
    let switched: Vec<_> =
        items().into_iter().enumerate().filter(|(_, item)| item.switch.is_some() && item.path.is_some()).collect();
    let kinds = Vec::from_iter(switched.iter().map(|(_, item)| item.kind));
    assert_eq!(kinds, [ItemKind::Skill, ItemKind::Hook, ItemKind::Hook, ItemKind::McpServer]);
    for (index, _) in switched {
        for status in [Status::Disabled, Status::Active] {
            let request = EditRequest::new(machine.path("repo"), items()[index].switch.clone().unwrap());
            apply_edits(&plan_edit(&request, &machine.options).unwrap()).unwrap();
            assert_eq!(items()[index].status, status);
        }
    }
}

#[test]
fn a_hook_whose_script_misreads_its_payload_does_not_work() {
    let hooks = r#"{"hooks": {"preToolUse": [{"command": "jq -e .tool_input.command"}],
"Stop": [{"command": "true"}]}}"#;
    let files = [("repo/.github/hooks/a.json", hooks)];
    assert_story(&files, "preToolUse", 1, &["reads `tool_input`"]);
    assert_story(&files, "Stop", 0, &["✓ hook"]);
}

#[test]
fn a_hook_in_another_home_folder_is_found_by_its_event() {
    let mut machine = with(&[("home/.copilot/hooks/mine.json", HOOKS), ("elsewhere/config.json", "{}")]);
    let elsewhere = machine.path("elsewhere").display().to_string();
    machine.options.env.insert("COPILOT_HOME", elsewhere);
    assert_says(&machine.run(&["why", "preToolUse", "@repo"]), 1, &["your own in", "elsewhere", "`COPILOT_HOME`"]);
}

#[test]
fn a_projects_folder_may_have_the_name_of_one_of_copilots() {
    assert_story(&[("repo/pkg/.github/hooks/a.json", HOOKS)], "guard.sh", 1, &["pkg/.github/hooks/a.json"]);
}

#[test]
fn a_skill_in_a_folder_that_copilot_skips_leads_to_the_setting() {
    let settings = ("repo/.github/copilot/settings.json", r#"{"skillDirectories": ["../shared"]}"#);
    assert_story(&[settings, ("shared/lint/SKILL.md", SKILL)], "lint", 1, &["`../shared`", "your own settings"]);
}

#[test]
fn an_item_that_only_a_hidden_manifest_lists_leads_to_that_manifest() {
    let own = r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit"}"#;
    let machine = with(&[
        ("kit/plugin.json", own),
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "agents": ["./extra/agents/scout.md"]}"#),
        ("kit/extra/agents/scout.md", "---\ndescription: Looks\n---\nLook."),
    ]);
    let output = machine.run(&["why", "scout", "@repo", "--plugin-dir", "@kit"]);
    assert_says(&output, 1, &["in place of this manifest", "copy them to `com.github.copilot/agents`"]);
    let of_plugin = machine.run(&["why", "kit", "@repo", "--plugin-dir", "@kit"]);
    assert!(of_plugin.exit_code == 0 && !of_plugin.stdout.contains("warning"), "{}", of_plugin.stdout);
}

#[test]
fn an_agent_that_is_only_described_in_instructions_is_none() {
    assert_story(&[("repo/AGENTS.md", "Ask @scout.")], "scout", 1, &["AGENTS.md", "defines no agent"]);
}

#[test]
fn a_hook_goes_by_its_program_and_says_in_which_form_it_gets_a_call() {
    let hooks = r#"{"hooks": {"PreToolUse": [{"bash": "echo seen", "matcher": "Edit"}],
        "postToolUse": [{"bash": "true seen"}]}}"#;
    let files = [("repo/.github/hooks/a.json", hooks)];
    assert_story(&files, "echo", 0, &["✓ hook preToolUse", "`tool_name`", "`Write`"]);
    assert_story(&files, "true", 0, &["✓ hook postToolUse", "`toolName`", "`create`"]);
    assert!(!with(&files).run(&["why", "seen", "@repo"]).stdout.contains("does not read"));
}

#[test]
fn a_server_of_a_subproject_leads_to_its_folder() {
    let files = [("repo/web/.mcp.json", r#"{"mcpServers": {"db": {"command": "serve"}}}"#)];
    assert_story(&files, "db", 1, &["web/.mcp.json", "Start Copilot in", "the root's `.mcp.json`"]);
}

#[test]
fn a_call_names_first_the_hook_that_cannot_start() {
    let machine = with(&[("repo/.github/hooks/a.json", HOOKS)]);
    let output = machine.run(&["inspect", "@repo", "--call", "view", r#"{"path": "a"}"#]);
    assert_says(&output, 0, &["cannot start as it is, and then denies the call", "1 more"]);
}
