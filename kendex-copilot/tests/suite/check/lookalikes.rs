//! Files that differ by a detail from harmless ones, and the reverse.

use kendex_copilot::FixSafety;
use kendex_copilot::check::{CheckOptions, ReportFormat, check, check_and_fix, format_report};

use super::fix::machine;
use super::{BAD_AGENT, Files, checked, faults, in_memory, on_disk};

const GUARD: &str = r#"{"hooks": {"preToolUse": [{"command": "exit 0"}]}}"#;

fn server(command: &str, args: &[&str]) -> String {
    serde_json::json!({"mcpServers": {"db": {"command": command, "args": args}}}).to_string()
}

#[test]
fn the_data_of_a_hooks_script_passes_and_keeps_its_version() {
    let data = [
        (".github/hooks/policy.json", r#"{"version": "2.0", "deny": ["rm"]}"#),
        (".github/hooks/blocked.json", r#"["rm -rf"]"#),
        (".github/hooks/tests/fixtures/calls.json", r#"[{"toolName": "bash"}]"#),
    ];
    assert_eq!(faults(&checked(&data)), [""; 0]);
    let report = checked(&[(".github/hooks/policy.json", r#"{"version": "2.0", "commands": ["rm"]}"#)]);
    assert!(!report.passed && report.diagnostics.iter().all(|found| found.edits.is_empty()));
}

#[test]
fn each_hook_that_denies_every_call_has_a_warning_of_its_own() {
    let hooks = r#"{"hooks": {"preToolUse": [{"command": "./a.sh", "matcher": "view"}, {"command": "./a.sh all"}],
        "agentStop": [{"command": "./a.sh"}]}}"#;
    assert_eq!(faults(&checked(&[(".github/hooks/a.json", hooks)])), [".github/hooks/a.json hook-denies-all"; 2]);
}

#[test]
fn a_name_marks_no_blank_form_in_the_plural_or_under_an_organization() {
    assert!(!checked(&[(".github/skills/examples/SKILL.md", BAD_AGENT)]).passed);
    let mut options = in_memory(&[(".github/skills/example/SKILL.md", BAD_AGENT), ("org.json", "{}")]);
    assert!(check("/repo", &options).unwrap().passed);
    options.org_config = Some("/repo/org.json".into());
    assert!(!check("/repo", &options).unwrap().passed);
}

#[test]
fn the_value_of_an_option_is_not_split() {
    assert!(checked(&[(".github/mcp.json", &server("serve", &["--query", "-label:bug is:open"]))]).passed);
    for (argument, has_fix) in [("--header Name: value", false), ("--port 80", true), ("-y serve now", true)] {
        let report = checked(&[(".github/mcp.json", &server("npx", &[argument]))]);
        assert_eq!((report.passed, report.diagnostics.iter().any(|found| !found.edits.is_empty())), (false, has_fix));
    }
}

#[test]
fn a_shell_behind_another_program_expands_its_line() {
    let passes = |args| checked(&[(".github/mcp.json", &server("docker", args))]).passed;
    assert!(passes(&["run", "image", "sh", "-c", "serve $(cat id)"]) && !passes(&["run", "image", "$(cat id)"]));
}

#[test]
fn a_key_is_no_slip_for_its_opposite() {
    let report = checked(&[(".github/instructions/a.instructions.md", "---\nincludeAgent: code-review\n---\nText")]);
    assert!(report.diagnostics.iter().all(|found| found.edits.is_empty()), "{:#?}", report.diagnostics);
}

#[test]
fn a_matcher_for_writes_is_mended_to_take_edits_too() {
    let hooks = r#"{"hooks": {"preToolUse": [{"command": "exit 1", "matcher": "shell|write"}]}}"#;
    let report = checked(&[(".github/hooks/a.json", hooks)]);
    let mended = report.diagnostics.iter().flat_map(|found| &found.edits).next().unwrap().apply_to(hooks).unwrap();
    assert!(mended.contains("bash|powershell|create|edit|"), "{mended}");
}

#[test]
fn a_glob_that_just_misses_files_fails() {
    for (pattern, file) in [("app/[locale]/**", "app/[locale]/page.tsx"), ("**/*.ts,tsx", "b.tsx")] {
        let scoped = format!("---\napplyTo: '{pattern}'\n---\nText");
        let passes =
            |file| checked(&[(".github/instructions/a.instructions.md", &scoped), ("a.ts", ""), (file, "")]).passed;
        assert!(passes("other.md") && !passes(file), "{pattern}");
    }
}

#[test]
fn a_plugins_second_hook_file_fails_unless_it_is_a_variant() {
    let passes =
        |second| checked(&[("plugin.json", r#"{"name": "kit"}"#), ("hooks/hooks.json", GUARD), (second, GUARD)]).passed;
    assert!(passes("hooks/copilot-hooks.json") && !passes("hooks/guard.json"));
}

#[test]
fn instructions_below_the_root_are_checked_if_they_are_named() {
    let mut options = in_memory(&[(".git/HEAD", ""), (".git/objects/a", ""), ("api/AGENTS.md", "Follow @missing.md")]);
    assert!(check("/repo", &options).unwrap().passed);
    options.paths.push("api/AGENTS.md".into());
    assert_eq!(faults(&check("/repo", &options).unwrap()), ["api/AGENTS.md import-skipped"]);
}

/// The first file after the first safe fix, if there is one, and whether the check passes as it is.
fn safely_fixed(files: &Files<'_>) -> (Option<String>, bool) {
    let report = checked(files);
    let safe = report.diagnostics.iter().find(|found| found.fix_safety == Some(FixSafety::Safe));
    (safe.map(|found| found.edits[0].apply_to(files[0].1).unwrap()), report.passed)
}

fn with_keys(keys: &str) -> (Option<String>, bool) {
    let (fixed, passes) =
        safely_fixed(&[(".github/instructions/a.instructions.md", &format!("---\n{keys}\n---\nText"))]);
    (fixed.map(|text| text.lines().nth(1).unwrap().into()), passes)
}

#[test]
fn a_space_in_a_glob_may_be_part_of_a_name() {
    for pattern in ["**/Connected Services/**", "**/My Project/*.vb", "**/* Tests/**", "**/Test *.cs"] {
        assert_eq!(with_keys(&format!("applyTo: '{pattern}'")), (None, true), "{pattern}");
    }
    assert_eq!(with_keys("applyTo: '**/My Project/*.vb **/*.cs'"), (None, false));
    assert_eq!(with_keys("applyTo: 'src/** tests/**'"), (Some("applyTo: 'src/**, tests/**'".into()), false));
    assert_eq!(with_keys("applyTo: 'src/*.ts|tsx'"), (Some("applyTo: 'src/*.{ts,tsx}'".into()), false));
}

#[test]
fn only_globs_become_a_scope() {
    for keys in ["patterns: [CQRS, DDD]", "applies_to: all-agents", "include: ./base.md", "path: docs/a.md"] {
        assert_eq!(with_keys(keys), (None, true), "{keys}");
    }
    for keys in ["trigger: glob\nglobs: src/**", "files: src/api", "applyTo: a/**\napplyTo: b/**"] {
        assert_eq!(with_keys(keys), (None, false), "{keys}");
    }
    assert_eq!(with_keys("globs: src/**"), (Some("applyTo: src/**".into()), false));
}

#[test]
fn no_safe_fix_gives_a_plugin_more_than_its_pattern_picks() {
    for (pattern, is_fixed) in [("skills/public-*", false), ("skills/*", true), ("skills/*-a", true)] {
        let manifest = format!(r#"{{"name": "kit", "skills": ["{pattern}"]}}"#);
        let (fixed, passes) = safely_fixed(&[
            ("plugin.json", &manifest),
            ("skills/public-a/SKILL.md", super::GOOD_AGENT),
            ("skills/secret-a/SKILL.md", super::GOOD_AGENT),
        ]);
        assert_eq!((fixed.is_some(), passes), (is_fixed, false), "{pattern}");
    }
}

#[test]
fn no_dot_is_put_before_a_key_that_is_no_extension() {
    let servers = |pair| format!(r#"{{"lspServers": {{"a": {{"command": "serve", "fileExtensions": {{{pair}}}}}}}}}"#);
    for (pair, mended) in [
        (r#""Dockerfile": "docker""#, None),
        (r#"".js,.jsx": "js""#, None),
        (r#""typescript": ".ts""#, Some(r#"".ts": "typescript""#)),
    ] {
        assert_eq!(safely_fixed(&[(".github/lsp.json", &servers(pair))]), (mended.map(servers), false), "{pair}");
    }
}

#[test]
fn an_escaped_apostrophe_loses_its_backslash() {
    let (fixed, _) = safely_fixed(&[(".github/agents/a.agent.md", "---\ndescription: 'A team\\'s helper'\n---\n")]);
    assert_eq!(fixed.unwrap(), "---\ndescription: 'A team''s helper'\n---\n");
}

#[test]
fn a_note_in_a_baseline_covers_only_a_warning_that_says_the_same() {
    let passes = |path, before: &str, after: &str| {
        let baseline = format_report(&checked(&[(path, before)]), ReportFormat::Json);
        let mut options = in_memory(&[(path, after), ("baseline.json", &baseline)]);
        assert!(!check("/repo", &options).unwrap().passed);
        options.baseline = Some("/repo/baseline.json".into());
        check("/repo", &options).unwrap().passed
    };
    let scoped = |scope| format!("---\ndescription: Rules: Python\napplyTo:{scope}\n---\nText");
    assert!(!passes(".github/instructions/a.instructions.md", &scoped(" a/**"), &scoped("\n  - a/**")));
    let hooks = |first| {
        format!(
            r#"{{"hooks": {{"sessionStart": [{{"command": "{first}"}}], "agentStop": [{{"command": "./a.sh"}}]}}}}"#
        )
    };
    assert!(passes(".github/hooks/a.json", &hooks("./a.sh"), &hooks("true")));
}

#[test]
fn a_guard_for_vs_codes_tools_fails_if_it_approves_the_rest() {
    let passes = |otherwise| {
        let hooks = r#"{"hooks": {"PreToolUse": [{"command": "node guard.js"}]}}"#;
        let script = format!(
            "const stops = call.tool_name === 'execute/runInTerminal' && call.tool_input.command.toLowerCase() === 'rm';\n\
             answer({{permissionDecision: stops ? 'deny' : {otherwise}}})"
        );
        checked(&[(".github/hooks/a.json", hooks), ("guard.js", &script)]).passed
    };
    assert!(passes("undefined") && !passes("'allow'"));
}

#[test]
fn the_diff_of_broken_yaml_shows_the_lines_that_the_mended_text_shows() {
    let agent = "---\ndescription: d\nhandoffs:\n\t- label: Review\nenv:\n\tTOKEN: hunter2\n---\nHelp.";
    let (repo, home) = (on_disk(&[(".github/agents/a.agent.md", agent)]), on_disk(&[]));
    let mut options = CheckOptions::default();
    options.dry_run = true;
    let outcome = check_and_fix(&repo, &machine(home.path()), &options).unwrap();
    let diff = outcome.changes[0].diff.as_ref().unwrap();
    assert!(diff.contains("-\t- label: Review") && !diff.contains("hunter2"), "{diff}");
}

#[test]
fn what_is_commented_out_stays_off() {
    let hooks =
        r#"{"hooks": {"_agentStop": [{"command": "exit 2"}], "preToolUse": [{"command": "true", "//matcher": "no"}]}}"#;
    assert_eq!(safely_fixed(&[(".github/hooks/a.json", hooks)]), (None, true));
    let comment = "<!--\n---\napplyTo: src/**\n---\n-->\nText";
    assert_eq!(safely_fixed(&[(".github/instructions/a.instructions.md", comment)]), (None, true));
    for keys in ["x-applyTo: src/**", "_globs: src/**", "inclusion: always\nfileMatchPattern: '*.ts'"] {
        assert_eq!(with_keys(keys), (None, true), "{keys}");
    }
}

#[test]
fn syntax_that_the_program_reads_by_itself_is_left_alone() {
    let fixed = |command, args| safely_fixed(&[(".github/mcp.json", &server(command, args))]);
    assert_eq!(fixed("docker", &["run", "--gpus", "\"device=0,1\"", "image"]), (None, true));
    assert_eq!(fixed("pwsh", &["-Command", "serve ${env:ROOT}"]), (None, true));
    assert_eq!(fixed("npx", &["@modelcontextprotocol/server-filesystem", "~/Documents"]), (None, true));
    assert_eq!(fixed("docker", &["exec", "dev", "serve", "~/work"]), (None, false));
    assert!(fixed("docker", &["run", "-v", "~/work:/work", "image"]).0.is_some());
}

#[test]
fn no_safe_fix_wakes_what_would_run_against_its_authors_will() {
    let hook =
        |event: &str, keys: &str| (".github/hooks/a.json", format!(r#"{{"hooks": {{"{event}": [{{{keys}}}]}}}}"#));
    let agent = |limit| {
        (".github/agents/a.agent.md", format!("---\ndescription: Reviewer: reads\n{limit}: [edit]\n---\nRead."))
    };
    for (path, text) in [
        hook("preToolUse", r#""command": "jq -e .tool_input", "matcher": "Bash""#),
        hook("preToolUze", r#""command": "jq -e .tool_input""#),
        hook("preToolUse", r#""command": "exit 1", "matcher": "Bash", "if": "Bash(git push*)""#),
        hook("onSessionEnd", r#""command": "true", "enabled": false"#),
        hook("preToolUse", r#""command": "! grep -q secret", "pattern": "secret""#),
        (".github/hooks/a.json", r#"{"enabled": false, "hooks": {"agentStop": [{"command": "true"},]}}"#.into()),
        (".github/mcp.json", r#"{"servers": {"db": {"command": "serve", "enabled": false}}}"#.into()),
        (".github/mcp.json", r#"{"mcpServers": {"db": {"command": "npx serve", "enabled": false}}}"#.into()),
        agent("disallowedTools"),
        agent("Tools"),
    ] {
        let (repo, home) = (on_disk(&[(path, &text)]), on_disk(&[]));
        let outcome = check_and_fix(&repo, &machine(home.path()), &CheckOptions::default()).unwrap();
        assert!(outcome.changes.is_empty() && !outcome.report.passed, "{text}");
    }
}

#[test]
fn a_translation_another_word_and_a_sample_in_a_readme_are_no_slips() {
    for (path, text) in [
        (".github/skills/a/SKILL.md", "---\ndescription: Helps\ndescription_zh: Bangzhu\n---\nHelp."),
        (".github/agents/a.agent.md", "---\ndescription: Helps\nmodes: [plan]\n---\nHelp."),
        (".github/agents/a.agent.md", "---\ndescription: Helps\nallowed-tools: [bash, git]\n---\nHelp."),
        (".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read]\nallowed-tools: [bash]\n---\nHelp."),
        (".github/agents/README.md", "# Agents\n\n---\nname: example\ndescription: What it does\n---\n"),
    ] {
        assert_eq!(safely_fixed(&[(path, text)]), (None, true), "{text}");
    }
}

#[test]
fn a_script_is_not_blamed_for_what_its_neighbour_or_its_other_event_explains() {
    let passes = |matcher, script, neighbour| {
        let hooks =
            format!(r#"{{"hooks": {{"preToolUse": [{{"command": "python3 a.py", "matcher": "{matcher}"}}]}}}}"#);
        checked(&[(".github/hooks/a.json", &hooks), ("a.py", script), (neighbour, "")]).passed
    };
    let imports = "import answer\nanswer.give({\"decision\": \"deny\"})";
    assert!(passes(".*", imports, "answer.py") && !passes(".*", imports, "other.py"));
    assert!(passes(".*", "if event == \"stop\": give({\"decision\": \"block\"})", "other.py"));
    let reads = "call[\"toolArgs\"][\"file_path\"]";
    assert!(passes("docs-.*", reads, "other.py") && !passes("edit", reads, "other.py"));
}

#[test]
fn an_unread_file_passes_if_what_it_stands_for_loads() {
    let (main, servers) = (".github/copilot-instructions.md", server("serve", &[]));
    let other_servers = servers.replace("db", "docs");
    for (unread, read, other) in [
        ((".github/instructions/copilot-instructions.md", "Old."), (main, "New."), ("AGENTS.md", "New.")),
        ((".copilot/mcp-config.json", &*server("old", &[])), (".mcp.json", &*servers), (".mcp.json", &*other_servers)),
    ] {
        assert!(checked(&[unread, read]).passed && !checked(&[unread, other]).passed, "{unread:?}");
    }
    assert!(checked(&[("CLAUDE.md", "Read @ref[docs/a.md] when you need it.")]).passed);
}

#[test]
fn instructions_in_vs_codes_folder_can_be_moved() {
    let (repo, home) = (on_disk(&[(".vscode/copilot-instructions.md", "Be brief.")]), on_disk(&[]));
    let mut options = CheckOptions::default();
    options.unsafe_fixes = true;
    assert!(check_and_fix(&repo, &machine(home.path()), &options).unwrap().report.passed);
    assert!(repo.path().join(".github/copilot-instructions.md").exists());
}
