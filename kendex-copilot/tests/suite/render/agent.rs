use kendex_copilot::model::{Agent, parse_agent};
use kendex_copilot::render::{AgentDeclaration, HookDeclaration, HookRegistration, RenderOptions, render_agent};
use kendex_copilot::{CliVersion, DiagnosticCode};

use super::{codes, paths};

fn reviewer() -> AgentDeclaration {
    AgentDeclaration::new("reviewer", "Reviews code", "Be kind.\n")
}

fn loaded(agent: &AgentDeclaration, options: &RenderOptions) -> (Agent, Vec<DiagnosticCode>) {
    let rendered = render_agent(agent, options);
    (parse_agent(&rendered.files[0].content).value.unwrap(), codes(&rendered))
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

#[test]
fn a_plain_agent_has_three_keys() {
    let rendered = render_agent(&reviewer(), &RenderOptions::default());
    let expected = "---\nname: reviewer\ndescription: Reviews code\ninclude-custom-instructions: true\n---\nBe kind.\n";
    assert_eq!((rendered.files[0].content.as_str(), codes(&rendered)), (expected, vec![]));
}

#[test]
fn names_become_lower_kebab_or_are_refused() {
    let render = |name: &str| render_agent(&AgentDeclaration::new(name, "d", ""), &RenderOptions::default());
    assert_eq!(paths(&render("Team/Code_Review v2")), [".github/agents/team-code-review-v2.agent.md"]);
    for name in
        ["", "../up", "/root", "a//b", "a\\b", ".hidden", "a\nb", "$(x)", "nul", "general-purpose", &"a".repeat(65)]
    {
        assert_eq!((codes(&render(name)), render(name).files), (vec![DiagnosticCode::InvalidName], vec![]), "{name}");
    }
}

#[test]
fn a_class_writes_only_its_binding_and_an_exact_id_warns_once() {
    let mut options = RenderOptions::default();
    options.model_bindings.insert("light", "gpt-5.4-mini");
    let model = |declared: &str| {
        let mut agent = reviewer();
        agent.model = Some(declared.into());
        let (agent, codes) = loaded(&agent, &options);
        (agent.model.concat(), codes)
    };
    assert_eq!(model("light"), ("gpt-5.4-mini".into(), vec![]));
    assert_eq!(model("Sonnet"), ("gpt-5.4-mini".into(), vec![]));
    assert_eq!(model("opus"), (String::new(), vec![]));
    assert_eq!(model("inherit"), (String::new(), vec![]));
    assert_eq!(model("claude-opus-4.5"), ("claude-opus-4.5".into(), vec![DiagnosticCode::ExactModel]));
}

#[test]
fn a_binding_with_white_space_is_refused() {
    let (mut agent, mut options) = (reviewer(), RenderOptions::default());
    agent.model = Some("top".into());
    options.model_bindings.insert("top", "two words");
    assert_eq!(codes(&render_agent(&agent, &options)), [DiagnosticCode::InvalidValue]);
}

#[test]
fn an_allowlist_is_restated_and_only_ever_narrowed() {
    use DiagnosticCode::{Approximated, NotEnforced, UnknownTool};
    let cases: &[(&str, &str, &str, &[DiagnosticCode])] = &[
        ("Read Grep Glob Task Read", "", "read grep glob agent", &[]),
        ("", "", "", &[]),
        ("mcp__db__query mcp__docs Custom", "", "db/query docs/* Custom", &[]),
        ("Bash(git:*)", "", "Bash(git:*)", &[UnknownTool]),
        ("Read Bash", "Bash", "read", &[]),
        ("Read shell", "Bash", "read", &[]),
        ("Bash", "Bash", "", &[]),
        ("Edit Write", "Write", "editFiles", &[]),
        ("Edit MultiEdit Write", "Edit", "create", &[]),
        ("search", "Grep", "glob", &[]),
        ("mcp__db__query Read", "mcp__db", "read", &[]),
        ("mcp__db Read", "mcp__db__drop", "read", &[Approximated]),
        ("Read NotebookEdit", "", "read", &[Approximated]),
        ("Bash Read", "Bash(rm:*)", "read", &[Approximated]),
        ("Edit Write", "", "edit write", &[]),
        ("Bash", "Bsah", "bash", &[NotEnforced]),
        ("Write", "", "create", &[]),
        ("Edit", "", "editFiles", &[]),
        ("edit", "", "edit", &[]),
        ("Read mcp__db mcp__docs__find db-query", "mcp__*", "read", &[]),
        ("mcp__db__drop_all mcp__db__query mcp__db-admin", "mcp__db__drop*", "db/query db-admin/*", &[]),
        ("mcp__db__execute db/read edit/editFiles", "", "db-execute db-read edit/editFiles", &[]),
        ("mcp__search__codebase", "", "", &[Approximated]),
        ("mcp__*", "", "", &[Approximated]),
    ];
    for &(allow, deny, expected, warnings) in cases {
        let mut agent = reviewer();
        (agent.allow_tools, agent.deny_tools) = (Some(words(allow)), words(deny));
        let (agent, codes) = loaded(&agent, &RenderOptions::default());
        assert_eq!((agent.tools, &codes[..]), (Some(words(expected)), warnings), "{allow} less {deny}");
    }
}

#[test]
fn a_deny_list_alone_becomes_a_list_of_the_other_tools() {
    let mut agent = reviewer();
    agent.deny_tools = words("Bash Write");
    let (written, warnings) = loaded(&agent, &RenderOptions::default());
    let has = |name: &str| written.tools.as_ref().unwrap().contains(&name.into());
    assert_eq!(
        ["view", "editFiles", "bash", "read_bash", "edit", "create"].map(has),
        [true, true, false, false, false, false]
    );
    assert_eq!(warnings, [DiagnosticCode::Approximated], "the servers' tools are lost");

    agent.deny_tools = words("mcp__*");
    let (written, warnings) = loaded(&agent, &RenderOptions::default());
    assert_eq!((written.tools.unwrap().contains(&"bash".into()), warnings), (true, vec![]));

    (agent.allow_tools, agent.deny_tools) = (Some(words("* mcp__db")), words("Bash"));
    assert!(loaded(&agent, &RenderOptions::default()).0.tools.unwrap().contains(&"db/*".into()));
}

#[test]
fn skills_and_hooks_are_frontmatter_where_the_cli_has_it_and_prose_elsewhere() {
    let mut hook = HookDeclaration::new("check", [HookRegistration::new("PreToolUse")]);
    (hook.script, hook.description) = (Some("exit 0\n".into()), Some("Never push.".into()));
    let (mut agent, mut options) = (reviewer(), RenderOptions::default());
    (agent.skills, agent.hooks) = (words("team/lint"), vec![hook]);

    let (newest, warnings) = loaded(&agent, &options);
    assert_eq!((newest.skills, newest.hooks.unwrap().events.len()), (Some(words("team-lint")), 1));
    assert_eq!((newest.body.as_str(), warnings), ("Be kind.\n", vec![]));
    assert_eq!(paths(&render_agent(&agent, &options))[1], ".github/hooks/reviewer.check.sh");

    options.cli_version = CliVersion::new(1, 0, 92);
    let (older, warnings) = loaded(&agent, &options);
    assert_eq!((older.skills.is_some(), older.hooks, warnings), (true, None, vec![DiagnosticCode::NotEnforced]));
    assert!(older.body.ends_with("- check (PreToolUse): Never push.\n"), "{}", older.body);

    options.cli_version = CliVersion::new(1, 0, 21);
    let (oldest, _) = loaded(&agent, &options);
    assert!(oldest.skills.is_none() && oldest.body.contains("- team-lint\n"));
}

#[test]
fn an_agent_that_copilot_would_drop_for_its_size_is_refused() {
    let agent = AgentDeclaration::new("big", "d", "x".repeat(1 << 20));
    assert_eq!(codes(&render_agent(&agent, &RenderOptions::default())), [DiagnosticCode::LimitExceeded]);
}
