//! What is not worth acting on does not fail the check, and its near relative does.

use super::{BAD_AGENT, Files, GOOD_AGENT, checked};
#[cfg(unix)]
use super::{faults, on_disk};

const SKILL: &str = "---\nname: a\ndescription: Lints\n---\nLint.";
const SERVERS: &str = r#"{"mcpServers": {"db": {"command": "db", "args": []}}}"#;

fn agent(keys: &str) -> String {
    format!("---\nname: a\ndescription: Helps\n{keys}\n---\nHelp.")
}

#[track_caller]
fn only_the_second_fails(noted: &Files<'_>, failing: &Files<'_>) {
    let report = checked(noted);
    assert!(report.passed && !report.diagnostics.is_empty(), "{:#?}", report.diagnostics);
    assert!(!checked(failing).passed, "{failing:?}");
}

#[test]
fn a_default_that_is_spelt_another_way_is_a_note() {
    let path = ".github/agents/a.agent.md";
    for (default, other) in [
        ("user-invokable: true", "user-invokable: false"),
        ("disable_model_invocation: false", "disable_model_invocation: true"),
        ("disallowedTools: []", "disallowedTools: [Bash]"),
        ("allowedTools: ['*']", "allowedTools: []"),
    ] {
        only_the_second_fails(&[(path, &agent(default))], &[(path, &agent(other))]);
    }
    let path = ".github/instructions/a.instructions.md";
    only_the_second_fails(&[(path, "---\nglobs: '**/*'\n---\nText")], &[(path, "---\nglobs: '*.ts'\n---\nText")]);
}

#[test]
fn what_is_right_for_claude_code_is_a_note_in_its_files() {
    let hook =
        r#"{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "true", "if": "Bash(git *)"}]}]}}"#;
    for settings in [r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#, hook] {
        only_the_second_fails(&[(".claude/settings.json", settings)], &[(".github/copilot/settings.json", settings)]);
    }
    for text in ["disallowedTools: [Bash]", "skills: [elsewhere]"].map(agent) {
        only_the_second_fails(&[(".claude/agents/a.md", &text)], &[(".github/agents/a.md", &text)]);
    }
    let (manifest, file) =
        (r#"{"name": "kit", "agents": ["./a.md"]}"#, ("a.md", &*agent("tools: Read, mcp__db__query")));
    only_the_second_fails(&[(".claude-plugin/plugin.json", manifest), file], &[("plugin.json", manifest), file]);
}

#[test]
fn what_is_right_for_visual_studio_is_a_note() {
    let servers = (".mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#);
    only_the_second_fails(&[servers, ("Shop.sln", "")], &[servers]);
    let (path, servers) = (".github/agents/a.agent.md", (".mcp.json", SERVERS));
    let (its_own, unknown) = (agent("tools: [code_search, get_file]"), agent("tools: [run_query]"));
    only_the_second_fails(&[(path, &its_own), servers], &[(path, &unknown), servers]);
}

#[test]
fn a_file_that_the_project_hands_over_is_not_misplaced() {
    let file = (".copilot/mcp-config.json", SERVERS);
    for line in [
        "cp .copilot/mcp-config.json ~/.copilot/",
        "copilot --additional-mcp-config @.copilot/mcp-config.json",
        "export COPILOT_HOME=$PWD/.copilot",
    ] {
        only_the_second_fails(&[file, ("README.md", line)], &[file, ("README.md", "See ~/.copilot/mcp-config.json.")]);
    }
}

#[test]
fn a_blank_form_and_a_command_for_a_skill_are_notes() {
    only_the_second_fails(
        &[(".github/agents/_agent.template.md", BAD_AGENT)],
        &[(".github/agents/pr-template.md", BAD_AGENT)],
    );
    let skill = (".claude/skills/a/SKILL.md", SKILL);
    let other = SKILL.replace("Lints", "Tidies");
    only_the_second_fails(
        &[skill, (".claude/commands/a.md", GOOD_AGENT)],
        &[skill, (".claude/skills/b/SKILL.md", &other)],
    );
}

#[cfg(unix)]
#[test]
fn a_link_that_copilot_skips_is_no_loss_if_it_reads_the_file() {
    let folder = on_disk(&[
        (".claude/rules/style.md", "---\npaths: ['**']\n---\nUse tabs."),
        (".github/instructions/.keep", ""),
    ]);
    std::os::unix::fs::symlink("../../.claude/rules/style.md", folder.path().join(".github/instructions/style.md"))
        .unwrap();
    assert_eq!(faults(&kendex_copilot::check::check(folder.path(), &Default::default()).unwrap()), [""; 0]);
}

#[test]
fn an_import_of_a_file_that_loads_anyway_is_a_note() {
    let path = ".github/copilot-instructions.md";
    only_the_second_fails(
        &[(path, "See @AGENTS.md"), ("AGENTS.md", "Be brief.")],
        &[(path, "See @STYLE.md"), ("STYLE.md", "Be brief.")],
    );
}

#[test]
fn servers_of_the_cloud_agent_are_not_misplaced() {
    let (path, with_secret) = (".github/copilot/mcp.json", SERVERS.replace("[]", r#"["$COPILOT_MCP_KEY"]"#));
    only_the_second_fails(&[(path, &with_secret)], &[(path, SERVERS)]);
}
