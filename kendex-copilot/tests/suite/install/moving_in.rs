//! Prompt files, sources that Copilot reads already, and what a kendex manifest asks for in vain.

use kendex_copilot::install::{DeclarationFormat, InstallState, merge_declarations, read_declarations, verify_install};
use kendex_copilot::render::{Declarations, skip_under_copilot};
use kendex_copilot::{DiagnosticCode, ErrorCode};
use serde_json::json;

use super::machine::*;

const AGENT: &str = "---\nname: a\ndescription: d\n---\nBody\n";

fn read(machine: &Machine, path: &str, format: DeclarationFormat) -> Declarations {
    read_declarations(machine.path(path), format).unwrap()
}

fn settings(commands: &[&str]) -> String {
    let hooks = Vec::from_iter(commands.iter().map(|command| json!({"type": "command", "command": command})));
    json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}}).to_string()
}

#[test]
fn a_prompt_file_becomes_a_skill_that_only_a_person_starts() {
    let machine = Machine::project();
    let keys = "description: 'Drafts: notes'\nargument-hint: [tag]\nagent: ask\ntools: ['search']";
    let body = "See [the guide](../guide.md) and [more](plain.prompt.md) for ${input:tag}.\n";
    machine.write("repo/.github/prompts/Draft Notes.prompt.md", format!("---\n{keys}\n---\n{body}"));
    machine.write("repo/.github/prompts/plain.prompt.md", "\u{feff}Explain the change.\r\n");
    machine.write("repo/.github/guide.md", "");
    let declared = read(&machine, "repo/.github/prompts", DeclarationFormat::VscodePrompts);
    let lost = Vec::from_iter(declared.diagnostics.iter().map(|found| found.code));
    assert_eq!(lost, [DiagnosticCode::NotEnforced, DiagnosticCode::NotEnforced, DiagnosticCode::TakenLiterally]);

    machine.install(&declared);
    assert!(
        machine.list().iter().map(|item| (item.name.as_str(), item.live)).eq([("draft-notes", true), ("plain", true)])
    );
    let skill =
        kendex_copilot::model::parse_skill(&machine.read("repo/.github/skills/draft-notes/SKILL.md")).value.unwrap();
    assert_eq!((skill.argument_hint.as_deref(), skill.disable_model_invocation), (Some("[tag]"), Some(true)));
    assert_eq!(skill.body, "See [the guide](../../guide.md) and [more](../plain/SKILL.md) for ${input:tag}.\n");
}

#[test]
fn a_broken_prompt_costs_only_itself_and_a_folder_without_prompts_is_an_error() {
    let machine = Machine::project();
    machine.write("prompts/good.prompt.md", "Go.\n");
    machine.write("prompts/bad.prompt.md", "---\ndescription: [\n---\nGo.\n");
    let declared = read(&machine, "prompts", DeclarationFormat::VscodePrompts);
    assert_eq!(machine.states(&declared), [InstallState::Missing, InstallState::Refused]);
    let error = read_declarations(machine.path("home"), DeclarationFormat::VscodePrompts).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidInput);
}

#[test]
fn a_projects_own_prompts_stay_skills_when_its_folder_is_read_again() {
    let machine = Machine::project();
    machine.write("repo/.github/prompts/a.prompt.md", "First.\n");
    machine.install(&machine.read_folder("repo/.github"));
    machine.write("repo/.github/prompts/a.prompt.md", "Second.\n");
    machine.install(&machine.read_folder("repo/.github"));
    assert!(machine.read("repo/.github/skills/a/SKILL.md").contains("First."));
    assert!(machine.list()[0].live);
}

#[test]
fn what_copilot_already_reads_is_said_and_not_copied() {
    let sources = [
        ("repo/.claude/agents/a.md", AGENT.into(), "repo/.claude/agents", DeclarationFormat::ClaudeAgents),
        (
            "repo/.claude/settings.json",
            settings(&["true"]),
            "repo/.claude/settings.json",
            DeclarationFormat::ClaudeHooks,
        ),
        ("repo/.mcp.json", r#"{"db": {"command": "serve"}}"#.into(), "repo/.mcp.json", DeclarationFormat::ClaudeMcp),
        ("repo/.claude/skills/a/SKILL.md", AGENT.into(), "repo/.claude", DeclarationFormat::Copilot),
        ("repo/.github/agents/a.md", AGENT.into(), "repo/.github", DeclarationFormat::Copilot),
    ];
    for (scope, (file, text, source, format)) in
        SCOPES.into_iter().flat_map(|scope| sources.clone().map(|source| (scope, source)))
    {
        let machine = Machine::new(scope);
        machine.write(file, text);
        let request = machine.request(&read(&machine, source, format));
        let plan = machine.plan(&request.declarations);
        let item = &plan.items[0];
        assert_eq!((item.state, item.live, &item.paths[0]), (InstallState::AlreadyRead, true, &machine.path(file)));
        assert!(
            codes(item).contains(&DiagnosticCode::AlreadyRead) && machine.apply(&request).unwrap().changed.is_empty()
        );
        assert!(verify_install(&request, &machine.options).unwrap().clean);
    }
}

#[test]
fn a_second_copy_is_made_on_request_and_then_kept_up_to_date() {
    let machine = Machine::project();
    machine.write("repo/.claude/agents/a.md", AGENT);
    let mut request = machine.request(&read(&machine, "repo/.claude/agents", DeclarationFormat::ClaudeAgents));
    request.allow_second_copy = true;
    machine.apply(&request).unwrap();
    machine.write("repo/.claude/agents/a.md", AGENT.replace("Body", "Newer"));
    let declared = read(&machine, "repo/.claude/agents", DeclarationFormat::ClaudeAgents);
    assert_eq!(machine.states(&declared), [InstallState::Stale]);
}

#[test]
fn hooks_are_copied_only_if_all_of_them_stand_aside_under_copilot() {
    let (machine, skipped) = (Machine::project(), skip_under_copilot("true"));
    let plan_for = |commands: &[&str]| {
        machine.write("repo/.claude/settings.json", settings(commands));
        machine.plan(&read(&machine, "repo/.claude/settings.json", DeclarationFormat::ClaudeHooks))
    };
    assert_eq!(plan_for(&[&skipped]).items[0].state, InstallState::Missing);
    let mixed = plan_for(&[&skipped, "false"]);
    assert!(mixed.blocked && mixed.changes.is_empty());
}

#[test]
fn the_hooks_of_several_settings_files_add_up_and_none_is_lost_to_a_file_that_copilot_reads() {
    let machine = Machine::project();
    let merged = |files: [(&str, &[&str]); 2]| {
        merge_declarations(files.map(|(path, commands)| {
            machine.write(path, settings(commands));
            read(&machine, path, DeclarationFormat::ClaudeHooks)
        }))
    };
    let both = merged([("one.json", &["true", "echo 1"]), ("two.json", &["true", "echo 2"])]);
    assert_eq!((both.hooks[0].registrations.len(), machine.states(&both)), (3, vec![InstallState::Missing]));
    assert!(machine.plan(&merged([("repo/.claude/settings.json", &["true"]), ("two.json", &["echo 2"])])).blocked);
    let read_already =
        merged([("repo/.claude/settings.json", &["true"]), ("repo/.claude/settings.local.json", &["echo 2"])]);
    assert!(!machine.plan(&read_already).blocked && machine.plan(&read_already).changes.is_empty());
}

#[test]
fn what_a_manifest_asks_for_and_does_not_get_is_reported() {
    let machine = Machine::project();
    machine.write("cat/agents/a.md", AGENT);
    machine.write("cat/skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\n");
    let manifest = r#"schema = 5
        sources.c.path = "cat"
        sources.far.repo = "o/r"
        agents.a.source = "c"
        agents.for-claude = {source = "c", harnesses = ["claude"]}
        skills.s.source = "c"
        bundles.remote.source = "far"
        plugins."of-claude@m".harness = "claude"
        agent-frontmatter.copilot.misspelt.deny-tools = ["Bash"]
        skill-instructions.absent = "Text"
        optional-dependencies.s = ["unknown"]
        custom-hooks = [{name = "lonely", event = "Stop", command = "true", agents = ["nobody"]}]
        new-table = {}"#;
    machine.write("kendex.toml", manifest);
    let plan = machine.plan(&read(&machine, "kendex.toml", DeclarationFormat::Kendex));
    assert_eq!(plan.items.len(), 2);
    for name in ["for-claude", "remote", "of-claude@m", "misspelt", "absent", "unknown", "lonely", "new-table"] {
        assert!(plan.diagnostics.iter().any(|found| found.message.contains(&format!("`{name}`"))), "{name}");
    }
}
