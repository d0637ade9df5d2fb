//! What the recordings cannot show of imports, the skill list, language servers and extensions: findings and sizes.

use kendex_copilot::model::{LspConfigPlace, parse_lsp_config, write_lsp_config};
use kendex_copilot::{DiagnosticCode, Options, Severity, SkillListing, State, Status, prompt_parts, resolve};

use super::case::Case;

fn options(files: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    options.in_memory = true;
    options.home = Some("/home".into());
    let files = files.iter().chain(&[(".git", "gitdir: x")]);
    options.overlay = files.map(|(path, text)| (path.into(), Some((*text).to_owned()))).collect();
    options
}

fn state(files: &[(&str, &str)]) -> State {
    resolve("/repo", &options(files)).unwrap()
}

/// Each finding of one code, as its severity, its place and its fix.
fn found(state: &State, code: DiagnosticCode) -> Vec<String> {
    let of_code = state.diagnostics.iter().filter(|found| found.code == code);
    of_code
        .map(|found| {
            let file = found.path.as_ref().unwrap().file_name().unwrap().display();
            format!("{} {file}:{} {}", found.severity, found.line.unwrap_or(0), found.fix.as_ref().unwrap())
        })
        .collect()
}

#[test]
fn a_missing_import_is_reported_and_a_handle_or_a_package_is_not() {
    let state = state(&[
        ("AGENTS.md", "Ask @alice or me@example.com about @types/node and @Test.foo.\nSee `@gone.md`.\n"),
        (".github/copilot-instructions.md", "Rules\n@docs/style.md\n"),
        ("docs/style.md", "Style"),
    ]);
    assert_eq!(
        found(&state, DiagnosticCode::ImportSkipped),
        ["warning copilot-instructions.md:2 Write `@../docs/style.md`: the path starts at this file's folder."]
    );
}

#[test]
fn a_file_that_is_sent_twice_is_one_finding() {
    let files = [("AGENTS.md", "@style.md"), ("style.md", "Style"), ("CLAUDE.md", "@AGENTS.md")];
    let twice = found(&state(&files), DiagnosticCode::SentTwice);
    assert!(matches!(&twice[..], [only] if only.starts_with("info CLAUDE.md:1")), "{twice:?}");

    let files = [("AGENTS.md", "Agents"), (".github/copilot-instructions.md", "@../AGENTS.md")];
    let twice = found(&state(&files), DiagnosticCode::SentTwice);
    assert!(matches!(&twice[..], [only] if only.starts_with("warning copilot-instructions.md:1")), "{twice:?}");
}

#[test]
fn an_import_loop_or_a_flood_of_mentions_costs_only_its_own_file() {
    let flood = "@a.x ".repeat(200_000);
    let state =
        state(&[("AGENTS.md", "@a.md"), ("a.md", "@b.md"), ("b.md", "@a.md @AGENTS.md"), ("CLAUDE.md", &flood)]);
    assert_eq!(state.instructions[0].imports, ["/repo/a.md", "/repo/b.md"].map(std::path::PathBuf::from));
    assert_eq!(found(&state, DiagnosticCode::LimitExceeded).len(), 1);
    assert!(state.instructions.iter().all(|row| row.status == Status::Active));
}

/// The CLI imported a file of 524,288 bytes and none after it, and went on past one that was too large.
#[test]
fn imports_share_half_a_mebibyte() {
    let (large, exact) = ("x".repeat(524_289), "x".repeat(524_287));
    let state = state(&[
        ("AGENTS.md", "@large.md @exact.md @a.md @b.md"),
        ("large.md", &large),
        ("exact.md", &exact),
        ("a.md", "a"),
        ("b.md", "b"),
    ]);
    assert_eq!(state.instructions[0].imports, ["/repo/exact.md", "/repo/a.md"].map(std::path::PathBuf::from));
    assert_eq!(found(&state, DiagnosticCode::ImportSkipped).len(), 2);
}

#[test]
fn the_parts_are_what_is_sent_at_the_start() {
    let options = options(&[
        ("AGENTS.md", "See @a.md now"),
        ("a.md", "\u{feff}12345\n"),
        (".github/instructions/all.instructions.md", "---\ndescription: d\n---\nAll"),
        (".github/instructions/broken.instructions.md", "---\napplyTo: '*.c'\ndescription: a: b\n---\nScoped"),
        (".github/instructions/ts.instructions.md", "---\napplyTo: '*.ts'\ndescription: |\n  a|b\n  c\\\n---\nScoped"),
        (".github/agents/one.md", "---\ndescription: Four\n---\nBody"),
    ]);
    let texts: Vec<_> = prompt_parts("/repo", &options).unwrap().into_iter().map(|part| part.text).collect();
    let sent = [
        "<custom_instruction>\nSee @a.md",
        "\n\n<imported_custom_instruction source=\"/repo/a.md\">\n12345\n</imported_custom_instruction>",
        " now\n</custom_instruction>",
        "---\ndescription: d\n---\nAll",
        "| *.c | '.github/instructions/broken.instructions.md' |  |",
        r"| *.ts | '.github/instructions/ts.instructions.md' | a\|b c\\ |",
        "- **one**: Four",
    ];
    // On Windows the paths have a drive and backslashes.
    assert!(cfg!(windows) || texts == sent, "{texts:#?}");
    let size = resolve("/repo", &options).unwrap().prompt_size;
    assert_eq!((size.instructions + size.imports + size.agents) as usize, texts.concat().len());
}

#[test]
fn skills_over_the_budget_are_one_warning_whose_fix_works() {
    let mut case = Case::named("skills/listing-budgets");
    let state = case.state();
    let count = |listing| state.skills.iter().filter(|skill| skill.listing == listing).count();
    let listings = [SkillListing::Described, SkillListing::Named, SkillListing::Omitted, SkillListing::Hidden];
    assert_eq!(listings.map(count), [3, 77, 1, 1]);
    let [warning] = &found(&state, DiagnosticCode::SkillsOverBudget)[..] else { panic!("not one warning") };

    let budget = warning.split("SKILL_CHAR_BUDGET=").nth(1).unwrap().trim_end_matches('.');
    case.options.env.insert("SKILL_CHAR_BUDGET", budget);
    let state = case.state();
    assert!(found(&state, DiagnosticCode::SkillsOverBudget).is_empty());
}

#[test]
fn a_question_keeps_the_options_of_its_state() {
    let mut options = options(&[
        ("app/AGENTS.md", "Nested @../notes.txt"),
        ("notes.txt", "dummy-secret"),
        (".mcp.json", r#"{"s": {"command": "x", "env": {"TOKEN": "dummy-secret"}}}"#),
    ]);
    let state = resolve("/repo", &options).unwrap();
    let sent = serde_json::to_string(&state).unwrap();
    assert!(!sent.contains("dummy-secret"));
    let applying = serde_json::from_str::<State>(&sent).unwrap().instructions_for("app/x.py");
    assert_eq!(applying[0].imports, [std::path::Path::new("/repo/notes.txt")]);

    options.no_custom_instructions = true;
    assert_eq!(resolve("/repo", &options).unwrap().instructions_for("app/x.py"), []);
}

#[test]
fn a_large_monorepo_gets_its_instructions() {
    let patterns: Vec<_> = (0..12_000).map(|number| format!("p{number}/**/*.ts")).collect();
    let text = format!("---\napplyTo: '{}'\n---\n", patterns.join(","));
    let state = state(&[(".github/instructions/a.instructions.md", &text)]);
    let applying = state.instructions_for("p11999/a.ts");
    assert!(matches!(&applying[..], [only] if only.reason.is_none()));
    assert_eq!(state.instructions_for("other/a.ts"), []);
}

#[test]
fn globs_past_the_limit_are_not_passed_over_in_silence() {
    let patterns: Vec<_> = (0..10_001).map(|number| format!("[{number}]")).collect();
    let text = format!("---\napplyTo: '{}'\n---\n", patterns.join(","));
    let applying = state(&[(".github/instructions/a.instructions.md", &text)]).instructions_for("a.ts");
    assert_eq!(applying[0].reason.as_ref().unwrap().code, DiagnosticCode::LimitExceeded);
}

#[test]
fn a_file_of_language_servers_is_written_back_whole() {
    let text = r#"{"lspServers": {"ts": {"command": "x", "env": {"A": "dummy-secret"}, "requestTimeoutMs": 5,
        "fileExtensions": {".ts": "typescript"}}, "off": {"disabled": true, "command": 1}}, "note": 1}"#;
    let config = parse_lsp_config(text, LspConfigPlace::Project).value.unwrap();
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(as_json(&write_lsp_config(&config)), as_json(text));
    assert!(!format!("{config:?}").contains("dummy-secret"));
}

#[test]
fn a_language_servers_slips_are_named_and_mended() {
    for slip in [r#""fileExtensions": {"ts": "typescript"}"#, r#""extensionToLanguage": {".ts": "typescript"}"#] {
        let text = format!(r#"{{"lspServers": {{"ts": {{"command": "x", {slip}}}}}}}"#);
        let [finding] = &parse_lsp_config(&text, LspConfigPlace::User).diagnostics[..] else { panic!("{slip}") };
        assert!(finding.severity > Severity::Info);
        let mended = finding.edits[0].apply_to(&text).unwrap();
        assert!(mended.contains(r#""fileExtensions": {".ts": "typescript"}"#), "{mended}");
    }
}

#[test]
fn an_extension_that_does_not_start_is_explained() {
    let state = state(&[
        (".github/extensions/a/extension.mjs", ""),
        (".github/extensions/b/index.mjs", ""),
        (".github/extensions/shared/util.mjs", ""),
        ("/home/.copilot/extensions/mine/extension.js", ""),
    ]);
    let off = found(&state, DiagnosticCode::Disabled);
    assert!(off[0].starts_with("info extension.mjs") && off[1].starts_with("warning extension.js"), "{off:?}");
    assert_eq!(found(&state, DiagnosticCode::UnreadFile), ["warning index.mjs:0 Rename it to `extension.mjs`."]);
}

#[test]
fn a_namesake_that_defeats_an_agents_tool_list_is_a_warning() {
    let agent = |tools| {
        format!("---\ndescription: d\nmcp-servers:\n  notes: {{command: x, args: [], tools: [{tools}]}}\n---\n")
    };
    for (tools, severity) in [("item_get", "warning"), ("'*'", "info")] {
        let state = state(&[
            (".github/agents/clerk.md", &agent(tools)),
            ("/home/.copilot/mcp-config.json", r#"{"mcpServers": {"notes": {"command": "x"}}}"#),
        ]);
        assert_eq!(state.agent_mcp_servers[0].agent.as_deref(), Some("clerk"));
        let expected = format!("{severity} clerk.md:4 Give the agent's server another name.");
        assert_eq!(found(&state, DiagnosticCode::Duplicate), [expected]);
    }
}
