use kendex_copilot::install::{DeclarationFormat, InstallState, read_declarations};
use kendex_copilot::model::McpTransport;
use kendex_copilot::render::{DeclarationKind, Declarations, SkillDelivery, skip_under_copilot};
use kendex_copilot::{DiagnosticCode, ErrorCode, EventSpelling};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::machine::*;
use crate::random::seeded;

const MANIFEST: &str = r#"
schema = 5

[sources.team]
path = "catalog"

[install]
harnesses = ["claude", "copilot"]

[agents.reviewer]
source = "team"

[agents.for-codex]
source = "absent"
harnesses = ["codex"]

[skills.lint]
source = "team"
method = "copy"

[hooks.guard]
source = "team"
enabled = false

[mcp-servers.db]
source = "team"

[mcp-servers.githubiq]
source = "builtin"
enabled = false

[commands.ship]
source = "team"

[plugins."tools@market"]
harness = "copilot"

[plugins."for-claude@market"]
enabled = true

[[custom-hooks]]
name = "log"
event = "PostToolUse"
command = "./log"

[[custom-hooks]]
event = "PreToolUse"
command = "./read-only"
agents = "checker"

[agent-frontmatter.copilot.reviewer]
model = "fast"
deny-tools = ["Bash"]

[model-bindings.copilot]
fast = "gpt-5.4-mini"

[agent-skills]
reviewer = ["lint"]

[agent-launch-instructions]
reviewer = "First."

[agent-additional-instructions]
reviewer = "Last."
"#;

const FILES: [(&str, &str); 5] = [
    ("repo/kendex.toml", MANIFEST),
    (
        "repo/catalog/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Use when: reviewing\nmodel: opus\nrole: checker\ntools: Read, Bash\n---\nBe kind.\n",
    ),
    ("repo/catalog/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lints\n---\n"),
    (
        "repo/catalog/hooks/guard.sh",
        "#!/bin/bash\n# ---\n# event: PreToolUse\n# matcher: \"Bash|Edit\"\n# description: Says: no\n# timeout: 5\n# ---\nexit 2\n",
    ),
    ("repo/catalog/mcp/db.toml", "command = \"serve\"\nargs = [\"--fast\"]\n\n[env]\nTOKEN = \"$TOKEN\"\n"),
];

fn catalog() -> Machine {
    let machine = Machine::project();
    FILES.iter().for_each(|(path, text)| machine.write(path, text));
    machine
}

fn manifest(machine: &Machine) -> kendex_copilot::Result<Declarations> {
    read_declarations(machine.path("repo/kendex.toml"), DeclarationFormat::Kendex)
}

fn causes(declarations: &Declarations) -> Vec<(&str, DiagnosticCode)> {
    declarations.unusable.iter().filter_map(|item| Some((item.name.as_str(), item.cause.as_ref()?.code))).collect()
}

fn read(format: DeclarationFormat, text: impl ToString) -> Declarations {
    let machine = Machine::project();
    machine.write("repo/source.md", text.to_string());
    read_declarations(machine.path("repo/source.md"), format).unwrap()
}

#[test]
fn a_manifest_declares_what_is_for_copilot() {
    let machine = catalog();
    machine.write("repo/catalog/skills/lint/assets/logo.png", [0xff]);
    machine.write("repo/catalog/skills/lint/.git/HEAD", "");
    let all = manifest(&machine).unwrap();
    let notes = Vec::from_iter(all.diagnostics.iter().map(|found| found.code));
    assert_eq!((causes(&all), notes), (vec![], vec![DiagnosticCode::OtherProgram; 2]));

    let [agent] = &all.agents[..] else { panic!("{:?}", all.agents) };
    assert_eq!(
        (agent.description.as_str(), agent.body.as_str()),
        ("Use when: reviewing", "First.\n\nBe kind.\n\nLast.\n")
    );
    assert_eq!(
        (agent.model.as_deref(), &agent.skills, &agent.deny_tools),
        (Some("fast"), &vec!["lint".into()], &vec!["Bash".into()])
    );
    assert_eq!(agent.hooks[0].registrations[0].command.as_deref(), Some("./read-only"));

    let files: Vec<_> = all.skills[0].files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!((files, all.skills[0].delivery), (vec!["SKILL.md", "assets/logo.png"], SkillDelivery::Copy));
    let [log, guard] = &all.hooks[..] else { panic!("{:?}", all.hooks) };
    assert_eq!((log.name.as_str(), guard.enabled, guard.description.as_deref()), ("log", false, Some("Says: no")));
    assert_eq!(
        (guard.registrations[0].matcher.as_deref(), guard.registrations[0].timeout_sec),
        (Some("Bash|Edit"), Some(5))
    );
    assert_eq!(all.mcp_servers[0].env.get("TOKEN").unwrap(), "$TOKEN");
    assert_eq!(json!([all.built_in_mcp_servers, all.plugins]), json!([{"githubiq": false}, {"tools@market": true}]));
    assert_eq!(all.unusable[0].kind, DeclarationKind::Command);

    machine.install(&all);
    assert!(
        machine.read("repo/.github/agents/reviewer.agent.md").contains("model: gpt-5.4-mini\ntools:\n- read\nskills:")
    );
}

#[test]
fn slips_that_would_drop_an_item_or_a_restriction_warn() {
    let machine = catalog();
    let slips = MANIFEST.replace("[skills.", "[skils.").replace("copilot.reviewer", "copilot.reviwer");
    machine.write("repo/kendex.toml", slips.replace("\"checker\"", "\"nobody\""));
    let found = manifest(&machine).unwrap().diagnostics.into_iter();
    let codes: Vec<_> =
        found.filter(|found| found.severity == kendex_copilot::Severity::Warning).map(|found| found.code).collect();
    assert_eq!(codes, [DiagnosticCode::UnknownKey, DiagnosticCode::IgnoredKey, DiagnosticCode::IgnoredKey]);
}

#[test]
fn files_with_a_bom_and_crlf_declare_the_same() {
    let machine = catalog();
    let summary = |all: Declarations| {
        (all.agents[0].allow_tools.clone(), all.hooks[1].registrations.clone(), all.mcp_servers, all.unusable)
    };
    let plain = summary(manifest(&machine).unwrap());
    FILES.iter().for_each(|(path, text)| machine.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_eq!(summary(manifest(&machine).unwrap()), plain);
}

#[test]
fn an_item_that_cannot_be_read_costs_only_itself_and_its_installed_copy_stays() {
    let machine = catalog();
    machine.install(&manifest(&machine).unwrap());
    std::fs::remove_file(machine.path("repo/catalog/agents/reviewer.md")).unwrap();
    machine.write("repo/catalog/hooks/guard.sh", "exit 0\n");
    machine.write("repo/catalog/mcp/db.toml", "env = { TOKEN = hunter2 }");
    let more =
        "[sources.far]\nrepo = \"a/b\"\n[skills.remote]\nsource = \"far\"\n[skills.\"../up\"]\nsource = \"team\"\n";
    machine.write("repo/kendex.toml", format!("{MANIFEST}{more}"));

    let all = manifest(&machine).unwrap();
    use DiagnosticCode::*;
    let expected = [
        ("guard", MissingFrontmatter),
        ("reviewer", MissingPath),
        ("remote", Unsupported),
        ("../up", InvalidName),
        ("db", InvalidToml),
    ];
    assert_eq!(causes(&all), expected);
    assert!(!format!("{all:?}").contains("hunter2"));
    assert_eq!(machine.states(&all).iter().filter(|state| **state == InstallState::Refused).count(), 5);
    assert_eq!(machine.plan(&all).changes, []);
}

#[test]
fn a_manifest_that_cannot_be_read_is_an_error_and_not_an_empty_one() {
    let machine = Machine::project();
    assert_eq!(manifest(&machine).unwrap_err().code, ErrorCode::NotFound);
    for text in
        ["[agents".into(), "agents = 1".into(), format!("a = {}", "[".repeat(100_000)), "a.".repeat(100_000) + "a = 1"]
    {
        machine.write("repo/kendex.toml", text);
        assert_eq!(manifest(&machine).unwrap_err().code, ErrorCode::InvalidInput);
    }
    machine.write("repo/kendex.toml", "#".repeat((1 << 20) + 1));
    assert_eq!(manifest(&machine).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn a_skill_that_is_too_large_as_a_whole_costs_only_itself() {
    let machine = catalog();
    for number in 0..5 {
        let file = std::fs::File::create(machine.path(&format!("repo/catalog/skills/lint/{number}")));
        file.unwrap().set_len(8 << 20).unwrap();
    }
    let all = manifest(&machine).unwrap();
    assert_eq!((causes(&all), all.mcp_servers.len()), (vec![("lint", DiagnosticCode::LimitExceeded)], 1));
}

#[test]
fn hooks_cannot_be_multiplied_by_agents_without_bound() {
    let machine = catalog();
    let hook = format!("[[custom-hooks]]\nevent = 'Stop'\nagents = 'checker'\ncommand = '{}'\n", "x".repeat(500_000));
    let agents = (0..10).map(|number| {
        machine.write(&format!("repo/catalog/agents/a{number}.md"), FILES[1].1);
        format!("[agents.a{number}]\nsource = 'team'\n")
    });
    machine.write("repo/kendex.toml", [MANIFEST, &hook, &agents.collect::<String>()].concat());
    assert_eq!(manifest(&machine).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[cfg(unix)]
#[test]
fn links_in_a_skill_are_followed_only_inside_its_source() {
    let with_link = |target: &str| {
        let machine = catalog();
        machine.write("repo/secret", "hunter2");
        std::os::unix::fs::symlink(target, machine.path("repo/catalog/skills/lint/link")).unwrap();
        let all = manifest(&machine).unwrap();
        causes(&all).first().map_or_else(|| Ok(all.skills[0].files[1].path.clone()), |(_, code)| Err(*code))
    };
    assert_eq!(with_link("../../mcp"), Ok("link/db.toml".into()));
    assert_eq!(with_link("../../../secret"), Err(DiagnosticCode::Unreadable));
    assert_eq!(with_link("../../.."), Err(DiagnosticCode::RejectedPath));
    assert_eq!(with_link("."), Err(DiagnosticCode::RejectedPath));
    assert_eq!(with_link("link"), Err(DiagnosticCode::Unreadable));
}

#[test]
fn claudes_agents_keep_their_tool_intent() {
    let machine = Machine::project();
    machine.write("repo/.claude/agents/README.md", "About these agents");
    machine.write(
        "repo/.claude/agents/a.md",
        "---\ndescription: A\ntools: Read, Bash(git log, Write)\ndisallowedTools: [Edit]\n---\n",
    );
    machine
        .write("repo/.claude/agents/team/b.md", "---\nname: Bee\ndescription: B\ntools:\npermissionMode: plan\n---\n");
    machine.write("repo/.claude/agents/c.md", "---\ndescription: C\ntools: 7\n---\n");
    let all = read_declarations(machine.path("repo/.claude/agents"), DeclarationFormat::ClaudeAgents).unwrap();
    let intents: Vec<_> =
        all.agents.iter().map(|agent| json!([agent.name, agent.allow_tools, agent.deny_tools])).collect();
    assert_eq!(intents, [json!(["a", ["Read", "Bash(git log, Write)"], ["Edit"]]), json!(["Bee", [], []])]);
    assert_eq!((causes(&all), all.diagnostics.len()), (vec![("c", DiagnosticCode::WrongType)], 1));
}

#[test]
fn claudes_hooks_keep_claudes_payload_and_lose_the_prefix_that_would_silence_them() {
    let entries = json!([{"type": "command", "command": skip_under_copilot("./check"), "timeout": 1.5}, {"type": "prompt", "prompt": "p"}]);
    let all =
        read(DeclarationFormat::ClaudeHooks, json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": entries}]}}));
    let [only] = &all.hooks[0].registrations[..] else { panic!("{all:?}") };
    assert_eq!((all.hooks[0].name.as_str(), only.command.as_deref()), ("claude-pre-tool-use", Some("./check")));
    assert_eq!(
        (only.spelling, only.timeout_sec, all.diagnostics[0].code),
        (EventSpelling::Pascal, Some(2), DiagnosticCode::Unsupported)
    );
}

#[test]
fn servers_of_claude_code_and_vs_code_are_restated() {
    let claude = read(
        DeclarationFormat::ClaudeMcp,
        json!({"mcpServers": {"a": {"type": "sse", "url": "https://example.com"}, "b": {"type": "ws"}}}),
    );
    assert_eq!(
        (claude.mcp_servers[0].transport, causes(&claude)),
        (Some(McpTransport::Sse), vec![("b", DiagnosticCode::InvalidValue)])
    );

    let text = r#"{ // mine
        "servers": {
            "a": {"command": "${userHome}/serve", "env": {"TOKEN": "${env:TOKEN}"}},
            "b": {"command": "serve", "env": {"TOKEN": "${input:token}"}},
        },
    }"#;
    let editor = read(DeclarationFormat::VscodeMcp, text);
    assert_eq!(
        json!([editor.mcp_servers[0].command, editor.mcp_servers[0].env]),
        json!(["${HOME}/serve", {"TOKEN": "${TOKEN}"}])
    );
    assert_eq!(causes(&editor), [("b", DiagnosticCode::Unsupported)]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn mutated_sources_install_cleanly_or_not_at_all(
        (path, text) in select(FILES.to_vec()),
        index: Index,
        cut in 0..8usize,
        inserted in select(vec!["", "\n", "\"", "[", "]", "=", ": ", "# ---\n", "---\n", "../", "(", "é", "\0"]),
    ) {
        let (machine, at) = (catalog(), index.index(text.len()));
        machine.write(path, [&text[..at], inserted, &text[text.len().min(at + cut)..]].concat());
        let before = machine.tree();
        if let Ok(all) = manifest(&machine) && machine.apply(&machine.request(&all)).is_ok() {
            prop_assert_eq!(machine.plan(&all).changes, vec![]);
            machine.remove();
        }
        prop_assert_eq!(machine.tree(), before);
    }
}
